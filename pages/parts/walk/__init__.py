"""The views of the Walk page."""
