"""`fit`, and the list of what its result can be asked."""

from typing import Any

from markov_core.caching import cached_property
from markov_core.estimation import attribution as journeys
from markov_core.estimation import long_run, parts, tables
from markov_core.estimation.checks import goodness_of_fit, homogeneity, sojourn, subjects
from markov_core.estimation.checks import order as memory
from markov_core.estimation.data.coercion import as_sequences
from markov_core.estimation.endings import absorbing_states, present
from markov_core.estimation.estimate import Estimate
from markov_core.estimation.notes import notes
from markov_core.estimation.stops import check_stops, cut_at, with_exits
from markov_core.estimation.summaries import paths, shares, stages
from markov_core.labels import label, labels


class Fit(Estimate):
    """A chain fitted to sequences, with its uncertainty and the checks of the model."""

    notes = cached_property(notes)

    count = tables.count
    counts = tables.counts
    probabilities = tables.probabilities
    interval = tables.interval
    transitions = tables.transitions
    difference = tables.difference

    limit = long_run.limit
    stationary_intervals = long_run.stationary_intervals
    forecast = long_run.forecast

    endings = journeys.endings
    attribution = journeys.attribution
    conversion_by_group = journeys.conversion_by_group

    funnel = stages.funnel
    shares_over_time = shares.shares_over_time
    commonest_paths = paths.commonest_paths

    by_group = parts.by_group
    of_group = parts.of_group
    between = parts.between

    check_independence = memory.check_independence
    check_order = memory.check_order
    check_time = homogeneity.check_time
    check_groups = homogeneity.check_groups
    check_subjects = subjects.check_subjects
    check_spells = sojourn.check_spells
    check_against = goodness_of_fit.check_against

    def _repr_html_(self) -> str:
        from markov_core.plots.notebook import MOST_SHOWN_STATES, summary_html

        shown = {
            "Probabilities, from row to column": self.probabilities(MOST_SHOWN_STATES),
            "Counts": self.counts(MOST_SHOWN_STATES),
        }
        return summary_html(repr(self).strip("<>"), shown, self.chain)


def fit(
    data: Any,
    order: int = 1,
    pseudocount: object = 0,
    absorbing: object = None,
    *,
    stops: str | None = None,
    goal: object = None,
    clustered: bool = True,
) -> Fit:
    """Fit a chain by maximum likelihood: each row is its counts, divided by their total.

    `data` is `Sequences`, one sequence of labels, several, or a string of letters. The next state
    depends on the last `order`. `pseudocount` is added to each possible transition. `absorbing`
    lists the states with no exit that are real ends; by default the data decide.

    `stops` says what it means when a sequence stops outside an absorbing state. With "exit" it
    ended, and steps to the state "(exit)"; with "unseen", watching stopped. `goal` cuts each
    sequence at its first visit to that state, and the others exit unless `stops` is "unseen".

    With several subjects, intervals and tests allow for their differing. `clustered=False` takes
    every step as independent instead. The estimates are Anderson and Goodman's (1957).

    A pseudocount leaves absorbing rows alone, and above order 1 leads only to contexts that were
    seen. Counts, intervals of transitions, checks and attribution ignore it. Contexts are named
    like `a > b`, and a state whose own name holds `>` appears in quotes there. `Fit.absorbing` and
    `Fit.ran_out` give the rules for states with no exit.

    >>> result = fit("aaaababab")
    >>> result.states, result.total, result.count("a", "b")
    (('a', 'b'), 8, 3)
    """
    sequences = given = as_sequences(data)
    target = None if goal is None else label(goal)
    check_stops(given, stops, target)
    if target is not None or stops == "exit":
        if absorbing is not None:
            absorbing = [state for state in labels(absorbing) if state != target]
        stops, ends = stops or "exit", absorbing_states(given, absorbing)
        if target is not None:
            sequences, ends = cut_at(given, target), [*ends, target]
        if stops == "exit":
            sequences = with_exits(sequences, ends)
        absorbing = present(sequences, ends)
    result = Fit(
        sequences, order, pseudocount, absorbing, stops=stops, goal=target, clustered=clustered
    )
    result.given = given
    return result
