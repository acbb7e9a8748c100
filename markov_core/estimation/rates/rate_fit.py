"""`RateFit`: estimated rates, their intervals, and how they compare with what was observed."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import expm
from scipy.special import chdtrc

from markov_core.caching import cached_property
from markov_core.chain.continuous.transient import time_grid
from markov_core.chain.continuous_chain import ContinuousChain
from markov_core.chain.units import parse_time
from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.estimation.data.sequences import Sequences
from markov_core.estimation.rates import prevalence
from markov_core.estimation.rates.estimates import CountedRates
from markov_core.estimation.rates.maximum_likelihood import MaximumLikelihoodRates
from markov_core.estimation.rates.model import Model, notes_on
from markov_core.estimation.rates.moves import moves_in
from markov_core.estimation.rates.spans import Spans
from markov_core.labels import position
from markov_core.linalg.matrices import check_states
from markov_core.numerics import Progress, progress_between

DRAWS = 2_000
"""How many tables of rates an interval for P(t) is simulated from."""
MAX_SIMULATED_STATES = 40
MAX_GROUPS = 30


class GroupTest(NamedTuple):
    """The likelihood-ratio test that all groups share their rates."""

    statistic: float
    degrees_of_freedom: int
    p_value: float
    fits: "dict[str, RateFit]"


class RateFit:
    """The result of `fit_rates`. All its intervals are at the 95% level.

    It has the `states`, the `unit` of time, the `allowed` moves and the `log_likelihood`.
    `undetermined` lists the moves whose rates the data cannot pin down.

    >>> from markov_core import fit_rates, read_sequences
    >>> log = read_sequences(b"hour,pump\\n0,up\\n7,down\\n8,up\\n21,down\\n24,up", time="hour")
    >>> fit = fit_rates(log, observed="changes")
    >>> [round(end, 3) for end in fit.interval("up", "down")]
    [0.012, 0.361]
    >>> fit.chain.duration(fit.mean_stays()["mean stay"]["up"])
    '10 hours'
    """

    def __init__(
        self, data: Sequences, spans: Spans, model: Model, progress: Progress | None = None
    ) -> None:
        self.data, self.states, self.unit = data, data.states, model.unit
        self.observed, self.allowed = model.observed, moves_in(data.states, model.allowed)
        self._spans, self._model = spans, model
        self._estimates: CountedRates | MaximumLikelihoodRates
        if model.observed == "changes":
            self._estimates = CountedRates(spans, model.allowed)
        else:
            timed, report = spans[spans.lengths > 0], progress_between(progress, 0, 1)
            self._estimates = MaximumLikelihoodRates(timed, model.allowed, model.exact, report)
        self.log_likelihood = self._estimates.log_likelihood
        self.undetermined = moves_in(self.states, np.isnan(self._estimates.rates))
        self.n_spans = float(spans.weights.sum())
        """How many stretches from one observation to the next were used."""

    def __repr__(self) -> str:
        rates = counted(len(self.allowed), "rate")
        return f"<RateFit of {rates} per {self.unit}, from {self.observed}>"

    @cached_property
    def chain(self) -> ContinuousChain:
        """The fitted chain. It raises if the data cannot pin down every rate."""
        if self.undetermined:
            raise MarkovError(self.notes[0])
        return ContinuousChain(self._estimates.rates, self.states, self.unit)

    def _cell(self, source: object, target: object) -> tuple[int, int]:
        cell = position(source, self.data.positions), position(target, self.data.positions)
        if cell[0] == cell[1]:
            raise MarkovError("A rate leads to another state. For staying, see mean_stays.")
        return cell

    def rate(self, source: object, target: object) -> float:
        """The estimate for one move: 0 if it is not allowed, NaN if the data cannot pin it down."""
        return float(self._estimates.rates[self._cell(source, target)])

    def interval(self, source: object, target: object) -> tuple[float, float]:
        """The confidence interval of one rate.

        From changes it is Garwood's exact Poisson interval. From visits it is Wald's on the
        logarithm of the rate, or the profile-likelihood interval where the data say little. A move
        that the data do not need has the rate 0, and its interval says how large it could be.
        """
        row, column = self._cell(source, target)
        lower, upper = self._estimates.bounds()[:, row, column].tolist()
        return lower, upper

    def table(self) -> pd.DataFrame:
        """A row an allowed move: how often it was `seen` from row to row, its rate and bounds."""
        allowed, (lower, upper) = self._model.allowed, self._estimates.bounds()
        seen, rates = self._spans.counts(len(allowed)), self._estimates.rates
        columns = {"seen": seen, "rate": rates, "lower": lower, "upper": upper}
        moves = pd.DataFrame(self.allowed, columns=["from", "to"])
        return moves.assign(**{name: values[allowed] for name, values in columns.items()})

    def mean_stays(self) -> pd.DataFrame:
        """For each state that may be left, the mean length of a stay, and its bounds."""
        slowest, fastest = self._estimates.leaving_bounds()
        rates = np.column_stack([self._estimates.rates.sum(axis=1), fastest, slowest])
        with np.errstate(divide="ignore"):
            table = pd.DataFrame(1 / rates, list(self.states), ["mean stay", "lower", "upper"])
        return table.iloc[np.flatnonzero(self._model.allowed.any(axis=1))]

    def distribution(self, start: object, time: object) -> pd.DataFrame:
        """The chance of each state at a time, with bounds from 2,000 simulated sets of rates."""
        fitted = self.chain.distribution(start, time)
        check_states(len(self.states), MAX_SIMULATED_STATES, "Simulating intervals")
        rates = self._estimates.draws(DRAWS, np.random.default_rng(0))
        rates -= np.eye(len(self.states)) * rates.sum(axis=2, keepdims=True)
        drawn = self.chain.start_vector(start) @ expm(rates * parse_time(time, unit=self.unit))
        lower, upper = np.quantile(drawn, [0.025, 0.975], axis=0).clip(0, 1)
        bounds = {"lower": fitted.clip(upper=lower), "upper": fitted.clip(lower=upper)}
        return fitted.to_frame().assign(**bounds)

    @cached_property
    def _settled(self) -> Spans:
        return prevalence.settled(self._spans)

    @property
    def start(self) -> "pd.Series[float]":
        """The share of the subjects that begin in each state."""
        shares = prevalence.opening_shares(self._settled, len(self.states))
        return pd.Series(shares, list(self.states), name="start")

    @property
    def longest(self) -> float:
        """The longest time for which a subject was watched."""
        return float(self._spans.stops.max())

    @cached_property
    def well_watched(self) -> float:
        """The time for which at least a tenth of the subjects were watched."""
        last = np.append(np.diff(self._spans.sequences) != 0, True)
        return float(np.quantile(self._spans.stops[last], 0.9, method="higher"))

    def prevalence(self, time: object = None, points: int = 101) -> pd.DataFrame:
        """The share in each state, under `observed` and `fitted`, by time since the first row.

        `time` is a list, or the last of `points` even times; by default `longest`.

        The observed shares are the Aalen–Johansen estimate.
        """
        times = time_grid(self.longest if time is None else time, points)
        fitted = self.chain.history(self.start, times)
        seen = prevalence.observed_shares(self._settled, len(self.states), times)
        observed = pd.DataFrame(seen, fitted.index, fitted.columns)
        return pd.concat({"observed": observed, "fitted": fitted}, axis=1)

    def survival(self, time: object = None, points: int = 101) -> pd.DataFrame:
        """The chance of not yet being absorbed, `observed` and `fitted`, timed as `prevalence`.

        The observed chance is the Kaplan–Meier estimate.
        """
        times = time_grid(self.longest if time is None else time, points)
        absorbing = np.isin(self.states, self.chain.absorbing_states())
        if not absorbing.any():
            raise MarkovError("Every state can be left, so no subject is ever absorbed.")
        fitted = self.chain.history(self.start, times).loc[:, ~absorbing].sum(axis=1)
        seen = prevalence.observed_survival(self._settled, absorbing, times)
        return pd.DataFrame({"observed": seen, "fitted": fitted})

    def by_group(self, name: str, progress: Progress | None = None) -> "dict[str, RateFit]":
        """A fit of the same model for each value of an attribute that some subjects have."""
        if name not in self.data.groups:
            known = listing(self.data.groups, joiner="or")
            remedy = f"Choose from {known}." if known else "No column has one value a subject."
            raise MarkovError(f"There is no group {quoted(name)}. {remedy}")
        values, fits = self.data.groups[name], {}
        codes = values.codes[self._spans.sequences]
        present = np.unique(codes[(codes >= 0) & (self._spans.lengths > 0)])
        if not 0 < len(present) <= MAX_GROUPS:
            raise MarkovError(
                f"{quoted(name)} has {len(present):,} values; from 1 to {MAX_GROUPS} can be fitted."
            )
        for done, code in enumerate(present):
            part = progress_between(progress, done / len(present), (done + 1) / len(present))
            group = str(values.categories[code])
            try:
                fits[group] = RateFit(self.data, self._spans[codes == code], self._model, part)
            except MarkovError as error:
                raise MarkovError(f"Group {quoted(group)}: {error}") from None
        return fits

    def compare_groups(self, name: str, progress: Progress | None = None) -> GroupTest:
        """Do the groups share their rates? Subjects that are in no group are left out.

        `name` is an attribute of the subjects. The test is the likelihood ratio.
        """
        fits = self.by_group(name, progress)
        grouped = self.data.groups[name].codes[self._spans.sequences] >= 0
        pooled = self if grouped.all() else RateFit(self.data, self._spans[grouped], self._model)
        # A move counts once for each group beyond the first that was ever in its state.
        size = len(self.states)
        used = self._model.allowed if self.observed == "visits" else pooled._spans.counts(size) > 0
        watched = sum(fit._spans.times_at_risk(size) > 0 for fit in fits.values())
        degrees = int(used.sum(axis=1) @ np.maximum(watched - 1, 0))
        if not degrees:
            raise MarkovError(f"No two groups of {quoted(name)} have a rate to compare.")
        apart = sum(fit.log_likelihood for fit in fits.values())
        gain = max(2 * (apart - pooled.log_likelihood), 0)
        return GroupTest(gain, degrees, float(chdtrc(degrees, gain)), fits)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What could not be estimated and what was assumed, as plain sentences."""
        return tuple(notes_on(self.data, self._spans, self._model, self._estimates.rates))
