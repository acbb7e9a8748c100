"""The grid in which tables are typed: any text, or probabilities with their sums and remedies."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, Literal

from markov_core.chain.editing.draft import Draft
from markov_core.chain.editing.review import Review
from markov_core.errors import MarkovError
from markov_core.probabilities import format_cell, format_number, parse_probability
from pages.parts.stage.component import Edit, mount
from pages.parts.stage.sheet import NAMES, Block, Sheet, pasted_block
from pages.parts.widgets.display import horizontal, notice, problem, stack
from pages.parts.widgets.form import button

MOST_FAULTS_SHOWN = 2
_LONGEST_DIAGONAL = 8

Lines = Sequence[Literal["row", "column"]]
Faults = Mapping[tuple[int, int], str]


def text_grid(
    sheet: Sheet,
    key: str,
    on_change: Callable[[Sheet], None],
    alt: str,
    *,
    renamable: Lines = (),
    spare_row: bool = False,
    wordy: bool = False,
    corner: str = "",
    placeholders: Sequence[str] = (),
) -> None:
    """Draw `sheet`, and hand each edited sheet to `on_change`, which stores it for the next run.

    `renamable` says whose names can be typed. With `spare_row`, an empty last row waits to be
    typed in, a pasted block may add rows, and emptied rows at the end are dropped. `wordy` cells
    hold phrases, not numbers. `placeholders` are hints, one a column.
    """
    if spare_row:
        sheet = sheet.grown(len(sheet.cells) + 1, 0)

    def edited(edit: Edit) -> None:
        nonlocal sheet
        (top, left), block = edit["place"], _block(edit, wordy)
        height, width = top + len(block), left + max(map(len, block))
        sheet.check_room(height, width, ["row"] if spare_row else [])
        sheet = sheet.grown(height, width).with_block(top, left, block)
        on_change(_trimmed(sheet) if spare_row else sheet)

    look = {"renamable": renamable, "wordy": wordy, "corner": corner, "placeholders": placeholders}
    mount("grid", key, _grid(sheet, alt, {}, **look), edited)


def table_editor(
    draft: Draft,
    key: str,
    on_change: Callable[[Draft], None],
    alt: str,
    *,
    by_columns: bool = False,
    renamable: bool = False,
    corner: str = "from ↓  to →",
    review: Review | None = None,
    numbers: Draft | None = None,
    preview: Callable[[Draft], str] | None = None,
) -> None:
    """Draw `draft`, and hand every edit to `on_change`, which must store it for the next run.

    If it is `renamable`, its names can be typed, and it grows to fit a pasted block: by states if
    it is square, else by columns. `review` replaces the draft's own, for cells that are not plain
    probabilities, and `numbers` is then the draft with those cells worked out. `preview` gives
    the drawing of an edited draft.
    """
    latest = draft

    def applied(edit: Edit, before: Draft) -> Draft:
        top, left = edit["place"]
        return turned(_with_block(turned(before), top, left, _block(edit), renamable))

    def turned(table: Draft) -> Draft:
        return table.transposed() if by_columns else table

    def edited(edit: Edit) -> None:
        nonlocal latest
        on_change(latest := applied(edit, latest))

    review = review or draft.review(by_columns)
    shown, numbers = turned(draft), numbers or draft
    sizes = {text: _size(text) for text in {text for row in numbers.cells for text in row}}
    faults = _faults_in_place(numbers, review, sizes)
    cells, heading, sums = shown.cells, "sum", _sums(review)
    if draft.rates:
        cells, heading, sums = _with_diagonal(cells, review), "stay", _mean_stays(review)
        fastest = max(filter(None, sizes.values()), default=1)
        sizes = {text: size and size / fastest for text, size in sizes.items()}
    data = _grid(
        Sheet(shown.rows, shown.columns, cells),
        alt,
        {(b, a): said for (a, b), said in faults.items()} if by_columns else faults,
        renamable=(["row"] if draft.is_square else ["row", "column"]) if renamable else [],
        corner="to ↓  from →" if by_columns else corner,
        shades=[[sizes[text] or 0 for text in row] for row in turned(numbers).cells],
        totals=sums,
        totalsName=heading,
        totalsBelow=by_columns,
        arrows=draft.is_square and ("from columns" if by_columns else "from rows"),
    )
    ahead = (lambda edit: preview(applied(edit, draft))) if preview else None
    mount("grid", key, data, edited, preview=ahead)
    # One container whatever it holds, so that a fault does not redraw all that follows it.
    with stack():
        for text in review.notes:
            notice("{}", text)
        _faults(draft, numbers, review, key, on_change)


def _grid(sheet: Sheet, alt: str, faults: Faults, **look: Any) -> dict[str, Any]:
    marks = {f"{row} {column}": message for (row, column), message in faults.items()}
    return {**sheet._asdict(), "alt": alt, "faults": marks, "placeholders": (), **look}


def _block(edit: Edit, wordy: bool = False) -> Block:
    return pasted_block(edit["block"], wordy) if "block" in edit else [[edit["text"]]]


def _trimmed(sheet: Sheet) -> Sheet:
    height = max((at + 1 for at, row in enumerate(sheet.cells) if "".join(row).strip()), default=0)
    return Sheet(sheet.rows and sheet.rows[:height], sheet.columns, sheet.cells[:height])


def _with_block(draft: Draft, top: int, left: int, block: Block, renamable: bool) -> Draft:
    """A square block that names its states across and down replaces the table."""
    square = draft.is_square
    (corner, *across), down = block[0], [row[0] for row in block[1:]]
    # In “1-p p; p 1-p” the corner comes again, so it is an entry and those are no names.
    labelled = not corner or (_size(corner) is None and all(corner not in row for row in block[1:]))
    if renamable and square and down and across == down and labelled:
        top, left = NAMES, NAMES
        while len(draft.rows) > len(down):
            draft = draft.without_state(len(down))
    height, width = top + len(block), left + max(map(len, block))
    grows = (["row", "column"] if square else ["column"]) if renamable else []
    sheet = Sheet(draft.rows, draft.columns, draft.cells)
    sheet.check_room(height, width, grows)
    while square and len(draft.rows) < max(height, width):
        draft = draft.with_state()
    sheet = Sheet(draft.rows, draft.columns, draft.cells).grown(height, width, "0")
    rows, columns, cells = sheet.with_block(top, left, block)
    if square:
        named = draft if rows == draft.rows else draft.with_states(rows or ())
        return replace(named, cells=cells)
    return replace(draft, rows=rows or (), columns=columns, cells=cells)


def _size(text: str) -> float | None:
    try:
        return round(float(parse_probability(text)), 2)
    except MarkovError:
        return None


def _sums(review: Review) -> list[str]:
    off = {fault.row for fault in review.faults}
    return [
        "?" if total is None else f"{format_number(total, 3)} {'✗' if at in off else '✓'}"
        for at, total in enumerate(review.sums)
    ]


def _with_diagonal(cells: Sequence[Sequence[str]], review: Review) -> Any:
    """Minus each state's total rate."""
    totals = ["?" if total is None else _short(-total) for total in review.sums]
    return tuple((*row[:at], totals[at], *row[at + 1 :]) for at, row in enumerate(cells))


