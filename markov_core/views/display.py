"""How any page is shown."""

from dataclasses import field, replace
from typing import Annotated, Any, Literal, NamedTuple, Self

from msgspec import Meta

from markov_core.chain.transitions import Transitions
from markov_core.document.chain_model import Places
from markov_core.document.settings import Renaming, Settings, State
from markov_core.plots.diagram.thinning import READABLE_EDGES


class DisplaySettings(Settings, key="display", viewing=("hidden", "working")):
    hidden: bool = False
    """The answer is covered until a click."""
    working: bool = False


class ScreenSettings(Settings, key="screen", viewing=("presenting", "sharing")):
    presenting: bool = False
    sharing: Literal["link", "files", "latex", "python"] = "link"


class ReportSettings(Settings, key="report"):
    title: Annotated[str, Meta(max_length=200)] = "Report"


class Clipping(NamedTuple):
    heading: str
    content: bytes
    """The section as `report.packed` gives it; empty if a restart has lost it."""
    uploaded: bool = False
    """It was made from an uploaded file, and may show its rows."""


class Collected(Settings, key="screen.report"):
    """The answers added to the report. They are HTML, so no link or saved file may bring any."""

    sections: tuple[Clipping, ...] = ()

    def without_uploads(self) -> "Collected":
        """What a tab may keep, since a browser can write that to its disk."""
        return Collected(tuple(s._replace(content=b"") if s.uploaded else s for s in self.sections))


class DiagramSettings(Settings, key="chain.diagram"):
    """How a crowded diagram is thinned out."""

    focus: State | None = None
    flow: Annotated[int, Meta(ge=1, le=100)] | None = None
    """The percentage of all moves to draw; by default, a readable amount."""
    values: bool = False
    """Arrows show their values, not their letters."""
    places: Places = field(default_factory=dict)
    """Where the states of a chain too large to draw whole were dragged to."""

    def followed(self, renaming: Renaming) -> Self:
        return replace(super().followed(renaming), places={})

    def of(self, chain: Transitions) -> dict[str, Any]:
        """The options of `mc.diagram` for this chain."""
        if chain.sparse.nnz <= READABLE_EDGES:
            return {}
        focus = {"focus": self.focus} if self.focus in chain.positions else {}
        return {**focus, "flow": self.flow / 100} if self.flow else focus
