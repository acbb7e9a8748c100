"""Rates from timed observations: logs of changes, and visits at uneven times."""
