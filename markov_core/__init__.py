"""Markov chains, n-gram models and hidden Markov models. The public names are in `__init__.pyi`."""

import lazy_loader

# Loaded on first use, so that the command and the first page import only what they need.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
