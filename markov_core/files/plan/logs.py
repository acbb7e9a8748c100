"""In a table with a row for each observation: which columns could hold the states."""

from collections.abc import Callable

from markov_core.files.plan import headers
from markov_core.files.plan.headers import hints_state, names_state
from markov_core.files.plan.ordering import named_times
from markov_core.files.plan.questions import Option, option_of
from markov_core.files.plan.sample import COLUMNS_JUDGED, Sample
from markov_core.files.plan.spells import is_mark, pairs_off
from markov_core.files.plan.subjects import named_subjects
from markov_core.files.plan.values import is_amount
from markov_core.files.sequences.plan import Columns, without
from markov_core.files.table.columns import NUMERIC, Column


def state_options(sample: Sample, free: Columns) -> list[Option]:
    """The columns that could be the states, likeliest first."""

    def drop(unlikely: Callable[[Column], object]) -> None:
        columns[:] = [column for column in columns if not unlikely(column)] or columns

    def is_key(column: Column) -> bool:
        """Each time has a row for each of its values, as if they were the subjects."""
        grid = time and not who and sample.distinct(*time) * column.distinct < 1.5 * sample.size
        return bool(grid) and sample.identify(*time, column) and not is_amount(column)

    def is_doubtful(column: Column) -> bool:
        """Whatever its header says, it may say whose row it is, or which row of a bout."""
        paired = (pairs_off(sample, column, [*who, other]) for other in columns[:8])
        return is_key(column) or bool(who and sample.fixed(column, *who)) or any(paired)

    def rank(c: Column) -> tuple[object, ...]:
        by_header = is_doubtful(c), not names_state(c), not hints_state(c)
        id_like = c.kind != "text" or c.numbered, sample.in_runs(c) or c.novelty > 0.5
        sparse = 2 * len(c.cells) < sample.size
        return *by_header, sparse, is_amount(c), *id_like, c.at if c.headed else -c.at

    columns, binned = list(free[:COLUMNS_JUDGED]), sample.choices.binned
    who = sample.subject or named_subjects(sample, columns)[:1]
    time = sample.time or next(iter(named_times(sample, without(columns, who), who)), [])
    drop(lambda c: headers.names_subject(c) or c in who or sample.numbers_rows(c))
    drop(lambda c: c in time or headers.is_temporal(c) or (binned and c.kind not in NUMERIC))
    drop(is_mark)
    drop(lambda c: sample.distinct(c) == 1)
    drop(lambda c: c.kind == "text" and c.novelty > 0.7 and c.distinct > 11)
    moving = [column for column in columns if not (who and sample.fixed(column, *who))]
    drop(lambda c: c not in moving and (any(map(hints_state, moving)) or not hints_state(c)))
    rivals = [column for column in columns if not is_key(column)]
    if not binned and (who or any(map(hints_state, rivals))):
        drop(lambda c: is_amount(c) and not hints_state(c))
    plain = _plainly_named([c for c in rivals if names_state(c) and not is_doubtful(c)], rivals)
    return [
        option_of("long", [c], c in plain) for c in sample.unmirrored(sorted(columns, key=rank))
    ]


def _plainly_named(named: Columns, rivals: Columns) -> Columns:
    """The header "state", or a process log's; else a word for states, if no rival has one."""
    if exact := [column for column in named if column.words in ({"state"}, {"concept", "name"})]:
        return exact
    # Numbers under "status" may be only codes, beside the words that are the states.
    coded = any(c.kind != "text" for c in named) and any(c.kind == "text" for c in rivals)
    return [] if coded or sum(map(hints_state, rivals)) > 1 else named
