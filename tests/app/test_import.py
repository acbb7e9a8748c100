"""Import on Build."""

import gzip
import io

import openpyxl

from markov_core.document.chain_model import ChainModel
from markov_core.document.document import Document
from markov_core.files.source import Source
from markov_core.views.build.importing import ImportSettings, imported
from tests.app.driver import checked, open_page, sentences, work
from tests.chains import cycle

ONE_COLUMN_OFF = "80 10 30\n15 70 30\n5 10 40"


def pasted(text):
    app = open_page("build", cycle(2), ImportSettings(text=text))
    app.session_state["import"] = True
    return press(app.run(), "Load pasted matrix")


def press(app, label):
    """Click a button in the menu, which a test app would otherwise shut."""
    app.session_state["import"] = True
    return checked(next(button for button in app.button if label in button.label).click().run())


def test_a_question_is_one_click():
    app = pasted(ONE_COLUMN_OFF)
    assert "percent by columns" in sentences(app, "notice")
    assert len(work(app).chain) == 2
    assert work(press(app, "Counts")).chain.matrix[0].tolist() == [8 / 12, 1 / 12, 3 / 12]


def test_percent_that_is_off_opens_in_the_editor_as_typed():
    model = work(press(pasted(ONE_COLUMN_OFF), "Percent")).model
    assert (model.by_columns, model.draft.cells[1]) == (True, ("10%", "70%", "10%"))
    assert len(model.chain) == 2


def test_a_refusal_keeps_the_text_and_the_chain():
    log = "user,day,page\n" + "u1,2024-01-05,home\n" * 9
    app = pasted(log)
    assert "Fit page" in sentences(app, "problem")
    assert (work(app)[ImportSettings].text, len(work(app).chain)) == (log, 2)


def test_a_chosen_sheet_of_a_packed_workbook():
    book = openpyxl.Workbook()
    book.active.append([1])
    for row in [1, 3], [1, 1]:
        (book["Moves"] if "Moves" in book else book.create_sheet("Moves")).append(row)
    book.save(file := io.BytesIO())
    document = Document(ChainModel.of(cycle(3))).put(ImportSettings(sheet="Moves"))
    found = imported(document, Source("moves.xlsx.gz", gzip.compress(file.getvalue())))
    assert found.model.chain.matrix.tolist() == [[0.25, 0.75], [0.5, 0.5]]
