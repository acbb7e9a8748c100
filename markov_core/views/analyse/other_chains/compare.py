"""What if? Any question's named numbers for each scenario, beside those of a baseline."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from markov_core.document.document import Document
from markov_core.errors import MarkovError, Undecided, quoted
from markov_core.files.export.code import python_snippet
from markov_core.plots.chain.analysis import difference_plane, scenario_bars
from markov_core.views.analyse.other_chains.scenarios import CompareSettings, Scenario
from markov_core.views.analyse.questions import QUESTIONS
from markov_core.views.analyse.rewards import WorthSettings
from markov_core.views.analyse.worth import TOTAL
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Figure, Table
from markov_core.views.host import remember
from markov_core.views.letters.swept_view import renamed
from markov_core.views.phrases import amount
from markov_core.views.sentences import Note, Notice, Sentence, Text, joined

NOW = "Now"

_ROUNDING = 1e-12
_DIGITS = 7


def answer(document: Document) -> Answer:
    settings = document[CompareSettings]
    numbers, remarks, python = comparison(document)
    if numbers.empty:
        said = "This question has **no numbers to compare** for this chain."
        return Answer(Sentence(said), remarks=remarks)
    differences = _differences(numbers)
    chosen = str(
        settings.number if settings.number in numbers.index else _most_changed(numbers, differences)
    )
    sentence, picture = _about_one(numbers, differences, chosen, bool(settings.scenarios))
    totals = [TOTAL.format(column.name) for column in document[WorthSettings].columns[:2]]
    both = len(totals) == 2 and set(totals) <= set(numbers.index) and len(differences.columns)
    ratios: dict[str, float] = {}
    if both and settings.number is None and differences.loc[totals].to_numpy().any():
        names = [column.name for column in document[WorthSettings].columns[:2]]
        sentence, picture, ratios = _about_two(numbers, differences.loc[totals].set_axis(names))

    def table() -> pd.DataFrame:
        changes = differences.add_prefix("Change: " if len(differences.columns) > 1 else "")
        changes = changes if len(changes.columns) != 1 else changes.set_axis(["Change"], axis=1)
        if ratios:
            changes.loc["Ratio of the changes"] = list(ratios.values())
        whole = pd.concat([numbers, changes], axis="columns")
        return whole[(whole != 0).any(axis="columns") | (whole.index == chosen)]

    named = {f"{name}: {case}": numbers[case][name] for name in numbers.index for case in numbers}
    return Answer(
        sentence,
        named | {f"Ratio of the changes: {case}": ratio for case, ratio in ratios.items()},
        remarks,
        picture=[*picture, Table(table, "Each number in each scenario", "", _DIGITS)],
        python=python,
    )


class Comparison(NamedTuple):
    numbers: pd.DataFrame
    """A column a scenario, and one for the present chain if no scenario is the same."""
    remarks: Blocks
    python: list[str]


def comparison(document: Document) -> Comparison:
    """The answer and the control that lists its numbers share one."""
    return remember("comparison", document, lambda: _comparison(document))


def _comparison(document: Document) -> Comparison:
    settings, python = document[CompareSettings], []
    view, scenarios = QUESTIONS[settings.question_of(document)], settings.scenarios
    cases: dict[str, Scenario | None] = {one.name: one for one in scenarios if one.present_names}
    present = {name for name, one in cases.items() if one and one.is_present(document)}
    if not present:
        cases[NOW if NOW not in cases else f"{NOW}, not kept"] = None
    remarks: list[Text] = [
        Note("{} is set aside, since it is of another chain.", quoted(one.name))
        for one in scenarios
        if not one.present_names
    ]
    columns: dict[str, Any] = {}
    asked = document[view.settings].explicit(document.model)
    for name, scenario in cases.items():
        try:
            case = scenario.aligned(document, asked) if scenario else document.put(asked)
            found = view.answer(case.model, case[view.settings])
            own = scenario.names_in(document.model) if scenario and scenario.model.rules else {}
            columns[name] = dict(
                zip(renamed(list(found.numbers), own), found.numbers.values(), strict=True)
            )
            script = python_snippet(case.model, found.python).splitlines()[2:]
            python += ["", f"print({name!r})", *script]
        except MarkovError as error:
            if not scenario or name in present:
                raise
            cause = error.question if isinstance(error, Undecided) else error
            columns[name] = {}
            remarks.append(Notice("{} has no answer. {}", quoted(name), cause))
    index = list(dict.fromkeys(name for named in columns.values() for name in named))
    return Comparison(pd.DataFrame(columns, index, dtype=float), remarks, python)


def _differences(numbers: pd.DataFrame) -> pd.DataFrame:
    """From the first column. Equal infinities, and what rounding leaves, are no difference."""
    baseline, others = numbers.iloc[:, :1].to_numpy(), numbers.iloc[:, 1:]
    with np.errstate(invalid="ignore"):
        return (others - baseline).mask(np.isclose(others, baseline, _ROUNDING, 0), 0)


def _most_changed(numbers: pd.DataFrame, differences: pd.DataFrame) -> str:
    """Of shares, the one that changes most; else the first number that changes."""
    changes = differences.abs().fillna(0).to_numpy().max(axis=1, initial=0)
    shares = (numbers.abs().max(axis=1) <= 1).to_numpy()
    first = int(np.argmax(changes > 0))
    most = int(np.where(shares, changes, 0).round(12).argmax())
    return str(numbers.index[most if shares[first] else first])


def _change(value: float) -> str:
    return f"{'+' * bool(value > 0)}{amount(value)}"


def _about_one(
    numbers: pd.DataFrame, differences: pd.DataFrame, name: str, any_kept: bool
) -> tuple[Sentence, Blocks]:
    values: Any = numbers.loc[name]
    changes: Any = differences.loc[name]
    figure = Figure(partial(scenario_bars, values, name), "The number in each scenario", 250)
    baseline = "undefined" if pd.isna(values.iloc[0]) else amount(values.iloc[0])
    opening = Text("{} is **{}**", name, baseline)
    if differences.columns.empty:
        hint = "Keep this as the baseline, then edit it"
        hint = "Change the chain or its rewards" if any_kept else hint
        return Sentence("{}. {} to see the difference.", opening, hint), [figure]
    others = [
        Text(
            "**{}** ({}) for {}",
            amount(values[case]),
            _change(change) if change else "no change",
            quoted(case),
        )
        for case, change in changes.dropna().items()
    ]
    first = Text("{} for {}", opening, quoted(values.index[0]))
    return Sentence("{}.", joined([first, *others])), [figure]


def _about_two(
    numbers: pd.DataFrame, changes: pd.DataFrame
) -> tuple[Sentence, Blocks, dict[str, float]]:
    """The first column's change for each unit of the second's: a cost-effectiveness ratio."""
    (cost, effect), parts, ratios = changes.index, [], {}
    for case, (extra, gained) in changes.items():
        ratios[str(case)] = ratio = extra / gained if gained else np.nan
        moved = quoted(case), cost, _change(extra), effect, _change(gained)
        said = Text("{} changes {} by {} and {} by {}", *moved)
        if extra * gained:
            said = Text("{}: a ratio of **{}** for each unit of {}", said, amount(ratio), effect)
        parts += [said] * (not np.isnan(extra * gained))
    baseline = str(numbers.columns[0])
    figure = Figure(
        partial(difference_plane, changes, baseline),
        "Each scenario's two differences from the baseline",
        270,
    )
    return Sentence("Against {}, {}.", quoted(baseline), joined(parts, "; ")), [figure], ratios
