"""One slim row: which data, an upload, a paste, and how they were read."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st

from markov_core.document.settings import Settings
from markov_core.errors import MarkovError, Undecided
from markov_core.examples.samples import SAMPLES, Sample
from markov_core.files.choices import Choices
from markov_core.files.source import Source
from markov_core.views.host import progress, remember
from markov_core.views.reading import settings as stored
from markov_core.views.reading.attempt import Attempt, Loaded, attempt, given, loaded
from markov_core.views.reading.settings import PASTED, Dataset, ReadingSettings, Shelf
from pages.parts.reading.controls import Controls
from pages.parts.reading.panel import ask, roles
from pages.parts.state.binder import action, bind, entered
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import close, note, opened, problem, reporting
from pages.parts.widgets.form import Form
from pages.parts.widgets.upload import sources_of, uploader

MAX_PASTED_CHARACTERS = 5_000_000

_READ_SAMPLES: dict[tuple[Source, str], Attempt] = {}
_STYLE = f"<style>{Path(__file__).with_name('form.css').read_text(encoding='utf-8')}</style>"


def reading_form(
    kind: type[ReadingSettings] = ReadingSettings,
    samples: Mapping[str, Sample] = SAMPLES,
    fixed: Mapping[str, Any] | None = None,
    forget: Sequence[type[Settings]] = (),
    narrow: bool = False,
) -> Loaded | None:
    """The controls, and the data that they give; None while there are none to be had.

    `fixed` keywords are the page's own, and have no control. The settings in `forget` are reset
    when other data are chosen. The same object comes back until the data or a choice changes.
    """
    settings, key, presenting = (
        workspace()[kind],
        kind.key.replace(".", "_"),
        workspace().presenting,
    )
    data = settings.data
    title = data.title or next(iter(samples), "")
    sample = None if data.uploads or data.text else samples.get(title)
    st.html(_STYLE)
    with st.container(gap="xsmall"):
        row = st.container(
            horizontal=True, vertical_alignment="center", gap="xsmall", key=f"{key}_reading_row"
        )
        if not presenting:
            with row:
                _choose_data(kind, key, title, samples, forget)
        if not (sources := _sources(data, sample, key)):
            return None
        keywords = (given(sample.choices) if sample else {}) | given(data.choices)
        choices = replace(data.choices, **keywords | dict(fixed or {}))

        def read() -> Attempt:
            if sample and not given(data.choices):
                return _as_it_comes(sources[0], choices)
            with progress("Reading") as report:
                return attempt(sources, choices, report)

        result = remember(f"{key} attempt", (sources, choices), read)
        usual = not (sample or narrow) or bool(result.problem)
        in_sight = not presenting and (usual if settings.roles is None else settings.roles)
        controls = Controls(kind, key, result, sources, frozenset(fixed or ()))
        with row:
            if not presenting:
                st.toggle("Columns", **Form(kind).bind("roles", in_sight))
                controls.menu(sample)
            if result.sequences and not (in_sight and not narrow):
                _summary(title * presenting, result)
        if isinstance(result.problem, Undecided) and result.problem.options:
            ask(controls, result.problem)
        elif result.problem:
            problem(result.problem)
        if in_sight:
            roles(controls, narrow)
        if result.sequences:
            with reporting():
                inputs = (result, title, sources, choices, data.names, data.text)
                return remember(f"{key} loaded", inputs, lambda: loaded(*inputs))
    return None


def _as_it_comes(sample: Source, choices: Choices) -> Attempt:
    """A sample is no one's data, so it is read once for all visitors."""
    key = (sample, repr(choices))
    if key not in _READ_SAMPLES:
        _READ_SAMPLES[key] = attempt([sample], choices)
    return _READ_SAMPLES[key]


def _sources(data: Dataset, sample: Sample | None, key: str) -> list[Source] | None:
    if data.text:
        return remember(f"{key} text", data.text, lambda: [Source.pasted(data.text)])
    return [sample.source] if sample else sources_of(data.uploads)


def _summary(title: str, result: Attempt) -> None:
    assert result.sequences is not None
    if title:
        note("{}: {}.", title, result.sequences.description)
    else:
        note("**{}.** {}", result.sequences.description, " ".join(result.sequences.notes))


def _choose_data(
    kind: type[ReadingSettings],
    key: str,
    title: str,
    samples: Mapping[str, Sample],
    forget: Sequence[type[Settings]],
) -> None:
    work = workspace()
    present, first = work[kind].data, next(iter(samples), "")
    datasets = [present, *reversed(work[Shelf].datasets.get(kind.key, ()))]

    def show(data: Dataset) -> None:
        # A file that could not even be opened is not worth a place on the list.
        last = work.results.get(f"{key} attempt", (None, None))[1]
        asked = last and isinstance(last.problem, Undecided)
        broken = work[kind].data.uploads and last and last.problem and not asked
        shelve = not broken or bool(given(work[kind].data.choices))
        work.commit(stored.opened(work.document, kind, data, forget, shelve))

    def paste(text: str) -> None:
        if text.strip():
            show(Dataset(PASTED, text=text))

    own = [data.title for data in datasets if data.uploads or data.text]
    if titles := list(dict.fromkeys([*own, *samples])):
        shown = title if title in titles else None
        bound = bind(
            f"{kind.key}.data", shown, lambda name: show(Dataset("" if name == first else name))
        )
        st.selectbox("Data", titles, label_visibility="collapsed", width=245, **bound)
    uploader(
        "Upload files of sequences",
        f"{key}_upload",
        lambda sources: show(Dataset.uploaded(tuple(map(work.keep, sources)))),
    )
    if menu := opened("Paste", f"{key}_paste", icon=":material/content_paste:"):
        text = next((data.text for data in datasets if data.title == PASTED), "")
        with menu.container(width=420):
            st.text_area(
                "Sequences, or cells from a spreadsheet",
                height=180,
                max_chars=MAX_PASTED_CHARACTERS,
                placeholder="sun sun rain sun\nrain rain sun",
                **bind(f"{kind.key}.text", text, paste),
            )

            def read_it() -> None:
                if not (pasted := entered(f"{kind.key}.text")).strip():
                    raise MarkovError("Nothing was pasted. Paste some sequences first.")
                paste(pasted)
                close(f"{key}_paste")

            st.button("Read it", f"{key} read", on_click=action(read_it), type="primary")
