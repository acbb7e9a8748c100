"""A matrix as it is being typed: its cells, its edits and its faults."""
