"""What surrounds every page: its title, the chain on show, and the tools that apply to it."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from markov_core.document.chain_model import LONGEST_TITLE, ChainModel
from markov_core.errors import counted
from markov_core.views.display import Collected, ScreenSettings
from markov_core.views.host import hosted_by
from pages.parts.gallery import gallery_picker
from pages.parts.report import report_menu
from pages.parts.share import save_menu, share_menu
from pages.parts.state import keeper
from pages.parts.state.binder import bind, host
from pages.parts.state.status import status_bar
from pages.parts.state.workspace import Shown, workspace
from pages.parts.widgets.display import (
    horizontal,
    menu,
    note,
    notice,
    opened,
    problem,
    reporting,
    stack,
)
from pages.parts.widgets.form import Form, button

PAGES = {
    "build": "Build",
    "converge": "Converge",
    "analyse": "Analyse",
    "walk": "Walk",
    "fit": "Fit",
    "text": "Text",
    "hidden": "Hidden states",
    "metropolis": "Metropolis",
    "learn": "Learn",
}

_PAGES_OF_THE_CHAIN = ("build", "converge", "analyse", "walk", "metropolis")
_HERE = Path(__file__).parent
_STYLE = (_HERE / "shell.css").read_text(encoding="utf-8")
_PRESENTING_STYLE = (_HERE / "presenting.css").read_text(encoding="utf-8")
_LOGO = (_HERE / "logo.svg").read_text(encoding="utf-8")


@status_bar()
def show(page: str, run: Callable[[], object]) -> None:
    st.set_page_config(page_title=f"{PAGES[page]} · Markov Lab", layout="wide")
    st.logo(_LOGO)
    keeper.open_link()
    work = workspace()
    destination, work.destination = work.destination, ""
    if destination in PAGES and destination != page:
        st.switch_page(f"pages/{destination}.py")
    work.shown = Shown(page, with_chain=page in _PAGES_OF_THE_CHAIN, views=[PAGES[page]])
    st.html(f"<style>{_STYLE}{_PRESENTING_STYLE if work.presenting else ''}</style>")
    with hosted_by(host()):
        with stack():
            with st.container(key="unseen"):
                keeper.keep_in_tab()
            sharing = _header(page)
            if work.problem:
                problem(work.problem)
        with st.container(), reporting():
            run()
        if sharing:  # Last, since it shares what the page has shown.
            with sharing, reporting():
                share_menu(page)


def apologise(_: Exception) -> bool:
    """For a fault of our own. Streamlit has logged the traceback; visitors do not see it."""
    st.html("<p class='crash' hidden>An uncaught error.</p>")
    problem("Something went wrong on this page. Your work is safe: undo, or try another option.")
    return True


def _header(page: str) -> st.delta_generator.DeltaGenerator | None:
    """Returns the Share menu, if it is open."""
    with horizontal(gap="xsmall", key="header"):
        st.html(f"<h1 class='page-title'>{PAGES[page]}</h1>", width="content")
        if page in _PAGES_OF_THE_CHAIN:
            _chain_title(page)
        st.space("stretch")
        history = workspace().history
        for label, steps, move in (
            ("Undo", history.past, history.undo),
            ("Redo", history.future, history.redo),
        ):
            button(label, _travel, move, icon=label.lower(), disabled=not steps, type="tertiary")
        if page in _PAGES_OF_THE_CHAIN:
            menu("Gallery", "gallery", 680, gallery_picker, icon=":material/collections_bookmark:")
        if count := len(workspace()[Collected].sections):
            menu(f"Report ({count})", "report", 420, report_menu, icon=":material/description:")
        menu("Save", "save", 380, save_menu, icon=":material/save:")
        sharing = opened("Share", "share", 420, icon=":material/share:")
        Form(ScreenSettings).toggle("presenting", "Present")
    return sharing


def _travel(move: Callable[[], None]) -> None:
    move()
    workspace().problem = ""


def _chain_title(page: str) -> None:
    model = workspace().model
    # Notices take the title's place: a line of their own would move a grid that is being typed in.
    with st.container(width="content", key="title"):
        if page != "build" and model.is_unfinished and not (model.letters or model.rules):
            notice("**Last valid chain**: the matrix on Build is unfinished.")
        elif page != "build" and model.is_unfinished:
            notice("**Last valid chain**: the letters or rules give none.")
        elif page != "build" and model.typed_start is not None:
            notice("**Last valid start**: the start shares do not sum to 1.")
        else:
            # Metropolis draws chains of its own, which the title must not seem to name.
            role = "Present chain: " if page == "metropolis" else ""
            note(role + "{} · {}", model.title, counted(len(model.chain), "state"))
    if page == "build" and (inside := opened("Title", "titling", 320, type="tertiary")):
        bound = bind("model.title", model.title, _retitle)
        inside.text_input("The chain's title", max_chars=LONGEST_TITLE + 10, **bound)


def _retitle(title: str) -> None:
    workspace().change(ChainModel, title=title.strip() or "Chain", titled=True)
