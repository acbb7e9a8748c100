"""How many journeys get how far towards the goal."""

import numpy as np
import pandas as pd

from markov_core.errors import MarkovError, quoted
from markov_core.estimation.attribution import chosen_conversion
from markov_core.estimation.counting import plain_count
from markov_core.estimation.data.selection import extents, owners, weights_of
from markov_core.estimation.estimate import Estimate
from markov_core.labels import labels, position
from markov_core.numerics import top_k

USUAL_STAGES = 5
_MOST_CONVERSIONS = 0.6
START = "(start)"


def funnel(fit: Estimate, stages: object = None, conversion: object = None) -> pd.DataFrame:
    """How many sequences reach each stage on the way to `conversion`, or a later one.

    By default the stages are the states that at least 60% of conversions pass through, in order
    of the share of their visitors who convert.

    >>> from markov_core import fit
    >>> visits = [["ad", "cart", "buy"], ["ad", "cart"], ["ad"], ["ad"]]
    >>> fit(visits, goal="buy").funnel()["sequences"].tolist()
    [4, 4, 2, 1]
    """
    fit.check_decided()
    goal = chosen_conversion(fit, conversion)
    data, weights = fit.data, weights_of(fit.data)
    positions, seen = data.positions, data.codes >= 0
    size, target = len(positions), position(goal, positions)
    visits = pd.unique(owners(data)[seen] * np.int64(size) + data.codes[seen])
    sequences, states = np.divmod(visits, size)
    if stages is None:
        converts = np.bincount(sequences[states == target], minlength=len(data)) * weights
        visitors, passing = (np.bincount(states, w[sequences], size) for w in (weights, converts))
        passing[target] = 0
        usual = int(np.count_nonzero(passing >= _MOST_CONVERSIONS * converts.sum()))
        chosen = top_k(passing, min(max(usual, 1), USUAL_STAGES, int(np.count_nonzero(passing))))
        codes = chosen[np.argsort(passing[chosen] / visitors[chosen], kind="stable")].tolist()
    else:
        codes = [position(stage, positions) for stage in dict.fromkeys(labels(stages))]
        if target in codes[:-1]:
            raise MarkovError(f"The funnel ends at {quoted(goal)}. Choose the stages before it.")
    codes = list(dict.fromkeys([*codes, target]))
    depth, furthest = np.zeros(size, np.intp), np.zeros(len(data), np.intp)
    depth[codes] = range(1, len(codes) + 1)
    np.maximum.at(furthest, sequences, depth[states])
    kept = extents(data)[0]
    reached = np.bincount(furthest[kept], weights[kept], len(codes) + 1)[::-1].cumsum()[::-1]
    index = pd.Index([START, *(data.states[code] for code in codes)], name="stage")
    table = pd.DataFrame({"sequences": plain_count(reached), "share": reached / reached[0]}, index)
    return table.assign(**{"of the stage before": table["sequences"] / table["sequences"].shift()})
