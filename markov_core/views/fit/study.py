"""A fit together with what its answers say about it: its name, its source and its Python."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import compress, takewhile
from typing import Any

import pandas as pd

from markov_core.caching import cached_property
from markov_core.document.chain_model import ChainModel, Start
from markov_core.errors import MarkovError, arguments, counted
from markov_core.estimation.checks.verdicts import LEVEL, HypothesisTest
from markov_core.estimation.data.sequences import Sequences
from markov_core.estimation.fitting import Fit, fit
from markov_core.estimation.parts import MAX_GROUPS
from markov_core.labels import labels
from markov_core.numerics import top_k
from markov_core.probabilities import format_cell
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Table
from markov_core.views.fit.settings import FitChoices, FitSettings
from markov_core.views.host import remember
from markov_core.views.phrases import chance
from markov_core.views.sentences import Note, Notice, Sentence, Text

HEIGHT = 330
"""Of a figure, in pixels."""

_AMOUNTS = ["count", "out of", "sequences", "converted", "conversions"]


@dataclass(frozen=True, eq=False)
class Study:
    fit: Fit
    title: str
    """What the data are called."""
    python: tuple[str, ...] = ()
    """The lines that make `result`."""
    parts: tuple[str, ...] = ()
    """Which of the data were fitted, if not all."""
    options: tuple[str, ...] = ()
    """The keywords given to `fit`, and the `parts`."""

    @cached_property
    def model(self) -> ChainModel | None:
        """The chain for other pages, started as the data start; None while there is a question."""
        result = self.fit
        if result.question:
            return None
        shares = {state: format_cell(share) for state, share in result.start.items()}
        start: Start = shares if len(shares) > 1 else next(iter(shares))
        order = [f"order {result.order}"] * (result.order > 1)
        return ChainModel.of(
            result.chain, ", ".join([f"Fitted to {self.title}", *self.parts, *order]), start
        )

    def answer(self, sentence: Sentence, *python: str, **blocks: Any) -> Answer:
        """An answer about this fit. `python` are the lines that follow those of `result`."""
        lines = [*self.python, *python] if self.python else []
        if self.parts:
            only = Note("This is only a part of the data: {}.", ", ".join(self.parts))
            blocks["remarks"] = [only, *blocks.get("remarks", ())]
        return Answer(
            sentence, python=lines, model=self.model, provenance=self.provenance, **blocks
        )

    @property
    def provenance(self) -> Blocks:
        result, data = self.fit, self.fit.data
        how = [f"order {result.order}", *self.parts]
        how += [f"pseudocount {format_cell(result.pseudocount)}"] * bool(result.pseudocount)
        unseen = ["A sequence that stops is taken to go on unseen."] * (result.stops == "unseen")
        return [
            Text("**{}**{}", self.title, f": {data.description}." * bool(data.description)),
            *(Note("{}", note) for note in data.notes),
            Text("The fit: {}; {}.", counted(result.total, "transition"), ", ".join(how)),
            Note("{}", " ".join([*result.notes, *unseen, self.unit])),
        ]

    @property
    def notes(self) -> Blocks:
        said = " ".join(self.fit.notes)
        return [(Notice if self.fit.ran_out else Note)("{}", said)] if said else []

    @property
    def unit(self) -> str:
        """What the intervals take as independent."""
        if not self.fit.clustered:
            return "The intervals take each step as independent, given the state it leaves."
        subjects = counted(round(self.fit.clusters.count), "subject")
        return f"The intervals allow for differences between the {subjects}."

    @cached_property
    def attributes(self) -> list[str]:
        """Those that part the sequences into groups, the ones with fewest groups first."""
        sizes = {
            name: values.unique().dropna().size for name, values in self.fit.data.groups.items()
        }
        usable = [name for name, size in sizes.items() if 2 <= size <= MAX_GROUPS]
        return sorted(usable, key=lambda name: sizes[name] > 12)

    @cached_property
    def group_tests(self) -> dict[str, HypothesisTest]:
        """For each attribute, whether its groups follow one chain; the smallest p first."""
        tests = {by: self.fit.check_groups(by).test for by in self.attributes}
        return dict(sorted(tests.items(), key=lambda pair: pair[1].p))

    @property
    def significant_attributes(self) -> list[str]:
        """Those whose groups differ, allowing for the number tried by Holm's method (1979)."""
        tests = self.group_tests
        clear = (test.p * (len(tests) - at) < LEVEL for at, test in enumerate(tests.values()))
        return list(compress(tests, takewhile(bool, clear)))

    def attribute(self, chosen: str | None) -> str:
        if not self.attributes:
            raise MarkovError(
                "These data have no groups. Upload several files at once, or a file with a column, "
                "such as a region, that stays the same for each subject."
            )
        return known(chosen, self.attributes) or self.attributes[0]

    def groups(self, by: str) -> list[str]:
        return group_names(self.fit.data, by)

    def of_group(self, by: str, group: str) -> "Study":
        line = f"result = result.by_group({by!r})[{group!r}]"
        return self._part(self.fit.of_group(by, group), f"{by} = {group}", line)

    def between(self, start: str, end: str) -> "Study":
        span = [start.strip() or None, end.strip() or None]
        line = "result = result.between({!r}, {!r})".format(*span)
        return self._part(self.fit.between(*span), span_words(start, end), line)

    def _part(self, part: Fit, words: str, line: str) -> "Study":
        python, parts = (*self.python, line) if self.python else (), (*self.parts, words)
        return replace(self, fit=part, python=python, parts=parts, options=(*self.options, words))


