"""How any page is shown."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from markov_core.chain.transitions import Transitions
from markov_core.document.settings import Settings, State
from markov_core.plots.diagram.thinning import READABLE_EDGES


class DisplaySettings(Settings, key="display", viewing=("hidden", "working")):
    hidden: bool = False
    """The answer is covered until a click."""
    working: bool = False


class ScreenSettings(Settings, key="screen", viewing=("presenting", "sharing")):
    presenting: bool = False
    sharing: Literal["link", "files", "latex", "python"] = "link"


class ReportSettings(Settings, key="report"):
    title: str = "Report"


class DiagramSettings(Settings, key="chain.diagram"):
    """How a crowded diagram is thinned out."""

    focus: State | None = None
    flow: Annotated[int, Meta(ge=1, le=100)] | None = None
    """The percentage of all moves to draw; by default, a readable amount."""
    values: bool = False
    """Arrows show their values, not their letters."""

    def of(self, chain: Transitions) -> dict[str, Any]:
        """The options of `mc.diagram` for this chain."""
        if chain.sparse.nnz <= READABLE_EDGES:
            return {}
        focus = {"focus": self.focus} if self.focus in chain.positions else {}
        return {**focus, "flow": self.flow / 100} if self.flow else focus
