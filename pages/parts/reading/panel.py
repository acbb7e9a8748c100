"""How a file was read, with every choice and a preview."""

from itertools import islice, pairwise

import pandas as pd
import streamlit as st

from markov_core.estimation.sequences import GAP, Sequences
from markov_core.files.choices import Choices, listed_names
from markov_core.views.blocks import MAX_TABLE_ROWS
from pages.parts.reading.controls import Controls
from pages.parts.reading.dataset import Attempt, Dataset
from pages.parts.widgets.controls import view_switch
from pages.parts.widgets.display import note, problem, say, table, working
from pages.parts.widgets.download import download

_SEQUENCES_SHOWN = 3
_STEPS_SHOWN = 10
_NOTES_SHOWN = 12
_ROLES = {
    "state": "state",
    "subject": "subject",
    "time": "time",
    "weight": "count",
    "outcomes": "outcome",
}


def reading_panel(key: str, dataset: Dataset, attempt: Attempt, sample: Choices | None) -> None:
    """`sample` is a built-in file's own choices, and None for the visitor's files."""
    controls, sequences = Controls(f"{key}_choice", dataset, attempt), attempt.sequences
    if sequences is None:
        problem(attempt.problem)
    else:
        say("**{}**", sequences.description)
        for remark in sequences.notes[:_NOTES_SHOWN]:
            note("{}", remark)
    with st.container(horizontal=True, vertical_alignment="center"):
        view = view_switch(
            "Choices", ["Columns", "Values", "File", "Rename and merge"], f"{key}_reading_view"
        )
        if dataset.names or dataset.choices != (sample or Choices()):
            st.button("Reset", key=f"{key}_reading_reset", on_click=_reset, args=(dataset, sample))
        if sample is not None:
            download("Sample file", dataset.sources[0].name, dataset.sources[0].read)
    if view == "Rename and merge":
        _renaming(key, dataset, sequences)
        return
    views = {
        "Columns": controls.for_columns,
        "Values": controls.for_values,
        "File": controls.for_file,
    }
    with st.container(horizontal=True, gap="xsmall", key=f"{key}_reading_choices"):
        for choice in views[view]():
            controls.draw(choice)
    preview(attempt)


def _reset(dataset: Dataset, sample: Choices | None) -> None:
    dataset.choices, dataset.names = sample or Choices(), {}


def preview(attempt: Attempt, shown: int = 4) -> None:
    if attempt.preview is not None:
        roles = {
            name: f"{name} ({role})"
            for choice, role in _ROLES.items()
            for name in listed_names(getattr(attempt.shown, choice))
        }
        rows = attempt.preview.rename(columns=roles)
        height = 28 * (min(len(rows), shown) + 1) + 12
        table(rows, "The first rows of the file", index=False, height=height, row_height=28)
    if attempt.sequences is not None:
        working("{}", "\n".join(_first_steps(attempt.sequences)))


def _first_steps(sequences: Sequences) -> list[str]:
    lines = []
    for start, stop in islice(pairwise(sequences.offsets), _SEQUENCES_SHOWN):
        codes = sequences.codes[start : min(stop, start + _STEPS_SHOWN)]
        steps = ["(gap)" if code == GAP else sequences.states[code][:40] for code in codes]
        lines.append(" → ".join(steps + ["…"] * int(stop - start > _STEPS_SHOWN)))
    return lines


def _renaming(key: str, dataset: Dataset, sequences: Sequences | None) -> None:
    if sequences is None:
        note("States can be renamed once the file is read.")
        return
    states = sequences.states[:MAX_TABLE_ROWS]
    # A new grid after each edit, so that old edits never lie over other states.
    widget = f"{key}_names_{st.session_state.get(f'{key} renamings', 0)}"

    def keep() -> None:
        for row, edit in st.session_state[widget]["edited_rows"].items():
            dataset.names[states[row]] = (edit.get("new") or "").strip() or states[row]
        st.session_state[f"{key} renamings"] = st.session_state.get(f"{key} renamings", 0) + 1

    note("Type a new name beside a state. States that share a name are merged.")
    st.data_editor(
        pd.DataFrame({"old": states, "new": [dataset.names.get(s, s) for s in states]}),
        hide_index=True,
        column_config={"old": "In the file", "new": "Name"},
        disabled=["old"],
        height=min(35 * len(states) + 38, 320),
        key=widget,
        on_change=keep,
        alt="Each state's name in the file, and its new name",
    )
