"""The frame of Converge and Walk: letters, a row of views and controls, and the answer."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from markov_core.views.answer import Answer
from pages.parts.letters import letter_sliders
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import horizontal
from pages.parts.widgets.form import Form
from pages.parts.widgets.render import Controls, show


def show_chain_page(
    view: Callable[..., Answer],
    form: Form[Any],
    views: Mapping[str, str],
    controls: Controls,
    below: Controls,
    **options: Any,
) -> None:
    """At the projector the letters take the controls' place, to leave the picture more room."""
    work, letters = workspace(), partial(letter_sliders, sweeps=True)
    if not work.presenting:
        letters()
    with horizontal("bottom"):
        form.views(views)
        if work.presenting:
            letters()
        else:
            st.space("stretch")
            controls()

    def under_the_picture() -> None:
        with horizontal("bottom"):
            if work.presenting:
                controls()
            below()

    show(view, work.model, form.settings, below=under_the_picture, **options)
