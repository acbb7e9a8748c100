import math
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from markov_core import HiddenMarkovModel, MarkovChain, MarkovError, Sequences
from markov_core.hmm import inference
from tests.hmm.oracles import H, every_path, log, peer_of, random_model, unscaled


def test_worked_example():
    observed = list("xyyy")
    assert H.log_likelihood(observed) == pytest.approx(math.log(13389 / 256000))
    assert_allclose(H.filter(observed)["A"], [3 / 4, 29 / 62, 109 / 402, 1567 / 8926])
    assert_allclose(H.smooth(observed)["A"], [1809 / 4463, 899 / 4463, 654 / 4463, 1567 / 8926])
    assert H.forecast(observed).symbols.loc[1, "y"] == pytest.approx(105069 / 178520)


def test_a_missing_symbol_is_a_step_that_says_nothing():
    observed = ["x", None, "y"]
    assert H.log_likelihood(observed) == pytest.approx(math.log(317 / 1600))
    assert_allclose(H.smooth(observed)["A"], [201 / 317, 174 / 317, 283 / 634])


@pytest.mark.parametrize("ask", [H.log_likelihood, H.viterbi, H.smooth, H.filter, H.train])
def test_an_unknown_symbol_is_named_with_its_position(ask):
    with pytest.raises(MarkovError, match="“z” at position 2 is not a symbol"):
        ask(list("xzy"))
    with pytest.raises(MarkovError, match="“z” at position 70,001 of sequence 2"):
        ask([["x"], ["y"] * 70_000 + ["z"]])


def test_the_textbook_problem(problems):
    case = problems["wikipedia-viterbi"]
    parts = ("matrix", "emission", "initial", "states", "symbols")
    model, observed = HiddenMarkovModel(*map(case.get, parts)), case["observations"]
    path, joint, likelihood, smoothed, filtered, ahead = (q["answer"] for q in case["questions"])
    assert list(model.viterbi(observed).path) == path
    assert math.exp(model.viterbi(observed).log_probability) == pytest.approx(joint)
    assert math.exp(model.log_likelihood(observed)) == pytest.approx(likelihood)
    assert_allclose(model.smooth(observed)["Healthy"], smoothed)
    assert_allclose(model.filter(observed)["Healthy"], filtered)
    assert_allclose(model.forecast(observed).states.loc[1], ahead)


def test_an_impossible_sequence_names_the_first_impossible_position():
    model = HiddenMarkovModel([[0.5, 0.5], [0, 1]], np.eye(2), [1, 0], symbols=["x", "y"])
    observed = list("xxyx") + ["x"] * 70_000
    assert model.log_likelihood(observed) == -math.inf
    for ask in (model.viterbi, model.filter, model.smooth, model.forecast, model.train):
        with pytest.raises(MarkovError, match="“x” at position 4 is impossible"):
            ask(observed)
    with pytest.raises(MarkovError, match="position 1 of sequence 2 is impossible"):
        model.viterbi([["x"], ["y"], ["y"]])


@pytest.mark.parametrize("seed", range(60))
def test_short_sequences_agree_with_enumeration(seed):
    random = np.random.default_rng(seed)
    model = random_model(random, random.integers(1, 4), 3, rough=seed % 2)
    codes = [None if code == 3 else code for code in random.integers(4, size=random.integers(1, 6))]
    joint = every_path(model, codes)
    total = sum(joint.values())
    if not total:
        assert model.log_likelihood(codes) == -math.inf
        return
    assert model.log_likelihood(codes) == pytest.approx(log(total))
    path, log_best = model.viterbi(codes)
    assert log_best == pytest.approx(log(max(joint.values())))
    assert log_best == pytest.approx(log(joint[tuple(path.codes)]))
    expected = np.zeros((len(codes), len(model.states)))
    for states, probability in joint.items():
        expected[range(len(codes)), states] += float(probability / total)
    assert_allclose(model.smooth(codes), expected, rtol=1e-9, atol=1e-300)


