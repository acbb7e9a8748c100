"""Chains written with letters or rules: their members, their formulas and their sweeps."""
