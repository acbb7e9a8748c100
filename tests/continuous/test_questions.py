"""Chains of rates, against answers worked by hand and against SciPy."""

import math
import pickle
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from scipy import linalg, sparse, stats

import markov_core as mc

QUEUE = mc.ContinuousChain([[-3, 3, 0], [4, -7, 3], [0, 4, -4]], states=[0, 1, 2], unit="hours")
SWITCH = mc.ContinuousChain([[-1, 1], [4, -4]])
ILLNESS = mc.ContinuousChain([["", 2, 1], [0, "", 4], [0, 0, ""]], ["well", "ill", "dead"])


def random_chain(seed, size=5):
    random = np.random.default_rng(seed)
    rates = random.exponential(size=(size, size)) * (random.random((size, size)) < 0.6)
    return mc.ContinuousChain((rates + np.roll(np.eye(size), 1, axis=1)) * (1 - np.eye(size)))


def test_a_queue_with_two_places():
    shares = QUEUE.stationary(exact=True)
    assert shares.tolist() == [F(16, 37), F(12, 37), F(9, 37)]
    assert QUEUE.hitting_times(2, exact=True).tolist() == [F(10, 9), F(7, 9), 0]
    assert QUEUE.spell_lengths(exact=True).tolist() == [F(1, 3), F(1, 7), F(1, 4)]
    assert QUEUE.return_times(exact=True).tolist() == [F(37, 48), F(37, 84), F(37, 36)]
    assert QUEUE.passage_times(exact=True).loc["0"].tolist() == [F(37, 48), F(1, 3), F(10, 9)]
    assert QUEUE.is_reversible()
    assert QUEUE.is_ergodic()
    assert QUEUE.duration(4.2) == "4.2 hours"


def test_two_states_relax_exponentially():
    assert SWITCH.distribution(0, 0.5)["0"] == pytest.approx(0.8164170, abs=5e-8)
    history = SWITCH.history(0, 2)
    np.testing.assert_allclose(history["0"], 4 / 5 + np.exp(-5 * history.index) / 5, 1e-12)
    assert SWITCH.eigenvalues() == pytest.approx([0, -5])
    assert SWITCH.relaxation_time() == pytest.approx(1 / 5)
    assert SWITCH.mixing_time(0.01) == pytest.approx(math.log(80) / 5)
    assert SWITCH.worst_distances([0, 1]).tolist() == pytest.approx([0.8, 0.8 * math.exp(-5)])
    assert SWITCH.occupation_times(0, 2)["0"] == pytest.approx(8 / 5 - math.expm1(-10) / 25)


def test_births_and_deaths_spend_a_tenth_of_the_time_at_three_or_more():
    size = np.arange(80)
    up, down = np.where(size <= 2, size + 1, size)[:-1], 2.0 * size[1:]
    chain = mc.ContinuousChain(np.diag(up, 1) + np.diag(down, -1))
    assert chain.stationary().iloc[3:].sum() == pytest.approx(0.1046036, abs=5e-8)


def test_illness_and_death():
    assert ILLNESS.absorbing_states() == ["dead"]
    assert ILLNESS.absorption_times(exact=True).tolist() == [F(1, 2), F(1, 4), 0]
    assert ILLNESS.expected_visits(exact=True).loc["well"].tolist() == [F(1, 3), F(1, 6)]
    assert ILLNESS.hitting_probabilities("ill", exact=True).tolist() == [F(2, 3), 1, 0]
    assert ILLNESS.hitting_times("ill", given_arrival=True, exact=True)["well"] == F(1, 3)
    assert ILLNESS.hitting_variances("dead", exact=True)["well"] == F(1, 9) + F(1, 12) - F(1, 36)
    assert ILLNESS.jump_chain().exact == ({1: F(2, 3), 2: F(1, 3)}, {2: 1}, {2: 1})
    assert ILLNESS.canonical_form(exact=True).loc["well"].tolist() == [-3, 2, 1]
    assert ILLNESS.limit("well").tolist() == [0, 0, 1]
    assert ILLNESS.hitting_quantiles("ill", "well", [0.5, 0.7]).tolist() == pytest.approx(
        [math.log(4) / 3, math.inf]
    )
    median = ILLNESS.hitting_quantiles("ill", "well", 0.5, given_arrival=True).item()
    assert median == pytest.approx(math.log(2) / 3)


