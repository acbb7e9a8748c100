import pytest

from markov_core.chain.markov_chain import MarkovChain
from markov_core.document.chain_model import ChainModel
from markov_core.document.document import Document
from markov_core.views.blocks import Figure
from markov_core.views.converge.answers import answer
from markov_core.views.converge.settings import ConvergeSettings
from tests.views.reading_answers import CITY, blocks, film, latex, words

PERIODIC = ChainModel.of(MarkovChain([[0, 1, 0], ["1/3", 0, "2/3"], [0, 1, 0]], list("ABC")))
ROWS = [["1/4", "1/4", 0, "1/2"], [0, 0, 1, 0], [0, "1/2", "1/2", 0], [0, 0, 0, 1]]
REDUCIBLE = ChainModel.of(MarkovChain(ROWS, list("ABCD")))


def test_city_and_suburbs_after_one_step():
    found = answer(CITY, ConvergeSettings())
    assert r"0.95 \times 0.6 + 0.03 \times 0.4 = 0.582" in latex(found)
    assert "settles at 37.5% in city and 62.5% in suburbs" in str(found.sentence)
    assert film(found)["shares"][:3] == [[0.6, 0.4], [0.582, 0.418], [0.56544, 0.43456]]


@pytest.mark.parametrize(
    ("step", "city"),
    [(2, "0.56544"), (3, "0.5502048"), (10, "0.4727374"), (100, "0.37505382"), (10**12, "0.375")],
)
def test_any_step_is_written_out_and_in_the_film(step, city):
    found = answer(CITY, ConvergeSettings(step=step, reach=step))
    assert f"= {city} " in latex(found)
    assert step in film(found)["steps"]


def test_thirds_are_written_as_fractions():
    found = answer(PERIODIC, ConvergeSettings(step=3))
    assert r"1 \times \tfrac{1}{3} + 1 \times \tfrac{2}{3} = 1" in latex(found)


def test_halves_are_written_as_they_were_typed():
    typed = CITY.draft.with_cells({(0, 0): "1/2", (0, 1): "1/2"})
    model = Document(CITY.started("city")).edit(typed).model
    assert r"\tfrac{1}{2} \times 1" in latex(answer(model, ConvergeSettings()))


def test_history_takes_a_horizon():
    (figure,) = blocks(answer(CITY, ConvergeSettings("history", horizon=400)), Figure)
    assert max(len(trace.y) for trace in figure.figure.data) == 401


def test_the_gap_and_mixing_time_explain_the_distance():
    # The distance from "city" is 5/8 of 0.92 to the step, which passes 1/4 at step 11.
    said = words(answer(CITY, ConvergeSettings("distance")))
    assert "distance to the limit is 0.207" in said
    assert "spectral gap is 0.08" in said
    assert "mixing time is 11 steps" in said


def test_a_periodic_chain_never_settles():
    found = answer(PERIODIC, ConvergeSettings())
    assert "never settles: it ends up repeating every 2 steps" in str(found.sentence)
    assert "16.67% in A, 50% in B and 33.33% in C" in words(found)
    assert film(found)["shares"][-2:] == [[0, 1, 0], [0.33333, 0, 0.66667]]
    assert "no mixing time" in words(answer(PERIODIC, ConvergeSettings("distance")))


def test_a_reducible_chain_depends_on_its_start():
    said = words(answer(REDUCIBLE, ConvergeSettings()))
    assert "settles at 11.11% in B, 22.22% in C and 66.67% in D" in said
    assert "depends on the start" in said
    assert "stationary" in str(answer(REDUCIBLE.started("D"), ConvergeSettings()).sentence)
