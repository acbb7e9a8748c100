"""The chain, and one module for each question about it."""
