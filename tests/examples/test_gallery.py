"""Each chain has the property that its line claims. NetworkX and NumPy are the judges."""

from fractions import Fraction
from itertools import product
from math import comb

import networkx as nx
import numpy as np
import pytest

from markov_core import MarkovError
from markov_core.examples.gallery import GALLERY, example


def settings(name):
    """Every mix of each parameter's ends, its default and a value in between."""
    choices = {}
    for key, _, default, least, most, _ in GALLERY[name].parameters:
        choices[key] = {least, default, most, default + 1 if isinstance(default, int) else 0.31}
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


def cases(name):
    return [(example(name, **values), values) for values in settings(name)]


def graph(chain):
    return nx.from_numpy_array(chain.matrix, create_using=nx.DiGraph, nodelist=chain.states)


def closed_classes(chain):
    return sorted(sorted(members) for members in nx.attracting_components(graph(chain)))


def balances(chain, weights):
    rows = chain.exact
    return all(
        weights[i] * entry == weights[j] * rows[j].get(i, 0)
        for i, row in enumerate(rows)
        for j, entry in row.items()
    )


def settles(chain):
    return nx.is_strongly_connected(graph(chain)) and nx.is_aperiodic(graph(chain))


@pytest.mark.parametrize("name", GALLERY)
def test_every_example_is_exact_with_a_start_and_a_place_for_each_state(name):
    for values in (settings(name)[0], {}, settings(name)[-1]):
        model = GALLERY[name].build(**values)
        chain, start, places = model.chain, model.start, model.places
        assert chain.exact == example(name, **values).exact
        assert chain.is_exact
        assert chain.start_vector(start).sum() == pytest.approx(1)
        if places:
            assert set(places) == set(chain.states)
            assert len(set(places.values())) == len(chain)


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("city and suburbs", "city-suburbs"),
        ("weather", "gs-land-of-oz"),
        ("gamblers ruin", "gs-drunkard"),
        ("Ehrenfest’s urn", "ehrenfest-4"),
        ("pagerank", "pagerank-4"),
        ("snakes and ladders", "chutes-and-ladders"),
    ],
)
def test_the_textbooks_have_the_same_matrix(name, problem, problems):
    chain = example(name)
    ours = [[row.get(j, 0) for j in range(len(chain))] for row in chain.exact]
    assert ours == [list(map(Fraction, row)) for row in problems[problem]["matrix"]]
    assert [state.removeprefix("page ") for state in chain.states] == problems[problem]["states"]


def test_the_first_two_settle():
    assert next(iter(GALLERY)) == "City and suburbs"
    assert settles(example("City and suburbs"))
    assert settles(example("Weather"))
    assert example("Weather").matrix[1, 1] == 0


def test_a_random_chain_is_irreducible_and_follows_its_seed():
    for chain, values in cases("Random chain"):
        assert nx.is_strongly_connected(graph(chain))
        assert {len(row) for row in chain.exact} == {min(values["arrows"], values["states"])}
    first, again, other = (example("Random chain", seed=seed).exact for seed in (1, 1, 2))
    assert first == again != other


def test_gambling_always_ends():
    for chain, values in cases("Gambler's ruin"):
        assert closed_classes(chain) == [["0"], [str(values["goal"])]]
        assert chain.matrix[1, 2] == values["win"]


def test_the_urn_is_binomial_and_alternates():
    for chain, values in cases("Ehrenfest's urn"):
        assert balances(chain, [comb(values["balls"], n) for n in range(len(chain))])
        assert all((int(i) - int(j)) % 2 for i, j in graph(chain).edges)


def test_a_cycle_is_uniform_and_reversible_only_if_fair():
    for values in settings("Walk on a cycle"):
        for clockwise in (values["clockwise"], 0.5):
            chain = example("Walk on a cycle", **values | {"clockwise": clockwise})
            assert nx.is_strongly_connected(graph(chain))
            assert chain.matrix.sum(axis=0) == pytest.approx(1)
            assert balances(chain, [1] * len(chain)) == (clockwise == 0.5)


