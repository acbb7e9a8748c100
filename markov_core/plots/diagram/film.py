"""What the player plays, as plain data: the picture, and the shares at each frame."""

from typing import Any

import numpy as np

from markov_core.chain.simulation.standard_errors import running_visits
from markov_core.chain.transitions import Transitions
from markov_core.numerics import Floats, Ints, top_k
from markov_core.plots.diagram.digraph import MAX_DRAWN_STATES
from markov_core.plots.diagram.geometry import Scene
from markov_core.plots.diagram.svg import scene_svg

HOPS = 300
"""A walk is shown step by step this far, and then in ever longer leaps to its end."""
LEAPS = 150
MOST_BARS = 30

_MOST_SHARES = 40_000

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
    key = "Simulated share of visits" + ("" if exact is None else "; | marks the exact one")
    film = _film(steps, shares, None if exact is None else exact[drawn], captions, key)
    return film | {"path": node[codes[steps]].tolist(), "rejected": rejected}


def flow_film(drawn: Ints, history: Floats, steps: Ints, limit: Floats | None, mark: str) -> Film:
    """The distribution at each of `steps`, a row of `history` each; `mark` names the `limit`."""
    captions = [f"Step {step:,}" for step in steps.tolist()]
    key = "Probability" + ("" if limit is None else f"; | marks the {mark}")
    return _film(steps, history[:, drawn], None if limit is None else limit[drawn], captions, key)


def _film(
    steps: Ints, shares: Floats, targets: Floats | None, captions: list[str], key: str
) -> Film:
    late = shares[len(shares) // 2 :].max(axis=0)
    sizes = late if targets is None else np.maximum(late, targets)
    listed = np.sort(np.lexsort([-shares.max(axis=0), -sizes])[:MOST_BARS])
    return {
        "steps": steps.tolist(),
        "shares": shares.round(5).tolist(),
        "targets": None if targets is None else targets.tolist(),
        "captions": captions,
        "key": key + (f" (the {MOST_BARS} largest)" if len(listed) < len(sizes) else ""),
        "listed": listed.tolist(),
        # Early bars may run off the scale, so that the ones that last are long enough to compare.
        "scale": min(2.5 * float(sizes.max()), 1.0) or 1.0,
    }
