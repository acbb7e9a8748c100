"""Choosing the text: a sample, or the visitor's own, pasted or uploaded."""

from dataclasses import replace
from functools import partial

import streamlit as st

from markov_core.errors import MarkovError, quoted
from markov_core.examples.texts import TEXTS
from markov_core.files.source import Source
from markov_core.files.table.decoding import COMMON_ENCODINGS, decode
from markov_core.text.tokens.reader import MAX_CHARACTERS
from markov_core.views.text.settings import OWN_TEXT, OwnText, TextFile, TextSettings, with_sample
from pages.parts.state.workspace import apply, workspace
from pages.parts.widgets.display import horizontal, literal, menu, note, opened
from pages.parts.widgets.form import Form, button, select
from pages.parts.widgets.upload import sources_of, uploader

_MAX_MEGABYTES = MAX_CHARACTERS // 2**20
_PREVIEW = 12_000


def choose_texts() -> list[Source] | None:
    """The uploaded files that are to be read, or None while there is no text."""
    work = workspace()
    name, own = work[TextSettings].sample, work[OwnText]
    switch = partial(apply, with_sample)
    select(
        "Text", [*TEXTS, OWN_TEXT], name if name in TEXTS else OWN_TEXT, switch, "text.page.sample"
    )
    if name in TEXTS:
        with horizontal(gap="xsmall"):
            if inside := opened("Read it", "text read", 560):
                with inside:
                    st.text(TEXTS[name].text)
                    note("{}", TEXTS[name].credit)
            if not work.presenting:
                button("Paste or upload", switch, OWN_TEXT)
        return []
    if not work.presenting:
        Form(OwnText).text("pasted", f"Paste text, or upload up to {_MAX_MEGABYTES} MB", height=90)
        uploader("Upload text files", "text_upload", _take, _MAX_MEGABYTES)
    for file in own.files:
        _file_menu(file)
    return sources_of([file.upload for file in own.files]) if own.pasted or own.files else None


def _take(sources: list[Source]) -> None:
    """Add the good files, and name the bad. One takes the place of an earlier one of its name."""
    work, refusals = workspace(), []
    for source in sources:
        files = {file.upload.name: file for file in work[OwnText].files}
        others = (file.upload for name, file in files.items() if name != source.name)
        held = [source, *(work.uploads[upload] for upload in others if upload in work.uploads)]
        try:
            if sum(len(each.read()) for each in held) > MAX_CHARACTERS:
                raise MarkovError(f"That makes over {_MAX_MEGABYTES} MB. Upload a part of it.")
            text, encoding = decode(source.read())
            if not text or text.isspace():
                raise MarkovError("The file is empty. Upload one with text in it.")
        except MarkovError as error:
            refusals.append(f"{quoted(source.name)}: {error}")
            continue
        upload, earlier = work.keep(source), files.get(source.name)
        files[source.name] = (
            earlier if earlier and earlier.upload == upload else TextFile(upload, encoding)
        )
        work.change(OwnText, files=tuple(files.values()))
    if refusals:
        raise MarkovError(" ".join(refusals))


def _file_menu(file: TextFile) -> None:
    """Remove is in the file's own menu, so that a second click cannot land on the next file's."""
    work, key = workspace(), f"text file {file.upload.name}"

    def swap(*new: TextFile) -> None:
        files = (new if each == file else (each,) for each in work[OwnText].files)
        work.change(OwnText, files=sum(files, ()))

    def read_as(encoding: str) -> None:
        swap(replace(file, encoding=decode(work.uploads[file.upload].read(), encoding)[1]))

    def inside() -> None:
        with horizontal("bottom"):
            if source := work.uploads.get(file.upload):
                encodings = list(dict.fromkeys([file.encoding, *COMMON_ENCODINGS]))
                field = file.encoding, read_as, f"{key} encoding"
                select("Encoding", encodings, *field, accept_new_options=True)
            button("Remove", swap, key=f"{key} remove")
        if source:
            st.text(decode(source.read(), file.encoding)[0][:_PREVIEW])

    menu(literal(file.upload.name), key, 560, inside, icon=":material/description:")
