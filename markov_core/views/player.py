"""The player as part of an answer: a walk or a flow of probability, animated on the diagram."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from markov_core.chain.transitions import Transitions
from markov_core.document.settings import Settings
from markov_core.numerics import Floats, Ints
from markov_core.plots.diagram import film
from markov_core.plots.diagram.layout import Places
from markov_core.views.blocks import Block


@dataclass(frozen=True, eq=False)
class Player(Block):
    chain: Transitions
    alt: str
    cast: Ints | None
    """The states to draw, if the chain is too large to draw whole."""
    make: Callable[[Ints], film.Film]
    """Given the positions of the states that are drawn."""
    digest: Sequence[object]
    """The same for the same film, so that a pause does not load it again."""
    step: int = 0
    follows: type[Settings] | None = None
    """The settings whose `field` is told where the player pauses.

    If the chain is not the present one, their `places` are told where its states are dragged.
    """
    field: str = "step"
    places: Places | None = None
    height: int = 330


def walk_player(
    chain: Transitions,
    codes: Ints,
    exact: Floats | None = None,
    *,
    proposals: Ints | None = None,
    frames: Ints | None = None,
    **options: Any,
) -> Player:
    """A token hops through the positions `codes` while visit shares grow towards `exact`.

    `proposals[k]` is the position proposed at step `k + 1`; if the walk did not go there, the move
    is shown as rejected.
    """
    steps = film.walk_frames(len(codes) - 1) if frames is None else frames
    return Player(
        chain,
        "A random walk on the diagram",
        film.walk_cast(chain, codes),
        lambda drawn: film.walk_film(chain, drawn, codes, steps, exact, proposals),
        _digest(steps, codes, exact, proposals),
        **options,
    )


def flow_player(
    chain: Transitions,
    history: Floats,
    limit: Floats | None = None,
    *,
    frames: Ints | None = None,
    mark: str = "limit",
    **options: Any,
) -> Player:
    """Probability flows along the arrows while the bars follow the rows of `history`.

    The rows are steps 0, 1, 2, ... unless `frames` numbers them. `mark` is our word for `limit`.
    """
    steps = np.arange(len(history)) if frames is None else frames
    return Player(
        chain,
        "Probability flowing along the diagram",
        film.flow_cast(history),
        lambda drawn: film.flow_film(drawn, history, steps, limit, mark),
        _digest(steps, history, limit),
        **options,
    )


def _digest(*arrays: Any) -> list[int]:
    return [
        0 if array is None else zlib.crc32(np.ascontiguousarray(array).data) for array in arrays
    ]
