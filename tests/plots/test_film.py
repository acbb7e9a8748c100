import numpy as np
import pytest

from markov_core.chain.markov_chain import MarkovChain
from markov_core.chain.transitions import Transitions
from markov_core.plots.diagram.digraph import chain_digraph
from markov_core.plots.diagram.film import picture, walk_cast, walk_film, walk_frames
from markov_core.plots.diagram.geometry import scene_of

THREE = MarkovChain.from_counts(np.ones((3, 3)), list("abc"))


def test_routes_are_the_diagrams_arrows():
    drawn = picture(scene_of(chain_digraph(THREE)))
    for edge in drawn["edges"]:
        for end, node in ((0, edge["from"]), (-1, edge["to"])):
            offset = np.subtract(edge["route"][end], drawn["nodes"][node]["centre"])
            assert np.hypot(*offset) == pytest.approx(drawn["radius"], abs=0.2)


def test_rejected_proposals_are_marked():
    codes, proposals = np.array([0, 1, 1, 1]), np.array([1, 2, 1])
    film = walk_film(THREE, np.arange(3), codes, walk_frames(3), None, proposals)
    assert film["rejected"] == [None, None, 2, None]
    assert film["captions"][2] == "Step 2: b (rejected c)"
    assert film["shares"][-1] == [0.25, 0.75, 0]


def test_a_large_chain_shows_the_states_met_first():
    chain, codes = Transitions(np.roll(np.eye(200), -1, axis=1)), np.arange(199, 99, -1)
    cast = walk_cast(chain, codes)
    assert cast.tolist() == list(range(170, 200))
    film = walk_film(chain, cast, codes, walk_frames(99), None)
    assert film["path"] == [*range(29, -1, -1), *[-1] * 70]
