"""The views and controls of the Fit page."""
