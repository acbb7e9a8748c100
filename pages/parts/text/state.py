"""The page's settings, which are plain keys of the session state, and its kept results."""

import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st

from markov_core.examples.texts import TEXTS
from markov_core.views.host import remember

STYLE = f"<style>{Path(__file__).with_name('text.css').read_text(encoding='utf-8')}</style>"
OWN_TEXT = "Your own text"
_FIRST_SAMPLE = next(iter(TEXTS))
_DEFAULTS = {
    "sample": _FIRST_SAMPLE,
    "smoothing": "none",
    "fold_case": True,
    "pseudocount": 1.0,
    "discount": 0.75,
    "tune": True,
    "count": 6,
    "prefer_new": False,
    "temperature": 1.0,
}
_Result = TypeVar("_Result")


def open_sample(name: str, **settings: Any) -> None:
    """Show a sample with the settings that suit it, or others: `n=2` sets the key `text_n`."""
    chosen = {"sample": name} | _suited_to(name) | settings
    st.session_state.update({f"text_{key}": value for key, value in chosen.items()})


def fill_in_settings() -> None:
    """Give a value to each key that neither the visitor nor a lesson has set."""
    suited = _suited_to(st.session_state.get("text_sample", _FIRST_SAMPLE))
    for key, value in (_DEFAULTS | suited).items():
        st.session_state.setdefault(f"text_{key}", value)


def _suited_to(name: str) -> dict[str, Any]:
    blank = {"prompt": "", "search": "", "context": "", "scored": ""}
    if name not in TEXTS:
        return blank | {"n": 3, "unit": "word", "sentences": "auto"}
    _, _, context, scored, n, unit, sentences = TEXTS[name]
    return blank | {
        "n": n,
        "unit": unit,
        "sentences": sentences,
        "context": context,
        "scored": scored,
    }


def setting(name: str) -> Any:
    return st.session_state[f"text_{name}"]


def kept(name: str) -> dict[str, Any]:
    """Options for the widget of a setting."""
    return {"key": f"text_{name}", "persist_state": "session"}


def about(subject: object, name: str, inputs: object, compute: Callable[[], _Result]) -> _Result:
    """`remember` a result about a model or corpus, without keeping an old one alive."""
    return remember(f"text {name}", (weakref.ref(subject), inputs), compute)
