"""How to estimate, and which of the data to fit."""

from functools import partial
from typing import Any

import streamlit as st

from markov_core.errors import MarkovError
from markov_core.estimation.stops import STOPS
from markov_core.views.fit.settings import FitChoices, FitSettings, name_in_file
from markov_core.views.fit.study import Study, as_counted, group_names, known, real_ends, study_of
from markov_core.views.host import remember
from markov_core.views.reading.attempt import Loaded
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import horizontal, menu
from pages.parts.widgets.form import Form, button, select

_MOST_SWITCHED = 200


def choices_for(loaded: Loaded) -> FitChoices:
    return workspace()[FitChoices].renamed(loaded.names)


def study_for(loaded: Loaded) -> Study:
    """The file is not read again for a change of options."""
    reading = "\n".join(loaded.python)
    inputs = loaded.sequences, loaded.title, reading, workspace()[FitSettings], choices_for(loaded)
    return remember("fit study", inputs, lambda: study_of(*inputs))


def choose(loaded: Loaded, option: dict[str, Any]) -> None:
    """Take the answer to a question."""
    named = {"goal": name_in_file(loaded.names, option["goal"])} if option.get("goal") else {}
    workspace().change(FitChoices, **option | named)


def goal_control(loaded: Loaded, key: str = "goal", label: str = "Goal") -> None:
    def store(state: str | None) -> None:
        choose(loaded, {"goal": state})

    field = choices_for(loaded).goal, store, f"fit.choices.{key}"
    about = "Each sequence is cut where it first gets there."
    select(label, loaded.sequences.states, *field, placeholder="None", help=about)


def options_menu(loaded: Loaded, study: Study | None) -> None:
    """Its label counts the options in force, so that none acts unseen."""
    label = f"Options ({len(study.options)})" if study and study.options else "Options"
    menu(label, "fit_options", 440, partial(_options, loaded))


def _options(loaded: Loaded) -> None:
    data, form, choices = loaded.sequences, Form(FitSettings), Form(FitChoices)
    with horizontal("bottom"):
        form.number("order", "Order", help="How many past states the next one depends on.")
        form.text("pseudocount", "Pseudocount", help="Added to every possible transition.")
    if len(data) > 1 and not data.pairs:
        with horizontal("bottom"):
            goal_control(loaded, "goal option")
            unsaid = "They ended there" if choices.settings.goal else "Not said"
            choices.select("stops", "Where sequences stop", STOPS, placeholder=unsaid)
        about = "Intervals and tests allow for subjects that differ from each other."
        form.toggle("clustered", "Take the subject as the unit", help=about)
    _no_exit(loaded)
    _part(loaded, choices)


def _no_exit(loaded: Loaded) -> None:
    """Switch each state with no exit between absorbing and falling back."""
    data, form = loaded.sequences, Form(FitChoices)
    try:
        states = [state for state in as_counted(data).no_exit if state not in data.outcomes]
    except MarkovError:
        return
    if not (listed := states[:_MOST_SWITCHED]):
        return
    ends = [state for state in real_ends(data, choices_for(loaded).ends) if state in listed]

    def stored(chosen: list[str]) -> object:
        changed = {
            name_in_file(loaded.names, state): state in chosen for state in {*chosen} ^ {*ends}
        }
        return form.settings.ends | changed

    st.multiselect(
        "No exit: which are real ends?",
        listed,
        placeholder="None",
        help="Nothing else ever follows these states. A real end is absorbing, and takes the whole "
        "long run. At any other the data merely ran out, and its row falls back on a lower order.",
        **form.bind("ends", ends, stored),
    )
    if form.settings.ends:
        button("Let the data decide", form.setter(ends={}), type="tertiary")


def _part(loaded: Loaded, form: Form[FitChoices]) -> None:
    data = loaded.sequences
    if data.groups:
        with horizontal("bottom"):
            form.select("by", "Only a group, by", list(data.groups), placeholder="All")
            if by := known(form.settings.by, data.groups):
                form.select("group", "Group", group_names(data, by), placeholder="All")
    clock = "date" if data.dated else "step" if data.times is None else "time"
    with horizontal("bottom"):
        hint = "Such as 2024-03" if data.dated else "The first"
        form.text("start", f"Only from {clock}", placeholder=hint)
        form.text("end", f"Up to {clock}", placeholder="The last")
