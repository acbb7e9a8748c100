"""Chains from chains, and to and from other libraries."""

from fractions import Fraction as F
from itertools import product

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import markov_core as mc
from tests.chain import oracle
from tests.chain.oracle import drifting_line, random_rows, typed
from tests.chains import AWKWARD_NAMES, cycle


def rows(chain):
    return chain.to_frame(exact=True).to_numpy().tolist()


def test_four_bits_merged_by_their_number_of_ones():
    cube = mc.MarkovChain.from_graph(nx.hypercube_graph(4))
    words = list(product([0, 1], repeat=4))
    urn = cube.lumped({ones: [w for w in words if sum(w) == ones] for ones in range(5)})
    assert urn.states == ("0", "1", "2", "3", "4")
    assert urn.hitting_times(0, exact=True)["4"] == F(64, 3)


@pytest.mark.parametrize("exact", [True, False])
def test_rows_that_differ_are_named_or_averaged(exact):
    chain = typed("1/2 1/4 1/4; 1/2 0 1/2; 1/4 1/4 1/2")
    chain = chain if exact else mc.MarkovChain(chain.matrix, chain.states)
    with pytest.raises(
        mc.MarkovError, match=r"row “A” goes to “AB” with probability 0\.75, but row “B” with 0\.5"
    ):
        chain.lumped({"AB": ["A", "B"]})
    merged = chain.lumped({"AB": ["A", "B"]}, weighted=True)
    assert (merged.states, merged.is_exact) == (("AB", "C"), exact)
    assert merged.matrix == pytest.approx(np.array([[2 / 3, 1 / 3], [1 / 2, 1 / 2]]))


def test_groups_keep_the_order_given():
    assert cycle(4).lumped({"odd": [1, 3], "even": [0, 2]}).states == ("odd", "even")


@pytest.mark.parametrize(
    ("groups", "cause"),
    [
        ({"x": ["A", "B"], "y": ["B"]}, "“B” is in both"),
        ({"x": []}, "is empty"),
        ({"C": ["A", "B"]}, "Two states are named “C”"),
        ({"x": ["A", "B"]}, "all transient"),
        ([["A", "B"]], "dictionary"),
    ],
)
def test_faulty_groups(groups, cause):
    with pytest.raises(mc.MarkovError, match=cause):
        typed("0 1 0; 0 0 1; 0 0 1").lumped(groups, weighted=True)


def test_bold_play_given_a_win():
    fortunes = range(0, 11, 2)
    counts = np.zeros((6, 6), int)
    for at in range(6):
        stake = min(at, 5 - at)
        np.add.at(counts[at], [at - stake, at + stake], 1)
    winning = mc.MarkovChain.from_counts(counts, fortunes).conditioned(10)
    assert "0" not in winning.states
    assert winning.to_frame(exact=True).loc[["8", "6"], "10"].tolist() == [F(5, 8), F(5, 6)]


@pytest.mark.parametrize("seed", range(25))
def test_a_conditioned_chain_has_the_times_given_arrival(seed):
    table = random_rows(seed, 3)
    expected = oracle.times_given_arrival(table, {0})[0]
    times = mc.MarkovChain(table).conditioned(0).hitting_times(0, exact=True)
    assert times.to_dict() == {str(at): t for at, t in enumerate(expected) if t != np.inf}


def test_pagerank():
    links = nx.DiGraph([(1, 2), (2, 1), (3, 4), (4, 3), (5, 3), (5, 4)])
    ranks = mc.MarkovChain.from_graph(links).damped(0.85).stationary(exact=True)
    assert ranks.tolist() == [F(share) for share in ("0.2", "0.2", "0.285", "0.285", "0.03")]


def test_dead_ends_are_asked_about():
    links = nx.gnp_random_graph(30, 0.05, seed=1, directed=True)
    with pytest.raises(mc.Undecided) as raised:
        mc.MarkovChain.from_graph(links)
    staying, jumping = (mc.MarkovChain.from_graph(links, **one) for one in raised.value.options)
    expected = list(nx.pagerank(links, tol=1e-14, max_iter=999).values())
    assert jumping.damped().stationary().tolist() == pytest.approx(expected)
    surfer = staying.damped(dead_ends=staying.absorbing_states())
    assert surfer.stationary().tolist() == pytest.approx(expected)


