"""Metropolis: chains built to suit a target, and the balance that makes them work."""
