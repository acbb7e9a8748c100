"""Chains built to suit a target: Metropolis-Hastings and Gibbs."""
