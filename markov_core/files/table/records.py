"""Tables that come with named columns: Parquet, JSON records and DataFrames."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.errors import MarkovError
from markov_core.files.source import Source
from markov_core.files.table.unpacking import MAX_UNPACKED_BYTES

MAX_PARQUET_ROWS = 20_000_000
"""This and `MAX_UNPACKED_BYTES` hold for a file of up to 80 MB, and grow in step with its size."""
BATCH_ROWS = 1 << 17


def parquet_batches(source: Source) -> Iterator[pa.RecordBatch]:
    """The rows in batches. A small file can stand for very many rows, or very long ones."""
    from pyarrow.parquet import ParquetFile, read_metadata

    try:
        with source.open() as stream:
            allowed, about = max(stream.seek(0, 2) / 80e6, 1), read_metadata(stream)
            groups = [about.row_group(at) for at in range(about.num_row_groups)]
            columns = range(about.num_columns)
            rows = max((sum(g.column(at).num_values for g in groups) for at in columns), default=0)
            if rows > (most := int(MAX_PARQUET_ROWS * allowed)):
                raise MarkovError(f"The Parquet file has over {most:,} rows. Split it, or use CSV.")
            room = MAX_UNPACKED_BYTES * allowed * 2
            _check_room(room - sum(group.total_byte_size for group in groups))
            texts = [about.schema.column(at).path for at in columns]
            file = ParquetFile(stream, metadata=about, read_dictionary=texts)
            for batch in file.iter_batches(BATCH_ROWS):
                _check_room(room := room - sum(map(_full_size, batch.columns)))
                yield batch
    except (pa.ArrowException, OSError, UnicodeError):
        raise MarkovError(
            "The Parquet file is damaged or cut short. Write it again, or save it as CSV."
        ) from None


def _full_size(column: Any) -> int:
    if pa.types.is_dictionary(column.type):
        return pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0
    return _full_size(column.values) if pa.types.is_list(column.type) else int(column.nbytes)


def _check_room(room: float) -> None:
    if room < 0:
        raise MarkovError("The Parquet file is too large when unpacked. Split it, or use CSV.")


def frame_batches(frame: pd.DataFrame) -> list[pa.RecordBatch]:
    """The rows in batches. The index is a column too, unless it only numbers the rows."""
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    names = [" ".join(map(str, n)) if isinstance(n, tuple) else str(n) for n in frame.columns]
    table = pa.table([_as_arrow(column) for _, column in frame.items()], names)
    return list(table.combine_chunks().to_batches(BATCH_ROWS))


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
    read = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False).decode
    try:
        try:
            found = read(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            found = read("[" + ",\n".join(filter(str.strip, text.split("\n"))) + "]")
        if isinstance(found, dict) and found.get("format") == "markov-lab":
            raise MarkovError("This is a file that Markov Lab saved. Open it with Import on Build.")
        parts = found.values() if isinstance(found, dict) else [found]
        lists = [part for part in parts if isinstance(part, list) and part]
        records = [part for part in lists if all(isinstance(each, dict) for each in part)]
        if records:
            return pd.json_normalize(max(records, key=len))
        if {"columns", "data"} <= set(found):
            return pd.DataFrame(found["data"], columns=found["columns"])
        return pd.DataFrame(found).reset_index(drop=True)
    except json.JSONDecodeError as error:
        raise MarkovError(f"Line {error.lineno:,} is not valid JSON: {error.msg}.") from None
    except MarkovError:
        raise
    except (ValueError, TypeError, RecursionError):
        raise MarkovError("The JSON file holds no list of records. Save the data as CSV.") from None
