"""What the player plays, as plain data: the picture, and the shares at each frame."""

from itertools import pairwise
from typing import Any

import numpy as np

from markov_core.chain.analysis import classes
from markov_core.chain.analysis.stationary import stationary_by_class
from markov_core.chain.simulation.crowd import Crowd
from markov_core.chain.simulation.standard_errors import running_visits
from markov_core.chain.transitions import Transitions
from markov_core.linalg.extended_float import to_floats
from markov_core.numerics import Floats, Ints, top_k
from markov_core.plots.diagram.digraph import MAX_DRAWN_STATES
from markov_core.plots.diagram.geometry import Scene
from markov_core.plots.diagram.svg import scene_svg

HOPS = 300
"""A walk is shown step by step this far, and then in ever longer leaps to its end."""
LEAPS = 150
MOST_BARS = 30

_MOST_SHARES = 40_000
_MOST_BINS, _NAMED_BINS = 40, 8

Film = dict[str, Any]


def picture(scene: Scene) -> dict[str, Any]:
    """The diagram's SVG, with the routes that things move along."""
    return {"markup": scene_svg(scene, paper=False), **scene.outline()}


def walk_cast(chain: Transitions, codes: Ints) -> Ints | None:
    """For a chain too large to draw whole, the states that the walk meets first."""
    if len(chain) <= MAX_DRAWN_STATES:
        return None
    met, when = np.unique(codes[: HOPS + 1], return_index=True)
    return np.sort(met[np.argsort(when)[:MOST_BARS]]).astype(np.intp)


def flow_cast(history: Floats) -> Ints | None:
    """For a chain too large to draw whole, the states that ever hold the most probability."""
    if history.shape[1] <= MAX_DRAWN_STATES:
        return None
    return top_k(history.max(axis=0), MOST_BARS)


def walk_frames(steps: int, also: int = 0) -> Ints:
    """The steps of a walk that the film stops at, with the move to step `also` among them."""
    leaps = np.geomspace(HOPS, max(steps, HOPS), LEAPS + 1).round()
    wanted = np.r_[: HOPS + 1, leaps, also - 1, also]
    return np.unique(wanted.clip(0, steps)).astype(np.int64)


def flow_frames(steps: int, n_states: int, also: int = 0) -> Ints:
    """As many of a flow's first steps as a browser should be sent, and step `also`."""
    most = _MOST_SHARES // (n_states if n_states <= MAX_DRAWN_STATES else MOST_BARS)
    return np.union1d(np.arange(min(steps, most) + 1), [also])


