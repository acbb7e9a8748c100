"""The `markov-lab` command."""