def test_stopping_jumping_idling_and_skipping():
    chain = typed("1/2 1/3 1/6; 0 1 0; 1 0 0")
    assert rows(chain.absorbed_at("A")) == rows(typed("1 0 0; 0 1 0; 1 0 0"))
    assert rows(chain.jump_chain()) == rows(typed("0 2/3 1/3; 0 1 0; 1 0 0"))
    assert rows(chain.lazy()) == rows(typed("3/4 1/6 1/12; 0 1 0; 1/2 0 1/2"))
    assert rows(chain.every(2)) == rows(typed("5/12 1/2 1/12; 0 1 0; 1/2 1/3 1/6"))
    assert chain.every(10**6).matrix[0] == pytest.approx([0, 1, 0])
    with pytest.raises(mc.MarkovError, match="from 0 to 1"):
        chain.damped(85)


def test_a_large_chain_stays_sparse():
    size = 20_000
    line = mc.MarkovChain(drifting_line(size, 0.5))
    winning = line.absorbed_at(0).conditioned(size - 1)
    mirrored = line.lumped({f"±{at}": [at, size - 1 - at] for at in range(size // 2)})
    assert all(one.is_sparse for one in (winning, mirrored, line.lazy(), line.jump_chain()))
    assert winning.probability({1: 3}, {0: 2}) == pytest.approx(3 / 4)
    assert abs(mirrored.matrix - drifting_line(size // 2, 0.5)).max() < 1e-15
    assert line.jump_chain().matrix[0, 1] == 1


def test_rates_are_merged_and_conditioned_as_rates():
    rates = mc.ContinuousChain([[0, 5, 1, 3], [2, 0, 1, 3], [0, 0, 0, 0], [0, 0, 0, 0]], unit="day")
    merged = rates.lumped({"alive": [0, 1]})
    assert (rows(merged)[0], merged.unit) == ([-4, 1, 3], "day")
    assert rows(merged.conditioned(2)) == [[-4, 4], [0, 0]]
    assert rates.absorbed_at(0).absorbing_states() == ["0", "2", "3"]


def test_round_trips():
    chain = cycle(len(AWKWARD_NAMES), AWKWARD_NAMES)
    assert mc.MarkovChain(chain.to_frame(exact=True)).exact == chain.exact
    again = mc.MarkovChain.from_graph(chain.to_graph())
    assert again.states == chain.states
    assert again.matrix == pytest.approx(chain.matrix)


def test_undirected_parallel_and_faulty_edges():
    graph = nx.MultiGraph([("a", "b"), ("a", "b"), ("a", "a"), ("b", "c", {"weight": 4})])
    assert rows(mc.MarkovChain.from_graph(graph)) == rows(typed("1/3 2/3 0; 1/3 0 2/3; 0 1 0"))
    with pytest.raises(mc.MarkovError, match=r"edge from “a” to “b”.*negative"):
        mc.MarkovChain.from_graph(nx.Graph([("a", "b", {"weight": -1})]))


def test_a_chain_shows_itself_and_names_stay_text():
    html = cycle(len(AWKWARD_NAMES), AWKWARD_NAMES)._repr_html_()
    assert (html.count("<img"), html.count("<table"), html.count("0.6667")) == (1, 1, 8)
    assert "first 12 states" in mc.MarkovChain(sparse.eye_array(3_000))._repr_html_()


def test_a_generator_serves_as_a_seed():
    chain, random = cycle(5), np.random.default_rng(3)
    first, second = (list(chain.walk(50, seed=random)) for _ in range(2))
    assert list(chain.walk(50, seed=3)) == first != second
    runs = [mc.metropolis([1, 2, 5]).run(50, seed=seed) for seed in (3, np.random.default_rng(3))]
    assert list(runs[0].proposed) == list(runs[1].proposed)
