"""Fitting names inside nodes or beside them, and finding free spots for the labels of edges."""

import math
import textwrap
import unicodedata
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from markov_core.numerics import Bools, Floats, Points
from markov_core.plots.diagram.arcs import Arcs

LINE_HEIGHT = 1.3
SMALLEST_NAME = 11.6
"""In pixels. A picture is never shown so small that a name would be under 11."""
DOT_RADIUS = 13
"""Of a node whose name stands beside it."""

_SMALLEST_RADIUS, _LARGEST_RADIUS = 23, 56
_NAME_SIZES = (21, 18, 16, 15)
_SIZE_BESIDE = 15
_SPACING = 122
_MANY_NODES, _PACKED_RADIUS = 25, 33
_ROOM = 170_000
"""The area, in pixels, that nodes and the gaps between them can fill on half a page."""
_AROUND = np.array([-1j, 1j, 1, -1, 0.7 - 0.7j, -0.7 - 0.7j, 0.7 + 0.7j, -0.7 + 0.7j])
_MOST_LINES, _LONGEST_LINE = 4, 14
_NARROW, _WIDE = frozenset(" !'(),./:;I[]fijlrt|-"), frozenset("%@MWmw")
_ALONG = 0.5 + 0.04 * np.array([0, *(side * step for step in range(1, 10) for side in (-1, 1))])
_CLASH = 1e4
_ELBOW_ROOM = 7
_STYLES = ((20, False), (16, False), (16, True), (14, True), (12, True))
"""Type size, and whether labels sit in their arrows, in order of preference."""
_WIDE_PICTURE = 560
"""A wider one is usually shown reduced, so only then is the largest type tried."""


class Text(NamedTuple):
    """Lines of text centred on a point."""

    centre: complex
    lines: tuple[str, ...]
    size: float

    @property
    def half(self) -> complex:
        """From the centre to the top right corner."""
        height = 0.42 + LINE_HEIGHT * (len(self.lines) - 1) / 2
        return self.size * complex(max(map(text_width, self.lines)) / 2, height)


class Obstacles(NamedTuple):
    """What a label must keep off."""

    centres: Points
    radius: float
    heads: Points
    """The middle of each arrowhead."""
    lines: Points
    """Points along all arrows, a few units apart."""
    tangled: bool
    """Arrows cross, so a label beside one could be taken for another's."""
    names: Sequence[Text]
    """Those that stand beside their nodes."""


def text_width(text: str) -> float:
    """In ems; on the wide side for the usual sans-serif fonts."""
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter in _NARROW:
        return 0.3
    if letter in _WIDE or unicodedata.east_asian_width(letter) in "WF":
        return 0.86 if letter.isascii() else 1.0
    return 0.7 if letter.isupper() else 0.55


def fit_names(names: Sequence[str]) -> tuple[float, float, list[Text]]:
    """One radius for all nodes, the distance between neighbours, and each name's lines and size.

    If nodes large enough for the names would crowd the page, the radius is `DOT_RADIUS`.
    """
    wrapped = [_wrapped(name[:200]) for name in names]
    widest = max(reach for _, reach in wrapped)
    if len(names) >= _MANY_NODES and widest <= 1.1:
        # Large nodes and short arrows, so that the whole can be shown small.
        size = min(30, (_PACKED_RADIUS - 3) / widest)
        return _PACKED_RADIUS, _SPACING, [Text(0, lines, size) for lines, _ in wrapped]
    size = next((size for size in _NAME_SIZES if size * widest <= 26), _NAME_SIZES[-1])
    radius = float(np.clip(size * widest + 5, _SMALLEST_RADIUS, _LARGEST_RADIUS))
    inside = [Text(0, lines, min(size, (radius - 5) / reach)) for lines, reach in wrapped]
    smallest = min(text.size for text in inside)
    spacing = _SPACING + 2 * (radius - _SMALLEST_RADIUS)
    area = len(names) * (spacing * SMALLEST_NAME / smallest) ** 2
    if smallest >= 13 and area <= _ROOM:
        return radius, spacing, inside
    short = [
        ("".join(lines),) if len(name) <= 11 and " " not in name else lines
        for name, (lines, _) in zip(names, wrapped, strict=True)
    ]
    return DOT_RADIUS, _SPACING, [Text(0, lines, _SIZE_BESIDE) for lines in short]


