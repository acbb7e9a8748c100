"""Tables that come with named columns: Parquet, JSON records and DataFrames."""

import json
import re
from contextlib import suppress
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.errors import MarkovError
from markov_core.files.source import Source
from markov_core.files.table.formats.packed import check_bytes

MAX_PARQUET_ROWS = 20_000_000
"""For a file of up to 80 MB. This and the limit on its bytes grow in step with its size."""
BATCH_ROWS = 1 << 17


def read_parquet(source: Source) -> pa.Table:
    """It is measured first, since a small file can stand for very many rows, or very long ones."""
    from pyarrow.parquet import ParquetFile, read_metadata

    with suppress(pa.ArrowException, OSError, UnicodeError), source.open() as stream:
        scale, about = max(stream.seek(0, 2) / 80e6, 1), read_metadata(stream)
        groups = [about.row_group(at) for at in range(about.num_row_groups)]
        names = [column.path for column in about.schema]
        rows = [sum(group.column(at).num_values for group in groups) for at in range(len(names))]
        if max(rows, default=0) > (most := int(MAX_PARQUET_ROWS * scale)):
            raise MarkovError(f"The Parquet file has over {most:,} rows. Split it, or use CSV.")
        check_bytes(sum(group.total_byte_size for group in groups), 2 * scale)
        file, size = ParquetFile(stream, metadata=about, read_dictionary=names), 0
        batches = []
        for batch in file.iter_batches(BATCH_ROWS):
            check_bytes(size := size + sum(map(_full_size, batch.columns)), 2 * scale)
            batches.append(batch)
        return pa.Table.from_batches(batches, file.schema_arrow)
    raise MarkovError("The Parquet file is damaged or cut short. Write it again, or use CSV.")


def _full_size(column: Any) -> int:
    if pa.types.is_dictionary(column.type):
        return pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0
    return _full_size(column.values) if pa.types.is_list(column.type) else int(column.nbytes)


def frame_table(frame: pd.DataFrame) -> pa.Table:
    """The index is a column too, unless it only numbers the rows."""
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    names = [" ".join(map(str, n)) if isinstance(n, tuple) else str(n) for n in frame.columns]
    return pa.table([_as_arrow(column) for _, column in frame.items()], names).combine_chunks()


def _as_arrow(column: "pd.Series[Any]") -> Any:
    if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.categories.dtype != "str":
        column = column.astype(object).infer_objects()
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    with suppress(pa.ArrowException, OverflowError):
        if not isinstance((cells := pa.array(column)).type, pa.BaseExtensionType):
            return cells
    return pa.array(column.astype("str"))  # Periods, intervals and mixed cells, as they print.


def json_frame(text: str) -> pd.DataFrame:
    """A list of records, a record a line, or an object of columns. Numbers stay as typed."""
    text = re.sub(r"(?m)^(?:```|//).*", "", text)  # As copied from notes.
    if re.match(r"\s*\{.*\}\s*\n\s*\{", text):
        text = "[" + re.sub(r"\}(?=\s*\n\s*\{)", "},", text) + "]"
    try:
        found = json.loads(text, parse_int=str, parse_float=str, parse_constant=str, strict=False)
    except (json.JSONDecodeError, RecursionError) as error:
        line, fault = getattr(error, "lineno", 1), getattr(error, "msg", "it is nested too deeply")
        raise MarkovError(f"Line {line:,} is not valid JSON: {fault}.") from None
    if isinstance(found, dict) and found.get("format") == "markov-lab":
        raise MarkovError("This is a file that Markov Lab saved. Open it with Import on Build.")
    parts = found.values() if isinstance(found, dict) else [found]
    records = [p for p in parts if isinstance(p, list) and {*map(type, p)} == {dict}]
    with suppress(ValueError, TypeError, RecursionError):
        if records:
            return pd.json_normalize(max(records, key=len))
        if {"columns", "data"} <= set(found):
            return pd.DataFrame(found["data"], columns=found["columns"])
        return pd.DataFrame(found).reset_index(drop=True)
    raise MarkovError("The JSON file holds no list of records. Save the data as CSV.")
