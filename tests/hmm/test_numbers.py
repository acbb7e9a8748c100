"""Normal and Poisson emissions."""

import math
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import markov_core as mc
from markov_core import HiddenMarkovModel, MarkovError, NormalEmissions, PoissonEmissions, fit_hmm
from tests.hmm.oracles import H, peer_of, random_numeric

STICKY = [[0.95, 0.05], [0.1, 0.9]]
REGIMES = HiddenMarkovModel(STICKY, NormalEmissions([0, 1], [1, 4]), states=["calm", "wild"])
COUNTS = HiddenMarkovModel(STICKY, PoissonEmissions([2, 9]))


@pytest.mark.parametrize("kind", ["normal", "poisson"])
@pytest.mark.parametrize("n", [1, 2, 9])
def test_every_job_agrees_with_hmmlearn(kind, n):
    model, lengths = random_numeric(np.random.default_rng(n), n, kind), [1, 17_000, 40, 2]
    values = model.simulate(sum(lengths), seed=1).observed
    observed, column = np.split(values, np.cumsum(lengths)[:-1]), values[:, np.newaxis]
    peer = peer_of(model, n_iter=3, tol=-math.inf, implementation="scaling")
    assert model.log_likelihood(observed) == pytest.approx(peer.score(column, lengths), rel=1e-10)
    assert_allclose(model.smooth(observed), peer.predict_proba(column, lengths), atol=1e-10)
    log_best, path = peer.decode(column, lengths)
    assert model.viterbi(observed).log_probability == pytest.approx(log_best, rel=1e-10)
    trained, peer = model.train(observed, 3, 0).model, peer.fit(column, lengths)
    assert_allclose(trained.transition, peer.transmat_, atol=1e-9)
    assert_allclose(trained.means, (peer.means_ if kind == "normal" else peer.lambdas_)[:, 0])
    if kind == "normal":
        assert (model.viterbi(observed).path.codes == path).all()  # Paths through counts can tie.
        assert_allclose(trained.deviations**2, peer.covars_.ravel())


def test_the_euro_has_a_calm_and_a_wild_regime(shared):
    prices = pd.read_csv(shared / "data/euro_usd.csv", index_col=0, parse_dates=True).iloc[:, 0]
    returns = mc.measured(prices, "log returns")
    for seed in range(3):
        result = fit_hmm(returns, 2, seed, emission="normal")
        assert result.log_likelihood == pytest.approx(-4820.56, abs=0.01)
        assert_allclose(result.model.deviations, [0.460, 0.783], atol=0.001)
        assert_allclose(result.model.transition.diagonal(), [0.9944, 0.9918], atol=0.0001)
    assert (result.model.decode(returns)["date"] == prices.index[1:]).all()


@pytest.mark.parametrize(("unit", "origin"), [(1e-30, 0), (1e-4, 0), (1e30, 0), (3, 1e8)])
def test_results_do_not_depend_on_the_unit(unit, origin):
    values = REGIMES.simulate(400, seed=1).observed
    values[100:160] = 0  # So that the floor under a deviation is tried too.
    plain, other = (fit_hmm(x, 3, 1, emission="normal") for x in (values, values * unit + origin))
    assert other.log_likelihood == pytest.approx(plain.log_likelihood - 400 * math.log(unit))
    assert_allclose(other.model.deviations / unit, plain.model.deviations, rtol=1e-4)
    assert_allclose(other.model.transition, plain.model.transition, atol=1e-4)


def test_an_outlier_does_not_underflow():
    model = HiddenMarkovModel(np.eye(2), NormalEmissions([0, 0], [1, 2]), [1, 0])
    values = [0.5, 1e4, -1]
    assert model.log_likelihood(values) == pytest.approx(stats.norm.logpdf(values).sum(), rel=1e-12)
    assert_allclose(model.smooth(values)["0"], 1)
    assert REGIMES.smooth([0, 1e9, 0])["wild"][1] == pytest.approx(1)
    values = REGIMES.simulate(2_000, seed=1).observed
    values[700] = 1e9
    fitted = fit_hmm(values, 3, seed=1, emission="normal").model
    assert_allclose(np.sort(fitted.deviations[fitted.means < 1e3]), [1, 4], rtol=0.1)


def test_a_deviation_stops_at_the_error_of_rounding():
    values = np.concatenate([np.zeros(100), np.random.default_rng(1).normal(0, 5, 300).round()])
    for series in (values, np.diff(1.1 + np.cumsum(values) / 1e4) * 1e4):
        result = fit_hmm(series, 2, seed=1, emission="normal")
        assert result.model.deviations.min() == pytest.approx(1 / math.sqrt(12))
        assert np.diff(result.log_likelihoods).min() > -1e-9
    with pytest.raises(MarkovError, match="values are the same"):
        fit_hmm([3.0] * 9, emission="normal")


@pytest.mark.parametrize("truth", [([0, 1e6], [1, 1]), ([0, 0], [0.001, 1])])
def test_the_floor_spares_a_state_that_is_truly_narrow(truth):
    values = HiddenMarkovModel(STICKY, NormalEmissions(*truth)).simulate(3_000, seed=1).observed
    assert_allclose(fit_hmm(values, 2, 1, emission="normal").model.deviations, truth[1], rtol=0.1)


