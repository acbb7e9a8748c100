"""Markov Lab's dashboard: navigation and start-up. Run it with `streamlit run dashboard.py`."""

import streamlit as st

from pages.parts import shell
from pages.parts.stage.assets import ROUTES
from pages.parts.warm_up import warming_up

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


def main() -> None:
    pages = [
        st.Page(f"pages/{name}.py", title=title, url_path=name, default=name == "build")
        for name, title in PAGES.items()
    ]
    shell.show(st.navigation(pages, position="top"))


# Without `st.App`, Streamlit would serve a deep link straight from `pages/` and skip `main`.
app = st.App(main, routes=ROUTES, lifespan=warming_up, on_script_error=shell.apologise)
