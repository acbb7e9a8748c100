"""Figures of one chain: its answers, its convergence, its walks and its sweeps."""
