"""As much as could be read of some data: its columns, then its sequences or a question."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise
from typing import Any

from markov_core.errors import MarkovError, Undecided, arguments, truncated
from markov_core.estimation.data.relabelling import renamed
from markov_core.estimation.data.sequences import GAP, Sequences
from markov_core.files.choices import Choices
from markov_core.files.plan.proposal import preview, propose
from markov_core.files.sequence_file import open_tables, read_tables
from markov_core.files.source import Source
from markov_core.files.table.table import Table
from markov_core.numerics import Progress

_LONGEST_NAME = 24
_LONGEST_TEXT_IN_PYTHON = 2_000


@dataclass(eq=False)
class Attempt:
    choices: Choices
    """With all that could be worked out filled in."""
    table: Table | None = None
    """The first file, if it could be opened."""
    sequences: Sequences | None = None
    problem: MarkovError | None = None
    _previews: dict[int, list[str]] = field(default_factory=dict)

    def preview(self, at: int) -> list[str]:
        """The first sequences that one of the question's options gives, on a sample."""
        if at not in self._previews:
            self._previews[at] = []
            with suppress(MarkovError):
                if self.table and isinstance(self.problem, Undecided):
                    choices = replace(self.table.found, **self.problem.options[at])
                    self._previews[at] = first_sequences(preview(self.table, choices), 3, 6)
        return self._previews[at]


def attempt(
    sources: Sequence[Source], choices: Choices, progress: Progress | None = None
) -> Attempt:
    result = Attempt(choices)
    try:
        tables = open_tables(sources, choices)
        result.table, result.choices = tables[0], tables[0].found
        result.sequences, result.choices = read_tables(tables, progress)
    except MarkovError as error:
        result.problem = error.with_traceback(None)  # It would hold on to every row read.
        options = error.options if isinstance(error, Undecided) else []
        with suppress(MarkovError):
            if result.table:
                open_still = {name: getattr(choices, name) for one in options for name in one}
                likeliest = propose(result.table, result.table.found, ask=False).choices
                result.choices = replace(likeliest, **open_still)
    return result


def given(choices: Choices) -> dict[str, Any]:
    """The keywords that are not at their defaults."""
    usual = vars(Choices())
    return {name: value for name, value in vars(choices).items() if value is not usual[name]}


def first_sequences(data: Sequences, sequences: int = 4, steps: int = 9) -> list[str]:
    """Such as "ann: home → cart", a line each."""
    lines = []
    for at, (start, stop) in enumerate(islice(pairwise(data.offsets), sequences)):
        places = range(start, min(stop, start + steps))
        path = " → ".join([_observation(data, p) for p in places] + ["…"] * int(stop > places.stop))
        who = "" if data.subjects is None else f"{truncated(data.subjects[at], _LONGEST_NAME)}: "
        lines.append(who + path + ("" if data.weights is None else f"  × {data.weights[at]:,g}"))
    return lines


def _observation(data: Sequences, place: int) -> str:
    if data.codes[place] == GAP:
        return "(gap)"
    if data.values is not None and len(data.states) == 1:
        return f"{data.values[place]:g}"
    return truncated(data.states[data.codes[place]], _LONGEST_NAME)


@dataclass(frozen=True, eq=False)
class Loaded:
    """Data that were read, for a page to work on."""

    sequences: Sequences
    title: str
    choices: Choices
    """With every choice filled in."""
    names: dict[str, str]
    """The new names that were given to states."""
    python: list[str]
    """Lines that leave the same sequences in `data`."""


def loaded(
    result: Attempt,
    title: str,
    sources: Sequence[Source],
    choices: Choices,
    names: Mapping[str, str],
    text: str = "",
) -> Loaded:
    assert result.sequences is not None
    data = result.sequences
    names = {old: new for old, new in names.items() if old != new and old in data.states}
    files = [source.name for source in sources]
    file = repr(files[0] if len(files) == 1 else files)
    if text:
        file = f"{text!r}.encode()" if len(text) <= _LONGEST_TEXT_IN_PYTHON else "'pasted.txt'"
    python = [f"data = mc.read_sequences({arguments(file, **given(choices))})"]
    python += [f"data = mc.renamed(data, {names!r})"] * bool(names)
    return Loaded(renamed(data, names) if names else data, title, result.choices, names, python)
