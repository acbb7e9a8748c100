"""The views of the Metropolis page."""
