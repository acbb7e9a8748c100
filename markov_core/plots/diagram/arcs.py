"""The line that each edge follows. All are arcs of circles, from rim to rim."""

from typing import Any, NamedTuple

import numpy as np

from markov_core.numerics import Floats, Ints, Points

_PAIR_PARTING = 46
"""Arrows that run both ways bow out by a quarter of this, whatever their length."""
_DETOURS = np.array([0, 0.16, -0.16, 0.32, -0.32, 0.5, -0.5, 0.7, -0.7, 0.95, -0.95])
_CLEARANCE = 9
_LOOP_DIRECTIONS = 1j * np.exp(2j * np.pi * np.arange(48) / 48)


class Arcs(NamedTuple):
    """Each field is a column with a row an arc, so that it broadcasts against distances."""

    origin: Points
    heading: Points
    curvature: Floats
    length: Floats

    def at(self, distance: Any) -> Points:
        half_turn = self.curvature * distance / 2
        chord = distance * np.sinc(half_turn / np.pi) * np.exp(1j * half_turn)
        points: Points = self.origin + self.heading * chord
        return points

    def direction(self, distance: Any) -> Points:
        directions: Points = self.heading * np.exp(1j * self.curvature * distance)
        return directions

    def rows(self, which: Any) -> "Arcs":
        return Arcs._make(column[which] for column in self)


def loop_reach(radius: float) -> float:
    """How far a self-loop reaches from the centre of its node."""
    return radius + 1.5 * _loop_radius(radius)


def route(centres: Points, radius: float, sources: Ints, targets: Ints) -> Arcs:
    """An arc for each edge between nodes of this radius."""
    loops = sources == targets
    links = _links(centres, radius, sources[~loops], targets[~loops])
    outward = _loop_directions(centres, radius, sources[loops], links)
    order = np.argsort(np.argsort(loops, kind="stable"))
    both = zip(links, _loops(centres[sources[loops], None], radius, outward), strict=True)
    return Arcs._make(np.concatenate(columns)[order] for columns in both)


def _links(centres: Points, radius: float, sources: Ints, targets: Ints) -> Arcs:
    """Straight if one-way, bowed to the left if two-way, and further round any node in the way."""
    start = centres[sources, None]
    chord = centres[targets, None] - start
    span = np.abs(chord)
    linked = np.zeros((len(centres), len(centres)), dtype=bool)
    linked[sources, targets] = True
    least = np.clip(_PAIR_PARTING / span, 0.1, 0.42)
    bends = np.where(linked[targets, sources, None], least + np.abs(_DETOURS), _DETOURS)
    blocked = _blocking((centres - start) * span / chord, span, bends, radius + _CLEARANCE)
    bend = np.take_along_axis(bends, np.argmin(blocked + np.abs(bends), axis=1)[:, None], axis=1)
    curvature = -2 * np.sin(bend) / span
    whole = Arcs(start, chord / span * np.exp(1j * bend), curvature, span / np.sinc(bend / np.pi))
    inside = radius / np.sinc(np.arcsin(curvature * radius / 2) / np.pi)
    return Arcs(whole.at(inside), whole.direction(inside), curvature, whole.length - 2 * inside)


def _blocking(nodes: Points, span: Floats, bends: Floats, clearance: float) -> Floats:
    """How deeply each choice of bend cuts into other nodes, for chords from 0 to `span`."""
    between = (nodes.real > 1) & (nodes.real < span - 1)
    edge, node = np.nonzero(between & (np.abs(nodes.imag) < 0.4 * span + clearance))
    spot, sine, cosine = nodes[edge, node, None], np.sin(bends)[edge], np.cos(bends)[edge]
    # Near a circle, the left side of its equation is the distance from it.
    miss = sine * (np.abs(spot) ** 2 / span[edge] - spot.real) + cosine * spot.imag
    depth = np.zeros(bends.shape)
    np.add.at(depth, edge, np.maximum(clearance - np.abs(miss), 0))
    return depth


def _loop_radius(radius: float) -> float:
    return 0.3 * radius + 9


def _loop_directions(centres: Points, radius: float, nodes: Ints, links: Arcs) -> Points:
    """Outward from the middle of the picture, or as near to that as arrows and nodes allow."""
    size = _loop_radius(radius)
    lines = links.at(links.length * np.linspace(0, 1, 13)).ravel()
    middle = centres.mean()
    chosen = []
    for node in nodes:
        offsets, others = lines - centres[node], np.delete(centres, node) - centres[node]
        near = offsets[np.abs(offsets) < radius + 5 * size]
        spots = _LOOP_DIRECTIONS[:, None] * (radius + size)
        room = np.minimum(
            np.abs(spots - near).min(axis=1, initial=2.3 * size),
            np.abs(spots - others).min(axis=1, initial=np.inf) - radius - size,
        )
        away = centres[node] - middle
        sideways = abs(away.imag) < 1 and room[12 if away.real < 0 else 36] < 2 * size
        outward = 1j if abs(away) < 1 or sideways else away / abs(away)
        chosen.append(np.argmax(room + 3 * (_LOOP_DIRECTIONS / outward).real))
    return _LOOP_DIRECTIONS[np.array(chosen, dtype=int), None]


def _loops(centres: Points, radius: float, outward: Points) -> Arcs:
    """Clockwise round a small circle that overlaps the node."""
    size = _loop_radius(radius)
    apart = radius + 0.5 * size
    covered = np.arccos((apart**2 + size**2 - radius**2) / (2 * apart * size))
    spoke = -outward * np.exp(-1j * covered)
    each = np.ones(outward.shape)
    origin = centres + apart * outward + size * spoke
    return Arcs(origin, -1j * spoke, -each / size, each * 2 * size * (np.pi - covered))
