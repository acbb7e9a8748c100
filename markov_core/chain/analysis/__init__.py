"""One module for each question about a chain."""
