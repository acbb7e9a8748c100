"""Journeys to a goal: how far they get, which states they depend on, and whose convert."""

from functools import partial

import numpy as np

from markov_core.errors import MarkovError, Undecided, counted, quoted
from markov_core.estimation.attribution import chosen_conversion
from markov_core.estimation.fitting import Fit
from markov_core.estimation.stops import EXIT
from markov_core.numerics import top_k
from markov_core.plots import fit as figures
from markov_core.views.answer import Answer
from markov_core.views.blocks import Figure
from markov_core.views.fit.settings import FitView
from markov_core.views.fit.study import HEIGHT, Study, known, shares_table, with_interval
from markov_core.views.phrases import chance, numbers_by_state
from markov_core.views.sentences import Note, Sentence, Text, joined

_OFFERED_GOALS = 5
_MOST_GROUPS_NAMED = 4


def ends_of(result: Fit) -> list[str]:
    """What a conversion could be, without cutting any sequence."""
    return [state for state in result.absorbing if state != EXIT]


def conversion_of(result: Fit, view: FitView) -> str:
    """With no end to aim at, the states in which a visit most often stops are offered."""
    if ends_of(result):
        return chosen_conversion(result, result.goal or known(view.conversion, ends_of(result)))
    if result.goal is not None:
        raise MarkovError(f"None of these sequences reaches {quoted(result.goal)}.")
    first, states = result.first_order, np.array(result.next_states)
    exits = first.steps[:, states == EXIT].sum(axis=1)
    stopping = np.where(states == EXIT, -1, 1 - (first.totals - exits) / first.visits)
    most = min(_OFFERED_GOALS, int(np.count_nonzero(states != EXIT)))
    goals = states[top_k(stopping, most, ranked=True)].tolist()
    question = "Which state is the goal? Each sequence is cut where it first gets there."
    raise Undecided(question, [{"goal": goal} for goal in goals], goals)


def _rate(result: Fit, end: str) -> Text:
    converted, total = result.last_seen[end], result.first_seen.sum()
    if converted == total:
        return Text(
            "All {} end in {}, so the data give no conversion rate.",
            counted(total, "sequence"),
            quoted(end),
        )
    counts = f"{converted:,.12g} of {counted(total, 'sequence')}"
    return Text("{} reach {}: **{}**.", counts, quoted(end), chance(converted / total, 4))


def funnel(study: Study, view: FitView) -> Answer:
    result, end = study.fit, conversion_of(study.fit, view)
    stages = [stage for stage in view.stages if stage in result.next_states and stage != end]
    table = result.funnel(stages or None, end)
    kept = table["of the stage before"].to_numpy()[1:]
    at, sentence = int(np.nanargmin(kept)), Sentence("{}", _rate(result, end))
    if len(kept) > 1 and kept[at] < 1:
        where = quoted(table.index[at + 1]), chance(1 - kept[at])
        template = "{} The steepest drop is before {}, where **{}** get no further."
        sentence = Sentence(template, _rate(result, end), *where)
    share = float(table["share"].iloc[-1])
    return study.answer(
        sentence,
        f"print(result.funnel({stages or None!r}, {end!r}))",
        numbers={"Share that reach the goal": share} if share < 1 else {},
        picture=[Figure(partial(figures.funnel, result, table), "The funnel to the goal", HEIGHT)],
        beside=[shares_table(table, "How many sequences reach each stage", "Stage")],
        below=[
            Note("These are counts. A sequence counts for a stage if it reaches it or a later one.")
        ],
    )


def attribution(study: Study, view: FitView) -> Answer:
    result, end = study.fit, conversion_of(study.fit, view)
    credit = result.attribution(end)
    effects = credit.table["removal effect"]
    numbers = numbers_by_state("Removal effect of {}", list(effects.index), effects)
    rate = _rate(result, end)
    if credit.interval and len(result.absorbing) == 1:
        rate = Text("With no other end, every path reaches {} sooner or later.", quoted(end))
    elif credit.interval:
        numbers["Chance of converting"] = float(credit.probability)
        figure = with_interval(credit.probability, *credit.interval)
        rate = Text("A path ends in {} with probability {}.", quoted(end), figure)
    python = f"print(result.attribution({end!r}).table)"
    if effects.empty:
        return study.answer(Sentence("{}", rate), python, numbers=numbers)
    top = quoted(effects.idxmax()), chance(effects.max())
    table = credit.intervals.join(credit.table[["share", "conversions"]])
    ranked = table.sort_values("removal effect", ascending=False, kind="stable")
    dots = partial(figures.attribution, result, conversion=end)
    note = Note(
        "A state's removal effect is the share of conversions lost if every path that reaches it "
        "fails, and credit is shared in proportion. It is solved on the first-order counts, with "
        "no pseudocount. It describes the paths, and does not prove a cause."
    )
    return study.answer(
        Sentence("{} Without {}, **{}** of those would be lost.", rate, *top),
        python,
        numbers=numbers,
        picture=[Figure(dots, "Each state's removal effect, with its interval", HEIGHT)],
        beside=[shares_table(ranked, "Removal effects, shares and conversions")],
        below=[note],
    )


def by_group(study: Study, view: FitView) -> Answer:
    result, end, by = study.fit, conversion_of(study.fit, view), study.attribute(view.by)
    table = result.conversion_by_group(by, end)
    python = f"print(result.conversion_by_group({by!r}, {end!r}))"
    if (table["converted"] == table["sequences"]).all():
        return study.answer(Sentence("{}", _rate(result, end)), python)
    # The surest claims: a small group does not lead the sentence by luck.
    best, worst = str(table["low"].idxmax()), str(table["high"].idxmin())
    if best == worst or table["probability"][best] < table["probability"][worst]:
        best, worst = str(table["probability"].idxmax()), str(table["probability"].idxmin())
    overlap = table["low"][best] <= table["high"][worst]
    chances, few = table["probability"], len(table) <= _MOST_GROUPS_NAMED
    named = chances.sort_values(ascending=False, kind="stable") if few else chances[[best, worst]]
    each = [Text("**{}** for {}", chance(share), quoted(name)) for name, share in named.items()]
    sentence = Sentence(
        "By {}, the chance of reaching {} is {}.{}{}",
        by,
        quoted(end),
        joined(each, last=" and "),
        f" That is the clearest gap among {len(table):,} groups." * (not few),
        " Their intervals overlap." * bool(overlap),
    )
    dots = partial(figures.conversion_by_group, table)
    return study.answer(
        sentence,
        python,
        numbers=numbers_by_state("Conversion of {}", list(table.index), table["probability"]),
        picture=[Figure(dots, "The chance of converting in each group", HEIGHT)],
        beside=[shares_table(table, "Conversion by group", "Group")],
        below=[Note("Each group has a chain of its own. {}", study.unit)],
    )