def _short(number: Fraction) -> str:
    return text if len(text := format_cell(number)) <= _LONGEST_DIAGONAL else format_number(number)


def _mean_stays(review: Review) -> list[str]:
    return [
        "?" if total is None else format_number(1 / total, 3) if total else "∞"
        for total in review.sums
    ]


def _faults_in_place(draft: Draft, review: Review, sizes: Mapping[str, float | None]) -> Faults:
    faults = {(f.row, len(draft.columns)): f.message for f in review.faults if f.row is not None}
    for row, name in enumerate(draft.rows if review.faults else ()):
        if not name or name in draft.rows[:row]:
            faults[row, NAMES] = "Each row needs a name of its own."
        for column, text in enumerate(draft.cells[row] if review.sums[row] is None else ()):
            if sizes[text] is None:
                faults[row, column] = "This cell cannot be read."
    return faults


def _faults(
    draft: Draft, numbers: Draft, review: Review, key: str, on_change: Callable[[Draft], None]
) -> None:
    shown = review.faults[: 1 if review.columns_sum_to_one else MOST_FAULTS_SHOWN]
    if not shown:
        return
    more = len(review.faults) - len(shown)
    problem(" ".join(fault.message for fault in shown) + (f" ({more} more.)" if more else ""))
    off = [fault.row for fault in review.faults if fault.row is not None]
    plain = [row for row in off if draft.cells[row] == numbers.cells[row]]
    scalable = [row for row in plain if review.sums[row]]
    fillable = [row for row in off if draft.is_square and numbers.rest_for_diagonal(row) >= 0]

    def filled() -> Draft:
        rests = {(row, row): "rest" for row in fillable if row not in plain}
        return draft.with_rest_on_diagonal({*fillable} & {*plain}).with_cells(rests)

    remedies: list[tuple[str, object, Callable[[], Draft]]] = [
        ("Transpose", review.columns_sum_to_one, draft.transposed),
        ("Rescale to 1", scalable, lambda: draft.rescaled(scalable)),
        ("Put the rest on the diagonal", fillable, filled),
    ]
    with horizontal():
        for label, applies, remedy in remedies:
            if applies:
                button(label, lambda mend: on_change(mend()), remedy, key=f"{key} {label}")
