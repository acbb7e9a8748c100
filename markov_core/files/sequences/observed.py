"""Sequences as a file gives them, before their cells become states."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.estimation.data.sequences import GAP
from markov_core.files.sequences.plan import Plan, Scan
from markov_core.files.table.blocks import Block, ranges
from markov_core.files.table.cells import Missing, Texts
from markov_core.files.table.threads import in_shares
from markov_core.numerics import Bools, Floats, Ints

_PIECE = 1 << 16
_BY_OBSERVATION = ("codes", "lines", "times", "ends", "ranks", "values")
_BY_SEQUENCE = ("weights", "subjects", "endings")


@dataclass
class Observed:
    """The fields that `Sequences` has too mean the same here."""

    texts: Texts
    """The cells' texts. A text may be there more than once."""
    codes: Ints
    """A place in `texts` for each observation, or `GAP` for a missing period."""
    offsets: Ints
    lines: Ints
    times: Floats | None = None
    ends: Floats | None = None
    ranks: Floats | None = None
    """Each observation's number in the column that orders the states."""
    values: Floats | None = None
    weights: Floats | None = None
    subjects: "pd.Index[str] | None" = None
    endings: Ints | None = None
    """For each sequence, a place in `outcomes`, or `GAP` if it has none."""
    groups: dict[str, pd.Categorical] = field(default_factory=dict)
    outcomes: tuple[str, ...] = ()
    dated: bool = False
    unit: str = ""
    uneven: bool = False
    step: str = ""
    notes: list[str] = field(default_factory=list)
    found: dict[str, Any] = field(default_factory=dict)
    """The `Choices` that reading all the rows settled."""

    @property
    def sizes(self) -> Ints:
        return np.diff(self.offsets)

    def take(self, places: Ints | Bools, offsets: Ints) -> None:
        """Keep the observations at these places, divided by these offsets."""
        self._select(_BY_OBSERVATION, places)
        self.offsets = offsets

    def keep(self, which: Ints, starts: Ints | None = None, sizes: Ints | None = None) -> None:
        """Keep these sequences, which may repeat: whole, or so much of each from its start."""
        starts = self.offsets[which] if starts is None else starts
        sizes = self.sizes[which] if sizes is None else sizes
        self.take(ranges(starts, sizes), offsets_of(sizes))
        self.relabel(which)

    def relabel(self, which: Ints) -> None:
        """Give each sequence the id, count and groups of one of those that there were before."""
        self._select(_BY_SEQUENCE, which)
        self.groups = {name: group[which] for name, group in self.groups.items()}

    def note_left_out(self, which: Ints, noun: str, reason: str) -> None:
        if len(which):
            ids = "" if self.subjects is None else f": {listing(self.subjects[which], 4)}"
            self.notes.append(f"Left out {counted(len(which), noun)} {reason}{ids}.")

    def _select(self, fields: Sequence[str], places: Ints | Bools) -> None:
        for name in fields:
            if (array := getattr(self, name)) is not None:
                setattr(self, name, array[places])


class Gathered:
    """What a job makes of each block of the rows that the plan keeps, by the name it gives."""

    def __init__(
        self, plan: Plan, scan: Scan, job: Callable[[Block], dict[Any, Any]], blanks: bool = False
    ) -> None:
        def read(whole: Block) -> dict[Any, Any]:
            block = whole.only(plan.kept(whole)) if plan.where else whole
            return {**job(block), "lines": block.lines.astype(np.int32), "all": len(whole.lines)}

        self._blocks = scan(read, blanks=blanks)
        self.lines: Ints = self.array("lines")
        self.notes = []
        if not len(self.lines) and not plan.where:
            raise MarkovError("The file has no rows of data. Choose another file.")
        if plan.where:
            rule = " and ".join(
                f"{quoted(column.name)} is {listing(cells, 3, 'or')}"
                for column, cells in plan.where.items()
            )
            if not len(self.lines):
                seen = listing(list(plan.where)[-1].counts, 8)
                raise MarkovError(f"There is no row where {rule}. The column has {seen}.")
            if (total := sum(self.chunks("all"))) > len(self.lines):
                self.notes.append(f"Kept {len(self.lines):,} of {total:,} rows, where {rule}.")

    def chunks(self, name: Any) -> list[Any]:
        """They are handed over once, so that memory is freed as soon as they are used."""
        return [block.pop(name) for block in self._blocks]

    def array(self, name: Any) -> Any:
        return np.concatenate(self.chunks(name))


