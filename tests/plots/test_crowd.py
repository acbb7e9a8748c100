"""A crowd on a chain that ends with chance 1/2 a step, so that its time is geometric."""

import numpy as np
import pytest

import markov_core as mc
from markov_core.document.chain_model import ChainModel
from markov_core.views.walk.answers import answer
from markov_core.views.walk.simulated import WalkSettings

COIN = ChainModel.of(mc.MarkovChain([["1/2", "1/2"], ["0", "1"]], ["going", "done"]))


def film_of(model, **settings):
    (player,) = answer(model, WalkSettings(view="crowd", **settings)).picture
    return player.make(np.arange(len(model.chain)) if player.cast is None else player.cast)


def test_the_crowd_samples_the_exact_distribution_and_time():
    film, halves = film_of(COIN, walkers=10_000, crowd_steps=10), 0.5 ** np.arange(11)
    assert np.array(film["exact"])[:, 0] == pytest.approx(halves, abs=1e-5)
    assert film["endings"]["exact"] == pytest.approx([0, *halves[1:]])
    assert np.array(film["shares"])[:, 0] == pytest.approx(halves, abs=0.02)
    assert film["endings"]["shares"] == pytest.approx([0, *halves[1:]], abs=0.02)


def test_the_answer_is_for_the_step_at_which_it_is_paused():
    found = answer(COIN, WalkSettings(view="crowd", walkers=400, crowd_step=2))
    assert found.numbers["Exact share of done"] == 0.75
    assert "± 2.2% of 400 simulated walkers are in done" in str(found.sentence)  # √(3/16 / 400)


@pytest.mark.parametrize("walkers", [1, 37])
def test_each_frame_moves_the_walkers_of_the_last_along_real_arrows(walkers):
    chain = mc.MarkovChain([[0, 0.5, 0.5], [1, 0, 0], [0, 0.5, 0.5]])
    moves = film_of(ChainModel.of(chain), walkers=walkers)["moves"]
    held = np.array([walkers, 0, 0])
    for frame in moves[1:]:
        sources, targets, counts = np.array(frame).T
        assert (chain.matrix[sources, targets] > 0).all()
        assert (np.bincount(sources, counts, 3) == held).all()
        held = np.bincount(targets, counts, 3)


def test_a_long_run_on_a_large_chain_is_sent_in_leaps():
    ring = mc.MarkovChain(np.roll(np.eye(300), 1, axis=1))
    film = film_of(ChainModel.of(ring), walkers=5, crowd_steps=2_000)
    assert len(film["steps"]) <= 301
    assert film["steps"][-1] == 2_000
    assert film["endings"] is None
