"""A control for each keyword that is not a column's role. Each shows what was worked out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from markov_core.examples.samples import Sample
from markov_core.files.choices import DATE_ORDERS, LAYOUTS, MISSING, Choices, listed_names
from markov_core.files.sequences.bins import MAX_BINS
from markov_core.files.source import Source
from markov_core.files.table.cells import is_number
from markov_core.files.table.columns import NUMERIC, Column
from markov_core.files.table.decoding import COMMON_ENCODINGS
from markov_core.files.table.formats.workbook import sheet_names
from markov_core.files.table.separators import SEPARATORS
from markov_core.labels import label, labels
from markov_core.views.host import remember
from markov_core.views.reading.attempt import Attempt, given
from markov_core.views.reading.settings import ReadingSettings, chosen, typed_edges
from pages.parts.state.binder import bind, entered
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import note, opened
from pages.parts.widgets.download import download
from pages.parts.widgets.form import Form

_TABS = {
    "rows": ("Rows", ("layout", "mark", "time_order", "ties", "state", "where")),
    "steps": ("Steps", ("every", "hold_last", "idle", "gaps")),
    "values": ("Values", ("bins", "missing", "merge_case", "recode")),
    "states": ("Order and names", ("state_order", "names")),
    "file": ("File", ("sheet", "separator", "encoding", "header", "decimal", "dates", "join")),
}
_LENGTHS = {name: name.capitalize() for name in ("day", "week", "month", "quarter", "year")}
_MENUS: dict[str, tuple[str, Mapping[Any, str]]] = {
    "layout": ("Layout", LAYOUTS),
    "mark": ("Between the steps of a path", {">": ">", ",": ",", ";": ";", "-": "-", " ": "Space"}),
    "ties": ("Rows with the same time", {"as-written": "Upper first", "reversed": "Lower first"}),
    "every": ("One step is each (or type a length)", {"row": "Row", **_LENGTHS}),
    "hold_last": (
        "A subject's last state",
        {False: "Ends its sequence", True: "Holds to the end of the data"},
    ),
    "idle": ("A pause that starts a new sequence", {n: n for n in ("30min", "1 day", "30 days")}),
    "gaps": ("A missing period", {True: "Breaks the sequence", False: "Is not a gap"}),
    "merge_case": ("Labels that differ only in case", {True: "One state", False: "Kept apart"}),
    "dates": ("Dates such as 01/02/03", {order: order.capitalize() for order in DATE_ORDERS}),
    "decimal": ("Decimal mark", {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}),
    "separator": ("Separator", {name: name.capitalize() for name in SEPARATORS}),
    "encoding": ("Encoding", {name: name for name in COMMON_ENCODINGS}),
    "join": ("Several files", {False: "Separate sequences", True: "Parts of one table"}),
}
_TYPED = ("mark", "every", "idle", "separator", "encoding")
_BINS = {
    "none": "Labels, as typed",
    "change": "Numbers: down, flat or up",
    "quantiles": "Numbers: quantile bins",
    "per_period": "Numbers: quantiles within each period",
    "edges": "Numbers: bins by edges",
}
_MOST_LISTED = 500
_EMPTY = "(empty)"


def choose(kind: type[ReadingSettings], **keywords: Any) -> None:
    """For a callback: set keywords of `read_sequences`. None leaves one to be worked out."""
    workspace().put(chosen(workspace()[kind], keywords))


@dataclass(frozen=True)
class Controls:
    kind: type[ReadingSettings]
    key: str
    result: Attempt
    sources: Sequence[Source]
    fixed: frozenset[str]

    def menu(self, sample: Sample | None) -> None:
        if not (menu := opened("Reading", f"{self.key}_open", icon=":material/tune:")):
            return
        form = Form(self.kind)
        with menu, st.container(gap="xsmall", key=f"{self.key}_reading_menu"):
            tab = form.settings.tab if form.settings.tab in _TABS else "rows"
            st.segmented_control(
                "Choices",
                list(_TABS),
                format_func=lambda name: _TABS[name][0],
                required=True,
                label_visibility="collapsed",
                **form.bind("tab", tab),
            )
            with st.container(horizontal=True, gap="xsmall", key=f"{self.key}_reading_choices"):
                for name in filter(self._applies, _TABS[tab][1]):
                    if name in _MENUS:
                        self._menu(name, *_MENUS[name])
                    else:
                        getattr(self, f"_{name}")()
            with st.container(horizontal=True):
                if given((data := form.settings.data).choices) or data.names:
                    reset = form.setter(data=replace(data, choices=Choices(), names={}))
                    st.button("Reset all choices", f"{self.key} reset", on_click=reset)
                if sample:
                    download("Sample file", sample.file, sample.source.read, f"{self.key}_sample")

    def _applies(self, name: str) -> bool:
        """A choice that was made stays in reach even where it has no use, to be taken back."""
        choices = self.result.choices
        useful = {
            "mark": choices.layout == "paths",
            "time_order": bool(choices.time) and choices.layout in ("long", "columns"),
            "ties": bool(choices.time),
            "state": choices.layout in ("wide", "columns", "pairs"),
            "hold_last": choices.every not in (None, "row"),
            "sheet": choices.sheet is not None,
            "separator": choices.sheet is None,
            "encoding": choices.sheet is None,
            "join": len(self.sources) > 1,
        }
        made = name in given(workspace()[self.kind].data.choices)
        return name not in self.fixed and (made or useful.get(name, True))

    @property
    def _columns(self) -> dict[str, Column]:
        return {c.name: c for c in self.result.table.filled} if self.result.table else {}

    def _bind(self, name: str, value: Any, keywords: Callable[[Any], dict[str, Any]]) -> Any:
        """Options that show `value` in a widget, and choose the `keywords` of what is entered."""
        return bind(
            f"{self.kind.key}.{name}", value, lambda new: choose(self.kind, **keywords(new))
        )

    def _menu(self, name: str, title: str, options: Mapping[Any, str]) -> None:
        value = getattr(self.result.choices, name)
        st.selectbox(
            title,
            [*options, *([] if value is None or value in options else [value])],
            None,
            lambda option: options.get(option) or label(option),
            placeholder="None" if name == "idle" else "Automatic",
            accept_new_options=name in _TYPED,
            **self._bind(
                name, value, lambda new: {name: getattr(Choices, name) if new is None else new}
            ),
        )

    def _list(
        self, title: str, offered: Sequence[str], bound: dict[str, Any], **options: Any
    ) -> None:
        values = list(dict.fromkeys([*offered[:_MOST_LISTED], *entered(bound["key"])]))
        st.multiselect(title, values, select_all=False, **bound, **options)

    def _state(self) -> None:
        choices = self.result.choices
        names = listed_names(choices.state)
        if len(names) <= _MOST_LISTED:
            bound = self._bind(
                "state", names, lambda new: {"layout": choices.layout, "state": new or None}
            )
            self._list("Columns of states, in order", list(self._columns), bound)

    def _time_order(self) -> None:
        order, time = self.result.choices.time_order, listed_names(self.result.choices.time)
        column = self._columns.get("".join(time[-1:]))
        if column and column.kind == "text":
            bound = self._bind(
                "times", listed_names(order), lambda new: {"time_order": new or None}
            )
            self._list("The times, earliest first", list(column.counts), bound)
        elif not isinstance(order, list | tuple):
            self._menu("time_order", "Times", {"rising": "Count up", "falling": "Count down"})

    def _where(self) -> None:
        where = {name: labels(cells) for name, cells in (self.result.choices.where or {}).items()}
        columns = self._columns

        def keep(names: list[str]) -> dict[str, Any]:
            usual = {
                n: [cell for cell, _ in columns[n].counts.most_common(1)]
                for n in names
                if n in columns
            }
            return {"where": {name: where.get(name) or usual.get(name, []) for name in names}}

        bound = self._bind("where", list(where), keep)
        self._list("Keep only some rows, by", list(columns), bound, placeholder="Every row is kept")
        for at, (name, cells) in enumerate(where.items()):

            def keep_cells(new: list[str], name: str = name) -> dict[str, Any]:
                return {"where": where | {name: [cell * (cell != _EMPTY) for cell in new]}}

            with st.container(gap=None):
                note("Keep the rows where {} is", name)
                offered = [*columns[name].counts, _EMPTY] if name in columns else []
                bound = self._bind(f"where.{at}", [cell or _EMPTY for cell in cells], keep_cells)
                options = {"accept_new_options": True, "label_visibility": "collapsed"}
                self._list("Values to keep", offered, bound, **options)

    def _sheet(self) -> None:
        source = self.sources[0]
        sheets = (
            remember(f"{self.key} sheets", source, lambda: sheet_names(source))
            if self.result.table
            else []
        )
        self._menu("sheet", "Sheet", {name: name for name in sheets})

    def _header(self) -> None:
        line = self.result.choices.header
        bound = self._bind(
            "header", line and min(max(line, 0), 10_000), lambda new: {"header": new}
        )
        st.number_input(
            "Header line (0 for none)", 0, 10_000, None, placeholder="Automatic", **bound
        )

    def _missing(self) -> None:
        marks = self.result.choices.missing
        bound = self._bind(
            "missing", list(MISSING if marks is None else marks), lambda new: {"missing": new}
        )
        offered = [*MISSING, "None", "?", "-", ".", "-999"]
        self._list("Missing, besides an empty cell", offered, bound, accept_new_options=True)

    def _bins(self) -> None:
        choices = self.result.choices
        bins, way = choices.bins, "per_period" if choices.per_period else "quantiles"
        way = (
            way
            if isinstance(bins, int)
            else (bins or "none")
            if isinstance(bins, str | None)
            else "edges"
        )

        def keywords(way: Any) -> dict[str, Any]:
            count = bins if isinstance(bins, int) else 5
            start = {"quantiles": count, "per_period": count, "edges": [0]}.get(way, way)
            return {"bins": start, "per_period": way == "per_period"}

        asked = bins is None and self.result.sequences is None
        bound = self._bind("bins", way if way in _BINS and not asked else None, keywords)
        st.selectbox("States are", _BINS, None, _BINS.__getitem__, placeholder="Choose", **bound)
        if isinstance(bins, int):
            bound = self._bind("quantiles", min(max(bins, 2), MAX_BINS), lambda new: {"bins": new})
            st.number_input("How many bins", 2, MAX_BINS, required=True, **bound)
        elif way == "edges":
            bound = self._bind(
                "edges", "; ".join(labels(bins)), lambda text: {"bins": typed_edges(text)}
            )
            st.text_input("Edges, such as 0; 2.5; 10", **bound)

    def _recode(self) -> None:
        new = {label(old): label(to) for old, to in (self.result.choices.recode or {}).items()}
        state = [self._columns.get(name) for name in listed_names(self.result.choices.state)[:60]]
        cells = [_EMPTY, *dict.fromkeys(cell for c in state if c for cell in c.counts)]
        cells.sort(key=is_number)
        self._pairs(
            "recode",
            "Replace cells, before anything else",
            cells,
            new,
            lambda pairs: choose(self.kind, recode=pairs or None),
        )

    def _names(self) -> None:
        data = workspace()[self.kind].data

        def store(names: dict[str, str]) -> None:
            workspace().change(self.kind, data=replace(data, names=names))

        states = self.result.sequences.states if self.result.sequences else ()
        self._pairs(
            "names", "Rename states (those that share a name merge)", states, data.names, store
        )

    def _pairs(
        self,
        name: str,
        title: str,
        offered: Sequence[str],
        pairs: Mapping[str, str],
        store: Callable[[dict[str, str]], object],
    ) -> None:
        """Pick some words, and type what each becomes."""

        def pick(words: list[str]) -> None:
            olds = [word * (word != _EMPTY) for word in words]
            store({old: pairs.get(old, old) for old in olds})

        with st.container(gap="xxsmall", key=f"{self.key}_{name}_reading_pairs"):
            bound = bind(f"{self.kind.key}.{name}", [old or _EMPTY for old in pairs], pick)
            self._list(title, offered, bound, accept_new_options=True, placeholder="Choose")
            for at, (old, new) in enumerate(pairs.items()):

                def change(text: str, old: str = old) -> None:
                    store({**pairs, old: text.strip() or old * (name == "names")})

                with st.container(horizontal=True, vertical_alignment="center"):
                    note("{} becomes", old or _EMPTY)
                    bound = bind(f"{self.kind.key}.{name}.{at}", new, change)
                    st.text_input(f"New value {at + 1}", label_visibility="collapsed", **bound)

    def _state_order(self) -> None:
        order, data = self.result.choices.state_order, self.result.sequences
        states = list(data.states[:_MOST_LISTED]) if data else []
        numeric = [name for name, column in self._columns.items() if column.kind in NUMERIC]
        ways = {name: f"By the mean of {name}" for name in numeric[:_MOST_LISTED]}
        ways = {"natural": "Natural", "first": "As first met", "": "By hand", **ways}
        way = order if isinstance(order, str) else "natural" if order is None else ""
        bound = self._bind(
            "state_order",
            way if way in ways else None,
            lambda new: {"state_order": new or states[:1]},
        )
        st.selectbox("Order of the states", ways, format_func=ways.__getitem__, **bound)
        if way == "":
            bound = self._bind("by_hand", labels(order), lambda new: {"state_order": new})
            self._list("First these, in this order", states, bound)
