"""The Share and Save menus: a link, files and code for what is on show, and the whole document."""

import os
from functools import partial
from urllib.parse import urljoin, urlsplit

import streamlit as st

from markov_core.addresses import PUBLIC_URL, is_loopback
from markov_core.document import saved
from markov_core.document.chain_model import ChainModel
from markov_core.document.document import Excerpt
from markov_core.document.links import link_to
from markov_core.document.uploads import uploads_in
from markov_core.errors import listing
from markov_core.files.export.code import latex_matrix, python_snippet
from markov_core.files.export.matrix_file import matrix_to_csv
from markov_core.files.source import Source
from markov_core.plots.diagram.svg import scene_svg
from markov_core.views.catalogue import kind_of
from markov_core.views.display import DiagramSettings, ScreenSettings
from markov_core.views.host import in_turn
from pages.parts.stage.diagram import scene_for
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import close, horizontal, note, notice
from pages.parts.widgets.download import download
from pages.parts.widgets.form import Form
from pages.parts.widgets.upload import uploader

MAX_DOCUMENT_MEGABYTES = 50
MAX_QR_CHARACTERS = 1_200
"""A denser code cannot be scanned from a screen."""


def share_menu(page: str) -> None:
    work = workspace()
    answer, model = work.shown.answer, work.model_on_show
    excerpt = work.document.excerpt(page, work.shown.with_chain)
    forms = {"link": "Link", "files": "Files"}
    forms |= {"latex": "LaTeX"} if model else {}
    forms |= {"python": "Python"} if answer and answer.python else {}
    screen = Form(ScreenSettings)
    screen.views(forms, "sharing", "Share as")
    form = screen.settings.sharing if screen.settings.sharing in forms else "link"
    if form == "latex" and model:
        st.code(in_turn(lambda: latex_matrix(model)), language="latex")
    elif form == "python" and answer:
        st.code(in_turn(lambda: python_snippet(model, answer.python)))
    elif form == "link" and (link := link_to(excerpt, _page_address())):
        _link(link)
    else:
        if form == "link":
            notice("This page is too large for a link. Share it as a file, which Save opens.")
        _files(excerpt, model)
    if form in ("link", "files"):
        _say_what_stays(excerpt)


def _page_address() -> str:
    """As the browser has it, unless that is loopback and the server has a public address."""
    seen, public = st.context.url or "", os.environ.get(PUBLIC_URL)
    if public and is_loopback(seen):
        return urljoin(public, urlsplit(seen).path)
    return seen


def _link(link: str) -> None:
    st.code(link, language=None)
    note("It opens this page as it is now. The server keeps nothing.")
    if is_loopback(link):
        notice(
            "**This link works only on this machine.** For a class, start Markov Lab with"
            " --host 0.0.0.0 and open the address that it prints, or share the page as a file."
        )
    elif len(link) > MAX_QR_CHARACTERS:
        note("This link is too long for a QR code.")
    else:
        import segno

        code = segno.make(link, error="L", micro=False, boost_error=False)
        picture = code.png_data_uri(scale=8, border=4, light="white")
        st.html(f"<img class='qr' src='{picture}' alt='A QR code of the link' width='420'>")


def _files(excerpt: Excerpt, model: ChainModel | None) -> None:
    with horizontal():
        download("This page as JSON", f"{excerpt.page}.json", lambda: saved.to_json(excerpt))
        if model:
            download("Matrix as CSV", "chain.csv", lambda: matrix_to_csv(model.chain))
            thinning = workspace()[DiagramSettings].of(model.chain)
            scene = scene_for("export", model.chain, model.places, **thinning)
            download("Diagram as SVG", "diagram.svg", lambda: scene_svg(scene))
            if scene.graph.hidden:
                note("{} Choose what the diagram shows on Build.", scene.graph.hidden)


def _say_what_stays(excerpt: Excerpt) -> None:
    if names := {upload.name: None for upload in uploads_in(excerpt.settings)}:
        notice(
            "The rows of {} are not included. Whoever opens this is asked for the file.",
            listing(names),
        )


def save_menu() -> None:
    everything = workspace().document.excerpt()
    download("Save everything", "markov-lab.json", lambda: saved.to_json(everything))
    note("One file holds the chain, the other models and the settings of every page.")
    _say_what_stays(everything)
    uploader("Open a saved file", "document", _open, MAX_DOCUMENT_MEGABYTES, labelled=True)


def _open(sources: list[Source]) -> None:
    work = workspace()
    for source in sources:
        excerpt = in_turn(partial(saved.from_json, source.read(), kind_of))
        work.commit(work.document.open(excerpt))
        work.destination = excerpt.page or ""
    close("save")