def test_a_queue_leans_towards_the_likelier_event():
    for chain, values in cases("Queue"):
        assert settles(chain)
        arrival, service = (Fraction(str(values[key])) for key in ("arrival", "service"))
        ratio = arrival * (1 - service) / (service * (1 - arrival))
        assert (ratio > 1) == (arrival > service)
        assert balances(chain, [1 - service, *(ratio**n for n in range(1, len(chain)))])


def test_pagerank_agrees_with_networkx():
    links = nx.DiGraph({0: [1, 2, 3], 1: [2, 3], 2: [0], 3: [0, 2]})
    for chain, values in cases("PageRank"):
        ranks = nx.pagerank(links, values["damping"], tol=1e-13, max_iter=500)
        long_run = np.linalg.matrix_power(chain.matrix, 500)[0]
        assert long_run == pytest.approx([ranks[page] for page in range(4)])


def test_every_game_of_snakes_and_ladders_ends():
    for faces in range(2, 21):
        assert closed_classes(example("Snakes and ladders", faces=faces)) == [["100"]]


def test_a_variant_takes_over_with_a_chance_equal_to_its_share():
    for chain, values in cases("Wright-Fisher"):
        if values["mutation"]:
            assert settles(chain)
        else:
            fixed = np.linalg.matrix_power(chain.matrix, 4096)[:, -1]
            assert fixed == pytest.approx(np.linspace(0, 1, values["genes"] + 1))


def test_every_customer_buys_or_leaves():
    for chain, _ in cases("Customer funnel"):
        assert closed_classes(chain) == [["bought"], ["left"]]


def test_accessible():
    arrows = graph(example("Accessible"))
    assert nx.has_path(arrows, "A", "C")
    assert not arrows.has_edge("A", "C")
    assert not nx.has_path(arrows, "C", "A")


def test_communicating_and_irreducible():
    classes = nx.strongly_connected_components(graph(example("Communicating")))
    assert sorted(map(sorted, classes)) == [["A", "B"], ["C"]]
    assert nx.is_strongly_connected(graph(example("Irreducible")))


def test_transient_recurrent_and_absorbing():
    assert closed_classes(example("Transient")) == [["B", "C"]]
    assert closed_classes(example("Recurrent")) == [["A", "B"]]
    assert balances(example("Recurrent"), [1, 10])
    assert closed_classes(example("Absorbing")) == [["B"], ["C"]]


def test_periodic_and_ergodic():
    for chain, values in cases("Periodic"):
        assert [len(loop) for loop in nx.simple_cycles(graph(chain))] == [values["period"]]
    assert settles(example("Ergodic"))
    assert sorted(map(len, nx.simple_cycles(graph(example("Ergodic"))))) == [2, 3]


def test_reversible():
    assert balances(example("Reversible"), [4, 3, 5])


def test_a_probability_may_be_written_in_any_way():
    for win in ("1/3", Fraction(1, 3), 1 / 3):
        assert example("gambler's ruin", win=win).exact[1][2] == Fraction(1, 3)
    assert GALLERY["Gambler's ruin"].build(win=0.1 + 0.2).letters["p"].value == "0.3"


@pytest.mark.parametrize(
    ("name", "values", "words"),
    [
        ("chess", {}, "no “chess”.*“Reversible”"),
        ("queue", {"size": 3}, "no parameter “size”.*“capacity”"),
        ("weather", {"days": 3}, "takes none"),
        ("queue", {"capacity": 10**9}, "from 1 to 100"),
        ("queue", {"capacity": 2.5}, "whole number"),
        ("pagerank", {"damping": "120%"}, "from 0 to 1"),
    ],
)
def test_bad_input_names_its_cause(name, values, words):
    with pytest.raises(MarkovError, match=words):
        example(name, **values)


def test_a_coin_forgets():
    for chain, values in cases("Coin"):
        assert chain.matrix[:, 0].tolist() == [values["heads"]] * 2


def test_a_walk_with_walls_is_geometric():
    assert balances(example("Walk with walls"), [Fraction(2, 3) ** n for n in range(6)])


def test_a_knight_is_on_a_square_in_proportion_to_its_moves():
    board = example("Knight")
    assert board.sparse.nnz == 336
    assert balances(board, [len(row) for row in board.exact])
