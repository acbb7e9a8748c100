"""What surrounds every page."""

from pathlib import Path

import streamlit as st

from pages.parts.display import reporting

_STYLE = f"<style>{Path(__file__).with_name('shell.css').read_text(encoding='utf-8')}</style>"


def show(page: st.Page) -> None:
    st.set_page_config(page_title=f"{page.title} · Markov Lab", layout="wide")
    st.html(_STYLE)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(f"<h1 class='page-title'>{page.title}</h1>")
        st.button("Gallery")
    with reporting():
        page.run()
