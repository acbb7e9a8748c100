"""Downloads that are always what the controls show.

Streamlit's own button serves the file of the last run, so a click straight from a field that is
still being typed in would get the old one. Ours reruns first, and then has the browser fetch it.
"""

from collections.abc import Callable
from pathlib import Path
from secrets import token_hex
from typing import Any

import streamlit as st

from markov_core.views.host import in_turn
from pages.parts.widgets.display import reporting

_FETCH = st.components.v2.component(
    "fetch", js=Path(__file__).with_name("download.js").read_text(encoding="utf-8")
)


def download(
    label: str, file_name: str, make: Callable[[], bytes | str], key: str = "", **options: Any
) -> None:
    options.setdefault("icon", ":material/download:")
    if st.button(label, key=f"download {key or file_name}", **options):
        with reporting():
            content, once = in_turn(make), f"fetch_{token_hex(4)}"
            with st.container(key=f"unseen_{once}"):
                st.download_button("Download", content, file_name, key=once, on_click="ignore")
                _FETCH(data=once, key=f"{once}_click")
