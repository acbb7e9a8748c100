"""One slim row: which data, an upload, a paste, and how they were read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

import streamlit as st

from markov_core.errors import counted
from markov_core.estimation.relabelling import renamed
from markov_core.estimation.sequences import Sequences
from markov_core.examples.samples import SAMPLES, Sample
from markov_core.files.source import Source
from markov_core.views.host import progress, remember
from pages.parts.reading.controls import Controls
from pages.parts.reading.dataset import Attempt, Dataset, attempt
from pages.parts.reading.panel import preview, reading_panel
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import note, opened, problem, reporting
from pages.parts.widgets.upload import uploader

MAX_PASTED_CHARACTERS = 5_000_000
UPLOADS_KEPT = 2
"""The one before the last stays on the list, so that a wrong file costs nothing."""

_PASTED = "Pasted text"
_NOTES_SHOWN = 2
_STYLE = f"<style>{Path(__file__).with_name('form.css').read_text(encoding='utf-8')}</style>"


@dataclass
class Shelf:
    """A form's data by title. It lives in the session, and so survives a page switch."""

    title: str | None
    datasets: dict[str, Dataset] = field(default_factory=dict)
    uploads: list[str] = field(default_factory=list)

    def upload(self, sources: Sequence[Source]) -> None:
        more = f" and {counted(len(sources) - 1, 'other file')}" * (len(sources) > 1)
        self.title = sources[0].name + more
        self.datasets[self.title] = Dataset(tuple(sources))
        self.uploads = [self.title, *(title for title in self.uploads if title != self.title)]
        for title in self.uploads[UPLOADS_KEPT:]:
            self.uploads.remove(title)
            del self.datasets[title]

    def paste(self, text: str) -> None:
        if text.strip():
            self.title = _PASTED
            self.datasets[_PASTED] = Dataset((Source.pasted(text),))


def data_title(key: str) -> str:
    """What the form's data are called: a file's name or a sample's title."""
    return _shelf(key, {}).title or ""


def sequence_form(key: str, samples: Mapping[str, Sample] = SAMPLES) -> Sequences | None:
    """The controls, and the sequences that they give; None while there are none to be had.

    The same object comes back until the data or a choice changes.
    """
    shelf = _shelf(key, samples)
    with st.container(gap="xsmall"):
        row = st.container(
            horizontal=True, vertical_alignment="center", gap="xsmall", key=f"{key}_reading_row"
        )
        if not workspace().presenting:
            with row:
                _sources(key, shelf, samples)
        if shelf.title is None:
            return None
        sample = samples.get(shelf.title)
        if sample and shelf.title not in shelf.datasets:
            shelf.datasets[shelf.title] = Dataset((sample.source,), sample.choices)
        dataset = shelf.datasets[shelf.title]
        result = remember(f"{key} reading", (dataset, dataset.choices), lambda: _read(dataset))
        with row:
            options = {"icon": ":material/tune:"}
            if not workspace().presenting and (menu := opened("Reading", f"{key}_open", **options)):
                with menu, st.container(gap="xsmall", key=f"{key}_reading_panel"):
                    reading_panel(key, dataset, result, sample.choices if sample else None)
            _summary(shelf.title, result)
        _ask(key, dataset, result)
        with reporting():
            return _with_new_names(key, dataset, result.sequences)
    return None


def _shelf(key: str, samples: Mapping[str, Sample]) -> Shelf:
    name = f"{key} shelf"
    return cast("Shelf", st.session_state.setdefault(name, Shelf(next(iter(samples), None))))


def _sources(key: str, shelf: Shelf, samples: Mapping[str, Sample]) -> None:
    st.html(_STYLE)
    titles = dict.fromkeys([*shelf.uploads, *({_PASTED} & shelf.datasets.keys()), *samples])
    if titles:
        st.session_state[f"{key}_data"] = shelf.title
        st.selectbox(
            "Data",
            titles,
            key=f"{key}_data",
            on_change=lambda: setattr(shelf, "title", st.session_state[f"{key}_data"]),
            label_visibility="collapsed",
            width=245,
        )
    uploader("Upload files of sequences", f"{key}_upload", shelf.upload)
    if menu := opened("Paste", f"{key}_paste", icon=":material/content_paste:"):
        with menu.container(width=420):
            st.text_area(
                "Sequences, or cells from a spreadsheet",
                height=180,
                max_chars=MAX_PASTED_CHARACTERS,
                placeholder="sun sun rain sun\nrain rain sun",
                key=f"{key}_pasted",
                on_change=lambda: shelf.paste(st.session_state[f"{key}_pasted"]),
                persist_state="session",
            )
            st.button("Read it", on_click=_close_paste, args=(key, shelf), type="primary")


def _close_paste(key: str, shelf: Shelf) -> None:
    if shelf.title != _PASTED:
        shelf.paste(st.session_state[f"{key}_pasted"])
    st.session_state[f"{key}_paste"] = False


def _read(dataset: Dataset) -> Attempt:
    with progress("Reading") as report:
        return attempt(dataset, report)


def _summary(title: str, result: Attempt) -> None:
    if result.sequences is None:
        return
    notes = result.sequences.notes
    if workspace().presenting:
        note("{}: {}.", title, result.sequences.description)
        return
    more = len(notes) - _NOTES_SHOWN
    rest = [f"Reading has {counted(more, 'more note')}."] * (more > 0)
    note("**{}.** {}", result.sequences.description, " ".join([*notes[:_NOTES_SHOWN], *rest]))


def _ask(key: str, dataset: Dataset, result: Attempt) -> None:
    if result.problem:
        problem(result.problem)
    if result.asking:
        with st.container(horizontal=True, vertical_alignment="bottom", key=f"{key}_reading_ask"):
            Controls(f"{key}_answer", dataset, result).ask()
    if result.problem:
        preview(result, shown=8)


def _with_new_names(key: str, dataset: Dataset, sequences: Sequences | None) -> Sequences | None:
    if sequences is None:
        return None
    names = {
        old: new for old, new in dataset.names.items() if old != new and old in sequences.states
    }
    if not names:
        return sequences
    return remember(f"{key} renamed", (sequences, names), lambda: renamed(sequences, names))
