"""The lessons about a given chain."""

import numpy as np
import plotly.graph_objects as go

from markov_core.chain.markov_chain import MarkovChain
from markov_core.examples.gallery import example
from markov_core.examples.lessons.lesson import Control, Lesson, View
from markov_core.numerics import Floats
from markov_core.plots.diagram.edge_labels import flow_labels
from markov_core.plots.diagram.figure import diagram
from markov_core.plots.lessons import HEIGHT, bars, lines, streams
from markov_core.plots.style import ACCENT, NEUTRAL, state_colour
from markov_core.plots.traces import level
from markov_core.probabilities import format_number as number
from markov_core.probabilities import format_percent as percent

GAMBLE = {"goal": 8, "win": 0.45}
RING = {"states": 5, "clockwise": 0.75, "stay": 0}


def percentages(label: str, least: int, most: int, step: int, default: float) -> Control:
    return Control(label, [n / 100 for n in range(least, most + 1, step)], default, percent)


def _rows(matrix: Floats) -> str:
    rows = (",\N{NO-BREAK SPACE}".join(map(number, row)) for row in matrix)
    return " and ".join(f"({row})" for row in rows)


def arched(chain: MarkovChain) -> go.Figure:
    """A line of states bent into an arch, which can be drawn larger."""
    turns = np.linspace(1.08, -0.08, len(chain)) * np.pi
    points = zip(np.cos(turns), 0.85 * np.sin(turns), strict=True)
    scale = 0.3 * len(chain)
    places = {s: (scale * x, scale * y) for s, (x, y) in zip(chain.states, points, strict=True)}
    return diagram(chain, places, height=HEIGHT)


def one_step() -> Lesson:
    chain = example("City and suburbs")
    (stay, leave), (back, _) = chain.matrix
    twice = chain.distribution("city", 2)["city"]

    def view(share: float, _: bool) -> View:
        after = chain.distribution([share, 1 - share], 1)["city"]
        return View(
            streams(chain, [share, 1 - share], ("This year", "Next year")),
            f"City next year: {number(share)} × {stay} + {number(1 - share)} × {back} = "
            f"**{number(after)}**.",
        )

    return Lesson(
        (
            f"Each year {percent(leave)} of a city's households move to the suburbs, and "
            f"{percent(back)} of those in the suburbs move to the city. The model has the "
            "**Markov property**: given the present state, the past adds nothing to a forecast.",
            "To take one step, multiply each state's share by its chance of moving to the state "
            "you want, and add. That is xP, where x is the row of shares and the matrix P has a "
            f"row of chances for each state: {_rows(chain.matrix)}.",
        ),
        "One household has been in the city for ten years, and another has just arrived. "
        "In this model, what is the chance of being in the city two years from now?",
        (
            "Higher for the one that has been there longer",
            f"{number(stay**2)} for both",
            f"{number(twice)} for both",
        ),
        2,
        "Both are in the city now, and nothing else counts. A household can stay twice, or leave "
        f"and come back: {stay} × {stay} + {leave} × {back} = {number(twice)}. "
        "That is the city-to-city entry of P².",
        percentages("Share in the city this year", 10, 90, 10, 0.6),
        view,
    )


def steady_state() -> Lesson:
    chain = example("City and suburbs")
    (_, leave), (back, _) = chain.matrix
    city, suburbs = chain.stationary()
    rate = number(chain.eigenvalues()[1].real)

    def view(share: float, revealed: bool) -> View:
        years = 80 if revealed else 5
        history = chain.history([share, 1 - share], years)
        series = {s: (history[s].tolist(), state_colour(at)) for at, s in enumerate(chain.states)}
        guides = [level(value, [0, years], NEUTRAL) for value in (city, suburbs) if revealed]
        return View(
            lines(series, "Year", "Share of households", guides),
            f"After {years} years the city has **{percent(history['city'].iloc[-1])}**. "
            f"The rows of P to the power {years} are {_rows(chain.power(years).to_numpy())}.",
        )

    return Lesson(
        (
            f"Each year {percent(leave)} of city households move out, and {percent(back)} of "
            "suburban ones move in. After n years the shares x have become xPⁿ: each row of Pⁿ is "
            "the forecast from one starting state.",
            "A **steady state**, or stationary distribution, is a row π that a step leaves "
            "unchanged: πP = π. So it is a left eigenvector of P with eigenvalue 1, scaled to "
            "sum to 1.",
        ),
        "What share of households lives in the city after very many years?",
        ("None: the city empties", percent(city), "50%", "It depends on the first year's share"),
        1,
        f"At {percent(city)} the two flows are equal: {number(city)} × {leave} = "
        f"{number(suburbs)} × {back}. Both rows of Pⁿ approach ({number(city)}, "
        f"{number(suburbs)}), so the start is forgotten. The other eigenvalue, {rate}, sets the "
        f"pace: each year the gap is multiplied by {rate}.",
        percentages("Share in the city at first", 0, 100, 10, 0.9),
        view,
    )


