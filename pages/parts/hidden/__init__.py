"""The views of the Hidden states page."""
