"""Attribution: which states the conversions depend on."""

import streamlit as st

from markov_core.errors import quoted
from markov_core.estimation.attribution import likeliest_conversion
from markov_core.estimation.fitting import Fit
from markov_core.files.export.spreadsheet import to_csv
from markov_core.plots.fit import MAX_FIGURE_ROWS, share_bars
from markov_core.probabilities import format_percent
from markov_core.views.host import remember
from pages.parts.fit.common import colours, fitting, height, pick
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import answer, chart, note, table
from pages.parts.widgets.download import download


def attribution_view(result: Fit) -> None:
    sentence = st.container()
    picture, numbers = st.columns([3, 2])
    with numbers:
        ends = list(dict.fromkeys([likeliest_conversion(result), *result.absorbing]))
        end = pick("A conversion is a path that ends in", ends, "fit_conversion")
    credit = remember("fit attribution", (result, end), lambda: result.attribution(end))
    ranked = credit.table.sort_values("share", ascending=False, kind="stable")
    with sentence:
        chance = format_percent(credit.probability), quoted(end)
        if ranked.empty:
            answer("A path ends in {1} with probability **{0}**.", *chance)
            return
        answer(
            "A path ends in {1} with probability **{0}**. "
            "Without {2}, **{3}** of those would be lost.",
            *chance,
            quoted(ranked.index[0]),
            format_percent(ranked["removal effect"].iloc[0]),
        )
    with picture:
        drawn = ranked[:MAX_FIGURE_ROWS]
        bars = share_bars(
            drawn["share"], colours(result, drawn.index), "Share of the credit", height()
        )
        chart(bars, "fit_credit", "Each state's share of the credit for conversions")
    with numbers:
        table(
            ranked,
            "Removal effects, shares and conversions",
            **fitting(ranked, 130),
        )
        if not workspace().presenting:
            download("Attribution", "attribution.csv", lambda: to_csv(ranked, index=True))
    note(
        "A state's removal effect is the share of conversions lost if every path that reaches it "
        "fails, and credit is shared in proportion. It is solved exactly on the first-order chain, "
        "and describes the paths: it does not prove a cause."
    )
