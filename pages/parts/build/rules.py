"""The table of rules, which takes the matrix's place."""

from dataclasses import replace
from typing import Any

import streamlit as st

from markov_core.chain.editing.draft import MAX_EDITED_STATES
from markov_core.document.document import Document
from markov_core.document.rule_table import RuleTable
from markov_core.examples.gallery import GALLERY
from markov_core.views.letters.entries import written_out
from pages.parts.build.matrix import show_matrix
from pages.parts.stage.grid import text_grid
from pages.parts.stage.sheet import Sheet
from pages.parts.state.binder import bind
from pages.parts.state.workspace import apply, workspace
from pages.parts.widgets.display import menu, note, problem, say, stack
from pages.parts.widgets.form import button

_SHAPES = {"grid": "On a line or a grid", "ring": "In a ring"}


def rules_button() -> None:
    def begin() -> None:
        old = workspace().model
        model = GALLERY["Birth and death" if old.has_rates else "Walk with walls"].build()
        model = replace(model, chain=model.chain.with_unit(old.chain.named_unit))
        letters = {name: replace(letter, meaning="") for name, letter in model.letters.items()}
        workspace().load(replace(model, title="New rules", letters=letters))

    about = "Start a chain from rules, such as “from x go to x + 1 with chance p”."
    button("Write rules instead", begin, type="tertiary", help=about)


def rule_tools(rules: RuleTable) -> None:
    model = workspace().model

    def field(name: str) -> dict[str, Any]:
        return bind(f"rules.{name}", getattr(rules, name), lambda value: _edit(**{name: value}))

    def options() -> None:
        about = "Moves out of range are dropped, and the rest are scaled to sum to 1."
        st.toggle("Weights, not chances", disabled=rules.rates, help=about, **field("weights"))
        st.text_input("Only the states where", placeholder="x + y ≤ N", **field("where"))
        st.selectbox("Draw them", _SHAPES, format_func=_SHAPES.__getitem__, **field("shape"))

    button(
        "Turn into a matrix",
        lambda: apply(Document.edit, written_out(model)),
        disabled=model.is_unfinished or len(model.chain) > MAX_EDITED_STATES,
        help=f"Edit its cells one by one, for up to {MAX_EDITED_STATES} states.",
    )
    menu("Options", "rule options", 380, options)


def rules_editor(rules: RuleTable) -> None:
    size = "Rate" if rules.rates else "Weight" if rules.weights else "Chance"
    with stack():
        text_grid(
            Sheet(None, ("Variable", "Range"), rules.variables),
            "variables",
            lambda sheet: _edit(variables=sheet.cells),
            "The variables and their ranges",
            spare_row=len(rules.variables) < 3,
            wordy=True,
            placeholders=("another, such as y", "1..8"),
        )
        text_grid(
            Sheet(None, ("When", "Go to", size, "For each"), rules.rules),
            "rules",
            lambda sheet: _edit(rules=sheet.cells),
            "The rules",
            spare_row=True,
            wordy=True,
            placeholders=("always", "", "", ""),
        )
        if fault := workspace().model.fault:
            problem(fault)
        elif rules.weights and not rules.rates:
            note("Moves out of range are dropped, and the rest share the step by weight.")
        elif not rules.rates:
            note("Every rule that applies adds its move. What is left over stays put.")


def rule_help() -> None:
    if (panel := st.expander("The matrix", key="rule matrix", on_change="rerun")).open:
        with panel:
            show_matrix("matrix")
    if not workspace().presenting:
        with st.expander("How to write rules"):
            say("**When**: 0 < x < N, x = 0 or y ≥ 2, x in {}. Blank means always.", "{1, 3}")
            say("**Go to**: x + 1. With two variables, x + 1, y. Round a ring, (x + 1) % N.")
            say("**Chance**: 1/6, p(1 - q), x/N, min(x, 2), comb(N, k), p if x < 3 else q.")
            say(
                "**For each** repeats a rule: d in 1..6 for a die, or a in -2..2, b in {}.",
                "{-1, 1}",
            )
            say("Any other name becomes a letter with a slider.")


def _edit(**changes: Any) -> None:
    if rules := workspace().model.rules:
        apply(Document.edit_rules, replace(rules, **changes))
