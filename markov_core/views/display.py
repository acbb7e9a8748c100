"""How any page is shown."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from markov_core.chain.transitions import Transitions
from markov_core.document.settings import Settings, State
from markov_core.plots.diagram.digraph import MAX_DRAWN_EDGES, USUAL_EDGES

READABLE_EDGES = 64
"""With more arrows than this, a diagram has controls to thin it out."""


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
    most_edges: Annotated[int, Meta(ge=1, le=MAX_DRAWN_EDGES)] | None = None
    values: bool = False
    """Arrows show their values, not their letters."""

    def of(self, chain: Transitions) -> dict[str, Any]:
        """The options of `mc.diagram` for this chain."""
        if chain.sparse.nnz <= READABLE_EDGES:
            return {}
        return {
            "focus": self.focus if self.focus in chain.positions else None,
            "most_edges": self.most_edges or (USUAL_EDGES if len(chain) > 20 else 30),
        }
