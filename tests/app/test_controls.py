"""What the grid and the slider do with edits. `tests/browser/test_grids.py` has the keys."""

import pytest
from streamlit.testing.v1 import AppTest

from markov_core.chain.editing.draft import Draft
from pages.parts.stage.sheet import Sheet
from tests.app.stage import parts, send, slide, type_in


def _script():
    from functools import partial

    import streamlit as st

    from pages.parts.stage.grid import table_editor, text_grid
    from pages.parts.stage.slider import live_slider

    state = st.session_state
    store = partial(partial, state.__setitem__)
    table_editor(state.draft, "matrix", store("draft"), "Matrix", **state.options)
    text_grid(state.sheet, "rules", store("sheet"), "Rules", spare_row=True, wordy=True)
    live_slider("Steps", 3, 1, 10, 1, "steps", lambda value, _: state.slid.append(value))


def opened(**options):
    app = AppTest.from_function(_script, default_timeout=60)
    app.session_state["draft"] = Draft(("a", "b"), ("a", "b"), (("1/2", "1/2"), ("1", "0")))
    app.session_state["sheet"] = Sheet(None, ("when", "go to"), ())
    app.session_state["options"], app.session_state["slid"] = options, []
    return app.run()


def test_names_and_cells_are_typed_and_faults_marked_in_place():
    app = type_in(type_in(opened(renamable=True), "matrix", 0, -1, " sun "), "matrix", 1, 1, "x")
    grid = parts(type_in(app, "matrix", 0, 0, "0.25"), "grid")["matrix"]
    assert grid["rows"] == grid["columns"] == ["sun", "b"]
    assert grid["totals"] == ["0.75 ✗", "?"]
    assert grid["shades"] == [[0.25, 0.5], [1, 0]]
    assert sorted(grid["faults"]) == ["0 2", "1 1"]


def test_a_table_by_columns_is_stored_by_rows():
    app = type_in(opened(by_columns=True), "matrix", 0, 1, "0.9")
    assert app.session_state["draft"].cells == (("1/2", "1/2"), ("0.9", "0"))


@pytest.mark.parametrize(
    "block",
    [
        "0\t1\t0\r\n0\t0\t1\r\n1\t0\t0\r\n",
        "0 1 0\n0 0 1\n1 0 0",
        "0,1,0\n0,0,1\n1,0,0",
        "[[0, 1, 0],\n [0, 0, 1],\n [1, 0, 0]]",
        "[[0, 1, 0], [0, 0, 1], [1, 0, 0]]",
        "[0 1 0; 0 0 1; 1 0 0]",
    ],
)
def test_a_pasted_block_adds_states(block):
    draft = send(opened(renamable=True), "matrix", place=[0, 0], block=block).session_state["draft"]
    assert draft.rows == draft.columns == ("a", "b", "C")
    assert draft.cells == (("0", "1", "0"), ("0", "0", "1"), ("1", "0", "0"))


def test_a_pasted_block_brings_its_names():
    block = "\tup\tdown\nup\t0,1\t0,9\ndown\t1\t0"
    draft = send(opened(renamable=True), "matrix", place=[1, 1], block=block).session_state["draft"]
    assert (draft.rows, draft.cells) == (("up", "down"), (("0,1", "0,9"), ("1", "0")))


def test_a_pasted_column_keeps_its_decimal_commas():
    draft = send(opened(), "matrix", place=[0, 1], block="0,5\n0,25").session_state["draft"]
    assert draft.cells == (("1/2", "0,5"), ("1", "0,25"))


@pytest.mark.parametrize(
    ("line", "row"),
    [
        ("1/3 2/3", ("1/3", "2/3")),
        ("0.1, 0.9", ("0.1", "0.9")),
        ("0,1 0,9", ("0,1", "0,9")),
        *((entry, (entry, "1/2")) for entry in ("1 - p", "1 - 0.3", "max(p, q)", "1 / 3", "25 %")),
    ],
)
def test_a_pasted_line_is_a_row_unless_it_is_one_entry(line, row):
    draft = send(opened(), "matrix", place=[0, 0], block=line).session_state["draft"]
    assert draft.cells[0] == row


def test_a_block_that_cannot_fit_is_refused_not_cut():
    grid = parts(send(opened(), "matrix", place=[0, 0], block="1\t0\t0"), "grid")["matrix"]
    assert "needs 3 columns, and this table holds 2" in grid["heard"]["refusal"]
    assert grid["cells"] == [["1/2", "1/2"], ["1", "0"]]


def test_a_spare_row_is_shown_but_not_stored():
    app = send(opened(), "rules", place=[0, 0], block="x < 3\tx + 1, y\nx > 0\tx - 1, y")
    assert len(parts(app, "grid")["rules"]["cells"]) == 3
    type_in(type_in(app, "rules", 1, 0, ""), "rules", 1, 1, "")
    assert app.session_state["sheet"].cells == (("x < 3", "x + 1, y"),)


@pytest.mark.parametrize("text", ["11", "2.5"])
def test_a_slider_refuses_a_number_off_its_scale(text):
    app = send(send(slide(opened(), "steps", 4), "steps", text="7"), "steps", text=text)
    assert app.session_state["slid"] == [4, 7]
    assert parts(app, "slider")["steps"]["heard"]["refusal"] == "Type a whole number from 1 to 10."
