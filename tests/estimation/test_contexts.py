from collections import Counter
from itertools import pairwise
from unittest.mock import patch

import numba  # noqa: F401  Once it is loaded, small jobs go to the kernels too.
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from markov_core.estimation.contexts import count_windows


def by_hand(codes, length, offsets, weights):
    counts = Counter()
    for sequence, (first, end) in enumerate(pairwise(offsets)):
        for at in range(first, end - length + 1):
            if min(window := tuple(codes[at : at + length])) >= 0:
                counts[window] += 1 if weights is None else weights[sequence]
    return sorted((+counts).items())


# A table, sorted keys, and keys that overflow once or several times.
@pytest.mark.parametrize("n_symbols", [3, 100, 2**21, 2**31 - 1])
@given(data=st.data(), length=st.integers(1, 8), weighted=st.booleans())
def test_counts_are_those_of_a_plain_loop(n_symbols, data, length, weighted):
    symbol = st.sampled_from([0, 0, 0, 1, n_symbols - 1, n_symbols - 1, n_symbols - 1, -1])
    sequences = data.draw(st.lists(st.lists(symbol, max_size=30), max_size=5))
    codes = [code for sequence in sequences for code in sequence]
    offsets = np.cumsum([0, *map(len, sequences)])
    weight = st.sampled_from([0, 0.5, 3])
    weights = np.array([data.draw(weight) for _ in sequences], float) if weighted else None
    symbols, counts = count_windows(np.array(codes, np.int32), n_symbols, length, offsets, weights)
    found = list(zip(map(tuple, symbols.tolist()), counts.tolist(), strict=True))
    assert found == by_hand(codes, length, offsets, weights)
    assert symbols.shape == (len(counts), length)
    with patch("markov_core.estimation.contexts.sys", modules={}):
        few = count_windows(np.array(codes, np.int32), n_symbols, length, offsets, weights)
    assert (few.symbols.tolist(), few.counts.tolist()) == (symbols.tolist(), counts.tolist())


@pytest.mark.parametrize("length", [2, 3])
def test_narrow_codes_do_not_overflow(length):
    codes = np.random.default_rng(1).integers(100, 127, 20_000).astype(np.int8)
    symbols, counts = count_windows(codes, 127, length)
    found = list(zip(map(tuple, symbols.tolist()), counts.tolist(), strict=True))
    assert found == by_hand(codes.tolist(), length, [0, len(codes)], None)
