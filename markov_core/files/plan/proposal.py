"""Proposing a plan: settle one question after another, and ask those that the file leaves open.

Each step lists the readings that the data allow for one role. A reading that the headers name
plainly is taken. Otherwise each is carried out on the sample, and if they give different counts
the user is asked.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

import numpy as np

from markov_core.errors import MarkovError, Undecided
from markov_core.estimation.data.sequences import Sequences
from markov_core.files.choices import Choices
from markov_core.files.plan import (
    layouts,
    ordering,
    panels,
    paths,
    spells,
    subjects,
    tallies,
    values,
)
from markov_core.files.plan.questions import Option, Question
from markov_core.files.plan.sample import Sample
from markov_core.files.sequences.assembly import carry_out
from markov_core.files.sequences.plan import Plan
from markov_core.files.table.cells import Unreadable
from markov_core.files.table.table import Table

MAX_QUESTIONS = 3
"""The last question about a file takes in all that are still open."""
MAX_OPTIONS = 24

Step = Callable[[Sample, Choices], Question | None]
_STEPS: dict[Step, tuple[str, ...]] = {
    layouts.layout: ("layout", "state"),
    paths.step_mark: (),
    subjects.subject: ("subject",),
    ordering.time: ("time",),
    ordering.direction: ("time_order",),
    ordering.date_order: ("dates",),
    panels.following_rows: (),
    values.starts_and_stops: ("where",),
    ordering.ties: ("ties",),
    spells.until: ("until",),
    spells.run_lengths: ("lasts",),
    tallies.tallies: ("outcomes", "weight", "total"),
    values.bins: ("bins",),
    values.odd_cells: ("missing", "recode"),
    subjects.row_ids: (),
}
"""In order, each with the keywords that show that the user has answered it."""


def propose(table: Table, choices: Choices, ask: bool = True) -> Plan:
    """A complete plan that keeps every choice. With `ask=False`, the likeliest one."""
    sample, steps = Sample(table, choices), list(_STEPS)
    if ask:
        answered = sum(
            any(getattr(choices, k) is not None for k in keys) for keys in _STEPS.values()
        )
        choices, question = _advance(sample, choices, steps, answered >= MAX_QUESTIONS - 1)
        if question:
            options = _without_shared(question.options)
            raise Undecided(question.text, options, [one.label for one in question.options])
    else:
        choices = _likeliest(sample, choices, steps)
    return Plan.of(table, choices, table.pick(subjects.groups(sample, choices)) or ())


def preview(table: Table, choices: Choices) -> Sequences:
    """The table's sample, read with these choices and the likeliest of all others."""
    sample = Sample(table, choices)
    return _on_sample(sample, _likeliest(sample, choices, list(_STEPS)))


def _on_sample(sample: Sample, choices: Choices) -> Sequences:
    try:
        return carry_out([Plan.of(sample.table, choices)], [sample.scan]).sequences
    except Undecided as doubt:  # About dates or decimals; reading the whole file will ask it.
        return _on_sample(sample, replace(choices, **doubt.options[0]))


def _ranked(question: Question) -> list[Option]:
    """Too long a list keeps its last option, which is most often "none of these"."""
    *options, last = sorted(question.options, key=lambda option: not option.plain)
    return [*options[: MAX_OPTIONS - 1], last]


def _likeliest(sample: Sample, choices: Choices, steps: Sequence[Step]) -> Choices:
    for step in steps:
        if question := step(sample, choices):
            choices = replace(choices, **_ranked(question)[0].keywords)
    return choices


def _advance(
    sample: Sample, choices: Choices, steps: Sequence[Step], last: bool
) -> tuple[Choices, Question | None]:
    """Take the steps up to the first open question. If it is the `last`, add the later ones."""
    for at, step in enumerate(steps, 1):
        if not (question := step(sample, choices)):
            continue
        options = _rivals(sample, choices, question, steps[at:])
        if len(options) > 1 or question.always:
            question = Question(question.text, options)
            return choices, _with_later(sample, choices, question, steps[at:]) if last else question
        choices = replace(choices, **options[0].keywords)
    return choices, None


def _with_later(
    sample: Sample, choices: Choices, question: Question, steps: Sequence[Step]
) -> Question:
    texts = [question.text]
    options: list[Option] = []
    for option in question.options:
        later = None
        if len(options) < MAX_OPTIONS:
            later = _advance(sample, replace(choices, **option.keywords), steps, last=True)[1]
        texts += [later.text] if later and len(texts) == 1 else []
        options += [
            Option(option.keywords | more.keywords, f"{option.label}. {more.label}")
            for more in (later.options if later else ())
        ] or [option]
    return Question(" ".join(texts), options)


def _rivals(
    sample: Sample, choices: Choices, question: Question, later: Sequence[Step]
) -> list[Option]:
    """The options that give counts of their own; just one if there is nothing to ask."""
    options = _ranked(question)
    plain = [option for option in options if option.plain]
    if question.always or len(options) == 1 or len(plain) == 1:
        return options if question.always else options[:1]
    results: dict[Hashable, Option] = {}
    for option in options:
        if not option.plain and plain and len(results) == 1:
            break  # Those that the headers name agree.
        try:
            data = _on_sample(
                sample, _likeliest(sample, replace(choices, **option.keywords), later)
            )
        except Unreadable:  # A slip in one cell does not rule a reading out.
            results[option.label] = option
        except MarkovError:
            continue
        else:
            # The sample of a large, shuffled log has few rows of any one subject.
            thin = not sample.table.whole and len(data) > len(data.codes) / 2 and not option.plain
            if counts := option.label if thin else _counts(data):
                results.setdefault(counts, option)
    return list(results.values()) or options[:1]


def _counts(data: Sequences) -> frozenset[tuple[str, str, float]]:
    """The transitions, as a value that is the same for readings that agree."""
    owner = np.repeat(np.arange(len(data)), data.lengths)
    before, after, size = data.codes[:-1].astype(np.int64), data.codes[1:], len(data.states)
    kept = (owner[:-1] == owner[1:]) & (before >= 0) & (after >= 0)
    pairs, which = np.unique((before * size + after)[kept], return_inverse=True)
    counts = np.bincount(which, None if data.weights is None else data.weights[owner[1:][kept]])
    return frozenset(
        (data.states[pair // size], data.states[pair % size], count)
        for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True)
    )


def _without_shared(options: Sequence[Option]) -> list[dict[str, object]]:
    """The options' keywords, less those that say nothing: no column, or a log, in all of them."""

    def idle(name: str) -> bool:
        return all(option.keywords.get(name) in ("", "long") for option in options)

    told = [{k: v for k, v in option.keywords.items() if not idle(k)} for option in options]
    return told if all(told) else [option.keywords for option in options]