@pytest.mark.parametrize("model", [REGIMES, COUNTS])
def test_fitting_and_counting_find_the_model_despite_missing_values(model):
    hidden, values = model.simulate(6_000, seed=2)
    assert (model.simulate(50, seed=2).observed == values[:50]).all()
    values, kind = np.where(np.arange(6_000) % 7, values, np.nan), model.emissions.kind
    fitted = fit_hmm(values, 2, seed=1, emission=kind).model
    assert_allclose(fitted.emission, model.emission, atol=0.25)
    assert_allclose(fitted.transition, STICKY, atol=0.02)
    counted = mc.count_hmm(values, hidden, emission=kind).model
    groups = pd.Series(values).groupby(hidden)
    assert_allclose(counted.means, groups.mean())
    assert_allclose(
        counted.deviations, groups.std(ddof=0) if kind == "normal" else groups.mean() ** 0.5
    )
    scores = mc.compare_state_counts(values[:1_500], 3, 1, emission=kind, restarts=3, iterations=40)
    assert scores["BIC"].idxmin() == 2
    assert scores["parameters"][2] == 3 + model.emission.size


def test_a_forecast_is_the_mixture_of_the_states():
    states, values = REGIMES.forecast([], steps=1)
    assert_allclose(states, [[0.5, 0.5]])
    assert_allclose(values, [[0.5, math.sqrt((1 + 16) / 2 + 0.25)]])
    assert REGIMES.mean_stays.to_dict() == pytest.approx({"calm": 20, "wild": 10})


@pytest.mark.parametrize(
    "observed",
    [
        [1, None, 3],
        ["1", "?", "3.0"],
        np.array([[1], [np.nan], [3]]),
        pd.Series([1, None, 3], dtype="Int64"),
        mc.Sequences(("1", "3"), np.array([0, -1, 1]), np.array([0, 3])),
    ],
)
def test_numbers_in_every_form(observed):
    first, last = (stats.poisson.pmf(count, [2, 9]) for count in (1, 3))
    expected = (first / 2) @ np.linalg.matrix_power(STICKY, 2) @ last
    assert COUNTS.log_likelihood(observed) == pytest.approx(math.log(expected))


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: REGIMES.smooth([1, "x"]), "“x” at position 2 is not a number"),
        (lambda: REGIMES.smooth([[1], [2, math.inf]]), "position 2 of sequence 2 is beyond"),
        (lambda: COUNTS.smooth([1, 2.5]), "“2.5” at position 2 is not a count"),
        (lambda: COUNTS.smooth([-1]), "not a count"),
        (lambda: NormalEmissions([0, 1], [1, 0]), "deviation of state 2"),
        (lambda: NormalEmissions([0, 1], [1]), "2 means and 1 deviation"),
        (lambda: PoissonEmissions([-1]), "mean of state 1"),
        (lambda: HiddenMarkovModel(STICKY, PoissonEmissions([1])), "1 mean for 2 states"),
        (lambda: fit_hmm([1, 2], emission="gamma"), "no emission “gamma”"),
        (lambda: fit_hmm([math.nan], emission="normal"), "no observations"),
        (lambda: fit_hmm(mc.measured([1, 2, 4], "changes")), "read as numbers"),
        (lambda: mc.measured([1, 0], "log returns"), "position 2 is not above 0"),
        (lambda: H.means, "emits symbols"),
    ],
)
def test_bad_input_is_named(ask, message):
    with pytest.raises(MarkovError, match=message):
        ask()


def test_changes_stay_within_a_sequence_and_keep_ids_and_dates():
    file = mc.Sequences(
        ("price",),
        np.zeros(5, np.int8),
        np.array([0, 3, 5]),
        times=86_400.0 * np.array([0, 1, 2, 0, 1]),
        dated=True,
        subjects=pd.Index(["a", "b"]),
        values=np.array([1.0, 2, 4, 10, 7]),
    )
    table = REGIMES.decode(mc.measured(file, "changes"))
    assert table["id"].tolist() == ["a", "a", "b"]
    assert table["date"].dt.day.tolist() == [2, 3, 2]
    assert table["value"].tolist() == [1, 2, -3]


def test_a_model_is_copied_and_shows_itself():
    assert pickle.loads(pickle.dumps(REGIMES)).deviations.to_dict() == {"calm": 1, "wild": 4}
    shown = HiddenMarkovModel([[1]], NormalEmissions([2.5], [7]), states=["<i>"])._repr_html_()
    assert "&lt;i&gt;" in shown
    assert "<i>" not in shown
    assert "<td>2.5</td>" in shown


def test_a_state_that_stands_for_one_value_is_named():
    readings = np.random.default_rng(1).normal(np.arange(400) // 50 % 2 * 3)
    assert mc.fit_hmm(readings, 2, emission="normal", seed=1).notes == ()
    readings[100] = -9999
    (note,) = mc.fit_hmm(readings, 2, emission="normal", seed=1).notes
    assert "one value -9,999" in note


def test_prices_listed_newest_first_are_refused():
    prices = pd.Series([99.0, 110, 100], pd.date_range("2024-01-01", periods=3)[::-1])
    with pytest.raises(mc.MarkovError, match="sort_index"):
        mc.measured(prices, "changes")
    assert mc.measured(prices.sort_index(), "changes").values.tolist() == [10, -11]


def test_years_and_counts_stay_whole_in_the_results():
    model = mc.HiddenMarkovModel([[1]], mc.PoissonEmissions([9]))
    data = mc.read_sequences(b"year,n\n1900,13\n1901,14\n1903,8\n1904,9", bins="raw", gaps="steps")
    rows = model.decode(data)[["time", "count"]].to_csv(index=False).split()
    assert rows[1:4] == ["1900,13", "1901,14", "1902,"]
