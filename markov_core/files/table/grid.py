"""Every cell of a small file, as typed."""

from markov_core.files.source import Source
from markov_core.files.table.decoding import decode
from markov_core.files.table.separators import find_separator, split_rows
from markov_core.files.table.workbook import is_workbook, read_sheet, sheet_names

__all__ = ["read_grid", "sheet_names"]


def read_grid(source: Source, sheet: str | None = None) -> list[list[str]]:
    r"""The cells of a text with any separator, or of a sheet. Row `i` is line `i + 1`.

    Cells lose their outer spaces and quotation marks. Rows may be ragged or empty.

    >>> read_grid(Source.pasted('sep=;\n0,5; 0,5\n\n"1";0'))
    [[], ['0,5', '0,5'], [], ['1', '0']]
    """
    if is_workbook(source):
        return read_sheet(source, sheet)[0]
    text, _ = decode(source.read(), source.encoding)
    return split_rows(text, find_separator(text))
