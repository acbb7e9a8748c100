"""Markov Lab's dashboard: navigation and start-up. Run it with `streamlit run dashboard.py`."""

import importlib

import streamlit as st
from starlette.middleware import Middleware

from pages.parts.receiving import ReceiveUploads
from pages.parts.stage.assets import EARLY_PLOTLY, ROUTES
from pages.parts.stage.preview import PREVIEWS
from pages.parts.state.status import slot
from pages.parts.warm_up import FIRST_PAGE_IMPORTED, warming_up


def main() -> None:
    if not FIRST_PAGE_IMPORTED.is_set():  # The browser has time to load Plotly meanwhile.
        slot().html(EARLY_PLOTLY, unsafe_allow_javascript=True)
        importlib.import_module("pages.parts.shell")
        slot().empty()
    from pages.parts import shell  # Here, so that the server listens while it is imported.

    pages = [
        st.Page(f"pages/{name}.py", title=title, url_path=name, default=name == "build")
        for name, title in shell.PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    shell.show(page.url_path or "build", page.run)


def _apologise(error: Exception) -> bool:
    from pages.parts import shell

    return shell.apologise(error)


# Without `st.App`, Streamlit would serve a deep link straight from `pages/` and skip `main`.
app = st.App(
    main,
    routes=[*ROUTES, PREVIEWS],
    middleware=[Middleware(ReceiveUploads)],
    lifespan=warming_up,
    on_script_error=_apologise,
)
