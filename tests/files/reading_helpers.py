"""Sequences as short strings, so that a test can spell out what it expects."""

from collections import Counter
from itertools import pairwise

from markov_core.files.sequence_file import read_sequences


def read(text, **choices):
    return read_sequences(text.encode() if isinstance(text, str) else text, **choices)


def listed(data):
    names = [*data.states, None]
    return [[names[c] for c in data.codes[a:b].tolist()] for a, b in pairwise(data.offsets)]


def spelled(data):
    """Such as "a b _ b | c*2": _ is a gap, | divides sequences and * gives a weight."""
    weights = [""] * len(data) if data.weights is None else [f"*{w:g}" for w in data.weights]
    lines = (" ".join(state or "_" for state in sequence) for sequence in listed(data))
    return " | ".join(line + weight for line, weight in zip(lines, weights, strict=True))


def transitions(data):
    return Counter(pair for each in listed(data) for pair in pairwise(each) if None not in pair)
