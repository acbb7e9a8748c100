"""The settings of a fit of rates, and the fit that they ask for."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from msgspec import Meta

from markov_core.chain.units import LONGEST_UNIT, SECONDS, round_time
from markov_core.document.chain_model import Places
from markov_core.document.settings import Settings
from markov_core.errors import Undecided
from markov_core.estimation.data.sequences import Sequences
from markov_core.estimation.rates.fitting import OBSERVED, fit_rates
from markov_core.estimation.rates.moves import moves_in
from markov_core.estimation.rates.pauses import is_open_ended
from markov_core.estimation.rates.rate_fit import RateFit
from markov_core.estimation.rates.spans import Spans, spans_of
from markov_core.views.fit.settings import name_in_file
from markov_core.views.host import progress, remember
from markov_core.views.phrases import names

Move = tuple[str, str]
RateView = Literal["rates", "forecast", "observed", "groups"]
VIEWS: dict[RateView, str] = {
    "rates": "Rates",
    "forecast": "Forecast",
    "observed": "Observed and fitted",
    "groups": "Groups",
}


class RateSettings(Settings, key="fit.rates"):
    """States go by their names in the file, so that a rename does not lose them."""

    on: bool = False
    """The rows are read as rates, and not as steps."""
    view: RateView = "rates"
    observed: Literal["changes", "visits"] | None = None
    allowed: tuple[Move, ...] | None = None
    """For visits; by default the moves seen from one visit to the next."""
    exact: tuple[str, ...] | None = None
    hold_last: bool | None = None
    pauses: Literal["unwatched", "held"] | None = None
    unit: Annotated[str, Meta(max_length=LONGEST_UNIT)] | None = None
    start: str | None = None
    time: Annotated[float, Meta(ge=0, le=1e15)] | None = None
    group: str | None = None
    places: Places = field(default_factory=dict)
    """Where the states were dragged to, on the diagram of allowed moves."""


class Timed(NamedTuple):
    """The sequences, with what the views need to know of their reading."""

    data: Sequences
    title: str = "Rates"
    python: Sequence[str] = ()
    """The lines that make `data`."""
    renames: Mapping[str, str] = {}

    def named(self, state: str) -> str:
        return self.renames.get(state, state)

    def in_file(self, state: str) -> str:
        return name_in_file(self.renames, state)

    def moves_in_file(self, moves: Iterable[Move]) -> tuple[Move, ...]:
        return tuple((self.in_file(a), self.in_file(b)) for a, b in sorted(moves))

    def known(self, states: Sequence[str] | None) -> list[str]:
        present = dict.fromkeys(map(self.named, states or ()))
        return [state for state in present if state in self.data.states]

    @property
    def spans(self) -> Spans:
        return remember("spans", self.data, lambda: spans_of(self.data)[0])

    @property
    def last_only(self) -> list[str]:
        """The states that no row follows."""
        followed = np.bincount(self.spans.sources, minlength=len(self.data.states))
        return [self.data.states[at] for at in np.flatnonzero(followed == 0)]

    def allowed(self, settings: RateSettings) -> list[Move]:
        states = self.data.states
        if settings.allowed is None:
            return moves_in(states, self.spans.counts(len(states)) > 0)
        chosen = {(self.named(source), self.named(target)) for source, target in settings.allowed}
        return [(a, b) for a in states for b in states if a != b and (a, b) in chosen]


def usual_period(data: Sequences) -> str:
    """A length of step that suits the gaps between rows, as `read_sequences` takes it."""
    gap = float(np.median((lengths := spans_of(data, unit=data.unit)[0].lengths)[lengths > 0]))
    if data.unit not in SECONDS:
        return f"{round_time(gap / 2):g}"
    seconds = gap * SECONDS[data.unit]
    return max(
        (unit for unit in SECONDS if SECONDS[unit] < 1.5 * seconds),
        key=SECONDS.__getitem__,
        default="second",
    )


def keywords(timed: Timed, settings: RateSettings) -> dict[str, Any]:
    """Those of `fit_rates`. It raises `Undecided` for what the data cannot settle."""
    data, chosen = timed.data, {"unit": settings.unit} if settings.unit else {}
    if settings.observed is None:
        options = [{"observed": name} for name in OBSERVED]
        raise Undecided("What does a row record?", options, OBSERVED.values())
    if settings.observed == "changes":
        if settings.hold_last is None and is_open_ended(data) and len(data) > 1:
            raise Undecided(
                "After a subject's last row, would another change have been recorded?",
                [{"hold_last": True}, {"hold_last": False}],
                ["Yes: it was watched to the end of the data", "No: watching stopped at that row"],
            )
        chosen |= {"pauses": settings.pauses} if settings.pauses else {}
        return {"observed": "changes", "hold_last": bool(settings.hold_last), **chosen}
    if settings.exact is None and (ends := timed.last_only):
        raise Undecided(
            f"No row follows {names(ends, 'or')}. When a row shows it, is that the time of entry?",
            [{"exact": tuple(map(timed.in_file, ends))}, {"exact": ()}],
            ["Yes, as with a date of death", "No, it was found at a visit"],
        )
    allowed = {} if settings.allowed is None else {"allowed": timed.allowed(settings)}
    return {"observed": "visits", **allowed, "exact_entry": timed.known(settings.exact), **chosen}


def fitted(timed: Timed, settings: RateSettings) -> RateFit:
    chosen = keywords(timed, settings)

    def fit() -> RateFit:
        with progress("Fitting rates") as report:
            return fit_rates(timed.data, progress=report, **chosen)

    return remember("rate fit", (timed.data, chosen), fit)
