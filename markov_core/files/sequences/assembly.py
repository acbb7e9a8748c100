"""From plans to `Sequences`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.estimation.data.sequences import Sequences
from markov_core.files.choices import Choices
from markov_core.files.sequences.gathering import Gathered, Scan
from markov_core.files.sequences.logs import from_log
from markov_core.files.sequences.observed import Observed, concatenated
from markov_core.files.sequences.outcomes import append_outcomes
from markov_core.files.sequences.plan import Plan, names
from markov_core.files.sequences.rows import from_rows
from markov_core.files.sequences.states import to_states
from markov_core.files.table.cells import Unreadable
from markov_core.files.table.words import word_set

SUBJECT_NOUNS = word_set(
    "subject user customer client patient person participant respondent individual session visitor "
    "case member student employee cookie account household firm company issuer obligor borrower "
    "loan player device machine unit animal entity trace run walk chain sequence trajectory "
    "journey ticket"
)


class Reading(NamedTuple):
    sequences: Sequences
    choices: Choices
    """How the first file was read, with every choice filled in."""


@contextmanager
def naming(file: str, wanted: bool) -> Iterator[None]:
    """Say which of several files a message is about."""
    try:
        yield
    except MarkovError as error:
        if wanted:
            error.args = (f"In {quoted(file)}: {error.args[0]}",)
        raise


def carry_out(plans: Sequence[Plan], scans: Sequence[Scan]) -> Reading:
    """Read each file's rows by its plan, and make one set of states of them all."""
    first, several = plans[0], len(plans) > 1
    if len({(plan.layout == "pairs", names(plan.outcomes)) for plan in plans}) > 1:
        raise MarkovError("The files have different layouts or outcomes. Read them one at a time.")
    parts, notes, files = [], [], [plan.table.name for plan in plans]
    for plan, scan, file in zip(plans, scans, files, strict=True):
        with naming(file, several):
            plan.check()
            parts.append(
                (from_log if plan.by_observation else from_rows)(Gathered(plan, scan), plan)
            )
        if order := parts[-1].found.get("dates"):
            parts[-1].notes.append(f"Dates were read {order}.")
        notes += [f"{file}: " * several + note for note in (*plan.table.notes, *parts[-1].notes)]
    files = [
        f"{name} ({at})" if files.count(name) > 1 else name for at, name in enumerate(files, 1)
    ]
    observed = concatenated(parts, files) if several else parts[0]
    if several and first.subject:
        notes.append("The same id in two files is two subjects, unless the files are joined.")
    observed.notes, parts = notes, []
    try:
        states = to_states(observed, first)
    except Unreadable as fault:
        for plan in plans:
            with naming(plan.table.name, several):
                plan.table.blame(fault)
        raise
    if unused := names([column for column in first.unused if column.header and column.cells]):
        notes.append(f"Not used: {listing(unused)}.")
    description = _describe(observed, first, len(plans))
    append_outcomes(observed, states)
    shared = ("weights", "times", "subjects", "lines", "values", "ends", "outcomes")
    sequences = Sequences(
        states + observed.outcomes,
        observed.codes,
        observed.offsets,
        groups={name: g for name, g in observed.groups.items() if len(g.categories) > 1},
        pairs=first.layout == "pairs",
        description=description,
        notes=tuple(notes),
        **{name: getattr(observed, name) for name in (*shared, "dated", "unit", "uneven", "step")},
    )
    return Reading(sequences, replace(first.choices, **observed.found))


def _describe(observed: Observed, plan: Plan, files: int) -> str:
    """Such as "1,447 customers, ordered by timestamp, state = location"."""
    state, choices = names(plan.state), plan.choices
    nouns = sorted(plan.subject[0].words & SUBJECT_NOUNS) if len(plan.subject) == 1 else []
    named = len(nouns) == 1 and not choices.idle and plan.layout not in ("pairs", "paths")
    noun = nouns[0] if named else {"pairs": "pair", "paths": "path"}.get(plan.layout, "sequence")
    weights = observed.weights if plan.outcomes or plan.layout == "paths" else None
    size = len(observed.sizes) if weights is None else weights.sum()
    count = counted(size, noun, noun[:-1] + "ies" if noun.endswith(("ny", "ty", "ry")) else None)
    if plan.subject and not named and (plan.layout == "long" or plan.subject[0].header):
        count += f" by {' and '.join(names(plan.subject))}"
    parts = [count + f" in {files} files" * (files > 1)]
    if plan.time or plan.by_observation:
        parts.append(f"ordered by {' + '.join(names(plan.time))}" if plan.time else "in file order")
        parts[-1] += " counting down" * (choices.time_order == "falling")
    if plan.layout == "pairs":
        parts.append(f"from = {state[0]}, to = {state[1]}")
    elif plan.open_ended:
        parts.append("a line each" + (f", from {state[0]} on" if plan.state[0].at else ""))
    elif len(state) > 1:
        kind = "periods" if plan.layout == "wide" else "columns"
        parts.append(f"{kind} = {state[0]} to {state[-1]}")
    elif plan.layout == "letters":
        parts.append("a state for each letter" + f" of {state[0]}" * bool(plan.state[0].header))
    elif len(plan.table.filled) > 1 or plan.state[0].header:
        parts.append(f"{'state' if plan.layout == 'long' else 'steps'} = {state[0]}")
    if choices.binned:
        ways = {"change": " by direction of change", "raw": " as numbers"}
        parts[-1] += ways.get(str(choices.bins), " in bins" + " by period" * choices.per_period)
    if choices.every not in (None, "row"):
        parts.append(f"a step every {observed.step or choices.every}")
    parts += [f"length = {column.name}" for column in plan.lasts]
    parts += [f"count = {column.name}" for column in plan.weight]
    parts += [f"outcomes = {' and '.join(observed.outcomes[:6])}"] * bool(observed.outcomes)
    return ", ".join(parts)
