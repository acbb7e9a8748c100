"""The matrix on Build. `tests/browser/test_build.py` has what needs a browser."""

from tests.app.driver import checked, open_page, sentences
from tests.app.stage import parts, type_in


def test_a_matrix_typed_by_columns_stays_as_typed():
    app = open_page("build")
    (grid,) = parts(app, "grid")
    type_in(type_in(app, grid, 0, 1, "0.03"), grid, 1, 0, "0.05")
    assert "Transpose" in [button.label for button in app.button]
    checked(app.toggle("by columns").set_value(True).run())
    assert "37.5% in city" in sentences(app, "answer")
    assert parts(app, "grid")[grid]["cells"] == [["0.95", "0.03"], ["0.05", "0.97"]]
