"""Analyse: a module a question. `questions.py` lists them."""
