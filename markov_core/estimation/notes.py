"""What to know about a fit before trusting it, as plain sentences."""

from collections.abc import Iterator

from markov_core.errors import counted, listing, quoted
from markov_core.estimation.clusters import FEW_SUBJECTS
from markov_core.estimation.counting import THIN_ROW, windows
from markov_core.estimation.estimate import Estimate
from markov_core.estimation.stops import EXIT, exits_at_last_time


def notes(fit: Estimate) -> tuple[str, ...]:
    """What to know about the steps, the marked rows and the intervals, as plain sentences."""
    return tuple(_notes(fit))


def _notes(fit: Estimate) -> Iterator[str]:
    if fit.data.uneven:
        yield "The times are uneven, so a step is one row and no length of time."
    if fit.goal is not None:
        yield f"Each sequence is cut at its first {quoted(fit.goal)}."
    if EXIT in fit.absorbing:
        yield f"A sequence that stops outside an absorbing state steps to {quoted(EXIT)}."
        if cut_short := exits_at_last_time(fit.data):
            yield (
                f"That includes {counted(cut_short, 'sequence')} still under way when the data "
                "end. To let them go on, say that watching stopped."
            )
    if fit.given is not fit.data:
        read = counted(windows(fit.given, fit.order + 1).counts.sum(), "transition")
        yield f"Before that, the data hold {read}."
    if ends := [state for state in fit.absorbing if state not in (EXIT, fit.goal)]:
        yield f"Absorbing, with no exit in the data: {listing(ends, 4)}."
    if short := fit.ran_out:
        yield f"The data ran out at {listing(short, 4)}. {_fallback(fit)}"
    if len(thin := fit.thin) == 1:
        yield f"Row {quoted(thin[0])} rests on fewer than {THIN_ROW} steps."
    elif thin:
        yield f"{len(thin):,} rows rest on fewer than {THIN_ROW} steps: {listing(thin, 4)}."
    if len(fit.data) < FEW_SUBJECTS and fit.clustered and fit.clusters.count < FEW_SUBJECTS:
        yield "The subjects are too few to tell how much they differ, so the intervals are wide."


def _fallback(fit: Estimate) -> str:
    lower = "how common each state is" if fit.order == 1 else "a lower order"
    if fit.counted.totals[fit.chain.positions_of(fit.ran_out)].any():
        return f"To leave no trap, one more step is assumed there, drawn from {lower}."
    subject = "its row falls" if len(fit.ran_out) == 1 else "their rows fall"
    return f"To leave no trap, {subject} back on {lower}."
