"""Users' names reach a figure as text, escaped once, and Plotly accepts what is made."""

import numpy as np
import plotly.graph_objects as go
import pytest

import markov_core as mc
from markov_core.plots import fit as figures
from markov_core.plots.chain.sweeps import curve_figure

NAME, ESCAPED = "<i>&$", "&lt;i&gt;&amp;&#36;"
RUNS = np.random.default_rng(1).choice([NAME, "b"], (12, 30))
GROUPS = [NAME, "b"] * 6


@pytest.mark.parametrize(
    "draw",
    [
        figures.intervals,
        figures.shares_over_time,
        figures.sankey,
        figures.commonest_paths,
        lambda fit: figures.strips(fit, by=GROUPS),
        lambda fit: figures.forecast(fit, fit.forecast(2)),
        lambda fit: figures.comparison(fit.check_groups(GROUPS)),
        lambda fit: figures.differences(fit.difference(fit), names=(NAME, NAME)),
        lambda fit: mc.state_chart(fit.limit(), NAME),
        lambda _: curve_figure([0, 1], {NAME: [0, 1], "b": [1, 0]}, NAME, {}),
    ],
)
def test_a_name_is_escaped_once(draw):
    text = str(go.Figure(draw(mc.fit(RUNS)).to_dict()).to_dict())
    assert ESCAPED in text
    assert "<i>" not in text
    assert "&amp;lt;" not in text
