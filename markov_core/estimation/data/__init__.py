"""Observed sequences in memory: making, selecting and relabelling them."""
