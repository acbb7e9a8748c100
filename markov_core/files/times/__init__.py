"""Dates, times of day and period labels as numbers that grow with time."""
