"""The data themselves: shares over time, strips, common paths and first steps."""

from functools import partial

import numpy as np
import pandas as pd

from markov_core.errors import MarkovError, counted, quoted
from markov_core.estimation.fitting import Fit
from markov_core.estimation.selection import extents, weights_of
from markov_core.estimation.summaries import paths
from markov_core.estimation.summaries.shares import MOST_STATES
from markov_core.plots import fit as figures
from markov_core.views.answer import Answer
from markov_core.views.blocks import Figure, File, Table
from markov_core.views.fit.settings import FitView
from markov_core.views.fit.study import HEIGHT, Study, known
from markov_core.views.phrases import chance, number
from markov_core.views.text import Note, Sentence

FIGURES = "from markov_core.plots import fit as figures"


def _moment(index: pd.Index, at: int) -> str:
    """Such as "In October 1993", as finely as the axis needs."""
    if not isinstance(index, pd.DatetimeIndex):
        return f"At {index.name} {index[at]:.10g}"
    when: pd.Timestamp = index[at]
    if (index != index.normalize()).any():
        return f"At {when:%Y-%m-%d %H:%M}"
    if (index.day != 1).any():
        return f"On {when.day} {when:%B %Y}"
    return f"In {when:%B %Y}" if (index.month != 1).any() else f"In {when.year}"


def shares(study: Study, view: FitView) -> Answer:
    result = study.fit
    observed, expected, pooled = result.shares_over_time()
    states = [state for state in view.states if state in observed]
    gaps = (observed - expected)[states or observed.columns].abs()
    at, column = np.unravel_index(np.nanargmax(gaps.to_numpy()), gaps.shape)
    state = gaps.columns[column]
    seen, said = observed[state].iloc[at], expected[state].iloc[at]
    sentence = Sentence(
        "{}{}, **{}** are in {} where the chain says **{}**. That is the widest gap.",
        _moment(observed.index, int(at)),
        f" and the {counted(pooled - 1, 'step')} after" * (pooled > 1),
        chance(seen),
        quoted(state),
        chance(said),
    )
    table = Table(
        lambda: pd.concat([observed, expected.add_suffix(", by the chain")], axis=1),
        "",
        str(observed.index.name),
    )
    lines = partial(figures.shares_over_time, result, states=states)
    note = Note(
        "Dashed: the {}chain, with each sequence started where it was first seen.{}{}",
        "first-order " * (result.order > 1),
        f" Each point pools {pooled:,} steps." * (pooled > 1),
        " Only the commonest states are followed." * (len(result.next_states) > MOST_STATES),
    )
    return study.answer(
        sentence,
        "observed, expected, _ = result.shares_over_time()",
        "print(observed - expected)",
        numbers={"Observed share": float(seen), "Share by the chain": float(said)},
        picture=[Figure(lines, "The share of each state over time, and the chain's", HEIGHT)],
        below=[note],
        files=[File("Shares over time", "shares.csv", table.csv)],
    )


def strips(study: Study, view: FitView) -> Answer:
    result, by = study.fit, known(view.strips_by, study.attributes)
    kept, firsts, lasts = extents(result.data)
    weights = weights_of(result.data)[kept]
    total, mean = float(weights.sum()), float(weights @ (lasts - firsts) / weights.sum())
    first, last = result.first_seen.idxmax(), result.last_seen.idxmax()
    sentence = Sentence(
        "**{}** of **{}** steps on average. **{}** begin in {}, and **{}** are last seen in {}.",
        counted(total, "sequence"),
        number(mean, 3),
        chance(result.first_seen[first] / total),
        quoted(first),
        chance(result.last_seen[last] / total),
        quoted(last),
    )
    if total == 1:
        words = counted(mean, "step"), quoted(first), quoted(last)
        sentence = Sentence("One sequence of **{}**, from {} to {}.", *words)
    picture = partial(figures.strips, result, sort=view.sort, by=by)
    sample = f" Of the sorted sequences, {paths.MOST_STRIPS} are drawn, evenly spaced."
    return study.answer(
        sentence,
        FIGURES,
        f"figures.strips(result, sort={view.sort!r}, by={by!r}).show()",
        numbers={"Sequences": total, "Mean steps": mean},
        picture=[Figure(picture, "Each sequence as a strip of its states' colours", HEIGHT)],
        below=[Note("Each line is one sequence.{}", sample * (total > paths.MOST_STRIPS))],
    )


def keeps_repeats(result: Fit, view: FitView) -> bool:
    """By default, stays are told apart by their length unless most steps stay put."""
    sticky = 2 * result.first_order.steps.trace() > result.first_order.totals.sum()
    return not sticky if view.repeats is None else view.repeats


def commonest(study: Study, view: FitView) -> Answer:
    result, repeats = study.fit, keeps_repeats(study.fit, view)
    table = result.commonest_paths(100, repeats)
    top, ten = table["share"].iloc[0], min(table["share"][:10].sum(), 1)
    sentence = Sentence(
        "The commonest path is {}, taken by **{}** of sequences.{}",
        table.index[0],
        chance(top),
        f" These ten cover {chance(ten)}." * (len(table) > 10),
    )
    bars = partial(figures.commonest_paths, result, repeats=repeats)
    return study.answer(
        sentence,
        f"print(result.commonest_paths(repeats={repeats}))",
        numbers={"Share of the commonest path": float(top)},
        picture=[Figure(bars, "The commonest whole sequences", HEIGHT)],
        below=[] if repeats else [Note("A stay in one state counts once, however long it lasts.")],
        files=[File("Commonest paths", "paths.csv", Table(lambda: table, "", "path").csv)],
    )


def flows(study: Study, view: FitView) -> Answer:
    result, table = study.fit, paths.first_flows(study.fit.data, view.steps)
    opening = paths.first_flows(result.data, 1, len(result.next_states))
    if opening.empty:
        raise MarkovError("No sequence begins with a step, since a gap follows each first state.")
    top = opening.loc[opening["sequences"].idxmax()]
    share = float(top["sequences"] / result.first_seen.sum())
    words = quoted(top["from"]), quoted(top["to"]), chance(share)
    sankey = partial(figures.sankey, result, steps=view.steps)
    return study.answer(
        Sentence(
            "The commonest first step is from {} to {}, taken by **{}** of sequences.", *words
        ),
        FIGURES,
        f"figures.sankey(result, steps={view.steps}).show()",
        numbers={"Share of the commonest first step": share},
        picture=[Figure(sankey, "The flow of sequences through their first steps", HEIGHT)],
        below=[Note("From left to right, the first {}.", counted(table["step"].max(), "step"))],
        files=[File("First steps", "first-steps.csv", Table(lambda: table, "", None).csv)],
    )
