"""Fit: upload sequences and get a chain."""

import streamlit as st

from pages.parts.fit import toolbar
from pages.parts.fit.views import VIEWS, choose_view
from pages.parts.reading import reading_form

if loaded := reading_form():
    with st.container(
        horizontal=True,
        horizontal_alignment="distribute",
        vertical_alignment="center",
        gap="xsmall",
    ):
        switch = st.container(width="content")
        with st.container(horizontal=True, gap="xsmall", width="content"):
            result = toolbar.fitted(loaded.sequences)
            toolbar.no_exit_menu(result)
            toolbar.download_menu(result)
            toolbar.send_button(result, loaded.title)
    with switch:
        view = choose_view(result)
    with st.container(gap="xsmall"):
        VIEWS[view](result)