def test_a_row_of_equal_stages_takes_a_gamma_time():
    chain, gamma = mc.ContinuousChain(2 * np.eye(201, k=1)), stats.gamma(200, scale=0.5)
    assert chain.hitting_variances(200)["0"] == pytest.approx(gamma.var(), 1e-11)
    assert chain.hitting_quantiles(200, 0, 0.9).item() == pytest.approx(gamma.ppf(0.9), 1e-9)
    arrivals = chain.hitting_distribution(200, 0, 120, points=7)
    np.testing.assert_allclose(arrivals.cumsum(), gamma.cdf(arrivals.index), 1e-9)


def test_a_ring_of_rates_has_no_period():
    ring = mc.ContinuousChain(np.roll(np.eye(3), 1, axis=1))
    assert (ring.period(), ring.jump_chain().period()) == (1, 3)
    assert not ring.is_reversible()
    assert (ring.reversed().matrix == ring.matrix.T).all()
    assert ring.spectral_gap() == pytest.approx(1.5)


@pytest.mark.parametrize("seed", range(5))
def test_random_chains_agree_with_scipy(seed):
    chain = random_chain(seed)
    np.testing.assert_allclose(chain.every(0.7).matrix, linalg.expm(0.7 * chain.matrix), 1e-11)
    np.testing.assert_allclose(chain.stationary() @ chain.matrix, 0, atol=1e-14)
    inside = chain.matrix[1:, 1:]
    np.testing.assert_allclose(chain.hitting_times(0)[1:], -np.linalg.inv(inside).sum(axis=1))
    assert chain.kemeny_constant() == pytest.approx((-1 / chain.eigenvalues()[1:]).sum().real)
    np.testing.assert_allclose(chain.every(0.1).generator().matrix, chain.matrix / 10, atol=1e-12)


@pytest.mark.parametrize("diagonal", ["", None, 0, math.nan, "-", "-1/3", "−0.333"])
def test_the_diagonal_may_be_given_blank_or_zero(diagonal):
    chain = mc.ContinuousChain([[diagonal, "1/3"], [2, -2]])
    assert chain.matrix.tolist() == [[-1 / 3, 1 / 3], [2, -2]]
    assert chain.stationary(exact=True).tolist() == [F(6, 7), F(1, 7)]


def test_every_form_of_matrix_is_the_same_chain():
    rates = QUEUE.matrix
    frame = pd.DataFrame(rates, QUEUE.states, QUEUE.states).iloc[:, ::-1]
    for form in (rates, rates.astype(np.float32), sparse.csr_array(rates), frame):
        assert (mc.ContinuousChain(form).matrix == rates).all()
    copy = pickle.loads(pickle.dumps(QUEUE))
    assert (copy.unit, copy.exact, type(copy)) == ("hour", QUEUE.exact, mc.ContinuousChain)


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[-2, 1], [4, -4]], "must be -1, not -2. Leave the diagonal blank"),
        ([[0.9, 0.1], [0.5, 0.5]], "look like probabilities"),
        ([[-1, 4], [1, -4]], "transpose"),
        ([[0, -1], [1, 0]], "Row “0”, column “1”.* negative"),
        ([[0.0, math.nan], [1, 0]], "Row “0”, column “1”"),
        ([[0.0, math.inf], [1, 0]], "exceed"),
    ],
)
def test_bad_rates_are_refused_with_their_cause(matrix, message):
    with pytest.raises(mc.MarkovError, match=message):
        mc.ContinuousChain(matrix)


def test_bad_times_are_refused():
    with pytest.raises(mc.MarkovError, match="0 or more"):
        QUEUE.distribution(0, -1)
    with pytest.raises(mc.MarkovError, match="out of order"):
        QUEUE.history(0, [2, 1])


