"""Hidden models on files as users keep them."""

import numpy as np
import pandas as pd
import pytest

import markov_core as mc

TRUTH = mc.HiddenMarkovModel(
    [[0.97, 0.03], [0.03, 0.97]], [[0.95, 0.05], [0.05, 0.95]], symbols=["low", "high"]
)


def csv(table):
    return table.to_csv(index=False).encode()


@pytest.mark.parametrize("options", [{}, {"gaps": "steps"}])
def test_absent_dates_blank_cells_and_question_marks_train_alike(options):
    readings = np.array(TRUTH.simulate(6_000, seed=1).observed, object)
    away = np.arange(6_000) % 40 >= 15
    away[-1] = False
    table = pd.DataFrame({"date": pd.date_range("2000-01-01", periods=6_000), "reading": readings})
    files = [
        table[~away],
        *(table.assign(reading=np.where(away, mark, readings)) for mark in ("", "?")),
    ]
    absent, blank, marked = (
        mc.fit_hmm(mc.read_sequences(csv(file), **options), seed=1, restarts=3) for file in files
    )
    assert absent.log_likelihood == blank.log_likelihood == marked.log_likelihood
    assert absent.model.transition[0, 1] == pytest.approx(0.03, abs=0.012)


def test_an_empty_cell_of_one_column_is_a_step():
    data = mc.read_sequences(b"reading\nlow\nlow\n\nhigh\nhigh\n\n\nlow\n", gaps="steps")
    steps = ["low", "low", None, "high", "high", None, None, "low"]
    assert TRUTH.log_likelihood(data) == TRUTH.log_likelihood(steps)
    assert "At 3 missing values, a step passes unseen." in data.notes


def test_results_join_back_to_the_file():
    days = pd.date_range("2024-03-01", periods=12)
    table = pd.DataFrame(
        {
            "patient": ["ann", "bob"] * 12,
            "date": days.repeat(2),
            "reading": TRUTH.simulate(24, 3).observed,
        }
    )
    results = TRUTH.decode(mc.read_sequences(csv(table), state="reading", subject="patient"))
    joined = table.merge(results, left_on=["patient", "date"], right_on=["id", "date"])
    assert len(joined) == 24
    assert list(joined["reading"]) == list(joined["symbol"])


def test_the_euro_from_its_file(shared):
    prices = mc.read_sequences(shared / "data/euro_usd.csv", bins="raw", gaps="steps")
    result = mc.fit_hmm(mc.measured(prices, "log returns"), 2, seed=1, emission="normal")
    assert result.log_likelihood == pytest.approx(-4820.56, abs=0.01)


@pytest.mark.parametrize(
    ("frequency", "absent"),
    [
        ("D", np.random.default_rng(1).choice(np.arange(1, 199), 120, replace=False)),
        ("10min", np.random.default_rng(1).choice(np.arange(1, 199), 120, replace=False)),
        ("B", np.arange(50, 90)),
        ("MS", np.arange(12, 30)),
        ("ME", np.arange(2, 30)),
        ("QE", np.arange(12, 15)),
        ("YS", np.arange(12, 17)),
    ],
)
def test_absent_rows_are_missing_steps_with_their_own_dates(frequency, absent):
    dates = pd.date_range("1990-01-01", periods=200, freq=frequency)
    table = pd.DataFrame({"date": dates, "value": np.sin(np.arange(200)).round(3)})
    file = table.drop(absent).to_csv(index=False).encode()
    data = mc.read_sequences(file, bins="raw", gaps="steps")
    assert data.dates.tolist() == dates.tolist()
    assert np.flatnonzero(np.isnan(data.values)).tolist() == sorted(absent)


def test_times_that_are_on_no_grid_are_said_to_be_uneven():
    seconds = np.random.default_rng(1).exponential(600, 100).cumsum().round()
    table = pd.DataFrame({"time": pd.to_datetime(seconds, unit="s"), "value": np.sin(seconds)})
    data = mc.read_sequences(table, bins="raw", gaps="steps")
    assert len(data.values) == 100
    assert "uneven" in " ".join(data.notes)
