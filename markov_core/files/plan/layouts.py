"""Which layout a table has, and which of its columns hold the states."""

import numpy as np

from markov_core.errors import MarkovError, Undecided, counted
from markov_core.files.choices import LAYOUTS
from markov_core.files.plan import headers, panels
from markov_core.files.plan.logs import state_options
from markov_core.files.plan.paths import path_options
from markov_core.files.plan.questions import Option, Question, option_of
from markov_core.files.plan.sample import COLUMNS_JUDGED, Sample
from markov_core.files.plan.subjects import named_subjects
from markov_core.files.sequences.plan import Columns, names, without
from markov_core.files.table.columns import NUMERIC


def layout(sample: Sample) -> Question | None:
    choices, state = sample.choices, sample.state
    if choices.state is not None and not state:
        raise MarkovError("No column was chosen as the state. Choose one.")
    if choices.layout and state:
        return None
    columns = state or sample.spare or sample.table.filled
    if given := choices.layout or "paths" * bool(choices.mark or choices.total):
        options = _of_layout(sample, given, columns)
    elif choices.until or choices.idle:
        options = state_options(sample, columns)
    else:
        options = _of_several(sample, state) if len(state) > 1 else _by_shape(sample, columns)
    if not state and sample.choosing(options[0].keywords).state[0].kind == "date":
        raise MarkovError("Only dates are left to be states. Choose the column of states.")
    layouts = {option.keywords["layout"] for option in options}
    text = f"Which column holds the {'numbers' if choices.binned else 'states'}?"
    text = "Which columns are the periods?" if layouts == {"wide"} else text
    text = "How is this table laid out?" if len(layouts) > 1 else text
    text += " Amounts need bins to become states." * any("bins" in o.keywords for o in options)
    for option in options:
        option.keywords.pop("layout" if choices.layout else "state" if state else "", None)
    return Question(text, options)


def _of_layout(sample: Sample, layout: str, columns: Columns) -> list[Option]:
    if layout == "long":
        return state_options(sample, columns)
    if layout in ("paths", "letters", "runs"):
        longest = max(columns, key=lambda c: (c.kind == "text", sum(map(len, c.some))))
        found = [o for o in path_options(sample, columns) if o.keywords["layout"] == layout]
        return found or [option_of(layout, [longest])]
    rest = [c for c in columns if not headers.is_temporal(c) and not headers.names_subject(c)]
    run = panels.alike(rest) or [c for c in rest if c.kind == rest[-1].kind] or columns
    if layout == "pairs":
        return [option_of(layout, panels.named_pair(columns) or run[:2])]
    found = panels.period_options(sample, columns)
    found = [option._replace(keywords=option.keywords | {"layout": layout}) for option in found]
    return found or [option_of(layout, run[:1] if layout == "wide" and not run[0].headed else run)]


def _of_several(sample: Sample, state: Columns) -> list[Option]:
    """Several columns were chosen as the states."""
    if len(state) == 2 and panels.named_pair(state):
        return [option_of("pairs", state)]
    series = panels.is_series(sample) and not panels.period_groups(state)
    return [*[option_of("columns", state, bool(sample.time))] * series, option_of("wide", state)]


def _by_shape(sample: Sample, columns: Columns) -> list[Option]:
    """Every layout that the table allows. Its headers may name one plainly."""
    choices, table, first = sample.choices, sample.table, columns[0]
    if choices.bins is None and not sample.state:
        _refuse_matrix(sample)
    # One heading may stand over all the states of a line.
    headed = first.headed and 4 * sum(any(row[table.width :]) for row in table.rows) < sample.size
    cells = [] if choices.binned or choices.every else path_options(sample, columns)
    sure = [option for option in cells if option.plain]
    one_line = sample.size == 1 and len(sample.spare) > max(table.width * first.headed, 1)
    if one_line or (sample.state and not headed and sample.ragged):
        arrows = [option for option in sure if option.keywords["layout"] == "paths"]
        return arrows or [option_of("wide", [first])]
    long = state_options(sample, columns)
    if pair := panels.named_pair(columns):
        return _pair_and_rivals(sample, pair, long)
    periods = (panels.period_options if headed else panels.line_options)(sample, columns)
    log = any(sample.share(c) < 0.9 for c in sample.subject or named_subjects(sample, sample.free))
    # A reading that the headers name stands, unless the rows suggest another.
    divisible = [] if log else [option.keywords["state"] for option in cells]
    stated = any(option.plain and option.keywords["state"] not in divisible for option in long)
    if sure and (any(map(headers.hints_path, columns)) or not (log or periods or stated)):
        return cells
    if any(option.plain for option in periods) and not (cells or (log and headed)):
        return periods
    if choices.outcomes and not (cells or periods or log or sample.free):
        return _of_layout(sample, "paths", columns)
    if stated and (log or not (periods or sure)):
        return long
    if periods and not (headed or log or choices.binned or headers.is_temporal(first)):
        return periods
    # The periods of a panel need not each be offered as the states of a log.
    group = next(iter(panels.period_groups(columns)), [])
    if periods and (first.unique or 2 * len(group) > max(len(columns), 20)):
        long = [option for option in long if option.keywords["state"] not in names(group)]
    timed = any(headers.names_time(c) and not c.unique for c in without(columns, group))
    log_first = log or ((timed or not periods) and (choices.binned or not first.unique))
    periods = periods or (panels.unnamed_options(sample, columns) if headed else [])
    options = [*cells, *long, *periods] if log_first else [*cells, *periods, *long]
    return [option._replace(plain=False) for option in options]


def _pair_and_rivals(sample: Sample, pair: Columns, long: list[Option]) -> list[Option]:
    """From and to may be part of a panel, or, if they never fall, the ends of a spell."""
    run = panels.alike([column for column in sample.free if column.kind == pair[0].kind])
    ways = [run, run[::-1]] if set(pair) < set(run) and pair[0].kind == "text" else []
    spells = (sample.numbers(pair[0]) <= sample.numbers(pair[1])).all()
    others = [o._replace(plain=False) for o in long if o.keywords["state"] not in names(pair)]
    panel = [option_of("wide", way) for way in ways]
    return [*panel, *(others if spells else ()), option_of("pairs", pair)]


def _refuse_matrix(sample: Sample) -> None:
    first, *others = columns = sample.table.filled[:COLUMNS_JUDGED]
    numbers = [column for column in columns if column.kind in NUMERIC]
    if len(numbers) < 2 or any(column.kind not in NUMERIC for column in others):
        return
    varied = first.kind == "text" or len({cell for c in others for cell in c.counts}) > 3
    labelled = first.distinct == sample.size > 1 and first.counts.keys() <= {*names(others)}
    square = any(abs(sample.size - k * len(numbers)) <= k * (len(numbers) > 3) for k in (1, 2))
    fractional = 2 * sum(column.kind == "decimal" for column in numbers) > len(numbers)
    fractional = fractional and np.median(np.nansum([*map(sample.numbers, numbers)], axis=0)) < 102
    other = first.years or panels.period_groups(others) or path_options(sample, [first])
    if (labelled and varied) or (square and fractional and not other):
        layouts = ("wide", "columns", "long")
        raise Undecided(
            f"This looks like a matrix, not sequences: {counted(sample.size, 'row')} of "
            f"{counted(len(numbers), 'number')}. Import it on Build, or with read_matrix. "
            "If it does hold sequences, how are they laid out?",
            [{"layout": layout} for layout in layouts],
            map(LAYOUTS.__getitem__, layouts),
        )
