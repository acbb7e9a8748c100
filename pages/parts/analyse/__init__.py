"""The views of the Analyse page, one for each question."""
