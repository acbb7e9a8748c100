"""Mounting one of the scripts in `js/`, and hearing its edits. `js/link.js` is the other end."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

import streamlit as st

from markov_core.errors import MarkovError
from pages.parts.stage.assets import ADDRESS
from pages.parts.stage.preview import Preview, offer
from pages.parts.state.binder import entered, receipts

Edit = Mapping[str, Any]
"""What a script sent. Its `gesture` is the same for all the edits of one drag."""

Width = int | Literal["stretch"]

# The address that the page was loaded from is the one that Streamlit's own files are relative to.
_LOADER = """
const folder = new URL("{address}/stage/", performance.getEntriesByType("navigation")[0].name);
const part = import(`${{folder}}{part}.js`);
const ready = import(`${{folder}}link.js`).then((link) => link.renderer(part));
export default async (component) => (await ready)(component);
"""


@dataclass
class _Heard:
    """The last edit that was dealt with, and why it was refused, if it was."""

    sender: str = ""
    number: int = 0
    refusal: str = ""


def mount(
    part: str,
    key: str,
    data: Mapping[str, Any],
    on_edit: Callable[[Edit], None] | None = None,
    width: Width = "stretch",
    preview: Preview | None = None,
) -> None:
    """Show `js/<part>.js` with `data`. `on_edit` gets each of its edits once, in order.

    If `on_edit` raises a `MarkovError`, the script is given the message to show. `preview` gives
    the figure that the drawing shows while the edit is on its way.
    """
    key = key.replace("__", "_ _")  # Streamlit reserves a double underscore.
    heard = receipts(key, _Heard())

    def receive() -> None:
        post = entered(key)["post"]
        if post["sender"] != heard.sender:
            heard.sender, heard.number = post["sender"], 0
        for edit in post["edits"]:
            if on_edit and edit["number"] > heard.number:
                _deliver(edit, on_edit, heard)

    receipts(f"{key} preview", {"held": preview})["held"] = preview
    data = {**data, "heard": asdict(heard), "preview": preview and offer(preview)}
    script = _LOADER.format(address=ADDRESS, part=part)
    component = st.components.v2.component(part, js=script, isolate_styles=False)
    component(key=key, data=data, on_post_change=receive, width=width)
    heard.refusal = ""


def _deliver(edit: Edit, on_edit: Callable[[Edit], None], heard: _Heard) -> None:
    """An edit that a newer run interrupts is not acknowledged, and so is sent again."""
    try:
        on_edit(edit)
    except MarkovError as error:
        heard.refusal = str(error)
    except Exception:
        heard.number = edit["number"]  # Sending it again would only fail again.
        raise
    heard.number = edit["number"]
