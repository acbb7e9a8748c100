"""What `markov-lab fit` does: read, fit, and print."""

import argparse
import codecs
import os
import sys
from collections.abc import Iterator

import markov_core as mc
from markov_core.cli.keywords import as_flags, reading_keywords
from markov_core.cli.terminal import tell
from markov_core.errors import MarkovError, counted
from markov_core.estimation.fitting import Fit, fit
from markov_core.estimation.relabelling import renamed
from markov_core.estimation.sequences import Sequences
from markov_core.files.choices import Undecided
from markov_core.files.export.fit_file import counts_csv, intervals_csv, probabilities_csv
from markov_core.files.export.spreadsheet import to_csv
from markov_core.files.sequence_file import read_sequences
from markov_core.probabilities import format_percent


def report(options: argparse.Namespace) -> None:
    try:
        _report(options)
    except Undecided as error:
        tell(error.question)
        for label, option in zip(error.labels, error.options, strict=True):
            tell(f"  {as_flags(option)}    # {label}")
        raise MarkovError("Run the command again with one of these options.") from None


def _report(options: argparse.Namespace) -> None:
    data = _read(options)
    tell(data.description, *data.notes)
    if options.rename:
        data = renamed(data, dict(options.rename))
    result = fit(data, options.order, options.pseudocount, options.absorbing)
    tell(f"{counted(result.total, 'transition')}, {counted(len(result.states), 'state')}.")
    tell(*result.notes)
    tell(*_checks(result, options))
    _write(_table(result, options))


def _read(options: argparse.Namespace) -> Sequences:
    progress = _show_progress if sys.stderr.isatty() else None
    try:
        return read_sequences(options.files, progress=progress, **reading_keywords(options))
    finally:
        if progress:
            print("\r\x1b[K", end="", file=sys.stderr)


def _show_progress(share: float) -> None:
    print(f"\rReading: {share:.0%}", end="", file=sys.stderr, flush=True)


def _checks(result: Fit, options: argparse.Namespace) -> Iterator[object]:
    if options.checks:
        yield result.check_independence()
        yield result.check_order()
        yield result.check_time()
        yield result.check_spells()
    if options.group:
        yield result.check_groups(options.group)
    if options.against:
        yield result.check_against(mc.read_matrix(options.against))


def _table(result: Fit, options: argparse.Namespace) -> bytes:
    match options.table:
        case "counts":
            return counts_csv(result)
        case "intervals":
            return intervals_csv(result)
        case "stationary":
            return to_csv(result.stationary_intervals(), index=True)
        case "orders":
            return to_csv(result.check_order().table, index=True)
        case "attribution":
            credit = result.attribution(options.conversion, exact=options.exact)
            tell(f"{format_percent(credit.probability)} of paths end in {credit.conversion}.")
            return to_csv(credit.table, index=True)
    return probabilities_csv(result, options.exact)


def _write(table: bytes) -> None:
    try:
        sys.stdout.buffer.write(table.removeprefix(codecs.BOM_UTF8))
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Leave Python nothing to flush on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
