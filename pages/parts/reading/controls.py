"""A control for each of the `Choices`. Each shows what was worked out until it is changed."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from markov_core.files.choices import DATE_ORDERS, LAYOUTS, MISSING, listed_names
from markov_core.files.sequences.bins import MAX_BINS
from markov_core.files.table.decoding import COMMON_ENCODINGS
from markov_core.files.table.separators import SEPARATORS
from markov_core.files.table.workbook import sheet_names
from markov_core.views.host import remember
from pages.parts.reading.dataset import Attempt, Dataset

_MENUS: dict[str, tuple[str, Mapping[Any, str]]] = {
    "layout": ("Layout", LAYOUTS),
    "merge_case": ("Labels that differ only in case", {True: "One state", False: "Kept apart"}),
    "gaps": ("A missing period", {True: "Breaks the sequence", False: "Is not a gap"}),
    "dates": ("Dates such as 01/02/03", {order: order.capitalize() for order in DATE_ORDERS}),
    "decimal": ("Decimal mark", {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}),
    "separator": ("Separator", {name: name.capitalize() for name in SEPARATORS}),
    "encoding": ("Encoding", {name: name for name in COMMON_ENCODINGS}),
    "join": ("Several files", {False: "Separate sequences", True: "Parts of one table"}),
}
_STATE_LABELS = {
    "wide": "Periods (one column stands for all from it on)",
    "columns": "Sequences",
    "paths": "Paths",
    "letters": "Letters",
    "pairs": "From, then to",
}
_COLUMN_LABELS = {"subject": "Subject", "time": "Time", "outcomes": "Outcome counts"}
_BINS = {
    "none": "Labels, as typed",
    "change": "Numbers: down, flat or up",
    "quantiles": "Numbers: quantile bins",
    "edges": "Numbers: bins by edges",
}
_LAYOUT_CHOICES = {
    "long": ("subject", "time", "weight"),
    "columns": ("time",),
    "pairs": ("weight",),
    None: ("subject", "time", "weight", "outcomes"),
}
_SEVERAL = ("wide", "columns", "pairs")
_MOST_CHIPS = 100


@dataclass(frozen=True)
class Controls:
    key: str
    dataset: Dataset
    attempt: Attempt

    def for_columns(self) -> list[str]:
        others = _LAYOUT_CHOICES.get(self.attempt.shown.layout, ("weight", "outcomes"))
        return ["layout", "state", *others] if self.attempt.columns else []

    def for_values(self) -> list[str]:
        return ["bins", "missing", "merge_case", "gaps", "dates", "decimal"]

    def for_file(self) -> list[str]:
        own = ["sheet"] if self._sheets() else ["separator", "encoding"]
        return [*own, "header", *["join"] * (len(self.dataset.sources) > 1)]

    def draw(self, choice: str) -> None:
        value = getattr(self.attempt.shown, choice)
        if choice in _MENUS:
            self._menu(choice, *_MENUS[choice], value)
        elif choice in _COLUMN_LABELS:
            self._columns(choice, _COLUMN_LABELS[choice], value)
        else:
            getattr(self, f"_{choice}")(value)

    def ask(self) -> None:
        """The control that settles the attempt's problem, with the likely answers first."""
        choice, candidates = self.attempt.asking, self.attempt.candidates
        if choice in ("subject", "time"):
            offered = [*dict.fromkeys([*candidates, "", *self.attempt.columns])]
            label = _COLUMN_LABELS[choice]
            self._menu(choice, label, {name: name or "None" for name in offered}, None)
        elif choice == "outcomes":
            self.draw("outcomes")
            st.button("There are no outcomes", on_click=self.dataset.choose, args=("outcomes", ()))
        else:
            self.draw(choice)
        if choice in ("bins", "layout") and len(self.attempt.columns) > 1:
            self.draw("state")

    def _sheets(self) -> list[str]:
        source = self.dataset.sources[0]
        if self.attempt.shown.sheet is None:
            return []
        return remember(f"{self.key} sheets", source, lambda: sheet_names(source))

    def _bound(
        self, name: str, value: Any, choice: str = "", convert: Callable[[Any], Any] = lambda x: x
    ) -> dict[str, Any]:
        """Options that show `value` in a widget, and make its changes the visitor's choice."""
        key = f"{self.key}_{name}"
        st.session_state[key] = value

        def keep() -> None:
            layout = self.attempt.shown.layout
            if choice == "state" and layout in _SEVERAL:  # It holds while the list is edited.
                self.dataset.choices = replace(self.dataset.choices, layout=layout)
            self.dataset.choose(choice or name, convert(st.session_state[key]))

        return {"key": key, "on_change": keep}

    def _menu(self, choice: str, label: str, options: Mapping[Any, str], value: Any) -> None:
        st.selectbox(
            label,
            [*options, *([] if value is None or value in options else [value])],
            None,
            lambda option: options.get(option, str(option)),
            placeholder="Choose" if choice == self.attempt.asking else "Automatic",
            accept_new_options=choice in ("separator", "encoding"),
            **self._bound(choice, value),
        )

    def _columns(self, choice: str, label: str, value: Any) -> None:
        chosen = listed_names(value)
        st.multiselect(
            label,
            self.attempt.columns,
            placeholder="Automatic" if value is None else "None",
            select_all=False,
            **self._bound(
                f"{choice}_columns", [c for c in chosen if c in self.attempt.columns], choice, tuple
            ),
        )

    def _state(self, value: Any) -> None:
        layout = self.attempt.shown.layout or ""
        label = _STATE_LABELS.get(layout, "State")
        if layout in _SEVERAL:
            self._columns("state", label, value if len(value or ()) <= _MOST_CHIPS else None)
            return
        likely = self.attempt.candidates if self.attempt.asking == "state" else ()
        options = {name: name for name in (*likely, *self.attempt.columns)}
        self._menu("state", label, options, next(iter(listed_names(value)), None))

    def _weight(self, value: str | None) -> None:
        self._menu("weight", "Count", {"": "None"} | {c: c for c in self.attempt.columns}, value)

    def _sheet(self, value: str | None) -> None:
        self._menu("sheet", "Sheet", {name: name for name in self._sheets()}, value)

    def _header(self, value: int | None) -> None:
        label = "Header line (0 for none)"
        st.number_input(
            label, 0, 10_000, None, placeholder="Automatic", **self._bound("header", value)
        )

    def _missing(self, value: Any) -> None:
        marks = list(MISSING if value is None else value)
        st.multiselect(
            "Missing, besides an empty cell",
            list(dict.fromkeys([*MISSING, "None", "?", "-", ".", "-999", *marks])),
            placeholder="Nothing else",
            accept_new_options=True,
            select_all=False,
            **self._bound("missing", marks, convert=tuple),
        )

    def _bins(self, value: Any) -> None:
        way = (
            "quantiles"
            if isinstance(value, int)
            else "edges"
            if isinstance(value, tuple)
            else value
        )
        starts: dict[str, Any] = {"quantiles": 3, "edges": ("0",)}
        shown = way or (None if self.attempt.asking == "bins" else "none")
        bound = self._bound("bins", shown, convert=lambda way: starts.get(way, way))
        st.selectbox("States are", _BINS, None, _BINS.__getitem__, placeholder="Choose", **bound)
        if way == "quantiles":
            bound = self._bound("quantiles", value, "bins")
            st.number_input("How many bins", 2, MAX_BINS, required=True, **bound)
        elif way == "edges":
            bound = self._bound("edges", "; ".join(value), "bins", self._typed_edges)
            st.text_input("Edges, such as 0; 2.5; 10", **bound)

    def _typed_edges(self, text: str) -> tuple[str, ...]:
        """A comma divides edges, unless it is the decimal mark, as in "0,5; 1,5"."""
        decimal = ";" in text or self.attempt.shown.decimal == ","
        return tuple(filter(None, re.split(r",?\s+|;" if decimal else r"[,\s]", text)))
