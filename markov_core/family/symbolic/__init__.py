"""Answers as formulas in the letters."""
