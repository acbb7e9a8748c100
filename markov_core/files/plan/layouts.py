"""Which layout a table has, and which of its columns hold the states."""

from collections import Counter

from markov_core.errors import MarkovError, Undecided, counted
from markov_core.files.choices import LAYOUTS, Choices
from markov_core.files.plan import headers, panels
from markov_core.files.plan.logs import looks_like_log, state_options
from markov_core.files.plan.paths import path_options
from markov_core.files.plan.questions import Option, Question
from markov_core.files.plan.sample import COLUMNS_JUDGED, Sample
from markov_core.files.sequences.plan import Columns, without
from markov_core.files.table.cells import is_number
from markov_core.files.table.columns import NUMERIC, Column, is_year
from markov_core.files.table.words import word_set

_FROM = word_set("from source src origin von")
_PAIRS = (
    (_FROM, word_set("to target destination dest dst nach next")),
    (
        word_set("previous prev prior last old before current"),
        word_set("next new after current curr"),
    ),
    (word_set("start initial begin today"), word_set("end final tomorrow")),
)


def layout(sample: Sample, choices: Choices) -> Question | None:
    state, free = sample.pick(choices, "state"), sample.free(choices)
    if choices.state is not None and not state:
        raise MarkovError("No column was chosen as the state. Choose one.")
    if choices.layout and state:
        return None
    if state:
        options = _for_state(sample, choices, state, free)
    elif choices.layout:
        options = _for_layout(sample, choices, choices.layout, free or sample.table.filled)
    else:
        options = _by_shape(sample, choices, free or sample.table.filled)
    given = {"layout"} if choices.layout else {"state"} if state else set()
    several = len({option.keywords["layout"] for option in options}) > 1
    held = "numbers" if choices.binned else "states"
    text = "How is this table laid out?" if several else f"Which column holds the {held}?"
    if not several and options[0].keywords["layout"] == "wide":
        text = "Which columns are the periods?"
    if any("bins" in option.keywords for option in options):
        text += " Amounts need bins to become states."
    return Question(
        text,
        [
            o._replace(keywords={k: v for k, v in o.keywords.items() if k not in given})
            for o in options
        ],
    )


def _for_state(sample: Sample, choices: Choices, state: Columns, free: Columns) -> list[Option]:
    if len(state) == 1:
        if len(sample.table.rows) == 1 and not state[0].headed and len(free) > 1:
            return [panels.wide(state)]
        return _in_cells(sample, choices, state) or state_options(sample, choices, state)
    if len(state) == 2 and _named_pair(state):
        return [panels.pairs(state)]
    if panels.period_groups(state) or not (choices.time or panels.is_series(free)):
        return [panels.wide(state)]
    return [panels.by_column(state, bool(choices.time)), panels.wide(state)]


def _for_layout(sample: Sample, choices: Choices, layout: str, free: Columns) -> list[Option]:
    if layout == "long":
        return state_options(sample, choices, free)
    rest = [column for column in free if not headers.is_temporal(column)] or free
    if layout == "pairs":
        return [panels.pairs(_named_pair(free) or panels.alike(rest)[:2] or rest[:2])]
    if layout in ("wide", "columns"):
        found = [
            o
            for o in panels.period_options(sample, choices, free)
            if "bins" not in o.keywords or layout == "wide"
        ]
        unnamed = [c for c in rest if not headers.names_subject(c)] or rest
        run = (panels.alike(rest) if free[0].headed else panels.shared_run(rest)) or unnamed
        found = found or [panels.wide(run[:1] if layout == "wide" and not free[0].headed else run)]
        return [option._replace(keywords=option.keywords | {"layout": layout}) for option in found]
    found = [o for o in path_options(sample, free) if o.keywords["layout"] == layout]
    texts = sorted(free, key=lambda c: (c.kind != "text", -sum(map(len, c.some))))
    return found or [Option({"layout": layout, "state": texts[0].name}, LAYOUTS[layout])]


