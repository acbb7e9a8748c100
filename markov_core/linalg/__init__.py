"""Subtraction-free linear algebra, for floats, fractions and formulas."""
