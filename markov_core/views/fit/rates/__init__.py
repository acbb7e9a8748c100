"""Fit, when the rows are read as rates."""
