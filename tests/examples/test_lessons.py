"""Each lesson's marked answer and figure, against arithmetic done here."""

import re
from fractions import Fraction
from itertools import pairwise, product
from math import prod

import numpy as np
import plotly.graph_objects as go
import pytest

from markov_core.examples.gallery import example
from markov_core.examples.lessons import LESSONS


def marked(name):
    lesson = LESSONS[name]()
    return lesson.choices[lesson.right]


def shown(name, revealed, value=None):
    lesson = LESSONS[name]()
    return lesson.view(lesson.control.default if value is None else value, revealed)


@pytest.mark.parametrize("name", LESSONS)
def test_the_control_changes_a_valid_figure(name):
    lesson = LESSONS[name]()
    assert lesson.control.default in lesson.control.values
    assert len(set(lesson.choices)) == len(lesson.choices)
    for revealed in (False, True):
        figures = [lesson.view(value, revealed).figure for value in lesson.control.values]
        assert len({figure.to_json() for figure in figures}) == len(figures)
        go.Figure(figures[0].to_dict())


@pytest.mark.parametrize(
    ("name", "secret"),
    [
        ("One step", "0.904"),
        ("Steady state", "37.5%"),
        ("Never settling", "period"),
        ("Absorption", "0.309"),
        ("Letters", "0.536"),
        ("Rules", "33.3%"),
        ("Rates", "18.4%"),
        ("From data", "0.077"),
        ("N-grams", "16.7%"),
        ("Reversibility", "detailed balance"),
        ("Hidden states", "30.7%"),
    ],
)
def test_nothing_before_the_prediction_gives_it_away(name, secret):
    lesson = LESSONS[name]()
    assert secret in lesson.explanation
    views = [lesson.view(value, False) for value in lesson.control.values]
    before = [*lesson.text, lesson.question, *(view.caption for view in views)]
    assert secret not in " ".join(before)


def test_one_step():
    assert marked("One step") == f"{0.95**2 + 0.05 * 0.03:.3f} for both"
    assert "**0.582**" in shown("One step", False).caption


def test_steady_state():
    assert marked("Steady state") == f"{3 / (5 + 3):.1%}"
    assert len(shown("Steady state", False).figure.data[0].y) == 6
    city = shown("Steady state", True).figure.data[-2].y
    assert city == pytest.approx(0.375 + (0.9 - 0.375) * 0.92 ** np.arange(81))


def test_rates():
    assert marked("Rates") == f"{0.2 * (1 - np.exp(-2.5)):.1%}"
    down = shown("Rates", True).figure.data[-1]
    assert down.y == pytest.approx(0.2 * (1 - np.exp(-2.5 * down.dx * np.arange(61))))


def test_never_settling():
    counts = {0}
    for _ in range(101):
        counts = {count + move for count in counts for move in (-1, 1)} & set(range(5))
    assert 2 not in counts
    assert marked("Never settling") == "0%"
    assert shown("Never settling", True).figure.data[-1].y[-2:] == pytest.approx([0, 3 / 4])
    lazy = shown("Never settling", True, 0.25).figure.data[-1].y
    assert lazy[-2:] == pytest.approx([3 / 8, 3 / 8])


def test_absorption():
    ratio = 55 / 45
    chances = (1 - ratio ** np.arange(9)) / (1 - ratio**8)
    assert marked("Absorption") == f"{chances[4]:.1%}"
    assert shown("Absorption", True).figure.data[0].y == pytest.approx(chances)
    assert f"{(4 - 8 * chances[4]) / 0.1:.1f}" in shown("Absorption", True).caption


def test_from_data():
    record = list(example("Weather").walk(1_599, seed=1))
    rainy = [record[: days - 1].count("rain") for days in (400, 1_600)]
    widths = shown("From data", True).figure.data[1].y[2:4]
    assert widths == pytest.approx(1.96 / np.sqrt(rainy), rel=0.02)
    assert widths[1] / widths[0] == pytest.approx(0.5, abs=0.05)
    assert marked("From data") == "About half as wide"
    assert re.match(rf"Simulated: of {rainy[0]} steps", shown("From data", False, 400).caption)


def test_ngrams(problems):
    words = len(problems["humpty"]["states"]) + 1
    assert 4 / (2 + words) < 0.2
    assert marked("N-grams") == "Under 20%"
    assert len(shown("N-grams", False).figure.data) == 1
    smoothed = shown("N-grams", True).figure.data[1].y
    assert smoothed == pytest.approx(np.array([2, 2, words - 2]) / (2 + words))


def test_reversibility():
    steps = np.diff(example("Walk on a cycle", states=5, stay=0).walk(4_000, seed=1).codes[::-1])
    assert np.mean(steps % 5 == 1) == pytest.approx(0.25, abs=0.03)
    assert marked("Reversibility").startswith("Yes")
    assert "25% of steps are clockwise" in shown("Reversibility", True).caption
    assert "**is reversible**" in shown("Reversibility", True, 0.5).caption


def test_hidden_states():
    def rain_on_day_3(umbrellas):
        totals = [0, 0]
        for days in product([0, 1], repeat=len(umbrellas)):
            moves = prod(7 if a == b else 3 for a, b in pairwise(days))
            clues = prod([[8, 2], [1, 9]][d][u] for d, u in zip(days, umbrellas, strict=True))
            totals[days[2]] += moves * clues
        return Fraction(totals[1], sum(totals))

    then, later = rain_on_day_3([1, 1, 0]), rain_on_day_3([1, 1, 0, 1, 1])
    assert later > then
    assert marked("Hidden states") == "Higher"
    assert len(shown("Hidden states", False).figure.data) == 1
    assert [bars.y[2] for bars in shown("Hidden states", True).figure.data] == pytest.approx(
        [then, later]
    )


def test_letters():
    assert "a little more than half" in marked("Letters")
    assert f"p = {4 - 2 * 3**0.5:.3f}" in LESSONS["Letters"]().explanation
    assert f"**{100 * 0.3 * 0.7 / 3.7:.3g}%**" in shown("Letters", True).caption


def test_rules():
    assert marked("Rules") == "It settles at 33.3%"
    assert f"escapes: at N = 30, state 0 has **{100 / 31:.3g}%" in shown("Rules", True, 0.5).caption
