"""The lessons about chains written with letters and with rules."""

import numpy as np

from markov_core.examples.gallery import example
from markov_core.examples.lessons.chains import arched, percentages
from markov_core.examples.lessons.lesson import Lesson, View
from markov_core.family import sweeps
from markov_core.plots.chain.sweeps import curve_figure
from markov_core.plots.lessons import HEIGHT
from markov_core.probabilities import format_number as number
from markov_core.probabilities import format_percent as percent


def letters() -> Lesson:
    def wet(rain: float) -> float:
        return rain * float(example("Umbrellas", rain=rain).limit("0")["0"]) if rain else 0

    rains = np.linspace(0, 1, 41).tolist()
    curve = {"Share of walks in the wet": [wet(rain) for rain in rains]}
    worst = sweeps.peak(wet, rains, *curve.values())

    def view(rain: float, revealed: bool) -> View:
        if not revealed:
            return View(
                arched(example("Umbrellas", rain=rain)),
                f"The state is the number of umbrellas at hand. Here p is {number(rain)}.",
            )
        marks = {"now": [(rain, wet(rain))], "worst": [(worst.at, worst.value)]}
        return View(
            curve_figure(rains, curve, "p", marks, height=HEIGHT),
            f"With p = {number(rain)} she gets wet on **{percent(wet(rain))}** of her walks.",
        )

    return Lesson(
        (
            "A lecturer owns three umbrellas and walks between home and work. If it rains she "
            "takes one, if there is one at hand; if it is dry she never does. Call the chance of "
            "rain p. With a **letter** in its cells, one matrix stands for every climate.",
            "The balance equations are solved as before, and give a **formula**. She gets wet "
            "when she has no umbrella at hand and it rains, so the share of wet walks is p times "
            "the long-run share of state 0.",
        ),
        "In which climate does she get wet most often?",
        (
            "When it nearly always rains",
            "When it rains exactly half the time",
            "When it rains a little more than half the time",
        ),
        2,
        f"The share of wet walks is p(1 − p)/(4 − p), which peaks at {percent(worst.value)} when "
        f"p = {number(worst.at, 3)}. In constant rain an umbrella always travels with her. One "
        "formula answers for every p, and a **sweep** plots it.",
        percentages("Chance of rain, p", 10, 90, 10, 0.3),
        view,
    )


def rules() -> Lesson:
    sizes = list(range(1, 31))

    def at_wall(size: int, up: float) -> float:
        return float(example("Walk with walls", top=size, up=up).stationary()["0"])

    def view(up: float, revealed: bool) -> View:
        if not revealed:
            return View(
                arched(example("Walk with walls", up=up)),
                "The two rules give this chain for N = 5.",
            )
        shares = [at_wall(size, up) for size in sizes]
        figure = curve_figure(sizes, {"Long-run share of 0": shares}, "N", {}, None, True, HEIGHT)
        fate = "The shares settle" if up < 0.5 else "The mass escapes"
        return View(figure, f"{fate}: at N = {sizes[-1]}, state 0 has **{percent(shares[-1])}**.")

    limit = at_wall(100, 0.4)
    return Lesson(
        (
            "Two **rules** can stand for a matrix of any size. On the states 0 to N: when x < N, "
            "go to x + 1 with chance p; when x > 0, go to x − 1 with chance 1 − p. What is left "
            "over stays put.",
            "A chain on all the whole numbers has no matrix that could be written down. Letting "
            "N grow shows what it does: either the long-run shares settle, or each of them falls "
            "to 0 as the mass escapes upwards.",
        ),
        "With p = 40%, what happens to the long-run share of state 0 as N grows without end?",
        ("It falls to 0", f"It settles at {percent(limit)}", "It settles at 60%"),
        1,
        "Balance makes each share p/(1 − p) times the one before. Below p = 1/2 these add up, "
        f"and state 0 keeps (1 − 2p)/(1 − p), here {percent(limit)}: the endless chain is "
        "**positive recurrent**. From p = 1/2 on they do not, and it has no stationary "
        "distribution.",
        percentages("Chance of a step up, p", 30, 60, 5, 0.4),
        view,
    )
