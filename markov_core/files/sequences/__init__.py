"""Carrying a plan out: from a table and the role of each column to `Sequences`, with no guess."""
