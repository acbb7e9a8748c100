"""Proposing how to read a table, and asking where a rival reading gives other counts."""