def crowd_frames(steps: int, n_states: int, moves: int) -> Ints:
    """Step by step, for less long the more kinds of `moves` a step can hold; then in leaps."""
    hops = int(np.clip(_MOST_SHARES // moves, 10, HOPS // 2))
    leaps = min(LEAPS, max(10**7 // n_states - hops, 10))
    return np.union1d(
        np.r_[: min(hops, steps) + 1], np.geomspace(min(hops, steps), steps, leaps).round()
    ).astype(np.int64)


def walk_film(
    chain: Transitions,
    drawn: Ints,
    codes: Ints,
    steps: Ints,
    exact: Floats | None,
    proposals: Ints | None = None,
) -> Film:
    """A walk over the states at the positions `drawn`, stopping at `steps`.

    `proposals[k]` is the state proposed at step `k + 1`; one not moved to is shown as rejected.
    """
    node = np.full(len(chain), -1)
    node[drawn] = np.arange(len(drawn))
    shares = running_visits(codes, len(chain), steps + 1, drawn) / (steps[:, None] + 1)
    rejected: list[int | None] = [None] * len(steps)
    captions = []
    for frame, step in enumerate(steps.tolist()):
        caption = f"Step {step:,}: {chain.states[codes[step]][:60]}"
        if step and proposals is not None and proposals[step - 1] != codes[step]:
            rejected[frame] = int(node[proposals[step - 1]])
            caption += f" (rejected {chain.states[proposals[step - 1]][:60]})"
        captions.append(caption)
    key = "Simulated share of visits" + ("" if exact is None else "; lines mark the exact one")
    film = _film(steps, shares, None if exact is None else exact[drawn], captions, key)
    return film | {"path": node[codes[steps]].tolist(), "rejected": rejected}


def flow_film(drawn: Ints, history: Floats, steps: Ints, limit: Floats | None, mark: str) -> Film:
    """The distribution at each of `steps`, a row of `history` each; `mark` names the `limit`."""
    captions = [f"Step {step:,}" for step in steps.tolist()]
    key = "Probability" + ("" if limit is None else f"; lines mark the {mark}")
    return _film(steps, history[:, drawn], None if limit is None else limit[drawn], captions, key)


def crowd_film(drawn: Ints, crowd: Crowd, exact: Floats, ended: Floats | None) -> Film:
    """A crowd, with the `exact` distribution at each of its steps.

    `ended` is the exact chance of having been absorbed by step 0, 1, 2 and so on.
    """
    steps, walkers, size = crowd.steps, crowd.positions.shape[1], len(drawn)
    node = np.full(exact.shape[1], -1)
    node[drawn] = np.arange(size)
    nodes = node[crowd.positions]
    moves, shares = [], []
    for frame, now in enumerate(nodes):
        before = nodes[frame - 1] if frame and steps[frame] == steps[frame - 1] + 1 else now
        # A walker that comes from a state that is not drawn simply appears.
        pairs = (np.where(before < 0, now, before) * size + now)[now >= 0]
        pairs, counts = np.unique(pairs, return_counts=True)
        found = np.c_[pairs // size, pairs % size, counts]
        # Those who stay come first, and so keep their seats.
        moves.append(found[np.argsort(found[:, 0] != found[:, 1], kind="stable")].tolist())
        shares.append(np.bincount(now[now >= 0], minlength=size) / walkers)
    captions = [f"Step {step:,}" for step in steps.tolist()]
    key = "Where they are (simulated); lines mark the exact chances"
    most = MOST_BARS if ended is None else MOST_BARS // 2
    return _film(steps, np.array(shares), exact[-1, drawn], captions, key, most) | {
        "walkers": walkers,
        "moves": moves,
        "exact": exact[:, drawn].round(5).tolist(),
        "endings": None if ended is None else _endings(crowd, ended),
    }


def _endings(crowd: Crowd, ended: Floats) -> dict[str, Any]:
    """The histogram of the steps at which walkers were absorbed."""
    width = -(-len(ended) // _MOST_BINS)
    starts = np.arange(0, len(ended), width)
    counts = np.bincount(crowd.absorbed_at + 1, minlength=len(ended) + 1)[1:]
    by_step = counts / len(crowd.absorbed_at)
    shares = np.add.reduceat(by_step, starts)
    exact = np.add.reduceat(np.diff(ended, prepend=0), starts).clip(0)
    every = -(-len(starts) // _NAMED_BINS)
    return {
        "key": "When they were absorbed" + f", {width:,} steps a bar" * (width > 1),
        "names": ["" if at % every else f"{start:,}" for at, start in enumerate(starts.tolist())],
        "shares": shares.tolist(),
        "earlier": (shares.cumsum() - shares).tolist(),
        "ended": by_step.cumsum()[crowd.steps].tolist(),
        "exact": exact.tolist(),
        "scale": 1.1 * max(shares.max(), exact.max()),
    }


def token_rules(chain: Transitions, start: object) -> dict[str, Any]:
    """For a token that hops without end: each row's running sums, and the long-run shares."""
    table = chain.sparse
    rows = [slice(*ends) for ends in pairwise(table.indptr.tolist())]
    shares = to_floats(stationary_by_class(chain, False))
    return {
        "rows": [
            list(zip(table.indices[row].tolist(), table.data[row].cumsum().tolist(), strict=True))
            for row in rows
        ],
        "shares": shares.tolist(),
        "classes": classes.components(chain).of_state.tolist(),
        "start": int(np.argmax(chain.start_vector(start))),
        "scale": min(1.6 * float(shares.max()), 1.0),
    }


def _film(
    steps: Ints,
    shares: Floats,
    targets: Floats | None,
    captions: list[str],
    key: str,
    most: int = MOST_BARS,
) -> Film:
    late = shares[len(shares) // 2 :].max(axis=0)
    sizes = late if targets is None else np.maximum(late, targets)
    listed = np.sort(np.lexsort([-shares.max(axis=0), -sizes])[:most])
    return {
        "steps": steps.tolist(),
        "shares": shares.round(5).tolist(),
        "targets": None if targets is None else targets.tolist(),
        "captions": captions,
        "key": key + (f" (the {most} largest)" if len(listed) < len(sizes) else ""),
        "listed": listed.tolist(),
        # Early bars may run off the scale, so that the ones that last are long enough to compare.
        "scale": min(2.5 * float(sizes.max()), 1.0) or 1.0,
    }
