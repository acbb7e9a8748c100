"""Proposing a plan: settle one role after another, and ask about those that the file leaves open.

Each step lists the readings that the data allow for one role. A reading that the headers name
plainly is taken. Otherwise each is carried out on the sample, and if they give different counts
the user is asked.
"""

from collections.abc import Callable, Hashable, Sequence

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
from markov_core.files.sequences.plan import Plan, names
from markov_core.files.table.cells import Unreadable
from markov_core.files.table.table import Table

MAX_QUESTIONS = 3
"""The last question about a file takes in all that are still open."""
MAX_OPTIONS = 24

Step = Callable[[Sample], Question | None]
_STEPS: dict[Step, tuple[str, ...]] = {
    layouts.layout: ("layout", "state"),
    paths.step_mark: (),
    subjects.subject: ("subject",),
    ordering.time: ("time",),
    ordering.direction: ("time_order",),
    spells.starts_and_stops: ("where",),
    ordering.ties: ("ties",),
    spells.until: ("until",),
    spells.run_lengths: ("lasts",),
    tallies.tallies: ("outcomes", "weight", "total"),
    values.bins: ("bins",),
    values.words_among_numbers: (),
    values.missing_values: ("missing", "recode"),
    values.slips: (),
    panels.rows: (),
    values.spellings: ("dates", "decimal"),
}
"""In order, each with the keywords that show that the user has answered it."""


def propose(table: Table, choices: Choices, ask: bool = True) -> Plan:
    """A complete plan that keeps every choice. With `ask=False`, the likeliest one."""
    sample = Sample(table, choices) if ask else _likeliest(Sample(table, choices), list(_STEPS))
    answered = sum(any(getattr(choices, k) is not None for k in keys) for keys in _STEPS.values())
    sample, question = _advance(sample, list(_STEPS) if ask else [], answered + 1 >= MAX_QUESTIONS)
    if question:
        keywords, labels, _ = zip(*question.options, strict=True)
        # What all the options leave at its default needs no saying.
        idle = {k for k in keywords[0] if all(each.get(k) in ("", "long") for each in keywords)}
        told = [{k: v for k, v in each.items() if k not in idle} or each for each in keywords]
        raise Undecided(question.text, told, labels)
    return Plan(table, sample.choices, table.pick(names(subjects.groups(sample))) or ())


def preview(table: Table, choices: Choices) -> Sequences:
    """The table's sample, read with these choices and the likeliest of all others."""
    return _read(_likeliest(Sample(table, choices), list(_STEPS)))


def _read(sample: Sample) -> Sequences:
    try:
        return carry_out([sample], [sample.scan]).sequences
    except Undecided as doubt:  # About a spelling; reading the whole file will ask it.
        return _read(sample.choosing(doubt.options[0]))


def _ranked(question: Question) -> list[Option]:
    """Too long a list keeps its last option, which is most often "none of these"."""
    *options, last = sorted(question.options, key=lambda option: not option.plain)
    return [*options[: MAX_OPTIONS - 1], last]


def _likeliest(sample: Sample, steps: Sequence[Step]) -> Sample:
    for step in steps:
        if question := step(sample):
            sample = sample.choosing(_ranked(question)[0].keywords)
    return sample


def _advance(sample: Sample, steps: Sequence[Step], last: bool) -> tuple[Sample, Question | None]:
    """Take the steps up to the first open question. If it is the `last`, add the later ones."""
    for at, step in enumerate(steps, 1):
        if not (question := step(sample)):
            continue
        options = _ranked(question) if question.always else _rivals(sample, question, steps[at:])
        if len(options) > 1 or question.always:
            question = Question(question.text, options)
            return sample, _with_later(sample, question, steps[at:]) if last else question
        sample = sample.choosing(options[0].keywords)
    return sample, None


def _with_later(sample: Sample, question: Question, steps: Sequence[Step]) -> Question:
    texts, options = [question.text], list[Option]()
    for option in question.options:
        later = _advance(sample.choosing(option.keywords), steps, last=True)[1]
        texts += [later.text] if later and not options else []
        room = later and len(options) < MAX_OPTIONS
        options += map(option.joined, later.options) if later and room else [option]
    return Question(" ".join(texts), options)


def _rivals(sample: Sample, question: Question, later: Sequence[Step]) -> list[Option]:
    """The options that give counts of their own; just one if there is nothing to ask."""
    options = _ranked(question)
    plain = sum(option.plain for option in options)
    results: dict[Hashable, Option] = {}
    for option in options if len(options) > 1 and plain != 1 else ():
        if plain and not option.plain and len(results) == 1:
            break  # Those that the headers name agree.
        try:
            data = _read(_likeliest(sample.choosing(option.keywords), later))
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
    states = np.array(data.states, object)
    return frozenset(zip(states[pairs // size], states[pairs % size], counts, strict=True))
