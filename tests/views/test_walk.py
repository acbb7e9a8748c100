from dataclasses import replace

import numpy as np
import pytest

import markov_core as mc
from markov_core.document.chain_model import ChainModel
from markov_core.views.blocks import Figure, Table
from markov_core.views.walk.answers import answer
from markov_core.views.walk.simulated import WalkSettings
from tests.views.reading_answers import CITY, blocks, film, words

ROWS = [[0, "1/2", "1/2", 0], ["1/2", 0, 0, "1/2"], [0, 0, 1, 0], [0, 0, 0, 1]]
RUIN = ChainModel.of(mc.MarkovChain(ROWS, list("ABCD")))


def city_walk(steps):
    """The opening example's walk, by a plain loop."""
    uniforms = np.random.default_rng(1).random(steps + 1)
    path = [int(uniforms[0] >= 0.6)]
    for uniform in uniforms[1:]:
        path.append(int(uniform >= (0.95, 0.03)[path[-1]]))
    return np.array(path), uniforms


def test_the_opening_walk_is_compared_with_the_exact_share():
    found, (path, _) = answer(CITY, WalkSettings()), city_walk(2_000)
    assert f"{path.mean():.1%} ± 5.3% of its time in suburbs" in str(found.sentence)
    assert "exact long-run share is 62.5%" in str(found.sentence)
    played = film(found)
    assert played["path"] == path[played["steps"]].tolist()
    assert played["shares"][-1][1] == pytest.approx(path.mean(), abs=1e-5)


def test_the_number_shown_is_the_one_that_drew_the_step():
    found, (path, uniforms) = answer(CITY, WalkSettings(step=1_234)), city_walk(2_000)
    assert f"Step 1,234 drew the uniform number {uniforms[1_234]:.6g}." in words(found)
    assert f"which means {('city', 'suburbs')[path[1_234]]}" in words(found)
    assert list(blocks(found, Figure)[0].figure.data[-1].x) == [uniforms[1_234]]
    assert {1_233, 1_234} <= set(film(found)["steps"])


def test_ten_million_steps_send_the_browser_little():
    played = film(answer(CITY, WalkSettings(steps=10_000_000)))
    assert len(played["steps"]) < 500
    assert played["shares"][-1][0] == pytest.approx(0.375, abs=0.003)


@pytest.mark.parametrize("seed", range(4))
def test_an_absorbed_walk_visits_its_end_once(seed):
    model = replace(RUIN, seed=seed)
    found = answer(model, WalkSettings())
    end, chance = ("C", "0.6667") if "absorbed in C" in str(found.sentence) else ("D", "0.3333")
    assert f"probability {chance}, and take 2 steps on average" in str(found.sentence)
    assert film(found)["path"].count("ABCD".index(end)) == 1
    (table,) = blocks(answer(model, WalkSettings("shares")), Table)
    assert table.frame["Visits"][end] == 1
    assert table.printed.iloc[:2, 1].tolist() == ["1.333", "0.6667"]


def test_absorption_can_be_walked_through():
    said = words(answer(RUIN, WalkSettings(stop=False)))
    assert "exact long-run share is 100%" in said
    assert "closed class that this walk ended in" in said


@pytest.mark.parametrize("seed", range(3))
def test_the_exact_share_of_an_unfinished_walk_does_not_depend_on_the_seed(seed):
    matrix = (np.eye(101, k=1) + np.eye(101, k=-1)) / 2
    matrix[[0, 100]] = np.eye(101)[[0, 100]]
    model = ChainModel(mc.MarkovChain(matrix), "Fair ruin", "50", seed=seed)
    numbers = answer(model, WalkSettings(steps=40)).numbers
    assert numbers["Exact share of 100"] == pytest.approx(0.5)


def test_an_empty_pattern_is_no_error():
    assert "Add states" in str(answer(CITY, WalkSettings("pattern", pattern=())).sentence)


def test_four_threes_in_a_row_are_counted_beside_the_exact_share():
    counts = [[16, 53, 22, 28], [31, 34, 12, 56], [13, 34, 48, 28], [58, 12, 41, 13]]
    chain = mc.MarkovChain.from_counts(counts, list("1234"))
    text = "".join(chain.walk(2_000, "1", seed=1))
    found = sum(text.startswith("3333", at) for at in range(len(text)))
    said = str(answer(ChainModel.of(chain), WalkSettings("pattern", pattern=("3",) * 4)).sentence)
    assert f"fills {found} of the simulated walk's 1,998 windows: {found / 1_998:.2%} ±" in said
    threes = chain.walk(4_000_000, seed=2).codes[1:].reshape(-1, 2_000) == 2
    runs = np.lib.stride_tricks.sliding_window_view(threes, 4, axis=1).all(axis=2).mean(axis=1)
    assert float(said.split("± ")[1].split("%")[0]) == pytest.approx(100 * runs.std(), rel=0.06)
    assert "exact long-run share of windows is 1.4671%" in said
