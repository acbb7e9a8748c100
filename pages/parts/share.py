"""The Share menu: a link, files and code for what is on show."""

from collections.abc import Sequence
from urllib.parse import urlsplit

import streamlit as st

from markov_core.document.links import link_to
from markov_core.document.snapshot import snapshot_to_json
from markov_core.files.export.code import latex_matrix, python_snippet
from markov_core.files.matrix.reading import matrix_to_csv
from pages.parts.stage.diagram import diagram_exports
from pages.parts.state.workspace import workspace
from pages.parts.widgets.controls import view_switch
from pages.parts.widgets.display import download, note, notice

DIAGRAM_CODE = ("mc.diagram(chain, places).show()",)


def offer_code(page: str, *lines: str) -> None:
    """Lines of Python that reproduce this page's view from `chain`, `start`, `seed` and `places`.

    Users' text goes in through `repr`.
    """
    st.session_state[f"{page} code"] = lines


def view_code(page: str) -> Sequence[str]:
    lines: Sequence[str] = st.session_state.get(f"{page} code", DIAGRAM_CODE)
    return lines


def share_menu(page: str) -> None:
    snapshot = workspace().snapshot()
    form = view_switch("Share as", ["Link", "Files", "LaTeX", "Python"], "share form")
    if form == "LaTeX":
        st.code(latex_matrix(snapshot), language="latex")
    elif form == "Python":
        st.code(python_snippet(snapshot, view_code(page)))
    elif form == "Link" and (link := link_to(snapshot, st.context.url or "")):
        st.code(link, language=None)
        note(
            "It opens this page with this chain, layout, start and seed. The server keeps nothing."
        )
        if urlsplit(link).hostname in ("localhost", "127.0.0.1"):
            note("For others to open it, start with --host 0.0.0.0 and use the address it prints.")
    else:
        if form == "Link":
            notice("This chain is too large for a link. Share the JSON file; Build imports it.")
        with st.container(horizontal=True):
            download("Chain as JSON", "chain.json", lambda: snapshot_to_json(snapshot))
            download("Matrix as CSV", "chain.csv", lambda: matrix_to_csv(snapshot.chain))
            diagram_exports()
