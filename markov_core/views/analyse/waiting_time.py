"""The law of a hitting time in continuous time."""

from markov_core.chain.analysis.first_passage import FirstPassage
from markov_core.chain.units import plural
from markov_core.document.chain_model import ChainModel
from markov_core.plots.analysis import step_curve
from markov_core.views.blocks import Blocks, Figure
from markov_core.views.phrases import number
from markov_core.views.text import Text

_LEVELS = (0.25, 0.5, 0.75, 0.9, 0.99)


def waiting_time(model: ChainModel, targets: list[str], found: FirstPassage) -> Blocks:
    chain, start = model.continuous, model.start
    levels = chain.hitting_quantiles(targets, start, _LEVELS, given_arrival=True)
    arrived = chain.hitting_distribution(targets, start, levels[0.99] or 1, 151).cumsum()
    curve, marks = (
        arrived.rename_axis(plural(chain.unit)),
        {"median": levels[0.5], "90%": levels[0.9]},
    )
    figure = Figure(
        lambda height: step_curve(curve, "Chance of having arrived", height, marks),
        "The chance of having arrived by each time",
        360,
    )
    quantiles = Text(
        "{} are there within {}, half within **{}**, three quarters within {}, 90% within {} and "
        "99% within {}. The standard deviation is {}.",
        "A quarter of runs" if found.mean < float("inf") else "Of the runs that arrive, a quarter",
        *map(chain.duration, levels.iloc[:2]),
        *map(number, levels.iloc[2:]),
        chain.duration(found.deviation),
    )
    return [figure, quantiles]
