"""Running pages without a browser. Editors' callbacks and components need `tests/browser`."""

import html
import json
import re

import plotly.graph_objects as go
from streamlit.testing.v1 import AppTest

from tests.harness import ROOT


def open_page(name, chain=None):
    """Run one page's script, on the opening example or on `chain`."""
    app = AppTest.from_function(_script, args=(str(ROOT / "pages" / f"{name}.py"),))
    app.default_timeout = 120
    if chain is not None:
        app.session_state["chain under test"] = chain
    return checked(app.run())


def _script(path):
    import runpy

    import streamlit as st

    from pages.parts.state.workspace import workspace
    from pages.parts.widgets.display import reporting

    if "chain under test" in st.session_state:
        workspace().load(st.session_state.pop("chain under test"), "Test")
    with reporting():
        runpy.run_path(path)


def checked(app):
    """The app, once it has raised nothing and its figures follow Plotly's schema."""
    assert not app.exception, [app.exception[0].message, *app.exception[0].stack_trace]
    for chart in app.get("plotly_chart"):
        go.Figure(json.loads(chart.proto.spec))
    return app


def sentences(app, kind=""):
    """The text on the page, or only that of one kind: answer, notice, problem, note, working."""
    bodies = [element.proto.body for element in app.get("html")]
    chosen = [body for body in bodies if f"class='{kind}" in body or not kind]
    return "\n".join(html.unescape(re.sub(r"<[^>]*>", "", body)) for body in chosen)