def never_settling() -> Lesson:
    urn = example("Ehrenfest's urn")
    steady = urn.stationary()["2"]
    even = urn.distribution("0", 100)["2"]

    def view(rest: float, revealed: bool) -> View:
        chain = MarkovChain(rest * np.eye(len(urn)) + (1 - rest) * urn.matrix, urn.states)
        if not revealed:
            return View(
                arched(chain if rest else urn),
                "The state is the number of balls in the left urn.",
            )
        series = {"2 balls on the left": (chain.history("0", 30)["2"].tolist(), state_colour(2))}
        return View(
            lines(series, "Step", "Probability", [level(steady, [0, 30], NEUTRAL)]),
            f"The period is **{chain.period()}**. The dashed line is the stationary probability, "
            f"{percent(chain.stationary()['2'])}, which skipping steps does not change.",
        )

    return Lesson(
        (
            "Four balls lie in two urns. At each step one ball, picked at random, changes urn. "
            "In the stationary distribution the left urn holds two balls with probability "
            f"{percent(steady)}.",
            "Every finite chain has a stationary distribution, but it need not settle into it. "
            "With two closed classes, which the chain never leaves, the long run depends on the "
            "start. Here every state can reach every other. Is that enough?",
        ),
        "The left urn starts empty, and no step is skipped. "
        "What is the chance that it holds two balls after exactly 101 steps?",
        (
            percent(urn.distribution("0", 101)["2"]),
            f"About {percent(steady)}",
            f"About {percent(even)}",
        ),
        0,
        "The count goes from even to odd and back, so the chain has **period** 2. The chance is "
        f"0 at every odd step and about {percent(even)} at every even one: only its average "
        f"settles at {percent(steady)}. Any chance of skipping a step breaks the rhythm. Try it.",
        percentages("Chance of skipping a step", 0, 50, 5, 0.0),
        view,
    )


def absorption() -> Lesson:
    goal, win = int(GAMBLE["goal"]), GAMBLE["win"]
    purse = str(goal // 2)
    game = example("Gambler's ruin", **GAMBLE)
    chance = game.hitting_probabilities(goal)[purse]
    straight = game.distribution(purse, goal // 2)[str(goal)]

    def view(odds: float, revealed: bool) -> View:
        chain = example("Gambler's ruin", goal=goal, win=odds)
        if not revealed:
            return View(arched(chain), "The state is the number of coins held.")
        series = {f"reaches {goal}": (chain.hitting_probabilities(goal).tolist(), ACCENT)}
        return View(
            bars(chain.states, series, "Coins at the start", "Probability"),
            f"From {purse} coins, play lasts **{number(chain.absorption_times()[purse], 3)}** "
            "rounds on average.",
        )

    return Lesson(
        (
            f"A gambler stakes one coin a round, and stops with none or with {goal}. Those two "
            "states are **absorbing**: once entered, they are never left. Play is certain to end, "
            "so the questions are where, and how soon.",
            f"Let h(i) be the chance of reaching {goal} from i coins, and p that of winning a "
            f"round. One step gives h(i) = p h(i + 1) + (1 − p) h(i − 1), with h(0) = 0 and "
            f"h({goal}) = 1: linear equations, one for each state.",
        ),
        f"The gambler starts with {purse} coins, aims for {goal}, and wins {percent(win)} of "
        "rounds. What is the chance of success?",
        (percent(straight), percent(chance), percent(win), "50%"),
        1,
        f"Solving the equations gives h({purse}) = {number(chance, 3)}. A small disadvantage, met "
        f"round after round, becomes a large one: staking all {purse} coins at once would succeed "
        f"{percent(win)} of the time. Only in a fair game does h rise in a straight line.",
        percentages("Chance of winning a round", 30, 70, 5, win),
        view,
    )


def reversibility() -> Lesson:
    ring = example("Walk on a cycle", **RING)
    clockwise, backwards = ring.matrix[0, 1], ring.reversed().matrix[0, 1]
    share = ring.stationary()["0"]

    def view(chance: float, revealed: bool) -> View:
        chain = example("Walk on a cycle", **RING | {"clockwise": chance})
        if not revealed:
            return View(diagram(chain, height=HEIGHT), "The arrows show the chance of each move.")
        verdict = "is reversible" if chain.is_reversible() else "is not reversible"
        return View(
            diagram(chain, height=HEIGHT, edge_labels=flow_labels(chain, chain.stationary())),
            f"The arrows now show long-run flows. This walk **{verdict}**: in the film run "
            f"backwards, {percent(chain.reversed().matrix[0, 1])} of steps are clockwise.",
        )

    return Lesson(
        (
            f"A walker steps round a ring of {len(ring)} states. Whichever way it leans, each "
            f"state gets {percent(share)} of the long run. The **flow** from i to j, "
            "π(i) P(i, j), is the long-run share of steps that make that move.",
            "A chain is **reversible** if a film of its steady state looks the same run "
            "backwards. The Metropolis method builds reversible chains in order to sample from "
            "a chosen distribution.",
        ),
        f"Steps go clockwise {percent(clockwise)} of the time. "
        "Could you tell whether a long film of the walk was running backwards?",
        (
            "No: the shares are equal either way",
            "No: a chain has no memory",
            "Yes, from the steps alone",
        ),
        2,
        f"Backwards, only {percent(backwards)} of steps are clockwise. A steady state needs only "
        "that each state's total inflow equals its outflow. Reversibility needs **detailed "
        f"balance**, equal flows between each pair, and here they are {number(share * clockwise)} "
        f"and {number(share * backwards)}. Find the chance at which they match.",
        percentages("Chance of a clockwise step", 5, 95, 5, RING["clockwise"]),
        view,
    )
