"""The strip chart: symbols, paths and the probability of one state, position by position."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from markov_core.errors import MarkovError
from markov_core.estimation.data.coercion import as_sequences
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.hmm.sequences import sequence_at
from markov_core.numerics import Bools, Floats, Ints
from markov_core.plots.axes import named_ticks, titled
from markov_core.plots.hmm.pooling import commonest, means, pooled_by
from markov_core.plots.style import NEUTRAL, Trace, figure, literal, shortened, state_colour
from markov_core.plots.traces import bars, labelled_inside, line
from markov_core.probabilities import format_number

_LETTERS_ACROSS = 130
_STRIP_SHARE = 0.095
_GREYS = (235, 60)
_MOST_PRINTED = 12
_SMOOTHING = "In hindsight, given all symbols (smoothing)"
_FILTERING = "At the time, given the past (filtering)"


class _Strip(NamedTuple):
    """A label at each position: a place in `names`, or -1 for none."""

    codes: Ints
    names: Sequence[str]
    colours: Sequence[str]


def decoding_chart(
    model: HiddenMarkovModel,
    observed: Any,
    *,
    hidden: Any = None,
    state: object = None,
    sequence: int = 0,
    window: slice = slice(None),
    height: int = 390,
) -> go.Figure:
    """Symbols and their most likely path, over one state's filtered and smoothed probability.

    `state` is that one, by default the last. The other options are those of `regime_chart`. A long
    sequence is pooled: each column shows its commonest label and its mean probability.

    >>> model = HiddenMarkovModel([[0.9, 0.1], [0.1, 0.9]], [[1, 0], [0, 1]], symbols=["x", "y"])
    >>> decoding_chart(model, ["x", "y", "y"]).data[-1].y.tolist()
    [0.0, 1.0, 1.0]
    """
    if not model.symbols:
        raise MarkovError("This model emits numbers. Draw it with regime_chart.")
    seen = sequence_at(as_sequences(observed), sequence)
    at = len(model.states) - 1 if state is None else model.chain.position(state)
    greys = np.linspace(*_GREYS, len(model.symbols)).astype(int)  # Colour always means a state.
    codes = model.observe(seen).read()[window]
    strips = {"Seen": _Strip(codes, model.symbols, ["#" + f"{grey:02x}" * 3 for grey in greys])}
    if hidden is not None:
        true = as_sequences(hidden)
        strips["True state"] = _state_strip(true.codes[window], true.states, model.states)
    path = model.viterbi(seen).path.codes[window]
    strips["Most likely path"] = _state_strip(path, model.states, model.states)
    first, size = window.indices(len(seen.codes))[0] + 1, pooled_by(len(path))
    x = means(first + np.arange(len(path), dtype=float), size)
    past, whole = (
        means(ask(seen).to_numpy()[window, at], size) for ask in (model.filter, model.smooth)
    )
    traces = [
        *(_strip(title, strips[title], row, first, size) for row, title in enumerate(strips)),
        _curve(_SMOOTHING, x, whole, whole >= past, state_colour(at), width=3),
        _curve(_FILTERING, x, past, whole < past, NEUTRAL, width=1.5, dash="3px,2px"),
    ]
    split, chance = 1 - _STRIP_SHARE * len(strips), f"P({model.states[at][:30]})"
    ticks = {"dtick": 1} if len(x) <= _MOST_PRINTED else {"tickformat": ","}
    rows = named_ticks(list(strips), range=[len(strips) - 0.5, -0.5], automargin=True)
    return figure(
        traces,
        height,
        xaxis=titled("Position", range=[first - 0.5, first + len(path) - 0.5], zeroline=False)
        | ticks,
        yaxis=titled(chance, domain=[0, split - 0.09], range=[-0.08, 1.08], zeroline=False),
        yaxis2=rows | {"domain": [split, 1]},
        barmode="overlay",
        bargap=0,
        margin={"l": 8, "r": 8, "t": 4, "b": 8},
        legend={"orientation": "h", "x": 0, "y": split - 0.045, "yanchor": "middle"},
    )


def _state_strip(codes: Ints, names: Sequence[str], states: Sequence[str]) -> _Strip:
    """Names that are not among the model's `states` take the colours after theirs."""
    places = {name: at for at, name in enumerate(dict.fromkeys([*states, *names]))}
    return _Strip(codes, names, [state_colour(places[name]) for name in names])


def _curve(title: str, x: Floats, y: Floats, on_top: Bools, colour: str, **look: Any) -> Trace:
    """A few points have their numbers printed, on the side away from the other curve."""
    curve = line(
        x, y, colour, title, f"{title}<br>position %{{x:,}}: %{{y:.4~g}}<extra></extra>", **look
    )
    if len(x) > _MOST_PRINTED:
        return curve
    return curve | {
        "mode": "lines+markers+text",
        "text": [format_number(share, 3) for share in y],
        "textposition": ["top center" if above else "bottom center" for above in on_top],
        "textfont": {"size": 14},
        "cliponaxis": False,
    }


def _strip(title: str, strip: _Strip, row: int, first: int, size: int) -> Trace:
    """A bar for each run of one label; for each position, where there is room to name them all."""
    codes = commonest(strip.codes, size)
    apart = len(strip.codes) * max(map(len, strip.names), default=1) <= _LETTERS_ACROSS
    starts: Ints = np.flatnonzero((np.diff(codes, prepend=-2) != 0) | apart)
    runs, starts = codes[starts], starts * size
    lengths = np.diff(starts, append=len(strip.codes))
    runs, starts, lengths = (part[runs >= 0] for part in (runs, starts, lengths))
    names, colours = [strip.names[code] for code in runs], [strip.colours[code] for code in runs]
    room = lengths * _LETTERS_ACROSS / len(strip.codes) - (not apart)
    texts = [
        literal(name) * (len(name) <= most) for name, most in zip(names, room.tolist(), strict=True)
    ]
    hovers = [f"{title}: {shortened(name)}" for name in names]
    trace = bars(first + starts + (lengths - 1) / 2, [0.84] * len(runs), colours, hovertext=hovers)
    trace["marker"]["line"] = {"width": 0}
    placing = {"yaxis": "y2", "base": row - 0.42, "width": lengths - 0.08 * apart}
    return trace | placing | labelled_inside(texts, colours, 14)
