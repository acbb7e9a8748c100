"""Letters, rules and sweeps on the pages."""

from fractions import Fraction as F

import pytest

from markov_core.examples.gallery import GALLERY
from markov_core.views.analyse.questions import AnalyseSettings
from markov_core.views.letters.sweep import SweepSettings
from markov_core.views.metropolis.common import MetropolisSettings
from tests.app.driver import checked, click, open_page, sentences, work
from tests.app.stage import parts, send, slide, type_in


def test_a_pasted_matrix_of_letters_gets_sliders():
    app = checked(send(open_page("build"), "matrix", place=[0, 0], block="1-p p\np 1-p"))
    assert "New letter: p = 0.03" in sentences(app, "notice")
    assert work(checked(slide(app, "letter p", 0.25))).chain.exact[1] == {0: F(1, 4), 1: F(3, 4)}
    assert work(app).chain.states == ("city", "suburbs")


def test_the_rest_of_a_row_with_letters_goes_on_the_diagonal():
    app = checked(type_in(open_page("build"), "matrix", 0, 1, "0.2x"))
    assert "New letter: x" in sentences(app, "notice")
    app = checked(slide(app, "letter x", 0.9))
    assert "At x = 0.9: Row “city” sums to 1.13" in sentences(app, "problem")
    assert work(click(app, "Put the rest on the diagonal")).chain.exact[0][0] == F("0.82")


def test_rules_are_typed_on_build():
    app = click(open_page("build"), "Write rules instead")
    app = checked(type_in(app, "rules", 0, 0, ""))
    assert "From state “5”, rule 1 goes to “6”" in sentences(app, "problem")
    app = checked(type_in(app, "rules", 0, 1, "(x + 1) % (N + 1)"))
    assert work(checked(slide(app, "letter N", 2))).chain.exact[2] == {0: F(2, 5), 1: F(3, 5)}
    assert work(click(app, "Turn into a matrix")).model.draft.cells[2] == ("p", "1-p", "0")


@pytest.mark.parametrize("page", ["build", "converge", "analyse", "walk", "metropolis"])
def test_every_page_of_the_chain_has_the_sliders(page):
    app = open_page(page, GALLERY["Gambler's ruin"].build(), MetropolisSettings("reversal"))
    checked(slide(app, "letter N", 6))
    assert len(work(app).chain) == 7


def test_a_sweep_finds_a_value_and_slides_there():
    settings = AnalyseSettings("settling"), SweepSettings(True, level="1/3")
    app = open_page("analyse", GALLERY["Coin"].build(), *settings)
    assert "at p = 0.333333 (1/3)" in sentences(app, "answer")
    assert work(click(app, "Slide there")).model.letters["p"].value == "1/3"


def test_a_range_can_be_changed():
    app = open_page("converge", GALLERY["Coin"].build())
    app.session_state["letter ranges"] = True
    app = checked(type_in(app.run(), "letter range table", 0, 1, "1/4"))
    assert parts(app, "slider")["letter p"]["most"] == 0.25
    assert work(app).chain.exact[0][0] == F(1, 4)


def test_a_sampler_that_ignores_the_present_chain_leaves_out_its_letters():
    assert "letter p" not in parts(
        open_page("metropolis", GALLERY["Gambler's ruin"].build()), "slider"
    )
