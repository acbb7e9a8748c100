"""Fit: upload sequences and get a chain."""

import streamlit as st

from pages.parts.fit import toolbar
from pages.parts.fit.views import VIEWS, choose_view
from pages.parts.reading import data_title, sequence_form

with st.container(gap="xsmall"):
    data = sequence_form("fit")
    if data is not None:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            switch = st.container(width="content")
            st.space("stretch")
            tools = st.container(
                horizontal=True, vertical_alignment="center", gap="xsmall", width="content"
            )
        with tools:
            result = toolbar.fitted(data)
            toolbar.no_exit_menu(result)
            toolbar.download_menu(result)
            toolbar.send_button(result, data_title("fit"))
        with switch:
            view = choose_view(result)
        VIEWS[view](result)
