"""The views of a fit by section, and which of them suit the data."""

from collections.abc import Callable
from typing import NamedTuple

from markov_core.views.answer import Answer
from markov_core.views.fit import checks, data, estimates, journeys, outlook, parts
from markov_core.views.fit.settings import FitView, ViewName
from markov_core.views.fit.study import Study


class Entry(NamedTuple):
    section: str
    title: str
    answer: Callable[[Study, FitView], Answer]
    suits: Callable[[Study], object] = lambda _: True


def _whole(study: Study) -> bool:
    """The data are sequences, and not single steps."""
    return not study.fit.data.pairs


def _several(study: Study) -> bool:
    return checks.has_subjects(study.fit)


def _grouped(study: Study) -> bool:
    return bool(study.attributes)


def _timed(study: Study) -> bool:
    return _whole(study) or study.fit.data.times is not None


VIEWS: dict[ViewName, Entry] = {
    "chain": Entry("Chain", "Diagram", estimates.chain),
    "counts": Entry("Chain", "Counts", estimates.counts),
    "intervals": Entry("Chain", "Intervals", estimates.intervals),
    "shares": Entry("Data", "Over time", data.shares, _whole),
    "strips": Entry("Data", "Sequences", data.strips, _whole),
    "paths": Entry("Data", "Common paths", data.commonest, _several),
    "flows": Entry("Data", "First steps", data.flows, lambda study: len(study.fit.data) > 1),
    "long_run": Entry("Outlook", "Long run", outlook.long_run),
    "forecast": Entry("Outlook", "Forecast", outlook.forecast),
    "funnel": Entry("Goal", "Funnel", journeys.funnel, _several),
    "attribution": Entry("Goal", "Attribution", journeys.attribution, _several),
    "conversion": Entry(
        "Goal",
        "By group",
        journeys.by_group,
        lambda s: _several(s) and _grouped(s) and len(s.fit.absorbing) != 1,
    ),
    "groups": Entry("Compare", "Two groups", parts.groups, _grouped),
    "periods": Entry("Compare", "Two periods", parts.periods, _timed),
    "attributes": Entry(
        "Compare", "Which groups differ", parts.attributes, lambda s: len(s.attributes) > 1
    ),
    "checks": Entry("Checks", "Summary", checks.summary),
    "memory": Entry("Checks", "Memory", checks.memory),
    "order": Entry("Checks", "Order", checks.order),
    "time": Entry("Checks", "Time", checks.time),
    "spells": Entry("Checks", "Spells", checks.spells),
    "subjects": Entry("Checks", "Subjects", checks.subjects, _several),
    "group_test": Entry("Checks", "Groups", checks.groups, _grouped),
}
"""One more view, "against", is `checks.against`, which needs the present chain."""


def offered(study: Study) -> dict[ViewName, Entry]:
    return {name: entry for name, entry in VIEWS.items() if entry.suits(study)}


def answer(study: Study, view: FitView) -> Answer:
    """The view that the settings name or, if it does not suit the data, the chain."""
    return offered(study).get(view.view, VIEWS["chain"]).answer(study, view)