@pytest.mark.parametrize("n", [1, 2, 7, 8, 9, 17])
def test_many_long_sequences_agree_with_hmmlearn(n):
    random = np.random.default_rng(n)
    model, lengths = random_model(random, n, 5), [1, 32_767, 1, 40_001, 2, 300]
    codes = random.integers(5, size=sum(lengths))
    observed, column = np.split(codes, np.cumsum(lengths)[:-1]), codes[:, np.newaxis]
    peer = peer_of(model, implementation="scaling")
    assert model.log_likelihood(observed) == pytest.approx(peer.score(column, lengths), rel=1e-10)
    smoothed = model.smooth(observed)
    assert_allclose(smoothed, peer.predict_proba(column, lengths), atol=1e-10)
    assert_allclose(smoothed.loc[5], model.smooth(observed[5]))
    path, log_best = model.viterbi(observed)
    assert log_best == pytest.approx(peer.decode(column, lengths)[0], rel=1e-10)
    chances = model.transition[np.roll(path.codes, 1), path.codes]
    firsts = np.cumsum([0, *lengths[:-1]])
    chances[firsts] = model.initial[path.codes[firsts]]
    assert np.log(chances * model.emission[path.codes, codes]).sum() == pytest.approx(
        log_best, 1e-10
    )


@pytest.mark.parametrize("seed", range(120))
def test_zeros_and_tiny_entries_keep_their_relative_accuracy(seed):
    random = np.random.default_rng(seed)
    model = random_model(random, random.choice([2, 3, 4, 10]), 3, rough=True)
    codes = np.repeat(random.integers(3, size=12), random.integers(1, 12, size=12))
    if (expected := unscaled(model, codes)) is None:
        assert model.log_likelihood(codes) == -math.inf
        return
    log_likelihood, filtered, smoothed, moved, emitted = expected
    close = {"rtol": 1e-8, "atol": 1e-300}
    assert model.log_likelihood(codes) == pytest.approx(log_likelihood, rel=1e-12)
    assert_allclose(model.filter(codes), filtered, **close)
    assert_allclose(model.smooth(codes), smoothed, **close)
    trained = model.train(codes, iterations=1).model
    for table, counts in ((trained.transition, moved), (trained.emission, emitted)):
        totals = counts.sum(axis=1, keepdims=True)
        assert_allclose(table * totals, counts, **close)


def test_a_state_of_probability_1e_minus_300000_can_be_the_only_one_left():
    model = HiddenMarkovModel(np.eye(2), [[1, 0], [0.001, 0.999]], symbols=["x", "y"])
    observed = ["x"] * 100_000 + ["y"]
    expected = math.log(0.5 * 0.999) + 100_000 * math.log(0.001)
    assert model.log_likelihood(observed) == pytest.approx(expected, rel=1e-11)
    assert model.viterbi(observed).log_probability == pytest.approx(expected, rel=1e-11)
    assert model.filter(observed).iloc[-2:].to_numpy().tolist() == [[1, 0], [0, 1]]
    assert_allclose(model.smooth(observed)["1"], 1)
    assert_allclose(model.train(observed, 1).model.emission[1], np.array([100_000, 1]) / 100_001)


def test_a_faint_state_can_draw_level_again():
    model = HiddenMarkovModel(np.eye(2), [[0.9, 0.1], [0.1, 0.9]])
    observed = np.repeat([0, 1], 50_000)
    assert model.log_likelihood(observed) == pytest.approx(50_000 * math.log(0.09), rel=1e-11)
    assert_allclose(model.smooth(observed), 0.5, atol=1e-6)


def test_the_likelihood_needs_no_memory_per_symbol():
    model, codes = HiddenMarkovModel(H.transition, H.emission), np.arange(4_000_000) % 2
    for observed in (codes, pd.Categorical(codes)):
        model.log_likelihood(observed[:9])
        tracemalloc.start()
        model.log_likelihood(observed)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 1_000_000


