"""From tokens to counts and probabilities."""
