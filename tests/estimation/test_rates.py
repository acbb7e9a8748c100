"""Rates from changes and from visits, against hand arithmetic, SciPy and R's msm."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import linalg, stats

import markov_core as mc
from markov_core.estimation.rates import maximum_likelihood
from markov_core.estimation.rates.likelihood import VisitLikelihood
from markov_core.estimation.rates.spans import spans_of

CAV_MOVES = [(1, 2), (1, 4), (2, 1), (2, 3), (2, 4), (3, 2), (3, 4)]
TRUTH = mc.ContinuousChain([[0, 0.4, 0.1], [0.3, 0, 0.5], [0, 0, 0]])
TRUE_MOVES = [(0, 1), (0, 2), (1, 0), (1, 2)]


def log(*subjects, **fields):
    """Each subject is written as "a 0 b 1.5": states and their times. A state "?" is missing."""
    words = [subject.split() for subject in subjects]
    names, times = ([word for row in words for word in row[part::2]] for part in (0, 1))
    states = sorted(set(names) - {"?"})
    codes = np.array([states.index(name) if name in states else -1 for name in names])
    offsets = np.cumsum([0] + [len(row) // 2 for row in words])
    lines = np.arange(len(codes)) + 2
    return mc.Sequences(
        tuple(states), codes, offsets, times=np.array(times, float), lines=lines, **fields
    )


def simulated(random, subjects, observed):
    """Subjects of TRUTH, watched for up to 5 units. Visits find death at its exact time."""
    rates, rows = TRUTH.matrix, []
    for _ in range(subjects):
        states, times = [0], [0.0]
        while states[-1] != 2:
            clocks = random.exponential(size=3) / rates[states[-1]].clip(min=1e-300)
            times.append(times[-1] + clocks.min())
            states.append(clocks.argmin())
        seen = np.array(times[:-1]) if observed == "changes" else random.uniform(0, 5, 3)
        seen = np.unique([0, *seen[seen < min(times[-1], 5)], min(times[-1], 5)])
        found = np.array(states)[np.searchsorted(times, seen, "right") - 1]
        rows.append(" ".join(f"{state} {time}" for state, time in zip(found, seen, strict=True)))
    return log(*rows)


@pytest.fixture
def cav(shared):
    path = shared / "data" / "cav.csv"
    return mc.read_sequences(path, state="state", subject="PTNUM", time="years")


def test_cav_has_the_likelihood_that_msm_finds(cav):
    fit = mc.fit_rates(cav, observed="visits", allowed=CAV_MOVES)
    assert (-2 * fit.log_likelihood, fit.n_spans) == (pytest.approx(3986.0871, abs=5e-5), 2224)


def test_cav_with_exact_deaths_has_the_figures_of_msm(cav):
    fit = mc.fit_rates(cav, observed="visits", allowed=CAV_MOVES, exact_entry=["4"])
    assert -2 * fit.log_likelihood == pytest.approx(3968.7979, abs=5e-5)
    assert fit.rate("1", "2") == pytest.approx(0.12787, abs=5e-6)
    assert fit.interval("1", "2") == pytest.approx((0.11136, 0.14684), abs=5e-6)
    assert fit.mean_stays().loc["2"].tolist() == pytest.approx([1.6448, 1.4107, 1.9177], abs=2e-4)
    dead = fit.distribution("1", 10).loc["4"]
    assert dead.probability == pytest.approx(0.5052, abs=5e-5)
    assert [dead.lower, dead.upper] == pytest.approx([0.468, 0.559], abs=0.01)
    # R's survfit gives these.
    assert fit.survival([5, 10]).observed.tolist() == pytest.approx([0.79880096, 0.51773581])
    # msm, on each sex apart: 3587.7984 and, short of convergence, 366.9788.
    test = fit.compare_groups("sex")
    assert test.statistic == pytest.approx(3968.7979 - 3587.7984 - 366.9788, abs=1e-3)
    assert test.degrees_of_freedom == 7


def test_changes_are_counts_over_time_at_risk():
    data = log("up 0 down 7 up 8 up 15 down 21 up 24", "up 3 scrap 13", unit="hour")
    fit = mc.fit_rates(data, observed="changes")
    assert fit.chain.matrix.tolist()[::2] == [[-0.5, 0, 0.5], pytest.approx([2 / 30, 1 / 30, -0.1])]
    assert fit.interval("up", "down") == pytest.approx(stats.chi2.ppf([0.025, 0.975], [4, 6]) / 60)
    assert fit.interval("down", "scrap") == pytest.approx((0, -math.log(0.025) / 4))
    assert fit.log_likelihood == pytest.approx(math.log(0.5**2 * (2 / 30) ** 2 / 30) - 5)
    assert fit.mean_stays()["mean stay"].to_dict() == pytest.approx({"down": 2, "up": 10})
    assert fit.notes[0] == "No row follows “scrap”, so the chain stays there for ever."
    assert mc.fit_rates(data, "changes", unit="days").rate("down", "up") == pytest.approx(12)


def test_the_last_state_holds_until_watching_stops():
    subjects = "a 0 b 2", "a 0", "b 4 a 10"
    assert mc.fit_rates(log(*subjects), "changes").rate("a", "b") == 1 / 2
    assert mc.fit_rates(log(*subjects), "changes", hold_last=True).rate("a", "b") == 1 / 12
    spells = log(*subjects, ends=np.array([2, 3, 5, 10, np.nan]))
    assert mc.fit_rates(spells, "changes").rate("a", "b") == 1 / 7
    assert mc.fit_rates(spells, "changes", hold_last=True).rate("b", "a") == 1 / 7


def spells(*rows, **keywords):
    file = "\n".join(["id,begin,end,state", *rows]).encode()
    return mc.read_sequences(file, subject="id", time="begin", until="end", **keywords)


@pytest.mark.parametrize("every", [None, "row"])
def test_a_pause_between_spells_is_neither_time_at_risk_nor_a_move(every):
    rows = "1,0,2,a", "1,10,12,b", "1,12,15,a", "2,0,4,a", "2,4,5,b", "2,9,11,b"
    fit = mc.fit_rates(data := spells(*rows, every=every), "changes")
    assert (fit.rate("a", "b"), fit.rate("b", "a")) == (1 / 9, 1 / 5)
    held = mc.fit_rates(data, "changes", pauses="held")
    assert (held.rate("a", "b"), held.rate("b", "a")) == (2 / 17, 1 / 9)


def test_spells_that_seldom_touch_are_asked_about():
    data = spells("1,2020-01-01,2020-01-31,a", "1,2020-02-01,2020-02-10,b", "1,2020-02-11,,a")
    with pytest.raises(mc.Undecided, match="2 times") as asked:
        mc.fit_rates(data, "changes")
    fit = mc.fit_rates(data, "changes", unit="day", **asked.value.options[1])
    assert (fit.rate("a", "b"), fit.rate("b", "a")) == (1 / 31, 1 / 10)
    assert any("Watching is taken to stop" in note for note in fit.notes)


def test_overlapping_spells_are_named_but_rounding_is_no_overlap():
    with pytest.raises(mc.MarkovError, match="Line 3 begins before"):
        mc.fit_rates(spells("1,0,20,a", "1,5,7,b", "1,25,26,a"), "changes")
    data = spells(f"1,0,{0.1 + 0.2},a", "1,0.3,1,b", "1,1,1.7,a", state="state")
    assert mc.fit_rates(data, "changes").rate("a", "b") == pytest.approx(1)


@pytest.mark.parametrize(("last", "every"), [(3, "row"), (2.5, None)])
def test_a_log_of_states_and_their_lengths_gives_rates(last, every):
    file = f"id,state,minutes\n1,run,35\n2,run,10\n1,jam,2\n1,run,50\n2,jam,{last}".encode()
    data = mc.read_sequences(file, subject="id", state="state", lasts="minutes", every=every)
    fit = mc.fit_rates(data, "changes")
    assert (fit.unit, fit.notes) == ("minute", ())
    assert (fit.rate("run", "jam"), fit.rate("jam", "run")) == (2 / 95, 1 / (2 + last))


def test_a_missing_state_stops_the_watching_but_only_skips_a_visit():
    data = log("a 0 ? 1 b 5 a 6 b 9 b 10 a 30", "a 0 a 2 a 3", "b 0 b 1")
    assert mc.fit_rates(data, "changes").rate("a", "b") == 1 / 7
    whole = log("a 0 b 5 a 6 b 9 b 10 a 30", "a 0 a 2 a 3", "b 0 b 1")
    assert mc.fit_rates(data, "visits").table().equals(mc.fit_rates(whole, "visits").table())


def test_dates_get_a_unit_that_suits_them():
    year = 365.25 * 86_400
    fit = mc.fit_rates(log(f"a 0 b {2 * year}", dated=True, unit="second"), "changes")
    assert (fit.chain.unit, fit.rate("a", "b")) == ("year", 0.5)


def test_even_visits_give_the_logarithm_of_the_counted_matrix():
    data = log("a 0 a 2", "a 0 b 2", "b 0 a 2", "b 0 b 2", weights=np.array([80.0, 20, 30, 70]))
    right = linalg.logm([[0.8, 0.2], [0.3, 0.7]]) / 2
    np.testing.assert_allclose(mc.fit_rates(data, "visits").chain.matrix, right, 1e-5)


def test_visits_with_every_entry_exact_are_changes():
    data = simulated(np.random.default_rng(0), 60, "changes")
    visits, changes = mc.fit_rates(data, "visits", None, [0, 1, 2]), mc.fit_rates(data, "changes")
    np.testing.assert_allclose(visits.chain.matrix, changes.chain.matrix, 1e-5)
    assert visits.log_likelihood == pytest.approx(changes.log_likelihood)


@pytest.mark.parametrize("rates", [[1, 0, 0, 1], [0.3, 0.2, 0.5, 0.1], [3e3, 1e-2, 2e3, 1e-3]])
def test_the_likelihood_and_its_gradient_agree_with_expm(rates):
    spans, _ = spans_of(simulated(np.random.default_rng(1), 9, "visits"))
    spans, places = spans[spans.targets >= spans.sources], tuple(np.transpose(TRUE_MOVES))

    def by_expm(values):
        table = np.zeros((3, 3), complex)
        table[places] = values
        powers = linalg.expm((table - np.diag(table.sum(axis=1))) * spans.lengths[:, None, None])
        powers[:, :, 2] = powers @ table[:, 2]
        return np.log(powers[range(len(spans)), spans.sources, spans.targets]).sum()

    table = np.zeros((3, 3))
    table[places] = rates
    value, gradient = VisitLikelihood(spans, np.arange(3) == 2)(table)
    assert value == pytest.approx(by_expm(rates).real, 1e-10)
    slopes = [by_expm(rates + 1e-20j * step).imag * 1e20 for step in np.eye(4)]
    np.testing.assert_allclose(gradient[places], slopes, 1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("observed", ["changes", "visits"])
def test_intervals_cover_the_truth(observed, monkeypatch):
    monkeypatch.setattr("markov_core.estimation.rates.rate_fit.DRAWS", 400)
    random, places, hits = np.random.default_rng(7), tuple(np.transpose(TRUE_MOVES)), []
    truth = [*TRUTH.matrix[places], 2, 1.25, TRUTH.distribution(0, 3)["2"]]
    for _ in range(200):
        fit = mc.fit_rates(simulated(random, 100, observed), observed, TRUE_MOVES, exact_entry=2)
        bounds = pd.concat([fit.table(), fit.mean_stays(), fit.distribution(0, 3)[2:]])
        hits.append((bounds.lower <= truth) & (truth <= bounds.upper))
    coverage = np.mean(hits, axis=0)
    assert coverage.min() > 0.9
    assert 0.935 < coverage.mean() < 0.975


def test_a_visit_that_the_moves_cannot_explain_is_named():
    data = log("a 0 c 1", "a 0 b 1 a 2", subjects=pd.Index(["ann", "bo"]))
    with pytest.raises(mc.MarkovError, match=r"Line 6 \(subject “bo”\): “a” follows “b”"):
        mc.fit_rates(data, "visits", allowed=[("a", "b"), ("b", "c")])
    with pytest.raises(mc.MarkovError, match=r"Line 3 .*“c” follows “a”"):
        mc.fit_rates(data, "changes", allowed=[("a", "b"), ("b", "c"), ("b", "a")])


def test_tied_times():
    data = log("a 0 a 1 b 3 c 3 a 4")
    with pytest.raises(mc.MarkovError, match=r"Line 5: .* same time"):
        mc.fit_rates(data, "visits")
    fit = mc.fit_rates(data, "changes")
    assert math.isnan(fit.rate("b", "c"))
    assert "Line 5 has the same time" in fit.notes[1]
    repeated = mc.fit_rates(log("a 0 a 1 a 1 b 2"), "visits")
    assert repeated.rate("a", "b") == pytest.approx(math.log(2), 1e-4)
    assert "left out as repeats" in repeated.notes[0]


@pytest.mark.parametrize(
    ("subjects", "allowed", "loose"),
    [
        (["a 0 b 1", "a 0 b 2"], None, ["ab"]),
        (["a 0 b 1 a 2 b 3 b 4 a 5 a 6 b 7"] * 5, None, ["ab", "ba"]),
        (["a 0 a 1 c 2", "a 0 a 1 b 2"] * 9, ["ab", "ac", "bc"], ["ab", "ac", "bc"]),
    ],
)
def test_a_rate_that_the_data_cannot_pin_down_is_not_estimated(subjects, allowed, loose):
    fit = mc.fit_rates(log(*subjects), "visits", allowed and map(tuple, allowed))
    assert fit.undetermined == list(map(tuple, loose))
    assert math.isnan(fit.rate(*loose[-1]))
    # In the last case a whole range of rates fits equally, but it has an end.
    assert (fit.interval(*loose[-1])[1] == math.inf) == (allowed is None)
    with pytest.raises(mc.MarkovError, match="cannot pin down the rate from “a” to “b”"):
        _ = fit.chain


def test_a_move_that_is_never_needed_gets_zero_and_an_upper_bound():
    fit = mc.fit_rates(log("a 0 a 4 a 10", "b 0"), "visits", [("a", "b")])
    assert fit.rate("a", "b") == 0
    assert fit.interval("a", "b") == pytest.approx((0, stats.chi2.ppf(0.95, 1) / 20), 1e-2)
    assert "no direct move" in fit.notes[0]


def test_a_search_that_stops_early_gives_no_numbers(monkeypatch):
    monkeypatch.setattr(maximum_likelihood, "MAX_ITERATIONS", 1)
    with pytest.raises(mc.MarkovError, match="not converged"):
        mc.fit_rates(simulated(np.random.default_rng(0), 100, "visits"), "visits")


def test_observed_shares_allow_for_subjects_who_leave():
    fit = mc.fit_rates(log("a 10 b 11 b 14", "a 0 a 2", "a 0 b 3 c 3", "a 0 a 4"), "changes")
    with pytest.raises(mc.MarkovError, match="no rate can be estimated"):
        mc.fit_rates(log("a 0", "b 1"), "changes")
    shares = fit.prevalence([0, 1, 3, 5])
    right = [[1, 0, 0], [3 / 4, 1 / 4, 0], [3 / 8, 1 / 4, 3 / 8], [np.nan] * 3]
    np.testing.assert_allclose(shares.observed, right)
    assert shares.fitted.loc[3, "a"] == pytest.approx(math.exp(-3 * 2 / 10))
    assert fit.survival([3]).observed.item() == pytest.approx(2 / 3)


def test_groups_are_fitted_and_compared():
    groups = {"plant": pd.Categorical(["x", "y", "y", None])}
    fit = mc.fit_rates(log("a 0 b 1", "a 0 b 4", "a 0 b 6", "a 0 b 9", groups=groups), "changes")
    test = fit.compare_groups("plant")
    assert {name: one.rate("a", "b") for name, one in test.fits.items()} == {"x": 1, "y": 0.2}
    statistic = 2 * (2 * math.log(0.2) - 3 * math.log(3 / 11))
    assert test[:3] == pytest.approx((statistic, 1, stats.chi2.sf(statistic, 1)))
    with pytest.raises(mc.MarkovError, match="Choose from “plant”"):
        fit.by_group("site")


def test_progress_rises_to_one():
    shares = []
    mc.fit_rates(
        simulated(np.random.default_rng(0), 50, "visits"), "visits", progress=shares.append
    )
    assert shares == sorted(shares)
    assert 0 < shares[0] < shares[-1] == 1


def test_what_the_rows_are_is_asked():
    with pytest.raises(mc.Undecided) as raised:
        mc.fit_rates(log("a 0 b 1"))
    assert raised.value.options == [{"observed": "changes"}, {"observed": "visits"}]
    with pytest.raises(mc.MarkovError, match="need the time"):
        mc.fit_rates(["a", "b"], "changes")
    with pytest.raises(mc.MarkovError, match="no state “z”"):
        mc.fit_rates(log("a 0 b 1"), "visits", [("a", "z")])