@pytest.mark.parametrize(
    "observed",
    [
        ["5", "1", "1"],
        (5.0, 1, 1),
        np.array([5, 1, 1], np.uint8),
        np.array([[5], [1], [1]]),
        np.array([5, 0, 1, 0, 1])[::2],
        pd.Series([5, 1, 1], index=[7, 8, 9]),
        pd.Series([5, 1, 1], dtype="Int64"),
        pd.Categorical([5, 1, 1], categories=[1, 9, 5]),
        [[5, 1, 1], []],
    ],
)
def test_a_symbol_is_a_label_in_every_form(observed):
    model = HiddenMarkovModel(H.transition, H.emission, symbols=[5, 1])
    assert model.log_likelihood(observed) == pytest.approx(
        log(sum(every_path(H, [0, 1, 1]).values()))
    )


def test_a_negative_number_is_a_label_and_not_a_gap():
    with pytest.raises(MarkovError, match="“-1” at position 2"):
        HiddenMarkovModel(H.transition, H.emission).log_likelihood(np.array([0, -1, 1], np.int8))


def test_a_bare_string_is_one_symbol():
    assert H.log_likelihood("x") == pytest.approx(math.log(0.5))
    with pytest.raises(MarkovError, match=r"list\(text\)"):
        H.log_likelihood("xy")


def test_no_observations():
    assert H.log_likelihood([]) == 0
    assert H.smooth([]).shape == (0, 2)
    assert len(H.viterbi([]).path) == 0
    assert_allclose(H.forecast([], steps=2).states, [[0.5, 0.5], [0.55, 0.45]])


def test_weights_count_a_sequence_that_often():
    codes, offsets = np.array([0, 1, 1, 0, 0]), np.array([0, 3, 4, 5])
    weighted = Sequences(("x", "y"), codes, offsets, np.array([2.0, 3.0, 0.0]))
    repeated = [list("xyy")] * 2 + [["x"]] * 3
    assert H.log_likelihood(weighted) == pytest.approx(H.log_likelihood(repeated))
    for name in ("initial", "transition", "emission"):
        assert_allclose(*(getattr(H.train(data, 3).model, name) for data in (weighted, repeated)))


def test_too_many_cells_are_refused(monkeypatch):
    monkeypatch.setattr(inference, "MAX_CELLS", 5)
    for ask in (H.viterbi, H.filter, H.smooth, H.train):
        with pytest.raises(MarkovError, match="3 observations times 2 states is past the limit"):
            ask(list("xyx"))


def test_simulation_follows_the_tables_and_the_seed():
    hidden, observed = H.simulate(200_000, seed=3)
    assert_allclose(pd.crosstab(hidden, observed, normalize="index"), H.emission, atol=0.01)
    moves = pd.crosstab(hidden[:-1], hidden[1:], normalize="index")
    assert_allclose(moves, H.transition, atol=0.01)
    assert list(H.simulate(50, seed=3).observed) == list(observed[:50])


def test_frames_are_aligned_by_name():
    chain = MarkovChain(H.transition, H.states)
    emission = pd.DataFrame([[0.9, 0.1], [0.3, 0.7]], ["B", "A"], ["y", "x"])
    model = HiddenMarkovModel(chain, emission, {"B": 1}, symbols=["x", "y"])
    assert model.emission.tolist() == [[0.7, 0.3], [0.1, 0.9]]
    assert model.initial.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"transition": [[0.5, 0.6], [0, 1]]}, "Transition table: Row “0” sums to 1.1"),
        ({"emission": [[1, 0], ["a", 1]]}, "Emission table: Row “1”, column “0”: “a” is not"),
        ({"emission": [[1, 0]]}, "Emission table: The table is 1 by 2"),
        ({"emission": pd.DataFrame(np.eye(2), ["0", "k"])}, "“1” is in only one"),
        ({"initial": [0.5, 0.4]}, "Initial table: Row “start” sums to 0.9"),
        ({"symbols": ["x", "x"]}, "Two symbols are named “x”"),
    ],
)
def test_a_bad_table_is_named(change, message):
    with pytest.raises(MarkovError, match=message):
        HiddenMarkovModel(**{"transition": np.eye(2), "emission": np.eye(2)} | change)