def test_a_chain_that_never_moves():
    for chain in (mc.ContinuousChain([[0]]), mc.ContinuousChain(np.zeros((2, 2)))):
        assert chain.distribution(0, 5)["0"] == chain.limit(0)["0"] == 1
        assert chain.occupation_times(0, 5)["0"] == pytest.approx(5)
        assert len(chain.walk(9, seed=1)) == 1


def test_rewards_are_paid_at_a_rate():
    assert QUEUE.long_run_reward([0, 1, 2], exact=True) == F(30, 37)
    assert QUEUE.long_run_reward(moves={(1, 0): 5, (2, 1): 5}, exact=True) == F(5 * 4 * 21, 37)
    assert ILLNESS.expected_rewards({"well": 3, "ill": -4}, exact=True)["well"] == F(1, 3)
    decay = math.log(1.05)
    assert ILLNESS.expected_rewards({"ill": 1}, discount="1/1.05")["ill"] == pytest.approx(
        1 / (4 + decay)
    )
    # The first state is occupied with probability 4/5 + exp(-5t)/5.
    spent = sum(
        part * -math.expm1(-2.5 * rate) / rate for part, rate in [(0.8, decay), (0.2, 5 + decay)]
    )
    assert SWITCH.expected_rewards([7, 0], 2.5, 1 / 1.05)["0"] == pytest.approx(7 * spent, 1e-12)
    assert SWITCH.expected_rewards([0, -7], 1e9)["0"] == pytest.approx(
        -7 * (1e9 / 5 - 1 / 25), 1e-12
    )


def test_probabilities_at_given_times():
    table = linalg.expm(0.5 * QUEUE.matrix)
    found = QUEUE.probability({0.5: 1, 1: [0, 2]}, given={0: 0})
    assert found == pytest.approx(table[0, 1] * (1 - table[1, 1]))
    bridge = QUEUE.distribution(0, 0.5, given={1: 2})
    np.testing.assert_allclose(bridge, table[0] * table[:, 2] / (table[0] @ table[:, 2]))


def test_a_large_chain_pays_as_a_small_one_does():
    def line(size):
        return mc.ContinuousChain(
            sparse.diags_array([2.0, 1.0], offsets=[-1, 1], shape=(size, size))
        )

    small, large = (line(size).expected_rewards({0: 1, 3: -2}, 4, 0.9)[:9] for size in (60, 3_000))
    np.testing.assert_allclose(large, small, 1e-10)


def test_what_has_no_meaning_for_rates_is_refused():
    for ask in (
        lambda: QUEUE.distribution(0, 1, exact=True),
        lambda: QUEUE.expected_rewards([0, 1, 2], 5, exact=True),
        lambda: mc.metropolis([1, 2, 3], QUEUE),
        lambda: mc.fit("0120").check_against(QUEUE),
    ):
        with pytest.raises(mc.MarkovError, match="rates"):
            ask()


def test_a_time_may_name_its_unit_in_every_question():
    chain = mc.ContinuousChain([[0, 2], [0, 0]], ["on", "off"], unit="year")
    still_on = pytest.approx(np.exp(-1))
    assert chain.probability({"6 months": "on"}, start="on") == still_on
    assert chain.distribution(None, "6 months", given={0: "on"})["on"] == still_on
    assert chain.history("on", "6 months")["on"].iloc[-1] == still_on
    assert 1 - chain.hitting_distribution("off", "on", "6 months").sum() == still_on
    assert 1 - 2 * chain.expected_rewards({"on": 1}, "6 months")["on"] == still_on


def test_the_quantile_that_needs_every_arrival():
    """Half of the runs arrive: at once from a mixed start, but otherwise at no finite time."""
    chain = mc.ContinuousChain([[0, 1, 1], [0, 0, 0], [0, 0, 0]])
    assert chain.hitting_quantiles(1, 0, [0.25, 0.5, 0.6]).tolist() == pytest.approx(
        [math.log(2) / 2, math.inf, math.inf]
    )
    assert chain.hitting_quantiles(1, [0, 0.5, 0.5], [0.5, 0.6]).tolist() == [0, math.inf]
