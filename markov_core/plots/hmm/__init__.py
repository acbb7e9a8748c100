"""Figures of hidden Markov models."""
