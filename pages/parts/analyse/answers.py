"""What the views share: numbers in words, fractions beside decimals, tables and the working."""

from collections.abc import Callable, Collection, Iterable
from fractions import Fraction
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from markov_core.chain.markov_chain import MarkovChain
from markov_core.errors import MarkovError, listing
from markov_core.files.export.spreadsheet import to_csv
from markov_core.linalg.extended_float import TOO_LARGE
from markov_core.probabilities import format_cell, format_number, format_percent
from markov_core.views.blocks import MAX_TABLE_COLUMNS, MAX_TABLE_ROWS
from markov_core.views.phrases import spoken
from pages.parts.stage.diagram import page_height
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import note, table, working
from pages.parts.widgets.download import download

MOST_EXACT_STATES = 20
"""Fractions and equations are shown for chains up to this size."""
MOST_INSTANT_STATES = 500
"""Above this, a question that takes seconds waits to be asked."""

_SHORT_FRACTION = 10**20
_LONGEST_BITS = 3_000
_MOST_ROWS_IN_VIEW = 10
_ROW = 29
_MOST_PRINTED_CELLS = 2_500
_Answer = TypeVar("_Answer")


def picture_height() -> int:
    return page_height(390)


def number(value: Any) -> str:
    if isinstance(value, Fraction):
        printable = max(abs(value.numerator), value.denominator).bit_length() < _LONGEST_BITS
        return str(value) if printable else "too long to print"
    if abs(value) == TOO_LARGE:
        return "finite, over 1e308" if value > 0 else "finite, under -1e308"
    return format_number(value)


def steps(value: float, noun: str = "step") -> str:
    if value == TOO_LARGE:
        return f"a finite number of {noun}s, too large to compute (over 1e308)"
    return f"{number(value)} {noun}{'' if number(value) == '1' else 's'}"


def chance(value: float, digits: int = 3) -> str:
    """A percentage, unless that would need an exponent."""
    return format_number(value) if 0 < value < 1e-6 else format_percent(value, digits)


def beside(value: Any) -> str:
    """An exact value in brackets, if it is short and adds something."""
    is_fraction = isinstance(value, Fraction) and value.denominator > 1
    short = is_fraction and abs(value.numerator) * value.denominator < _SHORT_FRACTION
    return f" ({value})" if short else ""


def names(states: Collection[object], joiner: str = "and") -> str:
    return listing(states, 4, joiner, spoken)


def offer_calls(*calls: str) -> None:
    """The methods of the chain that give this view's answers, for Share."""


def start_words() -> str:
    start = workspace().model.start
    return spoken(start) if isinstance(start, str) else "the starting mixture"


def exactly(chain: MarkovChain, question: Callable[[], _Answer]) -> _Answer | None:
    """The answer in fractions, if the chain is small and exact and the fractions not too long."""
    try:
        return question() if len(chain) <= MOST_EXACT_STATES and chain.is_exact else None
    except MarkovError:
        return None


def asked(question: str) -> bool:
    """Whether to answer a costly question: at once for a small chain, else after a click."""
    chain, key = workspace().chain, f"analyse asked {question}"
    if len(chain) <= MOST_INSTANT_STATES or st.session_state.get(key) is chain:
        return True
    note("With {} states, {} can take several seconds.", f"{len(chain):,}", question)
    st.button(
        "Work it out", key=f"{key} button", on_click=st.session_state.update, args=({key: chain},)
    )
    return False


def with_fractions(title: str, floats: Any, exact: Any, exact_title: str = "") -> dict[str, Any]:
    """A column of decimals, and one of fractions unless those would read the same."""
    if exact is None or list(map(number, exact)) == list(map(number, floats)):
        return {title: floats}
    return {title: floats, exact_title or f"{title}, exactly": exact}


def printed(frame: pd.DataFrame) -> pd.DataFrame:
    """Numbers as the sentences print them. A large table keeps them as numbers, for sorting."""
    in_view = frame.iloc[:MAX_TABLE_ROWS, :MAX_TABLE_COLUMNS]
    if frame.size > _MOST_PRINTED_CELLS and not in_view.eq(TOO_LARGE).any(axis=None):
        return frame
    cells = [list(map(_cell, row)) for row in in_view.to_numpy(dtype=object)]
    return pd.DataFrame(cells, in_view.index, in_view.columns).reindex_like(frame)


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "✓" * value
    return value if isinstance(value, str) else number(value)


def show_table(frame: pd.DataFrame, alt: str, rows: str | None = "State") -> None:
    """`rows` heads the column of row names. With None they stay in view as a matrix scrolls."""
    shown = printed(frame)
    if rows is not None:
        shown = shown.reset_index(names=rows, allow_duplicates=True)
    height = "content" if len(frame) <= _MOST_ROWS_IN_VIEW else _ROW * (_MOST_ROWS_IN_VIEW + 1)
    table(shown, alt, index=rows is None, height=height, row_height=_ROW)


def show_matrix_table(frame: pd.DataFrame, alt: str) -> None:
    """A matrix from each state to each other, the way round that the visitor writes it."""
    show_table(frame.T if workspace().model.by_columns else frame, alt, None)


def tools(name: str, results: pd.DataFrame | None, has_working: bool = True) -> bool:
    """The row under a view's results. True if the visitor wants to see the working."""
    with st.container(horizontal=True, vertical_alignment="center"):
        wanted = has_working and st.toggle(
            "Show the working", key="analyse working", persist_state="session"
        )
        if results is not None and not workspace().presenting:
            download("CSV", f"{name}.csv", lambda: to_csv(results.map(_saved), index=True))
    return wanted


def _saved(cell: Any) -> Any:
    """Floats keep all their digits."""
    return number(cell) if isinstance(cell, Fraction) or cell == TOO_LARGE else cell


def weighted_sum(chain: MarkovChain, symbol: str, at: int, into: bool = False) -> str:
    """One row, or with `into` one column, of the matrix times a vector, written out."""
    matrix = chain.entries(chain.is_exact)
    weights = matrix[:, at] if into else matrix[at]
    terms = (
        f"{'' if weight == 1 else _coefficient(weight) + ' '}{symbol}({state})"
        for weight, state in zip(weights, chain.states, strict=True)
        if weight
    )
    return " + ".join(terms) or "0"


def _coefficient(weight: Any) -> str:
    return format_cell(weight) if isinstance(weight, Fraction) else format_number(weight)


def equations(chain: MarkovChain, lines: Iterable[str]) -> None:
    """`lines` is lazy, so that nothing is written out for a large chain."""
    if len(chain) <= MOST_EXACT_STATES:
        working("{}", "\n".join(lines))
    else:
        note("The equations are written out for chains of up to {} states.", MOST_EXACT_STATES)