def known(name: str | None, names: Collection[str]) -> str | None:
    return name if name is not None and name in names else None


def group_names(data: Sequences, by: str) -> list[str]:
    """The values of an attribute, the commonest first."""
    sizes = data.groups[by].value_counts()
    return labels(sizes.index[top_k(sizes, min(MAX_GROUPS, (sizes > 0).sum()), ranked=True)])


def span_words(start: str, end: str) -> str:
    ends = {"from": start.strip(), "up to": end.strip()}
    return " ".join(f"{word} {when}" for word, when in ends.items() if when) or "at all times"


def shares_table(frame: pd.DataFrame, alt: str, rows: str | None = "State") -> Table:
    """A table whose columns of decimals are shares, apart from those that count."""
    shares = frame.select_dtypes(float).columns.difference(_AMOUNTS)
    return Table(lambda: frame, alt, rows, 3, list(shares))


def with_interval(share: float, low: float, high: float) -> Text:
    return Text("**{}** (95% interval {} to {})", *map(chance, (share, low, high)))


def as_counted(data: Sequences) -> Fit:
    """With nothing chosen. It knows which of the data's own states have no exit."""
    return remember("fit as counted", data, lambda: fit(data))


def real_ends(data: Sequences, said: Mapping[str, bool]) -> list[str]:
    usual = as_counted(data)
    return [state for state in usual.no_exit if said.get(state, state in usual.absorbing)]


def study_of(
    data: Sequences, title: str, reading: str, settings: FitSettings, choices: FitChoices
) -> Study:
    """`reading` is the Python that makes `data`, if there is any."""
    keywords = {
        "order": settings.order if settings.order > 1 else None,
        "pseudocount": None if settings.pseudocount.strip() in ("", "0") else settings.pseudocount,
        "absorbing": real_ends(data, choices.ends) if choices.ends else None,
        "stops": choices.stops,
        "goal": known(choices.goal, data.states),
        "clustered": None if settings.clustered else False,
    }
    given: dict[str, Any] = {name: value for name, value in keywords.items() if value is not None}
    python = (reading, f"result = mc.fit({arguments('data', **given)})") if reading else ()
    study = Study(
        fit(data, **given) if given else as_counted(data), title, python, options=tuple(given)
    )
    if choices.by in data.groups and choices.group in study.groups(str(choices.by)):
        study = study.of_group(str(choices.by), str(choices.group))
    if choices.start.strip() or choices.end.strip():
        study = study.between(choices.start, choices.end)
    return study
