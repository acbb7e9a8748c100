"""An uploader that hands its files over, since a page switch would make it forget them."""

from collections.abc import Callable
from typing import cast

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from markov_core.files.source import Source


def uploader(
    label: str, key: str, take: Callable[[list[Source]], None], megabytes: int | None = None
) -> None:
    """Call `take` with the files of each upload, and start empty again."""
    uploads = st.session_state.get(f"{key} uploads", 0)
    widget = f"{key}_{uploads}"

    def hand_over() -> None:
        # A click during a long job reports the files again, by then as deleted ones.
        files = [file for file in st.session_state[widget] if isinstance(file, UploadedFile)]
        if not files:
            return
        st.session_state[f"{key} uploads"] = uploads + 1
        take([Source(file.name, file.getvalue()) for file in files])
        # Streamlit would otherwise hold every upload until the visitor leaves.
        if context := get_script_run_ctx():
            store = cast("MemoryUploadedFileManager", context.uploaded_file_mgr)
            for file in files:
                store.remove_file(context.session_id, file.file_id)

    st.file_uploader(
        label,
        accept_multiple_files=True,
        key=widget,
        on_change=hand_over,
        max_upload_size=megabytes,
        label_visibility="collapsed",
    )
