import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from markov_core import HiddenMarkovModel, MarkovError, fit_hmm, read_sequences
from markov_core.examples.hidden import hidden_samples
from markov_core.hmm.fitting.counting import count_hmm
from markov_core.hmm.fitting.selection import compare_state_counts, memorising
from tests.hmm.oracles import H, peer_of, random_model

CASINO = hidden_samples()["Dishonest casino"].model


@pytest.mark.parametrize(
    ("n", "options", "peer_options"),
    [
        (2, {}, {}),
        (11, {}, {}),
        (3, {"fixed": "emission"}, {"params": "st"}),
        (3, {"fixed": ["initial", "transition"]}, {"params": "e"}),
        (
            3,
            {"pseudocount": 2},
            dict.fromkeys(["startprob_prior", "transmat_prior", "emissionprob_prior"], 3),
        ),
    ],
)
def test_baum_welch_agrees_with_hmmlearn(n, options, peer_options):
    random = np.random.default_rng(n)
    model, lengths = random_model(random, n, 4), [1, 33_000, 40, 7]
    codes = random.integers(4, size=sum(lengths))
    peer = peer_of(model, n_iter=5, tol=-math.inf, implementation="scaling", **peer_options)
    peer.fit(codes[:, np.newaxis], lengths)
    training = model.train(np.split(codes, np.cumsum(lengths)[:-1]), 5, 0, **options)
    assert_allclose(training.model.initial, peer.startprob_, atol=1e-9)
    assert_allclose(training.model.transition, peer.transmat_, atol=1e-9)
    assert_allclose(training.model.emission, peer.emissionprob_, atol=1e-9)
    assert_allclose(training.log_likelihoods[:-1], peer.monitor_.history)
    assert training.log_likelihood == pytest.approx(peer.score(codes[:, np.newaxis], lengths))


@pytest.mark.parametrize("seed", range(20))
def test_the_likelihood_never_falls_and_zeros_stay_zero(seed):
    random = np.random.default_rng(seed)
    model = random_model(random, 4, 3, rough=True)
    observed = [
        None if random.random() < 0.1 else seen for seen in model.simulate(80, seed).observed
    ]
    training = model.train(observed, 60, 0)
    assert training.iterations == 60
    assert np.diff(training.log_likelihoods).min() > -1e-9
    smoothed = model.train(observed, 5, pseudocount=1).model
    for name, table in model.tables.items():
        assert not training.model.tables[name].matrix[table.matrix == 0].any()
        assert not smoothed.tables[name].matrix[table.matrix == 0].any()


def test_alternating_symbols_are_learnt_from_any_seed():
    for seed in range(100):
        training = fit_hmm(["x", "y"] * 10, n_states=2, seed=seed)
        assert training.log_likelihood == pytest.approx(0, abs=1e-9)
        assert_allclose(training.model.emission, np.eye(2), atol=1e-9)


def test_restarts_find_the_casino_in_the_same_order_from_any_seed():
    observed = CASINO.simulate(20_000, seed=1).observed
    for seed in range(3):
        training = fit_hmm(observed, 2, seed)
        assert_allclose(training.model.emission, CASINO.emission, atol=0.03)
        assert_allclose(training.model.transition, CASINO.transition, atol=0.03)
        assert training.log_likelihood >= max(rival[-1] for rival in training.rivals)
        at_third = training.model_at(3).log_likelihood(observed)
        assert at_third == pytest.approx(training.log_likelihoods[3])
    assert (fit_hmm(observed, 2, seed).model.emission == training.model.emission).all()


@pytest.mark.parametrize("pseudocount", [0, 1])
def test_a_row_with_no_evidence_keeps_its_values_and_is_named(pseudocount):
    model = HiddenMarkovModel([[1, 0], [0.3, 0.7]], H.emission, "A", ["A", "B"], ["x", "y"])
    training = model.train(list("xxy"), pseudocount=pseudocount)
    assert training.model.transition[1].tolist() == [0.3, 0.7]
    assert training.model.emission[1].tolist() == [0.25, 0.75]
    assert training.no_evidence == (("transition", "B"), ("emission", "B"))
    assert "“B” in the transition table" in training.notes[0]


def test_left_to_right():
    observed = [list("aaabbbbcc"), list("abbccc"), list("aabc")]
    model = fit_hmm(observed, 3, seed=1, left_to_right=True).model
    assert_allclose(model.emission, np.eye(3), atol=1e-6)
    assert_allclose(model.transition, [[1 / 2, 1 / 2, 0], [0, 4 / 7, 3 / 7], [0, 0, 1]], atol=1e-6)
    forwards = H.train(list("xxyxyy"), left_to_right=True).model
    assert forwards.transition[1, 0] == forwards.initial[1] == 0


