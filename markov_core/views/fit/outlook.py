"""Where the fitted chain is heading."""

from functools import partial

import pandas as pd

from markov_core.chain.units import plural
from markov_core.errors import quoted
from markov_core.estimation.attribution import chosen_conversion
from markov_core.estimation.fitting import Fit
from markov_core.plots import fit as figures
from markov_core.views.answer import Answer
from markov_core.views.blocks import Figure, Table
from markov_core.views.fit.estimates import diagram
from markov_core.views.fit.journeys import ends_of
from markov_core.views.fit.settings import FitView
from markov_core.views.fit.study import HEIGHT, Study, shares_table, with_interval
from markov_core.views.phrases import chance, numbers_by_state
from markov_core.views.sentences import Note, Sentence, Text

_FROM_STARTS = ", result.first_seen / result.first_seen.sum()"


def is_under_way(result: Fit) -> bool:
    """Some sequence has yet to end."""
    return bool(result.latest_shares.drop(list(result.absorbing)).any())


def long_run(study: Study, _: FitView) -> Answer:
    result = study.fit
    result.check_decided()
    if result.absorbing or result.closed_classes > 1:
        return _endings(study)
    table = result.stationary_intervals()
    top = str(table["share"].idxmax())
    return study.answer(
        Sentence(
            "In the long run the chain spends {} of its time in {}.",
            with_interval(*table.loc[top]),
            quoted(top),
        ),
        "print(result.stationary_intervals())",
        numbers=numbers_by_state("Long-run share of {}", result.next_states, table["share"]),
        picture=[
            Figure(partial(figures.long_run, result), "Long-run shares with intervals", HEIGHT)
        ],
        beside=[shares_table(table, "Long-run shares with their 95% intervals")],
        below=[Note("{}", study.unit), *study.notes],
    )


def _endings(study: Study) -> Answer:
    result, table = study.fit, study.fit.endings()
    chances = table["probability"]
    end = str(chances.idxmax())
    if ends_of(result) and not result.data.pairs and chosen_conversion(result) in chances:
        end = chosen_conversion(result)
    figure = (
        with_interval(*table.loc[end]) if "low" in table else Text("**{}**", chance(chances[end]))
    )
    template = "A sequence ends in {} with probability {}."
    if end not in result.absorbing:
        template = "In the long run, a sequence is in {} with probability {}."
    unseen = " One that stops short is taken to go on unseen." * (result.stops == "unseen")
    if len(table) == 1 < len(result.states) and end in result.absorbing and result.order == 1:
        return _time_to_end(study, end, unseen)
    if len(table) == 1:
        unseen += " This is the only end, so the chain reaches it sooner or later."
    return study.answer(
        Sentence(template, quoted(end), figure),
        "print(result.endings())",
        numbers=numbers_by_state("Chance of ending in {}", list(table.index), chances),
        picture=[Figure(partial(figures.endings, result), "Where the sequences end", HEIGHT)],
        beside=[shares_table(table, "The chance of ending in each state")],
        below=[Note("The sequences start as they do in the data.{}", unseen), *study.notes],
    )


def _time_to_end(study: Study, end: str, unseen: str) -> Answer:
    """With one end the chance is certain, so what matters is how long it takes."""
    result, chain = study.fit, study.fit.chain
    times = chain.hitting_times(end)
    mean = sum(float(share) * times[state] for state, share in result.start.items())
    table = times.drop(end).to_frame(f"mean {plural(chain.unit)} to go")
    note = Note(
        "The sequences start as they do in the data, and the chain holds for good.{}", unseen
    )
    return study.answer(
        Sentence(
            "{} is the only end. A sequence gets there after **{}** on average.",
            quoted(end),
            chain.duration(mean, 3),
        ),
        f"print(result.chain.hitting_times({end!r}))",
        numbers={"Mean time to the end": mean},
        picture=[diagram(result)],
        beside=[Table(lambda: table, "The mean time to the end from each state", "From", 3)],
        below=[note, *study.notes],
    )


def forecast(study: Study, view: FitView) -> Answer:
    result = study.fit
    ended = not is_under_way(result)
    start = result.first_seen / result.first_seen.sum() if ended else None
    table = result.forecast(view.horizon, start)
    now, then = table["share"].xs(0), pd.DataFrame(table.xs(view.horizon))
    state = str((then["share"] - now).abs().idxmax())
    sentence = Sentence(
        "In {}, the share in {} goes from {} to {}. No state changes more.",
        result.chain.duration(view.horizon),
        quoted(state),
        chance(now[state]),
        with_interval(*then.loc[state]),
    )
    if ended:
        sentence = Sentence("Every sequence has ended, so this follows new ones. {}", sentence)
    bands = partial(figures.forecast, result, table)
    ends = shares_table(then.assign(today=now)[["today", *then]], "Shares today and ahead")
    note = Note(
        "It starts from where the sequences were {} seen, and supposes that the {}chain holds "
        "from now on. The band is the uncertainty of the expected share.",
        "first" if ended else "last",
        "first-order " * (result.order > 1),
    )
    return study.answer(
        sentence,
        f"print(result.forecast({view.horizon}{_FROM_STARTS * ended}))",
        numbers=numbers_by_state("Forecast share of {}", result.next_states, then["share"]),
        picture=[Figure(bands, "The forecast share of each state, with its band", HEIGHT)],
        beside=[ends],
        below=[note],
    )
