"""Choosing the text: a sample, or the visitor's own, pasted or uploaded."""

from typing import NamedTuple

import streamlit as st

from markov_core.errors import MarkovError, quoted
from markov_core.examples.texts import TEXTS
from markov_core.files.source import Source
from markov_core.files.table.decoding import COMMON_ENCODINGS, decode
from markov_core.text.tokens.reader import MAX_CHARACTERS
from pages.parts.state.workspace import workspace
from pages.parts.text.state import OWN_TEXT, kept, open_sample, setting
from pages.parts.widgets.display import note, opened, problem
from pages.parts.widgets.upload import uploader

_MAX_MEGABYTES = MAX_CHARACTERS // 2**20
_PREVIEW = 12_000


class TextFile(NamedTuple):
    name: str
    data: bytes
    text: str
    encoding: str


def choose_texts() -> tuple[str, ...]:
    name = st.selectbox("Text", [*TEXTS, OWN_TEXT], on_change=_switch, **kept("sample"))
    if name in TEXTS:
        _sample_row(name)
        return (TEXTS[name].text,)
    if not workspace().presenting:
        st.text_area(
            f"Paste text, or upload {_MAX_MEGABYTES} MB at most", height=90, **kept("pasted")
        )
        uploader("Upload text files", "text_upload", _take, _MAX_MEGABYTES)
    if refusal := st.session_state.pop("text refusal", None):
        problem(refusal)
    for place, file in enumerate(_files()):
        _file_row(place, file)
    pasted = st.session_state.get("text_pasted", "")
    return tuple(text for text in (pasted, *(file.text for file in _files())) if text)


def _switch(name: str | None = None) -> None:
    """Go to another text. What was set and typed for the visitor's own is there on their return."""
    state = st.session_state
    name = name or setting("sample")
    open_sample(name, **(state.get("text own settings", {}) if name == OWN_TEXT else {}))


def keep_own_settings() -> None:
    if setting("sample") == OWN_TEXT:
        names = ("n", "unit", "sentences", "prompt", "search", "context", "scored")
        st.session_state["text own settings"] = {name: setting(name) for name in names}


def _sample_row(name: str) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        if menu := opened("Read it", "text_read"):
            with menu, st.container(width=560):
                st.text(TEXTS[name].text)
                note("{}", TEXTS[name].credit)
        if not workspace().presenting:
            st.button("Paste or upload", on_click=_switch, args=(OWN_TEXT,))


def _files() -> list[TextFile]:
    files: list[TextFile] = st.session_state.setdefault("text files", [])
    return files


def _take(uploads: list[Source]) -> None:
    """Add the files. One replaces an earlier one of its name."""
    for name, data in ((upload.name, upload.read()) for upload in uploads):
        others = [file for file in _files() if file.name != name]
        if len(data) + sum(len(file.data) for file in others) > MAX_CHARACTERS:
            _refuse(name, f"That makes over {_MAX_MEGABYTES} MB of text. Upload a part of it.")
        elif file := _read(name, data):
            _files()[:] = [*others, file]


def _read(name: str, data: bytes, encoding: str | None = None) -> TextFile | None:
    try:
        file = TextFile(name, data, *decode(data, encoding))
    except MarkovError as error:
        _refuse(name, error)
        return None
    if not file.text or file.text.isspace():
        _refuse(name, "The file is empty. Upload one with text in it.")
        return None
    return file


def _refuse(name: str, reason: object) -> None:
    earlier = st.session_state.get("text refusal", "")
    st.session_state["text refusal"] = f"{earlier} {quoted(name)}: {reason}".lstrip()


def _file_row(place: int, file: TextFile) -> None:
    key = f"text_encoding_{place}"

    def remove() -> None:
        del _files()[place]

    def read_again() -> None:
        _files()[place] = _read(file.name, file.data, st.session_state[key]) or file

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        note("{}", file.name)
        if menu := opened("View", f"text_file_{place}", type="tertiary"):
            with menu, st.container(width=560):
                st.session_state[key] = file.encoding
                encodings = list(dict.fromkeys([file.encoding, *COMMON_ENCODINGS]))
                st.selectbox(
                    "Encoding", encodings, key=key, on_change=read_again, accept_new_options=True
                )
                st.text(file.text[:_PREVIEW])
        st.button("Remove", f"text_remove_{place}", on_click=remove, type="tertiary")
