"""How one step of a walk was drawn from uniform numbers."""

from functools import partial

from markov_core.chain.markov_chain import MarkovChain
from markov_core.chain.walks import explain_step
from markov_core.plots.chain.stays import stay_figure
from markov_core.plots.chain.walk import draw_figure
from markov_core.probabilities import format_number
from markov_core.views.blocks import Blocks, Columns, Figure
from markov_core.views.phrases import spoken
from markov_core.views.sentences import Text
from markov_core.views.walk.simulated import Walk


def how_it_drew(walk: Walk, step: int) -> Blocks:
    chain, code = walk.chain, int(walk.codes[step - 1])
    source = chain.states[code]
    draw = explain_step(chain, source, step, walk.seed)
    uniform, target = format_number(draw.uniform, 6), chain.states[draw.outcomes[draw.chosen]]
    alt = "The uniform number on the row's cumulative sums"
    bar = Figure(partial(draw_figure, chain.states, draw), alt, 105)
    if isinstance(chain, MarkovChain):
        low, high = (format_number(end, 6) for end in [0, *draw.cumulative][draw.chosen :][:2])
        said = (
            "Step {} drew the uniform number **{}**. On the cumulative sums of row {} it falls "
            "between {} and {}, which means **{}**."
        )
        return [Text(said, step, uniform, source, low, high, target), bar]

    from markov_core.chain.continuous.walks import explain_stay  # It loads Numba.

    stay = explain_stay(chain, source, step, walk.seed)
    first, rate = format_number(stay.uniform, 6), format_number(stay.rate, 6)
    how_long = Text(
        "**How long?** The rate of leaving {0} is {1}. The uniform number {2} gives a stay of "
        "−ln({2}) / {1} = **{3}**.",
        *(spoken(source), rate, first, chain.duration(stay.length)),
    )
    where = Text(
        "**Where to?** Each move takes its rate's share of {}. A second uniform number, {}, falls "
        "on **{}**.",
        *(rate, uniform, spoken(target)),
    )
    alt = "The chance of staying longer than each time, and the stay that was drawn"
    curve = Figure(partial(stay_figure, stay, code, chain.unit), alt, 150)
    return [Columns([[how_long, curve], [where, bar]])]
