"""Fitted rates: the estimates, a forecast, observed against fitted, and groups."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from markov_core.chain.units import plural, round_time
from markov_core.document.chain_model import ChainModel
from markov_core.errors import MarkovError, arguments, counted
from markov_core.estimation.checks.verdicts import LEVEL
from markov_core.estimation.rates.rate_fit import DRAWS, RateFit
from markov_core.plots.fit.rates import MOST_ROWS, rate_dots, shares_over_time
from markov_core.probabilities import format_number
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Columns, Diagram, Figure, Table
from markov_core.views.fit.rates.settings import RateSettings, Timed, fitted, keywords
from markov_core.views.host import progress, remember
from markov_core.views.phrases import chance, names, numbers_by_state, spoken
from markov_core.views.sentences import Heading, Note, Notice, Sentence, Text

_MOST_MOVES_NAMED = 200


def answer(timed: Timed, settings: RateSettings) -> Answer:
    fit = fitted(timed, settings)
    found = answer_about(fit, timed, settings)
    call = arguments("data", **keywords(timed, settings))
    return replace(
        found,
        python=[*timed.python, f"rates = mc.fit_rates({call})", *found.python],
        model=None if fit.undetermined else model_of(fit, timed, settings),
    )


def answer_about(fit: RateFit, timed: Timed, settings: RateSettings) -> Answer:
    """The view that the settings name, of a fit that is already made."""
    view = {"rates": _rates, "forecast": _forecast, "observed": _observed, "groups": _groups}
    read = [Note("{}", said) for said in (timed.data.description, *timed.data.notes)]
    return replace(view[settings.view](fit, timed, settings), provenance=read)


def start_of(fit: RateFit, timed: Timed, settings: RateSettings) -> str:
    """By default the state in which most subjects begin."""
    chosen = timed.known([settings.start] if settings.start else [])
    return chosen[0] if chosen else str(fit.start.idxmax())


def time_of(fit: RateFit, settings: RateSettings) -> float:
    return round_time(fit.longest / 5) if settings.time is None else settings.time


def group_of(timed: Timed, settings: RateSettings) -> str | None:
    """By default the attribute with the fewest values."""
    groups = timed.data.groups
    if settings.group in groups:
        return settings.group
    return min(groups, key=lambda name: len(groups[name].categories), default=None)


def model_of(fit: RateFit, timed: Timed, settings: RateSettings) -> ChainModel:
    start = start_of(fit, timed, settings)
    return remember(
        "rate model", (fit, start), lambda: ChainModel.of(fit.chain, timed.title, start)
    )


def _rates(fit: RateFit, timed: Timed, settings: RateSettings) -> Answer:
    table, stays, start = fit.table(), fit.mean_stays(), start_of(fit, timed, settings)
    visits = fit.observed == "visits"
    notes: list[Text] = [Note("{}", note) for note in fit.notes]
    source = counted(fit.n_spans, "span") + (" between visits" if visits else " between rows")
    if fit.undetermined:
        sentence = Sentence("From {}, **not every rate can be estimated**.", source)
        notes[0] = Notice("{}", fit.notes[0])
    elif start in stays.index and stays["mean stay"][start] < np.inf:
        mean, lower, upper = stays.T[start].tolist()
        said = "From {}, a stay in {} lasts **{}** on average (95% interval {} to {})."
        ends = (format_number(end, 3) for end in (lower, upper))
        sentence = Sentence(said, source, spoken(start), fit.chain.duration(mean, 3), *ends)
    else:
        sentence = Sentence("From {}, {} is **never left**.", source, spoken(start))
    dots = Figure(partial(rate_dots, {"": table}, fit.unit), "The rates", 330)
    most = [Note("The {} commonest moves are drawn.", MOST_ROWS)] * (len(table) > MOST_ROWS)
    how = "by maximum likelihood" if visits else "as changes over time at risk"
    titles = {"seen": "Seen" + " across visits" * visits, "rate": f"Rate per {fit.unit}"}
    listed = table.rename(columns=lambda name: titles.get(name, name.capitalize()))
    rates: Blocks = [
        Heading("Rates, {}", how),
        Table(lambda: listed, "Each rate and its 95% interval", None, 5),
    ]
    lengths: Blocks = [
        Heading("Mean stays, in {}", plural(fit.unit)),
        Table(lambda: stays.rename(columns=str.capitalize), "Each mean stay and its 95% interval"),
        Note("−2 log L = {}", f"{-2 * fit.log_likelihood:,.4f}"),
    ]
    numbers = {f"Rate from {a} to {b}": fit.rate(a, b) for a, b in fit.allowed[:_MOST_MOVES_NAMED]}
    return Answer(
        sentence,
        numbers | {"Log-likelihood": fit.log_likelihood},
        notes,
        picture=[dots, *most] if len(table) else (),
        beside=() if visits or fit.undetermined else [Diagram(fit.chain, height=300)],
        below=[Columns([rates, lengths], (3, 2))],
        python=["print(rates.table())", "print(rates.mean_stays())"],
    )


def _forecast(fit: RateFit, timed: Timed, settings: RateSettings) -> Answer:
    chain, start, time = fit.chain, start_of(fit, timed, settings), time_of(fit, settings)
    table, ends = fit.distribution(start, time), chain.absorbing_states()
    state = str(table["probability"][ends or list(chain.states)].idxmax())
    value, lower, upper = map(chance, table.T[state].tolist())
    sentence = Sentence(
        "From {}, the chance of {} {} {} {} is **{}** (95% interval {} to {}).",
        spoken(start),
        "having reached" if ends else "being in",
        spoken(state),
        "within" if ends else "after",
        *(chain.duration(time, 12), value, lower, upper),
    )
    remarks: list[Text] = [Note("Intervals are simulated, from {} sets of rates.", DRAWS)]
    if time > fit.longest:
        said = "Nobody was watched for longer than {}. Beyond that, the rates are assumed to hold."
        remarks.append(Note(said, chain.duration(fit.longest, 3)))

    def lines(height: int) -> go.Figure:
        history = chain.history(start, max(fit.longest, time))
        return shares_over_time(history, None, fit.unit, "Probability", height, time)

    figure = Figure(lines, "The fitted chance of each state over time", 350)
    return Answer(
        sentence,
        numbers_by_state("Chance of {}", chain.states, table["probability"]),
        remarks,
        [figure],
        [Table(lambda: table.rename(columns=str.capitalize), "Each state's chance and interval")],
        python=[f"print(rates.distribution({start!r}, {time!r}))"],
    )


def _observed(fit: RateFit, timed: Timed, _: RateSettings) -> Answer:
    shares, ends = fit.prevalence(), fit.chain.absorbing_states()
    gaps = (shares["observed"] - shares["fitted"]).abs().loc[: fit.well_watched]
    state = str(gaps.max().idxmax())
    time = float(gaps[state].idxmax())
    sentence = Sentence(
        "Up to {}, the fit is furthest from the data for {} after {}: **{}** fitted against **{}** "
        "observed.",
        *(fit.chain.duration(fit.well_watched, 3), spoken(state), fit.chain.duration(time, 3)),
        *(chance(shares[side][state][time]) for side in ("fitted", "observed")),
    )
    remark = Note(
        "Solid lines are fitted and dotted ones observed, by time since each subject's first row. "
        "After {} under a tenth of the subjects are still watched.{}",
        fit.chain.duration(fit.well_watched, 3),
        " A change is seen only at the next visit, so the dotted lines lag."
        * (fit.observed == "visits"),
    )

    def figure(table: Any, title: str) -> Blocks:
        sides = table["fitted"], table["observed"]
        return [Figure(partial(shares_over_time, *sides, fit.unit, title), title, 350)]

    pictures = [figure(shares, "Share in each state")]
    if ends and len(ends) < len(fit.states):
        alive = pd.concat({f"not yet in {names(ends, 'or')}": fit.survival()}, axis=1)
        pictures.append(figure(alive.swaplevel(axis=1), "Chance of not yet being absorbed"))
    return Answer(
        sentence,
        {"Largest gap": float(gaps[state][time])},
        [remark],
        [Columns(pictures)],
        python=["print(rates.prevalence())", *["print(rates.survival())"] * bool(ends)],
    )


def _groups(fit: RateFit, timed: Timed, settings: RateSettings) -> Answer:
    if (group := group_of(timed, settings)) is None:
        raise MarkovError("No column has one value for each subject, so there are no groups.")
    with progress("Fitting each group") as report:
        test = remember("rate groups", (fit, group), lambda: fit.compare_groups(group, report))
    tables = {f"{group} = {name}": one.table() for name, one in test.fits.items()}
    said = "There is **no clear sign** that the rates differ by {} (p {})."
    if test.p_value < LEVEL:
        said = "The rates **differ** by {} (p {})."
    p_value = "< 1e-16" if test.p_value < 1e-16 else f"= {format_number(test.p_value, 3)}"
    freedom = counted(test.degrees_of_freedom, "degree of freedom", "degrees of freedom")
    statistic = format_number(test.statistic)
    remarks = [Note("The likelihood-ratio statistic is {}, on {}.", statistic, freedom)]
    remarks += [
        Note("{}: {}", name, one.notes[0]) for name, one in test.fits.items() if one.undetermined
    ]

    def table() -> pd.DataFrame:
        rows = pd.concat(dict(zip(test.fits, tables.values(), strict=True)), names=["Group", None])
        return rows.droplevel(1).rename(columns=str.capitalize)

    return Answer(
        Sentence(said, group, p_value),
        {"Statistic": test.statistic, "p-value": test.p_value},
        remarks,
        [Figure(partial(rate_dots, tables, fit.unit), "Each group's rates", 380)],
        below=[Table(table, "Each group's rates and their 95% intervals", "Group")],
        python=[f"print(rates.compare_groups({group!r}))"],
    )
