"""The fitted chain, its counts and their uncertainty."""

from functools import partial

import pandas as pd

from markov_core.errors import counted, quoted
from markov_core.estimation.fitting import Fit
from markov_core.files.export.fit_file import counts_csv, intervals_csv, probabilities_csv
from markov_core.plots import fit as figures
from markov_core.plots.fit.estimates import MAX_PRINTED_STATES, drawn_transitions
from markov_core.views.answer import Answer
from markov_core.views.blocks import MAX_TABLE_ROWS, Blocks, Columns, Diagram, Figure, File, Table
from markov_core.views.fit.settings import FitView
from markov_core.views.fit.study import HEIGHT, Study, known, shares_table, with_interval
from markov_core.views.phrases import chance
from markov_core.views.sentences import Heading, Note, Sentence

_MOST_TABULATED = 60


def files(result: Fit) -> list[File]:
    """The whole tables, however large."""
    return [
        File("Probabilities", "probabilities.csv", partial(probabilities_csv, result)),
        File("Counts", "counts.csv", partial(counts_csv, result)),
        File("Intervals", "intervals.csv", partial(intervals_csv, result)),
    ]


def _headline(study: Study, python: str, picture: Blocks, below: Blocks = ()) -> Answer:
    result, top = study.fit, study.fit.transitions(most=1).iloc[0]
    sentence = Sentence(
        "**{}** over **{}**. After {} comes {} with probability {}{}.",
        counted(result.total, "transition"),
        counted(len(result.states), "state" if result.order == 1 else "context"),
        quoted(top["from"]),
        quoted(top["to"]),
        with_interval(top["count"] / top["out of"], top["low"], top["high"]),
        ", before the pseudocount" * bool(result.pseudocount),
    )
    numbers = {"Transitions": result.total, "States": len(result.states)}
    blocks = {"picture": picture, "below": [*study.notes, *below]}
    return study.answer(sentence, python, numbers=numbers, **blocks)


def diagram(result: Fit, height: int = HEIGHT) -> Diagram:
    return Diagram(
        result.chain, height=height, controls=True, options={"traffic": result.counted.totals}
    )


def chain(study: Study, _: FitView) -> Answer:
    return _headline(study, "print(result.probabilities())", [diagram(study.fit, 380)])


def counts(study: Study, _: FitView) -> Answer:
    result = study.fit

    def seen() -> pd.DataFrame:
        table = result.counts(_MOST_TABULATED)
        return pd.concat([table, result.totals[table.index].rename("row total")], axis=1)

    def shares() -> pd.DataFrame:
        table = result.probabilities(_MOST_TABULATED)
        marks = result.marks[table.index].rename("note")
        return pd.concat([table, marks], axis=1) if marks.any() else table

    tables: list[Blocks] = [
        [Heading(title), Table(make, f"{title}, from each row's state to each column's", "From", 3)]
        for title, make in (("Counts", seen), ("Probabilities", shares))
    ]
    size = max(len(result.states), len(result.next_states))
    busiest = " These are the busiest states; the downloads have all." * (size > MAX_PRINTED_STATES)
    cells: Blocks = [
        Figure(partial(figures.counts, result), "Each transition's probability and count", HEIGHT),
        Note("Each cell has the probability above the count.{}", busiest),
    ]
    return _headline(study, "print(result.counts())", cells, [Columns(tables)])


def intervals(study: Study, view: FitView) -> Answer:
    result, source = study.fit, known(view.source, study.fit.chain.positions)
    drawn = drawn_transitions(result, source)
    widest = drawn.iloc[(drawn["high"] - drawn["low"]).argmax()]

    def table() -> pd.DataFrame:
        rows = result.transitions(MAX_TABLE_ROWS, source)
        estimated = rows[rows["note"] != "absorbing"]
        rows = estimated if len(estimated) else rows
        return rows if rows["note"].any() else rows.drop(columns="note")

    sentence = Sentence(
        "Least certain here is {} to {}: seen {} of {} times, it could be **{} to {}**.",
        *(quoted(widest[column]) for column in ("from", "to")),
        *(f"{widest[column]:,}" for column in ("count", "out of")),
        *(chance(widest[column]) for column in ("low", "high")),
    )
    dots = partial(figures.intervals, result, source=source)
    picture = [Figure(dots, "Transition probabilities with their 95% intervals", HEIGHT)]
    more = len(drawn) < result.chain.sparse.nnz - len(result.absorbing) and not source
    return study.answer(
        sentence,
        f"print(result.transitions({f'source={source!r}' * bool(source)}))",
        numbers={"Widest interval": float(widest["high"] - widest["low"])},
        picture=[
            Columns([picture, [shares_table(table(), "Transitions with 95% intervals", None)]])
        ],
        below=[
            Note("{}{}", study.unit, " The figure has the commonest moves." * more),
            *study.notes,
        ],
    )