def _in_cells(sample: Sample, choices: Choices, columns: Columns) -> list[Option]:
    """The options if a cell may hold a whole sequence, with those of a log where it may not."""
    if choices.binned or choices.until or choices.idle or choices.every:
        return []
    found, log = path_options(sample, columns), looks_like_log(sample, choices)
    rows_end = choices.outcomes and not (
        found or log or choices.subject or choices.time is not None
    )
    if choices.mark or choices.total or rows_end:
        return _for_layout(sample, choices, "paths", columns)
    if not found or (any(option.plain for option in found) and not log):
        return found
    rivals = state_options(sample, choices, columns)
    if any(option.plain for option in rivals) and not any(option.plain for option in found):
        return rivals if log else [option._replace(plain=False) for option in [*rivals, *found]]
    sure = [c.name for c in columns if c.words & headers.PATH]
    return [o._replace(plain=o.plain and o.keywords["state"] in sure) for o in found] + rivals


def _by_shape(sample: Sample, choices: Choices, free: Columns) -> list[Option]:
    if choices.bins is None:
        _refuse_matrix(sample)
    if sample.size == 1 and len(free) > max(sample.table.width * free[0].headed, 1):
        arrows = [option for option in path_options(sample, free[:3]) if option.plain]
        return [o for o in arrows if o.keywords["layout"] == "paths"] or [panels.wide(free[:1])]
    if choices.until or choices.idle:
        return state_options(sample, choices, free)
    if pair := _named_pair(free):
        between = [c for c in panels.alike(free) if pair[0].at <= c.at <= pair[1].at]
        panel = [panels.wide(between)] * (len(between) > 2 and set(pair) <= set(between))
        return [*panel, *_pair_or_spells(sample, choices, pair, free)]
    periods = panels.period_options(sample, choices, free)
    if cells := _in_cells(sample, choices, free[:COLUMNS_JUDGED]):
        if any(c.words & headers.PATH or c.words & headers.STATE for c in free) and any(
            o.plain for o in cells
        ):
            return cells
        return [o._replace(plain=o.plain and not periods) for o in [*cells, *periods]]
    if len(free) == 1:
        return state_options(sample, choices, free)
    if not free[0].headed:
        return _without_header(sample, choices, free)
    return _with_header(sample, choices, free, periods)


def _with_header(
    sample: Sample, choices: Choices, free: Columns, periods: list[Option]
) -> list[Option]:
    table, log = sample.table, looks_like_log(sample, choices)
    overflowing = sum(any(row[table.width :]) for row in table.rows)
    usual = Counter(map(len, table.rows)).most_common(1)[0][1]
    ragged = 4 * overflowing > sample.size or 2 * usual < sample.size
    if ragged and not periods and (run := panels.shared_run(free)):
        return [panels.wide(run[:1])]  # One heading stands over all of a line's states.
    if any(option.plain for option in periods) and (not log or panels.is_sure(sample, periods[0])):
        return periods
    long = state_options(sample, choices, free[:COLUMNS_JUDGED])
    if log and any(option.plain for option in long):
        return long
    others = [o._replace(plain=False) for o in periods] or panels.unnamed_options(
        sample, choices, free
    )
    mostly = any(2 * len(o.keywords["state"]) > max(len(free), 20) for o in periods)
    panel = bool(periods) and (mostly or not log)
    if panel and (mostly or table.filled[0].unique):
        taken = {name for option in periods for name in option.keywords["state"]}
        long = [option for option in long if option.keywords["state"] not in taken]
    if others and not periods and any(option.plain for option in long):
        return [*long, *others]
    long = [option._replace(plain=option.plain and not others) for option in long]
    likely = panels.is_series(free) or panel or (not log and table.filled[0].unique)
    return [*others, *long] if likely else [*long, *others]


