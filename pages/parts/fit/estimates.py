"""The fitted chain, its counts, and its uncertainty."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from markov_core.errors import counted, quoted
from markov_core.estimation.fitting import Fit
from markov_core.files.export.spreadsheet import to_csv
from markov_core.plots import fit as figures
from markov_core.plots.fit import MAX_FIGURE_ROWS, MAX_PRINTED_STATES
from markov_core.probabilities import format_percent
from markov_core.views.blocks import MAX_TABLE_ROWS
from markov_core.views.host import remember
from pages.parts.fit.common import HEIGHT, colours, fitting, height, pick
from pages.parts.stage.diagram import show_diagram
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import answer, chart, heading, note, notice, table
from pages.parts.widgets.download import download

_MOST_TABULATED = 60


def chain_view(result: Fit) -> None:
    _headline(result)
    picture, numbers = st.columns([6, 5])
    with picture:
        show_diagram("fit_diagram", result.chain, height=HEIGHT, controls=False)
    with numbers:
        cells = remember("fit cells", (result, height()), lambda: _cells(result))
        chart(cells, "fit_cells", "Each transition's probability and count")
        cut = max(len(result.states), len(result.next_states)) > MAX_PRINTED_STATES
        note(
            "Each cell: the probability, above the count.{}",
            " These are the busiest rows and columns; Counts has more." * cut,
        )
    _notes(result)


def _headline(result: Fit) -> None:
    top = remember("fit commonest", result, lambda: result.transitions(most=1).iloc[0])
    size = counted(len(result.states), "state" if result.order == 1 else "context")
    answer(
        "**{}** over **{}**. After {} comes {} with probability **{}** (95% interval {} to {}{}).",
        counted(result.total, "transition"),
        size,
        quoted(top["from"]),
        quoted(top["to"]),
        *(format_percent(top[column]) for column in ("probability", "low", "high")),
        " without the pseudocount" * bool(result.pseudocount),
    )


def _cells(result: Fit) -> go.Figure:
    shares = result.probabilities(MAX_PRINTED_STATES)
    marks = result.marks[shares.index].tolist()
    return figures.shares_and_counts(
        shares, result.counts(MAX_PRINTED_STATES), marks, height() - 30
    )


def _notes(result: Fit) -> None:
    if notes := " ".join(result.notes):
        (notice if result.ran_out else note)("{}", notes)


def counts_view(result: Fit) -> None:
    _headline(result)
    frames = remember("fit matrices", result, lambda: _matrices(result))
    for column, (title, frame) in zip(st.columns(2), frames.items(), strict=True):
        with column:
            heading(title)
            table(frame, f"{title}, from each row's state to each column's", **fitting(frame))
    if max(len(result.states), len(result.next_states)) > _MOST_TABULATED:
        note("At most the {} busiest rows and columns. The downloads have all.", _MOST_TABULATED)
    _notes(result)


def _matrices(result: Fit) -> dict[str, pd.DataFrame]:
    counts, shares = result.counts(_MOST_TABULATED), result.probabilities(_MOST_TABULATED)
    totals = result.totals[counts.index].rename("row total")
    marks = result.marks[counts.index].rename("note")
    return {
        "Counts": pd.concat([counts, totals], axis=1).rename_axis("from"),
        "Probabilities": pd.concat(
            [shares, marks] if marks.any() else [shares], axis=1
        ).rename_axis("from"),
    }


def intervals_view(result: Fit) -> None:
    sentence = st.container()
    picture, numbers = st.columns(2)
    with numbers:
        options = {"index": None, "placeholder": "From any state", "label_visibility": "collapsed"}
        source = pick("From", result.states, "fit_source", **options)
        rows, drawn = remember("fit intervals", (result, source), lambda: _rows(result, source))
        table(rows, "Transitions with 95% intervals", index=False, **fitting(rows))
    least_sure = drawn.iloc[(drawn["high"] - drawn["low"]).argmax()]
    with sentence:
        answer(
            "Least certain here is {} to {}: seen {} of {} times, it could be **{} to {}**.",
            *(quoted(least_sure[column]) for column in ("from", "to")),
            *(f"{least_sure[column]:,}" for column in ("count", "out of")),
            *(format_percent(least_sure[column]) for column in ("low", "high")),
        )
    with picture:
        dots = figures.transition_intervals(drawn, colours(result, drawn["from"]), height())
        chart(dots, "fit_intervals", "Transition probabilities with their 95% intervals")
    note(
        "Wilson's intervals, from the counts alone.{}{} {}",
        " The figure has the commonest transitions." * (len(drawn) == MAX_FIGURE_ROWS < len(rows)),
        " So has the table; the download has all."
        * (result.chain.sparse.nnz > MAX_TABLE_ROWS and not source),
        " ".join(result.notes),
    )


def _rows(result: Fit, source: str | None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The transitions for the table, and those of them for the figure."""
    rows = result.transitions(MAX_TABLE_ROWS, source)
    estimated = rows[rows["note"] != "absorbing"]
    rows = estimated if len(estimated) else rows
    drawn = rows[rows["probability"] > 0] if len(rows) > MAX_FIGURE_ROWS else rows
    return rows, drawn.nlargest(MAX_FIGURE_ROWS, "count").sort_index()


def long_run_view(result: Fit) -> None:
    if result.absorbing or result.closed_classes > 1:
        _where_it_ends(result)
        return
    shares = remember("fit long run", result, result.stationary_intervals)
    top = str(shares["share"].idxmax())
    answer(
        "In the long run the chain spends **{}** of its time in {} (95% interval {} to {}).",
        format_percent(shares["share"][top]),
        quoted(top),
        *(format_percent(shares[end][top]) for end in ("low", "high")),
    )
    picture, numbers = st.columns([3, 2])
    with picture:
        drawn = shares[shares["share"].rank(method="first", ascending=False) <= MAX_FIGURE_ROWS]
        dots = figures.long_run_intervals(drawn, colours(result, drawn.index), height())
        chart(dots, "fit_long_run", "Long-run shares with their 95% intervals")
    with numbers:
        table(shares, "Long-run shares with their 95% intervals", **fitting(shares))
        if not workspace().presenting:
            download("Long-run shares", "stationary.csv", lambda: to_csv(shares, index=True))
    note(
        "The intervals carry each row's uncertainty through to the stationary distribution.{} {}",
        " The figure has the largest shares." * (len(drawn) < len(shares)),
        " ".join(result.notes),
    )


def _where_it_ends(result: Fit) -> None:
    shares = remember("fit limit", result, result.limit).nlargest(MAX_FIGURE_ROWS)
    shares = shares[shares > 0]
    answer(
        "In the long run, a walk from {} is in {} with probability **{}**.",
        quoted(result.usual_start),
        quoted(shares.index[0]),
        format_percent(shares.iloc[0]),
    )
    bars = figures.share_bars(shares, colours(result, shares.index), "Long-run share", height())
    chart(bars, "fit_limit", "Where the chain is in the long run")
    note(
        "The chain can be caught for good, so these are chances of where, with no intervals. "
        "Use this chain, and Analyse will say where it ends from any start, and how soon. {}",
        " ".join(result.notes),
    )
