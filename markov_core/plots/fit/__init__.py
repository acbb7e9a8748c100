"""Every figure of the Fit page, as a function that gives a Plotly figure.

>>> import markov_core as mc
>>> from markov_core.plots import fit as figures
>>> figures.intervals(mc.fit("aaaababab")).layout.yaxis.ticktext
('a → a', 'a → b', 'b → a', 'b → b')
"""

from markov_core.plots.fit.checks import comparison, order_criteria, spell_lengths, subject_spread
from markov_core.plots.fit.data import (
    commonest_paths,
    forecast,
    funnel,
    sankey,
    shares_over_time,
    strips,
)
from markov_core.plots.fit.estimates import (
    attribution,
    conversion_by_group,
    counts,
    differences,
    endings,
    intervals,
    long_run,
)

__all__ = [
    "attribution", "commonest_paths", "comparison", "conversion_by_group", "counts", "differences",
    "endings", "forecast", "funnel", "intervals", "long_run", "order_criteria", "sankey",
    "shares_over_time", "spell_lengths", "strips", "subject_spread",
]  # fmt: skip