def _without_header(sample: Sample, choices: Choices, free: Columns) -> list[Option]:
    rows, first, run = sample.table.rows[:2_000], free[0], panels.shared_run(free)
    sizes = {max(at for at, cell in enumerate(row) if cell) for row in rows}
    dated = first.kind in ("date", "clock") or first.years
    long = state_options(sample, choices, free[:COLUMNS_JUDGED])
    if choices.time or any(column.kind in ("date", "clock") or column.years for column in run):
        return long
    if len(free) == 3 and _counted_pairs(sample, *free):
        return [panels.pairs(free[:2])]
    ragged = len(sizes) > 2 or (len(sizes) > 1 and len({len(row) for row in rows}) > 1)
    if ragged and (run or not dated):
        return [panels.wide(run[:1] or free[:1])]
    sorted_ids = first.kind == "integer" and sample.in_runs(first)
    if len(run) == 2 == len(free):
        if not sorted_ids:
            return [panels.pairs(run)]
        return long if first.distinct > free[1].distinct else [*long, panels.pairs(run)]
    if not run or not (choices.binned or panels.like_states(run)):
        return long
    if dated and not first.unique:
        return [*long, panels.wide(run[:1])]
    if dated:
        return [panels.by_column(run), *long, panels.wide(run[:1])]
    keyed = sample.size > 5 and (first in sample.keyed or (len(free) == 3 and sorted_ids))
    if keyed and not (run[0] is first and first.kind == "text"):
        return [*long, panels.wide(run[:1])]
    return [*[panels.wide(run)] * (run[-1] is not free[-1]), panels.wide(run[:1])]


def _counted_pairs(sample: Sample, first: Column, second: Column, third: Column) -> bool:
    if third.kind not in NUMERIC or sample.share(first, second) < 1:
        return False
    states = first.counts.keys() | second.counts.keys()
    shared = first.counts.keys() & second.counts.keys()
    counts = sum(cell not in states for cell in third.some)
    return 2 * len(shared) >= len(states) and 2 * counts > len(third.some)


def _named_pair(columns: Columns) -> Columns:
    """Headers such as "from" and "to", or "rating_start" and "rating_end", over states."""
    usable = [c for c in columns[:COLUMNS_JUDGED] if c.kind in ("text", "integer")]
    for opening, closing in _PAIRS:
        for first in (c for c in usable if c.words & opening or headers.names_state(c)):
            for second in (c for c in usable if c.words & closing and c is not first):
                alike = first.words - opening in (second.words - closing, frozenset())
                timed = first.years or first.words & (headers.TIME | headers.ELAPSED)
                shared = first.counts.keys() & second.counts.keys() or first.words & _FROM
                if alike and shared and not timed and (first.categorical or first.kind == "text"):
                    return [first, second]
    return []


def _pair_or_spells(sample: Sample, choices: Choices, pair: Columns, free: Columns) -> list[Option]:
    """Numbers that never fall from the first to the second may be when the states last."""
    others = [c for c in without(free, pair) if c.kind == "text" or headers.names_state(c)]
    others = [column for column in others if not headers.names_subject(column)]
    rising = pair[0].kind != "text" and not any(sample.numbers(pair[:1]) > sample.numbers(pair[1:]))
    spells = state_options(sample, choices, others) if rising and others else []
    return [*(option._replace(plain=False) for option in spells), panels.pairs(pair)]


def _refuse_matrix(sample: Sample) -> None:
    columns, top = sample.table.filled[:COLUMNS_JUDGED], sample.table.rows[0]
    numbers = [column for column in columns if column.kind in NUMERIC]
    labels = [column for column in columns[:2] if column.kind == "text"]
    if (
        len(numbers) < 2
        or len(numbers) + len(labels) < len(columns)
        or path_options(sample, labels)
    ):
        return
    rows = columns[0].counts.keys()
    heads = {c.header for c in columns} if columns[0].headed or is_number(top[0]) else set(top)
    varied = bool(labels) or not panels.like_states(numbers[1:], few=4)
    labelled = 1 < len(rows) == sample.size and rows <= heads and varied
    square = any(abs(sample.size - k * len(numbers)) <= k * (len(numbers) > 3) for k in (1, 2))
    fractional = 2 * sum(column.kind == "decimal" for column in numbers) > len(numbers)
    if labelled or (
        square and fractional and not (numbers[0].years or is_year(columns[-1].header))
    ):
        raise Undecided(
            f"This looks like a matrix, not sequences: {counted(sample.size, 'row')} of "
            f"{counted(len(numbers), 'number')}. Import it on Build, or with read_matrix. "
            "If it does hold sequences, how are they laid out?",
            [{"layout": layout} for layout in ("wide", "columns", "long")],
            [LAYOUTS[layout] for layout in ("wide", "columns", "long")],
        )
