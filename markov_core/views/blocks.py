"""What an answer is made of. Figures and tables are made only when they are shown."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from markov_core.caching import cached_property
from markov_core.chain.transitions import Transitions
from markov_core.files.export.spreadsheet import to_csv
from markov_core.plots.diagram.layout import Places
from markov_core.views.host import HEAVY_BYTES, in_turn
from markov_core.views.phrases import chance, number
from markov_core.views.sentences import Text

MAX_TABLE_ROWS = 2_000
MAX_TABLE_COLUMNS = 100


class Block:
    """Anything in an answer that is not a sentence. A page and a report each draw every kind."""


Blocks = Sequence[Block | Text]


@dataclass(frozen=True, eq=False)
class Figure(Block):
    make: Callable[..., go.Figure]
    """Given `height=`, in pixels."""
    alt: str
    """What it shows, for a screen reader."""
    height: int = 390

    @cached_property
    def figure(self) -> go.Figure:
        return in_turn(partial(self.make, height=self.height))


class Triangle(Figure):
    """A `triangle_figure` of the present chain. On a page, its start can be dragged."""


@dataclass(frozen=True, eq=False)
class Table(Block):
    make: Callable[[], pd.DataFrame]
    """Numbers stay numbers: they are rounded for reading, and keep their digits in the CSV."""
    alt: str
    rows: str | None = "State"
    """The heading of the row names; "" for those of a matrix, and None to leave them out."""
    digits: int = 4
    percent: Collection[str] = ()
    """The columns that are printed as percentages."""

    @cached_property
    def frame(self) -> pd.DataFrame:
        return in_turn(self.make)

    @cached_property
    def printed(self) -> pd.DataFrame:
        """As much as a browser can draw, with numbers as the sentences print them."""
        shown = self.frame.iloc[:MAX_TABLE_ROWS, :MAX_TABLE_COLUMNS].astype(object)
        for name in shown.columns.intersection(list(self.percent)):
            shown[name] = shown[name].map(partial(chance, digits=self.digits), na_action="ignore")
        return shown.map(self._cell)

    def csv(self) -> bytes:
        return to_csv(self.frame.rename_axis(self.rows or None), index=self.rows is not None)

    def _cell(self, value: Any) -> str:
        if isinstance(value, bool):
            return "✓" * value
        if pd.isna(value):
            return ""
        if isinstance(value, int):
            return f"{value:,}"
        return number(value, self.digits) if pd.api.types.is_number(value) else str(value)


@dataclass(frozen=True)
class Formula(Block):
    """Typeset mathematics. Users' names go in through `latex_text`."""

    latex: str
    copyable: bool = False
    """Whether a page offers its source."""


def aligned(lines: Iterable[str]) -> Formula:
    """Each line has one `&`, before the sign on which they line up."""
    return Formula(r"\begin{aligned}" + r" \\[2pt] ".join(lines) + r"\end{aligned}")


@dataclass(frozen=True, eq=False)
class Diagram(Block):
    """A chain's diagram. The present chain's states stand where every page has them."""

    chain: Transitions
    places: Places | None = None
    height: int = 400
    controls: bool = False
    """Whether a crowded one gets ways to thin it out."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """Those of `mc.diagram`."""


@dataclass(frozen=True, eq=False)
class Columns(Block):
    """Lists of blocks, side by side where there is room."""

    parts: Sequence[Blocks]
    widths: Sequence[int] | None = None


@dataclass(frozen=True, eq=False)
class Later(Block):
    """Blocks that are worked out only when shown. An error in them leaves the rest standing."""

    make: Callable[[], Blocks]
    warning: Text | None = None
    """If given, the page shows this, and waits to be asked."""

    @cached_property
    def blocks(self) -> Blocks:
        return in_turn(self.make, HEAVY_BYTES if self.warning else 0)

    @property
    def waits(self) -> bool:
        return self.warning is not None and "blocks" not in vars(self)


@dataclass(frozen=True, eq=False)
class File(Block):
    """A download. A report leaves it out."""

    label: str
    name: str
    make: Callable[[], bytes | str]
