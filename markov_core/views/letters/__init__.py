"""What letters add to any view: formulas, sweeps, and arrows named as they were typed."""
