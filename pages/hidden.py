"""The hidden page."""
