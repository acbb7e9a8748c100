"""A chain for each of two groups or periods, side by side."""

from dataclasses import replace
from functools import partial

import pandas as pd
from scipy import special

from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.estimation.checks.homogeneity import middle_time
from markov_core.estimation.checks.verdicts import LEVEL
from markov_core.estimation.fitting import Fit
from markov_core.plots import fit as figures
from markov_core.plots.fit.estimates import clarity, clearest
from markov_core.plots.fit.rows import colours
from markov_core.views.answer import Answer
from markov_core.views.blocks import MAX_TABLE_ROWS, Blocks, Columns, Diagram, Figure, Table
from markov_core.views.fit.settings import FitView
from markov_core.views.fit.study import HEIGHT, Study, known, shares_table
from markov_core.views.host import remember
from markov_core.views.phrases import chance
from markov_core.views.sentences import Heading, Note, Sentence, Text

_DAY = 86_400
_MOST_DRAWN = 12
"""Two diagrams of more states than this cannot be read side by side."""


def chosen_groups(study: Study, view: FitView) -> tuple[str, str, str]:
    """The attribute and two of its values: by default the largest groups."""
    by = study.attribute(view.by)
    names = study.groups(by)
    first = known(view.first, names) or next(name for name in names if name != view.second)
    others = [name for name in names if name != first]
    return by, first, known(view.second, others) or others[0]


def chosen_spans(result: Fit, view: FitView) -> tuple[str, str, str, str]:
    """The start and end of each. By default the second starts at the middle step."""
    middle, data = remember("fit middle", result, lambda: middle_time(result)), result.data
    end = start = f"{middle:.15g}"
    if data.dated and data.times is not None:
        when = pd.Timestamp(middle, unit="s")
        end = start = f"{when:%Y-%m-%d %H:%M:%S}"
        if not (data.times % _DAY).any():
            end = start = f"{when:%Y-%m-%d}"
        elif min(middle - data.times.min(), data.times.max() - middle) > 7 * _DAY:
            end, start = f"{when - pd.Timedelta(days=1):%Y-%m-%d}", f"{when:%Y-%m-%d}"
    end = end if view.first_end is None else view.first_end
    start = start if view.second_start is None else view.second_start
    return view.first_start, end, start, view.second_end


def two_parts(study: Study, view: FitView) -> tuple[Study, Study]:
    """The two fits that the view compares."""
    if view.view == "groups":
        by, *names = chosen_groups(study, view)
        makers = [partial(study.of_group, by, name) for name in names]
    else:
        spans = chosen_spans(study.fit, view)
        makers = [partial(study.between, *spans[:2]), partial(study.between, *spans[2:])]
    inputs = study, [make.args for make in makers], view.view
    return remember("fit parts", inputs, lambda: (makers[0](), makers[1]()))


def groups(study: Study, view: FitView) -> Answer:
    by, *names = chosen_groups(study, view)
    found = _compared(study, two_parts(study, replace(view, view="groups")))
    if (study.fit.counted.totals % 1).any():
        return found
    check = study.fit.check_groups(by, names)
    if check.test.rejects:
        return replace(found, remarks=[*found.remarks, Text("{}", check)])
    return _led_by(Sentence("{}", check), found)


def periods(study: Study, view: FitView) -> Answer:
    first, second = two_parts(study, replace(view, view="periods"))
    found, table = _compared(study, (first, second)), first.fit.difference(second.fit)
    # Bonferroni's bound on the chance that any of so many differences is this clear.
    deviations = clarity(table).max() * special.ndtri(1 - LEVEL / 2)
    if 2 * special.ndtr(-deviations) * len(table) < LEVEL:
        return found
    said = "Among {}, **no single difference** is clearer than chance would make it."
    return _led_by(Sentence(said, counted(len(table), "transition")), found)


def _led_by(verdict: Sentence, found: Answer) -> Answer:
    """Where chance explains it, the clearest of many differences is not the news."""
    return replace(found, sentence=verdict, remarks=[*found.remarks, Text("{}", found.sentence)])


def attributes(study: Study, _: FitView) -> Answer:
    tests, significant = study.group_tests, study.significant_attributes
    tried = counted(len(tests), "attribute")
    sentence = Sentence("Of {}, **none** shows a clear difference between its groups.", tried)
    if significant:
        sentence = Sentence(
            "Of {}, the chain differs most clearly by **{}**.{}",
            tried,
            significant[0],
            f" It also differs by {listing(significant[1:], 6, spell=str)}."
            if significant[1:]
            else "",
        )
    rows = {
        by: (
            len(study.groups(by)),
            "differ" if by in significant else "too few to tell" if test.thin else "no clear sign",
            test.figures,
        )
        for by, test in tests.items()
    }
    table = pd.DataFrame.from_dict(rows, "index", columns=["groups", "verdict", "test"])
    note = Note(
        "The verdicts allow for trying so many attributes, by Holm's method. Each is tested on its "
        "own, so one may only stand in for another."
    )
    return study.answer(
        sentence,
        f"for by in {list(tests)!r}:",
        "    print(by, result.check_groups(by))",
        numbers={"Attributes that matter": len(significant)},
        picture=[Table(lambda: table, "Whether the groups of each attribute differ", "Attribute")],
        below=[note],
    )


def _compared(study: Study, parts: tuple[Study, Study]) -> Answer:
    (first, second), names = parts, [part.parts[-1] for part in parts]
    table = first.fit.difference(second.fit)
    if table.empty:
        raise MarkovError("The two parts have no state in common that both leave. Choose others.")
    table = clearest(table, MAX_TABLE_ROWS)
    top = table.iloc[0]
    sentence = Sentence(
        "The clearest difference is from {} to {}: **{}** ({}) against **{}** ({}).",
        quoted(top["from"]),
        quoted(top["to"]),
        *(chance(top["first"]), names[0], chance(top["second"]), names[1]),
    )
    diagrams: list[Blocks] = [
        [Heading("{}: {}", label, name), _diagram(part.fit, study)]
        for label, name, part in zip(("First", "Second"), names, parts, strict=True)
    ]
    dots = Figure(
        partial(figures.differences, table, names=names), "The clearest differences", HEIGHT
    )
    lines = [
        part.python[-1].replace("result", name, 1)
        for name, part in zip(("first", "second"), parts, strict=True)
        if part.python
    ]
    note = Note(
        "First: {}. Second: {}. The bars are 95% intervals, which take the two as independent. "
        "Among many differences, one in twenty stands clear of 0 by chance.",
        *names,
    )
    return study.answer(
        sentence,
        *lines,
        "print(first.difference(second))",
        numbers={"Clearest difference": float(top["difference"])},
        picture=[Columns([[dots], [shares_table(table, "Differences with intervals", None)]])],
        below=[note, *[Columns(diagrams)] * (len(study.fit.states) <= _MOST_DRAWN)],
    )


def _diagram(part: Fit, whole: Study) -> Diagram:
    """Each state has the colour and the place that it has in the whole."""
    options = {"traffic": part.counted.totals, "colours": colours(whole.fit, part.states)}
    return Diagram(part.chain, (whole.model and whole.model.places) or None, HEIGHT, False, options)