def offsets_of(sizes: Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(sizes)])


def recode(codes: Ints, places: Ints) -> Ints:
    """Replace each code by its new place, and return the same array. A gap stays a gap."""
    lookup = np.append(places, GAP).astype(codes.dtype)

    def replace(start: int, stop: int) -> None:
        # In pieces, since NumPy first widens its indices to eight bytes each.
        for piece in np.split(codes[start:stop], range(_PIECE, stop - start, _PIECE)):
            piece[:] = lookup.take(piece)

    in_shares(replace, len(codes), len(codes))
    return codes


def unified(chunks: Sequence[Any]) -> tuple[Texts, Ints]:
    """Blocks of text, or dictionary arrays, as trimmed texts and each cell's place among them."""
    whole = pa.chunked_array(chunks)
    codes = np.empty(len(whole), np.int32)

    def encode(start: int, stop: int) -> tuple[Texts, Ints]:
        part = whole[start:stop]
        coded = part.dictionary_encode() if part.type == pa.string() else part.unify_dictionaries()
        np.concatenate([np.asarray(chunk.indices) for chunk in coded.chunks], out=codes[start:stop])
        return pc.utf8_trim_whitespace(coded.chunks[-1].dictionary), codes[start:stop]

    if not len(whole):
        return pa.array([], pa.string()), codes
    values, shares = zip(*in_shares(encode, len(whole), len(whole)), strict=True)
    for earlier, share in zip(accumulate(map(len, values)), shares[1:], strict=False):
        share += earlier
    return pa.concat_arrays(values), codes


def identified(chunks: Sequence[Any], missing: Missing) -> tuple[Texts, Ints]:
    """Like `unified`, with no text repeated and `GAP` for a missing one."""
    values, codes = unified(chunks)
    coded = pc.if_else(missing.among(values), None, values).dictionary_encode()
    return coded.dictionary, recode(codes, np.asarray(coded.indices.fill_null(GAP)))


def as_index(texts: Any) -> "pd.Index[str]":
    return pd.Index(pd.array(texts, "str"))


def attribute(values: Texts, codes: Ints) -> "pd.Categorical[Any]":
    return pd.Categorical.from_codes(codes, as_index(values))


def concatenated(parts: Sequence[Observed], files: Sequence[str]) -> Observed:
    """The sequences of several files, each marked with its file."""
    outcomes = tuple(dict.fromkeys(name for part in parts for name in part.outcomes))
    weighted, start = any(part.weights is not None for part in parts), 0
    for part in parts:
        recode(part.codes, start + np.arange(len(part.texts)))
        start += len(part.texts)
        if weighted and part.weights is None:
            part.weights = np.ones(len(part.sizes))
        if part.endings is not None:
            recode(part.endings, np.array([outcomes.index(name) for name in part.outcomes]))
    whole = replace(
        parts[0],
        texts=pa.concat_arrays([part.texts for part in parts]),
        offsets=offsets_of(np.concatenate([part.sizes for part in parts])),
        outcomes=outcomes,
        uneven=any(part.uneven for part in parts),
    )
    for name in (*_BY_OBSERVATION, *_BY_SEQUENCE):
        arrays = [getattr(part, name) for part in parts]
        complete = all(array is not None for array in arrays)
        setattr(whole, name, np.concatenate(arrays) if complete else None)
    if whole.subjects is not None:
        whole.subjects = pd.Index(whole.subjects)
    file_of = np.repeat(np.arange(len(parts), dtype=np.int32), [len(p.sizes) for p in parts])
    whole.groups = {"file": attribute(pa.array(files), file_of)} | {
        name: pd.api.types.union_categoricals([part.groups[name] for part in parts])
        for name in parts[0].groups
        if all(name in part.groups for part in parts)
    }
    return whole
