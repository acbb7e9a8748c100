"""What `markov-lab fit` does: read, fit, and print."""

import argparse
import codecs
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import markov_core as mc
from markov_core.cli.fit import RATE_TABLES
from markov_core.cli.keywords import as_flags, reading_keywords
from markov_core.cli.terminal import tell
from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.estimation.data.relabelling import renamed
from markov_core.estimation.data.sequences import Sequences
from markov_core.estimation.fitting import Fit, fit
from markov_core.files.choices import Undecided
from markov_core.files.export.fit_file import counts_csv, intervals_csv, probabilities_csv
from markov_core.files.export.spreadsheet import to_csv
from markov_core.files.sequence_file import read_sequences
from markov_core.numerics import Progress
from markov_core.probabilities import format_percent


def report(options: argparse.Namespace) -> None:
    try:
        _report(options)
    except Undecided as error:
        tell(error.question)
        for label, option in zip(error.labels, error.options, strict=True):
            tell(f"  {as_flags(option)}    # {label}")
        if "stops" in error.options[0]:
            tell("  --goal STATE    # They are journeys, and end unless they reach this state")
        raise MarkovError("Run the command again with one of these options.") from None


def _report(options: argparse.Namespace) -> None:
    _check_flags(options)
    data = _read(options)
    tell(data.description, *data.notes)
    if options.rename:
        data = renamed(data, dict(options.rename))
    if options.rates:
        from markov_core.cli.rates_report import fitted, rates_html, rates_table

        with _progress("Fitting") as progress:
            rates = fitted(data, options, progress)
            table, said = rates_table(rates, options, progress)
        tell(*said)
        _write_report(partial(rates_html, rates, data, options), options)
        _write(table)
        return
    keywords = {name: getattr(options, name) for name in ("stops", "goal", "clustered")}
    result = fit(data, options.order, options.pseudocount, options.absorbing, **keywords)
    if options.between:
        result = result.between(*(when or None for when in options.between))
    tell(f"{counted(result.total, 'transition')}, {counted(len(result.states), 'state')}.")
    tell(*result.notes)
    tell(*_checks(result, options))
    _write_report(partial(_html, result, options), options)
    _write(_table(result, options))


def _check_flags(options: argparse.Namespace) -> None:
    """Refuse a flag that would be ignored."""
    if options.rates:
        given = {
            name: getattr(options, name)
            for name in ("every", "checks", "against", "exact", "absorbing")
        }
        given |= {name: getattr(options, name) for name in ("stops", "goal", "between")}
        given |= {"order": options.order != 1, "pseudocount": options.pseudocount != "0"}
    else:
        names = ("allow", "exact_entry", "pauses", "unit", "at", "start")
        given = {name: getattr(options, name) for name in names}
        given[f"table {options.table}"] = options.table in RATE_TABLES
    for name in filter(given.get, given):
        fault = "is for steps, so it cannot go with" if options.rates else "needs"
        raise MarkovError(f"--{name.replace('_', '-')} {fault} --rates.")


def _html(result: Fit, options: argparse.Namespace, title: str) -> str:
    # The figures' libraries take longer to load than a small fit takes.
    from markov_core.views.fit.report import fit_report
    from markov_core.views.fit.settings import FitView
    from markov_core.views.fit.study import Study, span_words

    study = Study(result, title, parts=(span_words(*options.between),) if options.between else ())
    return fit_report(study, FitView(by=options.group, conversion=options.conversion))


def _write_report(make: Callable[[str], str], options: argparse.Namespace) -> None:
    """If one was asked for. `make` is given the title."""
    if not options.report:
        return
    path, files = Path(options.report), [Path(name) for name in options.files]
    if path.resolve() in [file.resolve() for file in files]:
        raise MarkovError(f"The report would overwrite {quoted(path)}. Give it another name.")
    html = make(listing([file.name for file in files], 3, spell=str))
    try:
        path.write_text(html, encoding="utf-8")
    except OSError as error:
        raise MarkovError(f"{quoted(path)} cannot be written: {error.strerror}.") from None
    tell(f"The report is in {path}.")


def _read(options: argparse.Namespace) -> Sequences:
    as_written: dict[str, Any] = {"every": "row", "hold_last": False} if options.rates else {}
    with _progress("Reading") as progress:
        keywords = reading_keywords(options) | as_written
        return read_sequences(options.files, progress=progress, **keywords)


@contextmanager
def _progress(job: str) -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    try:
        yield lambda share: print(f"\r{job}: {share:.0%}", end="", file=sys.stderr, flush=True)
    finally:
        print("\r\x1b[K", end="", file=sys.stderr)


def _checks(result: Fit, options: argparse.Namespace) -> Iterator[object]:
    if options.checks:
        yield result.check_independence()
        yield result.check_order()
        yield result.check_time()
        yield result.check_spells()
        if len(result.data) > 1 and not result.data.pairs:
            yield result.check_subjects()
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
        case "endings":
            return to_csv(result.endings(), index=True)
        case "funnel":
            return to_csv(result.funnel(conversion=options.conversion), index=True)
        case "orders":
            return to_csv(result.check_order().table, index=True)
        case "attribution":
            credit = result.attribution(options.conversion, exact=options.exact)
            if credit.probability is None:
                tell(f"Every path ends in {credit.conversion}, so there is no conversion rate.")
            else:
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