def test_a_fixed_table_keeps_its_exact_entries():
    assert H.train(list("xyy"), fixed="transition").model.chain.exact == H.chain.exact


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fixed": "emissions"}, "no table “emissions”"),
        ({"fixed": "transition", "left_to_right": True}, "not left to right"),
        ({"iterations": 10**9}, "iterations must be"),
        ({"pseudocount": -1}, "pseudocount.*negative"),
        ({"tolerance": math.nan}, "tolerance"),
        ({"observed": [None, None]}, "no observations"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(MarkovError, match=message):
        H.train(**{"observed": list("xy")} | options)


def test_too_many_states_are_refused():
    with pytest.raises(MarkovError, match="limit is 2,000"):
        fit_hmm("xyx", 10**9)


def test_progress_rises_and_can_end_the_job():
    shares = []
    fit_hmm(CASINO.simulate(200, 1).observed, seed=1, progress=shares.append)
    assert shares == sorted(shares)
    assert 0 < shares[0] < 0.5 < shares[-1] <= 1

    def leave(_):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        H.train(list("xyy"), progress=leave)


def test_a_large_model_keeps_only_some_iterations():
    random = np.random.default_rng(1)
    training = random_model(random, 20, 5_000).train(random.integers(5_000, size=50), 41, 0)
    assert sorted(training.snapshots) == [0, 8, 16, 24, 32, 40, 41]


def test_counting_known_states():
    training = count_hmm([list("xxy"), ["y", None, "x", "y"]], [list("AAB"), ["A", "B", None, "C"]])
    assert training.model.initial.tolist() == [1, 0, 0]
    assert_allclose(training.model.transition[0], [1 / 3, 2 / 3, 0])
    assert_allclose(training.model.emission, [[2 / 3, 1 / 3], [0, 1], [0, 1]])
    assert training.no_evidence == (("transition", "B"), ("transition", "C"))
    assert_allclose(count_hmm("xxy", "AAB", pseudocount=1).model.emission[0], [3 / 4, 1 / 4])
    with pytest.raises(MarkovError, match="3 observations and 2 hidden states"):
        count_hmm("xxy", "AB")


@pytest.mark.parametrize("sequences", [1, 30])
def test_bic_finds_the_number_of_states(sequences):
    observed = [CASINO.simulate(6_000 // sequences, seed).observed for seed in range(sequences)]
    scores = compare_state_counts(observed, 3, seed=1, restarts=3, iterations=60)
    assert scores["BIC"].idxmin() == 2
    assert scores["held-out"][2] > scores["held-out"][1]
    assert scores["parameters"].tolist() == [5, 13, 23]


def test_the_scores_of_one_state_are_those_of_counting():
    scores = compare_state_counts("xxxxxxyyxy", 1).loc[1]
    log_likelihood = 7 * math.log(0.7) + 3 * math.log(0.3)
    assert scores["BIC"] == pytest.approx(math.log(10) - 2 * log_likelihood)
    assert scores["held-out"] == pytest.approx(math.log(6.1 / 8.2 * 2.1 / 8.2) / 2)


def test_a_state_for_each_position_memorises():
    found = memorising("abcab")
    assert (found.own, found.other) == (list("abcab"), list("abcaa"))
    assert (found.log_own, found.log_other) == (0, -math.inf)


def test_a_pseudocount_reaches_a_symbol_that_was_not_seen():
    options = {"symbols": list("abc"), "pseudocount": 1}
    expected = [[4 / 7, 2 / 7, 1 / 7]]
    assert_allclose(fit_hmm("aaab", 1, seed=1, **options).model.emission, expected)
    assert_allclose(count_hmm("aaab", "SSSS", **options).model.emission, expected)
    assert fit_hmm("aaab" * 5, 2, seed=1, **options).model.emission.min() > 0
    assert fit_hmm("aaab", 1, seed=1, symbols=list("abc")).model.emission[0, 2] == 0


def test_a_question_mark_is_missing_unless_it_is_named_as_a_symbol():
    assert H.log_likelihood(list("x?y")) == pytest.approx(math.log(317 / 1600))
    file = read_sequences(b"day,seen\n1,x\n2,x\n3,?\n4,y\n")
    assert fit_hmm(file, 1).model.symbols == ("x", "y")
    assert_allclose(fit_hmm("xx?y", 1, symbols=list("xy?")).model.emission, [[0.5, 0.25, 0.25]])


def test_a_generator_is_a_seed():
    observed = CASINO.simulate(300, np.random.default_rng(4)).observed
    assert list(observed) == list(CASINO.simulate(300, 4).observed)
    ours, same = (fit_hmm(observed, seed=seed) for seed in (np.random.default_rng(5), 5))
    assert (ours.log_likelihoods == same.log_likelihoods).all()
