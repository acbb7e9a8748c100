"""The converge page."""
