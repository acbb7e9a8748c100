"""The views of the Text page."""
