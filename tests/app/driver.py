"""Running pages without a browser. Editors' callbacks and components need `tests/browser`."""

import html
import re

import plotly.graph_objects as go
from streamlit.testing.v1 import AppTest

from markov_core.chain.transitions import Transitions
from markov_core.document.chain_model import ChainModel
from tests.app.stage import figures
from tests.harness import PATIENCE, ROOT


def open_page(name, chain=None, *settings, link=None, menus=False):
    """Run one page, on the opening example or on a chain or `ChainModel`, with these settings.

    `menus` holds open every menu that is not in the header.
    """
    app = AppTest.from_function(_script, args=(name, str(ROOT / "pages" / f"{name}.py"), menus))
    if link:
        app.query_params["chain"] = link
    app.default_timeout = PATIENCE
    model = ChainModel.of(chain, "Test") if isinstance(chain, Transitions) else chain
    app.session_state["under test"] = (model, settings)
    return checked(app.run())


def _script(name, path, menus):
    import runpy
    from unittest.mock import patch

    import streamlit as st

    from pages.parts import shell
    from pages.parts.state.workspace import workspace

    st.set_option("client.showErrorDetails", "full")
    model, settings = st.session_state.pop("under test", (None, ()))
    if model:
        workspace().load(model)
    if settings:
        workspace().put(*settings)

    def open_popover(*arguments, popover=st.popover, **options):
        if menus and "key" in options:
            st.session_state[options["key"]] = True
        return popover(*arguments, **options)

    def run():
        with patch("streamlit.popover", open_popover):
            runpy.run_path(path)

    with patch("streamlit.switch_page", lambda page: st.session_state.update(switched_to=page)):
        shell.show(name, run)


def work(app):
    return app.session_state["workspace"]


def click(app, label):
    return checked(next(button for button in app.button if button.label == label).click().run())


def checked(app):
    """The app, once it has raised nothing and its figures follow Plotly's schema."""
    assert not app.exception, [app.exception[0].message, *app.exception[0].stack_trace]
    for figure in figures(app):
        go.Figure(figure)
    return app


def sentences(app, kind=""):
    """The text on the page, or only that of one kind: answer, notice, problem, note, working."""
    bodies = [element.proto.body for element in app.get("html")]
    chosen = [body for body in bodies if f"class='{kind}" in body]
    return "\n".join(html.unescape(re.sub(r"<[^>]*>", "", body)) for body in chosen)
