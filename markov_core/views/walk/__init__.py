"""Walk: a simulated walk beside the exact answers."""