def place_names(names: Sequence[Text], obstacles: Obstacles) -> list[Text]:
    """Each name on the side of its node where it covers least."""
    halves = np.array([name.half for name in names])[:, None]
    widths = np.full(halves.shape, 2 * obstacles.radius - 4)
    spots = obstacles.centres[:, None] + _aside(_AROUND / np.abs(_AROUND), halves, widths)
    costs = np.arange(len(_AROUND)) + _CLASH / 10 * _covers(spots, halves, obstacles)
    if len(obstacles.lines):
        costs += _Ink(obstacles.lines).under(spots, halves)
    chosen, _ = _choose(spots, costs, halves[:, 0] + (3 + 2j))
    return [name._replace(centre=spot) for name, spot in zip(names, chosen.tolist(), strict=True)]


def _wrapped(name: str) -> tuple[tuple[str, ...], float]:
    """The name in the lines that need the smallest circle, and its radius in ems."""
    plain = " ".join("".join(letter if letter.isprintable() else " " for letter in name).split())
    if len(plain) <= 5:
        return (plain,), _reach([plain])
    plain = plain.replace("_", "_\t")  # A line may end after an underscore.
    longest = min(max(map(len, plain.replace("-", "- ").split())), _LONGEST_LINE)
    widths = range(longest if text_width(plain) < 0.9 * len(plain) else 3, _LONGEST_LINE + 1)
    wrap = partial(textwrap.wrap, plain, expand_tabs=False, replace_whitespace=False)
    options = [[line.replace("\t", "") for line in wrap(width)] for width in widths]
    # Both ends stay, since long names often differ only at one of them.
    cut = [*options[-1][: _MOST_LINES - 1], f"…{plain[-8:]}".replace("\t", "")]
    lines = min((each for each in options if len(each) <= _MOST_LINES), key=_reach, default=cut)
    return tuple(lines), _reach(lines)


def _reach(lines: Sequence[str]) -> float:
    middle = (len(lines) - 1) / 2
    return max(
        math.hypot(text_width(line) / 2, abs(row - middle) * LINE_HEIGHT + 0.4)
        for row, line in enumerate(lines)
    )


def place_labels(
    texts: Sequence[str], arcs: Arcs, widths: Floats, obstacles: Obstacles
) -> dict[int, Text]:
    """Labels by edge: all beside their arrows if that is clear, else in gaps cut in them.

    One that cannot keep off the nodes, arrowheads and other labels even in small type is left out.
    """
    wanted = [edge for edge, text in enumerate(texts) if text]
    if not wanted:
        return {}
    texts, arcs, widths = [texts[edge] for edge in wanted], arcs.rows(wanted), widths[wanted]
    ink = _Ink(obstacles.lines)
    for size, inline in _STYLES[0 if np.ptp(obstacles.centres.real) > _WIDE_PICTURE else 1 :]:
        if obstacles.tangled and not inline:
            continue
        halves = np.array([[Text(0, (text,), size).half] for text in texts])
        spots, costs = (_inline if inline else _beside)(arcs, widths, halves, ink)
        costs += _CLASH * _covers(spots, halves, obstacles)
        if not inline and costs.min(axis=1).max() >= _CLASH:
            continue
        chosen, clear = _choose(spots, costs, halves[:, 0] + (2.5 + 2j if inline else 5 + 4j))
        if clear.all():
            break
    return {
        wanted[at]: Text(complex(chosen[at]), (texts[at],), size) for at in np.flatnonzero(clear)
    }


class _Ink:
    """Counts the points of the arrows inside any box at once, by a summed-area table."""

    def __init__(self, points: Points) -> None:
        self._corner = complex(points.real.min(), points.imag.min())
        shifted = points - self._corner
        self._cell = max(shifted.real.max() / 400, shifted.imag.max() / 400, 2)
        columns, rows = (shifted / self._cell).view(np.float64).reshape(-1, 2).astype(int).T + 1
        counts = np.zeros((columns.max() + 1, rows.max() + 1), dtype=np.int32)
        counts[columns, rows] = 1
        self._sums = counts.cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32)

    def under(self, centres: Points, halves: Points) -> Floats:
        corners = (np.array([centres - halves, centres + halves]) - self._corner) / self._cell
        left, right = np.clip(corners.real.round(), 0, self._sums.shape[0] - 1).astype(int)
        low, high = np.clip(corners.imag.round(), 0, self._sums.shape[1] - 1).astype(int)
        sums = self._sums
        inside: Floats = sums[right, high] - sums[left, high] - sums[right, low] + sums[left, low]
        return inside


