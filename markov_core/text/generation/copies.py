"""Finding the stretches of generated text that stand word for word in the corpus.

The generated text is small, so its runs go in a hash table, and the corpus is read once against it.
"""

from itertools import pairwise
from typing import Any

import numpy as np

from markov_core.numerics import Ints, kernel
from markov_core.text.tokens.corpus import END_CODE, FIRST_TOKEN, Coded

_NONE = -1
_HASH_BITS = 64
_BUCKET_BITS = 18
_SCATTER = np.uint64(0x9E3779B97F4A7C15)


def copied_stretches(coded: Coded, corpus: Coded, shortest: int) -> list[list[range]]:
    """For each sentence, the places of its copies: `shortest` tokens or more, or all of it."""
    reach = _longest_matches(coded, corpus, shortest).tolist()
    is_marker, sentences = (coded.codes < FIRST_TOKEN).tolist(), []
    for first, end in pairwise(coded.offsets.tolist()):
        stretches: list[range] = []
        stop = end
        while stop > first:
            length = reach[stop - 1]
            markers = length and is_marker[stop - 1] + is_marker[stop - length]
            if length - markers >= shortest or length == end - first:
                stretches.insert(0, range(stop - length, stop))
                stop -= length
            else:
                stop -= 1
        sentences.append(stretches)
    return sentences


@kernel(forceinline=True)
def _rolled(state: Any, code: int, shortest: int) -> tuple[Any, Any]:
    """A hash that forgets a code `shortest` steps later at most, and its bucket."""
    state = (state << np.uint64(-(-_HASH_BITS // shortest))) + np.uint64(code + 1) * _SCATTER
    return state, np.int64(state * _SCATTER >> np.uint64(_HASH_BITS - _BUCKET_BITS))


@kernel()
def _buckets(coded: Coded, shortest: int) -> tuple[Ints, Ints, Ints]:
    """Linked lists of the places where a copy may end, and how far each is into its sentence."""
    heads = np.full(2**_BUCKET_BITS, _NONE, np.int32)
    links, depths = np.empty(len(coded.codes), np.int32), np.empty(len(coded.codes), np.int32)
    for sentence in range(len(coded.offsets) - 1):
        state, first, end = np.uint64(0), coded.offsets[sentence], coded.offsets[sentence + 1]
        for at in range(first, end):
            state, bucket = _rolled(state, coded.codes[at], shortest)
            depths[at] = at - first + 1
            if depths[at] >= shortest or coded.codes[at] == END_CODE:
                links[at], heads[bucket] = heads[bucket], at
    return heads, links, depths


@kernel()
def _longest_matches(coded: Coded, corpus: Coded, shortest: int) -> Ints:
    """For each place, the length of the longest copy that ends there, if it is long enough."""
    heads, links, depths = _buckets(coded, shortest)
    ours, theirs, reach = coded.codes, corpus.codes, np.zeros(len(coded.codes), np.int32)
    for sentence in range(len(corpus.offsets) - 1):
        state, first = np.uint64(0), corpus.offsets[sentence]
        for there in range(first, corpus.offsets[sentence + 1]):
            state, bucket = _rolled(state, theirs[there], shortest)
            here, previous = heads[bucket], _NONE
            while here != _NONE:
                most, length = min(depths[here], there - first + 1), 0
                if reach[here] < most and ours[here - reach[here]] == theirs[there - reach[here]]:
                    while length < most and ours[here - length] == theirs[there - length]:
                        length += 1
                    reach[here] = max(reach[here], length)
                if reach[here] < depths[here]:
                    previous = here
                elif previous == _NONE:  # It can grow no longer, so it leaves its list.
                    heads[bucket] = links[here]
                else:
                    links[previous] = links[here]
                here = links[here]
    return reach
