"""From observed sequences to a fitted, checked chain."""
