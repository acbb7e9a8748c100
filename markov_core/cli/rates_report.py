"""What `markov-lab fit --rates` does with the sequences that it has read."""

import argparse

import pandas as pd

from markov_core.errors import MarkovError, counted
from markov_core.estimation.data.sequences import Sequences
from markov_core.estimation.rates.fitting import fit_rates
from markov_core.estimation.rates.rate_fit import RateFit
from markov_core.files.export.matrix_file import matrix_to_csv
from markov_core.files.export.spreadsheet import to_csv
from markov_core.numerics import Progress
from markov_core.probabilities import parse_number


def fitted(data: Sequences, options: argparse.Namespace, progress: Progress | None) -> RateFit:
    return fit_rates(
        data,
        options.rates,
        options.allow,
        options.exact_entry or (),
        hold_last=options.hold_last,
        pauses=options.pauses,
        unit=options.unit,
        progress=progress,
    )


def rates_html(fit: RateFit, data: Sequences, options: argparse.Namespace, title: str) -> str:
    from markov_core.views.fit.rates.report import rate_report
    from markov_core.views.fit.rates.settings import RateSettings, Timed

    time = None if options.at is None else float(parse_number(options.at, "The time"))
    settings = RateSettings(start=options.start, time=time, group=options.group)
    return rate_report(fit, Timed(data, title), settings)


def rates_table(
    fit: RateFit, options: argparse.Namespace, progress: Progress | None
) -> tuple[bytes, list[str]]:
    """The table, and the sentences for standard error."""
    size = f"{counted(fit.n_spans, 'span')}, {counted(len(fit.allowed), 'rate')} per {fit.unit}"
    said = [f"{size}; -2 log L = {-2 * fit.log_likelihood:.4f}.", *fit.notes]
    if options.group:
        test = fit.compare_groups(options.group, progress)
        said.append(
            f"Do the rates differ by {options.group}? The likelihood-ratio statistic is "
            f"{test.statistic:.4g} on {test.degrees_of_freedom} degrees of freedom, "
            f"p = {test.p_value:.3g}."
        )
        if options.table == "intervals":
            tables = {name: one.table() for name, one in test.fits.items()}
            return to_csv(pd.concat(tables, names=["group", None]).droplevel(1), index=True), said
    return _table(fit, options), said


def _table(fit: RateFit, options: argparse.Namespace) -> bytes:
    match options.table:
        case None if options.at is not None:
            start = fit.start if options.start is None else options.start
            return to_csv(fit.distribution(start, options.at).rename_axis("state"), index=True)
        case None:
            return matrix_to_csv(fit.chain)
        case "intervals":
            return to_csv(fit.table(), index=False)
        case "stays":
            return to_csv(fit.mean_stays().rename_axis("state"), index=True)
        case "prevalence":
            shares = fit.prevalence(options.at)
            return to_csv(shares.set_axis(shares.columns.map(" ".join), axis=1), index=True)
        case "survival":
            return to_csv(fit.survival(options.at), index=True)
    raise MarkovError("With --rates, the table is intervals, stays, prevalence or survival.")
