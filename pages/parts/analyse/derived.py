"""The controls for making a new chain from the present one."""

from collections.abc import Sequence

from markov_core.views.analyse.other_chains.derivations import DerivedSettings
from markov_core.views.analyse.other_chains.derived import adopted
from markov_core.views.letters.state_formulas import variables_of
from pages.parts.analyse.rewards import listed_states
from pages.parts.stage.grid import text_grid
from pages.parts.stage.sheet import Sheet
from pages.parts.state.workspace import apply, workspace
from pages.parts.widgets.chain_controls import unit_control
from pages.parts.widgets.display import horizontal
from pages.parts.widgets.form import Form, button

OPERATIONS = {
    "absorbing": "Make states absorbing",
    "merged": "Merge states (lumping)",
    "conditioned": "Given its outcome (Doob's transform)",
    "jump": "Only its moves (jump chain)",
    "reversed": "Run it backwards (time reversal)",
    "every": "Another time step (every t)",
    "rates": "As rates (its generator)",
    "lazy": "Sit steps out (lazy chain)",
    "damped": "Jump at random (damping, PageRank)",
}


def derived_controls() -> None:
    form, work = Form(DerivedSettings), workspace()
    operation, answer = form.settings.operation, work.shown.answer
    with horizontal("bottom"):
        form.select("operation", "How", OPERATIONS)
        new = answer.model if answer else None
        button("Use this chain", apply, adopted, new, type="primary", disabled=not new)
    if operation in ("absorbing", "conditioned"):
        label = "It stops at" if operation == "absorbing" else "Given that it reaches any of"
        form.states("states", label, form.settings.states_of(work.model))
    elif operation == "merged":
        if variables := list(variables_of(work.model)):
            like = " + ".join(variables) if variables[1:] else f"{variables[0]} mod 2"
            form.text("group_formula", "Name each by a formula", placeholder=like)
        _groups(form.settings.groups)
    elif operation == "every":
        label = "The length of a new step"
        about = "1/4, “quarter” or “3 months” makes a yearly matrix quarterly."
        with horizontal("bottom"):
            form.text("steps", label, help=about)
            if not work.chain.is_continuous:
                unit_control("The old step is a")
    elif operation == "rates" and not work.chain.is_continuous:
        unit_control("One step is a")
    elif operation == "lazy":
        form.text("stay", "The chance of sitting out")
    elif operation == "damped":
        form.text("damping", "Damping: the chance of following an arrow")
        if work.chain.absorbing_states():
            form.toggle("dead_ends_jump", "From an absorbing state, always jump, as PageRank does")


def _groups(groups: dict[str, str]) -> None:
    def pick(states: Sequence[str]) -> None:
        workspace().change(DerivedSettings, groups={s: groups.get(s, "merged") for s in states})

    def edit(sheet: Sheet) -> None:
        typed = {state: name[:100] for state, (name,) in zip(states, sheet.cells, strict=True)}
        workspace().change(DerivedSettings, groups={s: name for s, name in typed.items() if name})

    if states := listed_states("The states to merge", "analyse.derived.merging", groups, pick):
        cells = tuple((groups.get(state, ""),) for state in states)
        sheet, alt = Sheet(tuple(states), ("New name",), cells), "The new name of each state"
        text_grid(sheet, "merging", edit, alt, wordy=True, corner="State")
