"""What surrounds every page: its title, the chain on show, and the tools that apply to it."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from markov_core.document.chain_model import LONGEST_TITLE, ChainModel
from markov_core.errors import counted
from markov_core.views.display import ScreenSettings
from markov_core.views.host import hosted_by
from pages.parts.gallery import gallery_picker
from pages.parts.letters import letter_sliders
from pages.parts.report import report_menu
from pages.parts.share import save_menu, share_menu
from pages.parts.state import keeper
from pages.parts.state.binder import bind, host
from pages.parts.state.status import status_bar
from pages.parts.state.workspace import Shown, workspace
from pages.parts.widgets.display import note, notice, opened, problem, reporting
from pages.parts.widgets.form import Form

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


def show(page: str, run: Callable[[], object]) -> None:
    with status_bar():
        _show(page, run)


def _show(page: str, run: Callable[[], object]) -> None:
    st.set_page_config(page_title=f"{PAGES[page]} · Markov Lab", layout="wide")
    st.logo(_LOGO)
    keeper.open_link()
    work = workspace()
    destination, work.destination = work.destination, ""
    if destination in PAGES and destination != page:
        st.switch_page(f"pages/{destination}.py")
    work.shown = Shown(with_chain=page in _PAGES_OF_THE_CHAIN, views=[PAGES[page]])
    st.html(f"<style>{_STYLE}{_PRESENTING_STYLE if work.presenting else ''}</style>")
    with hosted_by(host()):
        with st.container(gap="xsmall"):
            with st.container(key="unseen"):
                keeper.keep_in_tab()
            sharing = _header(page)
            if page in _PAGES_OF_THE_CHAIN and page not in ("build", "metropolis"):
                letter_sliders(sweeps=True)
            if work.problem:
                problem(work.problem)
        with st.container(), reporting():
            run()
        if sharing:  # Last, since it shares what the page has shown.
            with sharing, st.container(width=420), reporting():
                share_menu(page)


def apologise(_: Exception) -> bool:
    """For a fault of our own. Streamlit has logged the traceback; visitors do not see it."""
    st.html("<p class='crash' hidden>An uncaught error.</p>")
    problem("Something went wrong on this page. Your work is safe: undo, or try another option.")
    return True


def _header(page: str) -> st.delta_generator.DeltaGenerator | None:
    """Returns the Share menu, if it is open."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="header"):
        st.html(f"<h1 class='page-title'>{PAGES[page]}</h1>", width="content")
        if page in _PAGES_OF_THE_CHAIN:
            _chain_title(page)
        st.space("stretch")
        _undo_buttons()
        if page in _PAGES_OF_THE_CHAIN:
            _menu("Gallery", "collections_bookmark", gallery_picker, 680)
        if sections := len(workspace().report):
            _menu(f"Report ({sections})", "description", report_menu, 420)
        _menu("Save", "save", save_menu, 380)
        sharing = opened("Share", "share", icon=":material/share:")
        Form(ScreenSettings).toggle("presenting", "Present")
    return sharing


def _menu(label: str, icon: str, fill: Callable[[], None], width: int) -> None:
    if menu := opened(label, label.split()[0].lower(), icon=f":material/{icon}:"):
        with menu, st.container(width=width), reporting():
            fill()


def _undo_buttons() -> None:
    work = workspace()

    def travel(move: Callable[[], None]) -> None:
        move()
        work.problem = ""

    history = work.history
    for label, steps, move in (
        ("Undo", history.past, history.undo),
        ("Redo", history.future, history.redo),
    ):
        icon = f":material/{label.lower()}:"
        st.button(
            label, on_click=travel, args=(move,), disabled=not steps, type="tertiary", icon=icon
        )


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
    if page == "build" and (menu := opened("Title", "titling", type="tertiary")):
        bound = bind("model.title", model.title, _retitle)
        menu.text_input("The chain's title", max_chars=LONGEST_TITLE + 10, width=320, **bound)


def _retitle(title: str) -> None:
    workspace().change(ChainModel, title=title.strip() or "Chain", titled=True)
