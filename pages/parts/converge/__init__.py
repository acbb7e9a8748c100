"""The views of the Converge page."""
