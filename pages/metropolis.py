"""The metropolis page."""