def _beside(arcs: Arcs, widths: Floats, halves: Points, ink: _Ink) -> tuple[Points, Floats]:
    """Spots on either side of each arrow, and their costs: the middle and the outside are best."""
    along = _ALONG[:15]
    on_line, outside = arcs.at(arcs.length * along), _outside(arcs, along)
    # The label's box, grown away from its own arrow, must be empty: no other is nearly as close.
    grown = halves + _ELBOW_ROOM * (1 + 1j)
    spots, costs = [], []
    for side, dislike in ((outside, 0), (-outside, 5)):
        spots.append(on_line + _aside(side, halves, widths))
        crowding = ink.under(on_line + _aside(side, grown, widths), grown + (2 + 2j))
        costs.append(10 * np.abs(along - 0.5) + dislike + _CLASH * crowding)
    return np.hstack(spots), np.hstack(costs)


def _inline(arcs: Arcs, widths: Floats, halves: Points, ink: _Ink) -> tuple[Points, Floats]:
    """Spots on each arrow, away from crossings; beside it for a loop or a short one."""
    on_line = arcs.at(arcs.length * _ALONG)
    spots = np.hstack([on_line, on_line + _aside(_outside(arcs, _ALONG), halves, widths)])
    cramped = (arcs.length < 80) | (np.abs(arcs.curvature * arcs.length) > np.pi)
    off_middle = 120 * (_ALONG - 0.5) ** 2 + np.zeros(widths.shape)
    costs = np.hstack([off_middle + 200 * cramped, off_middle + 70])
    return spots, costs + 1.5 * ink.under(spots, halves + (2 + 2j))


def _outside(arcs: Arcs, along: Floats) -> Points:
    """Unit normals that point out of the curve, or upwards from a straight line."""
    left = 1j * arcs.direction(arcs.length * along)
    return np.where((arcs.curvature > 0) | ((arcs.curvature == 0) & (left.imag < 0)), -left, left)


def _aside(normal: Points, halves: Points, widths: Floats) -> Points:
    """How far to move a box along the normal for it to clear the line."""
    depth = np.abs(normal.real) * (halves.real + 4.5) + np.abs(normal.imag) * (halves.imag + 4.5)
    shift: Points = normal * (depth + widths / 2 + 1)
    return shift


def _covers(spots: Points, halves: Points, obstacles: Obstacles) -> Bools:
    """Whether each box touches a node, an arrowhead or a name."""
    points = np.concatenate([obstacles.centres, obstacles.heads]).astype(np.complex64)
    reach = np.full(len(points), 9, np.float32)
    reach[: len(obstacles.centres)] = obstacles.radius + 2
    away, half = spots.astype(np.complex64)[..., None] - points, halves.astype(np.complex64)
    across = np.maximum(np.abs(away.real) - half.real[..., None], 0)
    up = np.maximum(np.abs(away.imag) - half.imag[..., None], 0)
    touches: Bools = (across * across + up * up < reach * reach).any(axis=-1)
    for name in obstacles.names:
        apart, needed = spots - name.centre, halves + name.half
        touches |= (np.abs(apart.real) < needed.real) & (np.abs(apart.imag) < needed.imag)
    return touches


def _choose(spots: Points, costs: Floats, halves: Points) -> tuple[Points, Bools]:
    """Each label in turn takes its best spot given the others', until none is in trouble."""
    chosen = np.full(len(spots), np.inf + 0j)
    clear = np.zeros(len(spots), dtype=bool)
    needed = halves[:, None] + halves
    order = np.argsort((costs < _CLASH).sum(axis=1), kind="stable")
    for _ in range(3):
        for label in order:
            chosen[label] = np.inf
            away = spots[label, :, None] - chosen
            hits = (abs(away.real) < needed[label].real) & (abs(away.imag) < needed[label].imag)
            total = costs[label] + _CLASH / 2 * hits.sum(axis=1)
            best = total.argmin()
            chosen[label], clear[label] = spots[label, best], total[best] < _CLASH / 2
        if clear.all():
            break
    return chosen, clear
