"""The lesson about continuous time."""

from markov_core.examples.gallery import example
from markov_core.examples.lessons.lesson import Control, Lesson, View
from markov_core.plots.diagram.figure import diagram
from markov_core.plots.lessons import HEIGHT, lines
from markov_core.plots.style import NEUTRAL, state_colour
from markov_core.plots.traces import level
from markov_core.probabilities import format_percent as percent

MACHINE = {"machines": 1, "failure": 0.5, "repair": 2}

_DAYS, _POINTS_A_DAY = 3, 20


def continuous_time() -> Lesson:
    failure, repair = MACHINE["failure"], MACHINE["repair"]
    machine = example("Machine repair", **MACHINE)
    stay, down = machine.spell_lengths()["0"], machine.stationary()["1"]
    broken = 1 - machine.absorbed_at("1").distribution("0", 1)["0"]
    found = machine.distribution("0", 1)["1"]

    def view(rate: float, revealed: bool) -> View:
        chain = example("Machine repair", **MACHINE | {"repair": rate})
        if not revealed:
            return View(
                diagram(chain, height=HEIGHT),
                "The state is the number of machines that are down. Each arrow is a rate per day.",
            )
        curves = {
            name: (
                of.history("0", _DAYS, _DAYS * _POINTS_A_DAY + 1)["1"].tolist(),
                state_colour(at),
            )
            for at, (name, of) in enumerate(
                {"has failed": chain.absorbed_at("1"), "is down": chain}.items()
            )
        }
        settled, tomorrow = chain.stationary()["1"], chain.distribution("0", 1)["1"]
        guides = [level(settled, [0, _DAYS], NEUTRAL)]
        return View(
            lines(curves, "Days", "Probability", guides, 1 / _POINTS_A_DAY),
            f"After one day it is down with probability **{percent(tomorrow)}**. "
            f"In the long run it is down {percent(settled)} of the time.",
        )

    return Lesson(
        (
            f"A machine can fail at any moment. It fails at a **rate** of {failure} a day: in a "
            f"short time h the chance is about {failure}h. So it runs for an **exponential** "
            f"time, {machine.duration(stay)} on average, and is always as good as new.",
            f"Repairs come at a rate of {repair} a day. Rates are not probabilities: they may "
            "exceed 1. They fill a matrix Q whose diagonal makes each row sum to 0. The chances "
            "after a time t are the matrix **P(t) = exp(Qt)**.",
        ),
        f"The machine is working now, and repairs come at {repair} a day. "
        "What is the chance that it is down exactly one day from now?",
        (percent(failure), percent(broken), percent(down), percent(found)),
        3,
        f"It fails within the day with probability 1 − exp(−{failure}) = {percent(broken)}, but "
        f"has often been mended by the end. P(t) counts every such path: {percent(down)} × "
        f"(1 − exp(−{failure + repair}t)), which is {percent(found)} at t = 1. In the long run the "
        f"flows balance at {percent(down)}.",
        Control("Repairs a day", [0.5, 1, 2, 3, 4, 5], repair),
        view,
    )
