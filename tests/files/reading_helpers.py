"""Sequences as short strings, so that a test can spell out what it expects."""

from collections import Counter
from itertools import pairwise

from markov_core.errors import Undecided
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


def weighted(data):
    counts = Counter()
    weights = [1] * len(data) if data.weights is None else data.weights
    for sequence, weight in zip(listed(data), weights, strict=True):
        for pair in pairwise(sequence):
            counts[pair] += weight * (None not in pair)
    return +counts


def answers(text, questions=3, **choices):
    """Each reading that so many answers lead to, the likeliest first."""
    try:
        readings, options = [read(text, **choices)], []
    except Undecided as question:
        readings, options = [], question.options
    assert readings or (questions and options), f"One question too many after {choices}"
    yield from readings
    for option in options:
        yield from answers(text, questions - 1, **choices | option)
