"""An uploader that hands its files over, since a page switch would make it forget them."""

from collections.abc import Callable, Sequence

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from markov_core.document.uploads import Upload
from markov_core.errors import MarkovError, listing
from markov_core.files.source import Source
from pages.parts.receiving import collect
from pages.parts.state.binder import action, entered, receipts
from pages.parts.state.workspace import MAX_UPLOAD_BYTES, workspace
from pages.parts.widgets.display import notice


def uploader(
    label: str,
    key: str,
    take: Callable[[list[Source]], None],
    megabytes: int | None = None,
    labelled: bool = False,
) -> None:
    """Call `take` with the files of each upload, and start empty again."""
    uploads = receipts(key, {"count": 0})
    widget = f"{key}_{uploads['count']}"

    def hand_over() -> None:
        # A click during a long job reports the files again, by then as deleted ones.
        files = [file for file in entered(widget) if isinstance(file, UploadedFile)]
        if not files:
            return
        uploads["count"] += 1
        sources = [Source(*collect(file.name, file.getvalue())) for file in files]
        most = megabytes << 20 if megabytes else MAX_UPLOAD_BYTES
        if sum(len(source.read()) for source in sources) > most:
            raise MarkovError(f"One upload here holds up to {most >> 20} MB. Choose fewer files.")
        take(sources)

    st.file_uploader(
        label,
        accept_multiple_files=True,
        key=widget,
        on_change=action(hand_over),
        max_upload_size=megabytes,
        label_visibility="visible" if labelled else "collapsed",
    )


def sources_of(uploads: Sequence[Upload]) -> list[Source] | None:
    """The files that some settings name. If the server no longer has them, the page says so."""
    held = workspace().uploads
    if missing := [upload.name for upload in uploads if upload not in held]:
        notice(
            "Upload {} again to go on. Your choices are kept, but a file's rows never are.",
            listing(missing),
        )
        return None
    return [held[upload] for upload in uploads]
