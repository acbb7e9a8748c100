"""The chain: its states, its checked matrix and its methods."""
