"""What surrounds every page: its title, the chain on show, and the tools that apply to it."""

from pathlib import Path

import streamlit as st

from markov_core.errors import counted
from pages.parts.gallery import gallery_picker
from pages.parts.share import share_menu
from pages.parts.state import keeper
from pages.parts.state.history import undo_buttons
from pages.parts.state.workspace import workspace
from pages.parts.widgets.controls import bound, opened
from pages.parts.widgets.display import note, notice, problem, reporting

_STYLE = Path(__file__).with_name("shell.css").read_text(encoding="utf-8")
_PRESENTING_STYLE = Path(__file__).with_name("presenting.css").read_text(encoding="utf-8")
_PAGES_WITHOUT_THE_CHAIN = ("fit", "text", "hidden", "learn")


def show(page: st.Page) -> None:
    st.set_page_config(page_title=f"{page.title} · Markov Lab", layout="wide")
    work = workspace()
    st.html(f"<style>{_STYLE}{_PRESENTING_STYLE if work.presenting else ''}</style>")
    with st.container(gap="xsmall"):
        with reporting():
            keeper.open_link()
        _header(page)
    with st.container(), reporting():
        page.run()
    keeper.keep_in_tab()


def apologise(_: Exception) -> bool:
    """For a fault of our own. Streamlit has logged the traceback; visitors do not see it."""
    st.html("<p class='crash' hidden>An uncaught error.</p>")
    problem("Something went wrong on this page. Your work is safe: undo, or try another option.")
    return True


def _header(page: st.Page) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="header"):
        st.html(f"<h1 class='page-title'>{page.title}</h1>", width="content")
        if page.url_path not in _PAGES_WITHOUT_THE_CHAIN:
            _chain_title(page.url_path)
            _chain_tools(page.url_path or "build")
        else:
            st.space("stretch")
        st.toggle("Present", **bound("presenting"))


def _chain_title(page: str) -> None:
    work = workspace()
    if page and work.draft and work.draft.review().faults:
        # In the title's place: a line of its own would push down a grid that is being typed in.
        notice("**Last valid chain**: the matrix on Build is unfinished.")
    else:
        # Metropolis draws chains of its own, which the title must not seem to name.
        role = "Present chain: " if page == "metropolis" else ""
        note(role + "{} · {}", work.title, counted(len(work.chain), "state"))


def _chain_tools(page: str) -> None:
    work = workspace()
    undo_buttons(work.history, work.travel)
    if menu := opened("Gallery", "gallery", icon=":material/collections_bookmark:"):
        with menu, st.container(width=560), reporting():
            gallery_picker()
    if menu := opened("Share", "share", icon=":material/share:"):
        with menu, st.container(width=420), reporting():
            share_menu(page)
