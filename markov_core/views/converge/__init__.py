"""Converge: a distribution on its way to the limit."""
