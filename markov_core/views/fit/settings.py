"""How to estimate, what has been said about these data, and what is on show."""

from collections.abc import Mapping
from dataclasses import field, replace
from typing import Annotated, Literal, Self

from msgspec import Meta

from markov_core.document.settings import Settings
from markov_core.estimation.counting import MAX_ORDER
from markov_core.estimation.long_run import MAX_FORECAST_STEPS
from markov_core.estimation.summaries.paths import MOST_FLOW_STEPS, Sorting

ViewName = Literal[
    "chain", "counts", "intervals",
    "shares", "strips", "paths", "flows",
    "long_run", "forecast",
    "funnel", "attribution", "conversion",
    "groups", "periods", "attributes",
    "checks", "memory", "order", "time", "spells", "subjects", "group_test", "against",
]  # fmt: skip


class FitSettings(Settings, key="fit.estimate"):
    order: Annotated[int, Meta(ge=1, le=MAX_ORDER)] = 1
    pseudocount: str = "0"
    clustered: bool = True


class FitChoices(Settings, key="fit.choices"):
    """These hold for one set of data, however it is read, and do not pass to the next."""

    stops: Literal["exit", "unseen"] | None = None
    goal: str | None = None
    ends: dict[str, bool] = field(default_factory=dict)
    """Whether a state with no exit is a real end, where the visitor has said."""
    by: str | None = None
    group: str | None = None
    """Fit only the sequences whose attribute `by` has this value."""
    start: str = ""
    end: str = ""
    """Fit only this span of time."""

    def renamed(self, names: Mapping[str, str]) -> Self:
        ends = {names.get(state, state): real for state, real in self.ends.items()}
        return replace(self, ends=ends, goal=self.goal and names.get(self.goal, self.goal))


def name_in_file(renames: Mapping[str, str], state: str) -> str:
    """Choices are kept under the file's own names, so that they outlast a rename."""
    return next((old for old, new in renames.items() if new == state), state)


class FitView(Settings, key="fit.view"):
    """A name that the data lack is passed over, and None leaves the choice to the answer."""

    view: ViewName = "chain"
    source: str | None = None
    states: tuple[str, ...] = ()
    moment: str | None = None
    sort: Sorting = "start"
    strips_by: str | None = None
    repeats: bool | None = None
    steps: Annotated[int, Meta(ge=1, le=MOST_FLOW_STEPS)] = 4
    horizon: Annotated[int, Meta(ge=1, le=MAX_FORECAST_STEPS)] = 12
    conversion: str | None = None
    stages: tuple[str, ...] = ()
    by: str | None = None
    among: tuple[str, ...] = ()
    first: str | None = None
    second: str | None = None
    first_start: str = ""
    first_end: str | None = None
    second_start: str | None = None
    second_end: str = ""
    spells_of: str | None = None
