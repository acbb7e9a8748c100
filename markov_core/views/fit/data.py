"""The data themselves: shares over time, strips, common paths and first steps."""

from functools import partial

import pandas as pd

from markov_core.errors import MarkovError, counted, quoted
from markov_core.estimation.clusters import FEW_SUBJECTS
from markov_core.estimation.data.selection import extents, weights_of
from markov_core.estimation.fitting import Fit
from markov_core.estimation.summaries import paths
from markov_core.estimation.summaries.shares import MOST_STATES
from markov_core.plots import fit as figures
from markov_core.views.answer import Answer
from markov_core.views.blocks import Figure
from markov_core.views.fit.settings import FitView
from markov_core.views.fit.study import HEIGHT, Study, known, shares_table
from markov_core.views.phrases import chance, number
from markov_core.views.sentences import Note, Sentence

FIGURES = "from markov_core.plots import fit as figures"


def moments(index: pd.Index) -> list[str]:
    """Such as "October 1993" or "step 3", as finely as the axis needs."""
    if not isinstance(index, pd.DatetimeIndex):
        return [f"{index.name} {time:.10g}" for time in index]
    finer = {
        "%Y-%m-%d %H:%M:%S": index != index.normalize(),
        "%Y-%m-%d": index.day != 1,
        "%B %Y": index.month != 1,
    }
    return list(index.strftime(next((form for form in finer if finer[form].any()), "%Y")))


def shares(study: Study, view: FitView) -> Answer:
    result = study.fit
    observed, expected, pooled = result.shares_over_time()
    states, names = [state for state in view.states if state in observed], moments(observed.index)
    gaps = (observed - expected)[states or observed.columns].abs().fillna(-1).to_numpy()
    asked = view.moment in names and gaps[names.index(str(view.moment))].max() >= 0
    at = names.index(str(view.moment)) if asked else int(gaps.max(axis=1).argmax())
    state = (states or observed.columns)[int(gaps[at].argmax())]
    seen, said = observed[state].iloc[at], expected[state].iloc[at]
    when = names[at] + f" and the {counted(pooled - 1, 'step')} after" * (pooled > 1)
    sentence = Sentence(
        "{} {}, **{}** are in {} where the chain says **{}**.{}",
        "In" if names[at][0].isupper() or len(names[at]) == 4 else "At",
        when,
        chance(seen),
        quoted(state),
        chance(said),
        " That is the widest gap." * (not asked),
    )
    if not asked and gaps.max() < 1e-9:
        sentence = Sentence("The chain **matches every share** in the data.")
    elif result.first_seen.sum() < FEW_SUBJECTS:
        sentence = Sentence("{} With so few sequences, wide gaps arise by chance.", sentence)
    then = pd.DataFrame({"observed": observed.iloc[at], "by the chain": expected.iloc[at]})

    def every_moment() -> pd.DataFrame:
        columns = [
            table[state].rename(state + suffix)
            for state in states or observed.columns
            for table, suffix in ((observed, ""), (expected, ", by the chain"))
        ]
        return pd.concat(columns, axis=1).set_axis(names)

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
        beside=[shares_table(then, f"The shares at {names[at]}", names[at])],
        working=lambda: [shares_table(every_moment(), "The shares over time", "When")],
    )


def strips(study: Study, view: FitView) -> Answer:
    result, by = study.fit, known(view.strips_by, study.attributes)
    kept, firsts, lasts = extents(result.data)
    weights = weights_of(result.data)[kept]
    total, mean = float(weights.sum()), float(weights @ (lasts - firsts) / weights.sum())
    first, last = str(result.first_seen.idxmax()), str(result.last_seen.idxmax())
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
        working=lambda: [shares_table(table, "The commonest paths", "Path")],
    )


def flows(study: Study, view: FitView) -> Answer:
    result, table = study.fit, paths.first_flows(study.fit.data, view.steps)
    opening = paths.first_flows(result.data, 1, len(result.next_states))
    if opening.empty:
        raise MarkovError("No sequence begins with a step, since a gap follows each first state.")
    top = opening.iloc[opening["sequences"].argmax()]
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
        working=lambda: [shares_table(table, "The flows of the first steps", None)],
    )
