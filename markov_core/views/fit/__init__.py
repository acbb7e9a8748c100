"""The views of a chain fitted to data."""
