"""What makes a diagram readable, checked on the finished polygons."""

from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from markov_core.chain.markov_chain import MarkovChain
from markov_core.chain.transitions import Transitions
from markov_core.errors import MarkovError
from markov_core.plots.diagram.digraph import chain_digraph, digraph
from markov_core.plots.diagram.geometry import scene_of
from markov_core.plots.diagram.layout import lay_out
from markov_core.plots.diagram.lettering import text_width

NAMES = ["sun", "rain", "Signed up for the trial", "猫が寝る", "x", "checkout", "10", "AAA"]


def random_chain(n, density, seed, names=None):
    random = np.random.default_rng(seed)
    weights = random.integers(1, 30, (n, n)) * (random.random((n, n)) < density)
    weights[np.arange(n), random.integers(0, n, n)] += 1
    return MarkovChain.from_counts(weights, names)


def chain_on(links, n):
    weights = np.eye(n)
    for a, b in links:
        weights[a, b] = 1
    return MarkovChain.from_counts(weights)


def scene(chain, places=None):
    return scene_of(chain_digraph(chain), places)


def outline(polygons):
    """Points along the sides of the polygons, less than a unit apart."""
    sides = np.roll(polygons, -1, axis=1) - polygons
    parts = np.linspace(0, 1, int(np.abs(sides).max()) + 2)
    return (polygons[..., None] + sides[..., None] * parts).ravel()


def box(label):
    return label.centre, text_width(label.lines[0]) * label.size / 2, 0.4 * label.size


def assert_readable(picture):
    assert len(picture.labels) == len(picture.graph.sources)
    boxes = [box(label) for label in picture.labels.values()]
    for (one, wide, tall), (other, wider, taller) in combinations(boxes, 2):
        assert abs((one - other).real) > wide + wider or abs((one - other).imag) > tall + taller
    rims = picture.centres[:, None] + picture.radius * np.exp(1j * np.linspace(0, 6.3, 200))
    ink = np.concatenate([outline(picture.shafts), outline(picture.heads), rims.ravel()])
    for centre, wide, tall in boxes:
        assert not (
            (abs(ink.real - centre.real) < wide) & (abs(ink.imag - centre.imag) < tall)
        ).any()
        assert picture.low.real < centre.real - wide < centre.real + wide < picture.high.real
        assert picture.low.imag < centre.imag - tall < centre.imag + tall < picture.high.imag


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize("n", range(1, 9))
def test_labels_of_a_complete_graph_touch_nothing(n, named):
    assert_readable(scene(random_chain(n, 1, n, NAMES[:n] if named else None)))


@given(st.integers(2, 8), st.floats(0, 1), st.integers(0, 10**6), st.booleans())
def test_labels_of_any_small_chain_touch_nothing(n, density, seed, named):
    assert_readable(scene(random_chain(n, density, seed, NAMES[:n] if named else None)))


@given(st.integers(1, 8), st.floats(0, 1), st.integers(0, 10**6))
def test_arrows_run_from_rim_to_rim_and_round_other_nodes(n, density, seed):
    picture = scene(random_chain(n, density, seed))
    graph, centres = picture.graph, picture.centres
    assert abs(picture.heads[:, 1] - centres[graph.targets]) == pytest.approx(picture.radius)
    assert abs(picture.arcs.origin[:, 0] - centres[graph.sources]) == pytest.approx(picture.radius)
    assert abs(outline(picture.shafts)[:, None] - centres).min() > picture.radius - 2


def test_two_way_arrows_bow_apart_and_width_follows_probability():
    picture = scene(Transitions([[0.1, 0.9], [0.2, 0.8]]))
    there, back = picture.shafts[1], picture.shafts[2]
    assert there.imag.min() > picture.centres[0].imag > back.imag.max()
    widths = abs(picture.shafts[:, 0] - picture.shafts[:, -1])
    assert np.argsort(widths).tolist() == [0, 2, 3, 1]


@pytest.mark.parametrize("n", [2, 3, 5, 8])
def test_loops_point_outward(n):
    picture = scene(random_chain(n, 1, 0))
    middle = picture.centres.mean()
    for edge in np.flatnonzero(picture.graph.sources == picture.graph.targets):
        node = picture.centres[picture.graph.sources[edge]]
        loop = picture.shafts[picture.owners == edge].mean()
        assert abs(np.angle((loop - node) / (node - middle))) < 0.4


@given(st.integers(2, 12).flatmap(lambda n: st.permutations(range(n))), st.booleans())
def test_a_line_is_drawn_as_a_line(order, both_ways):
    links = list(pairwise(order))
    chain = chain_on(links + [link[::-1] for link in links if both_ways], len(order))
    steps = np.diff(scene(chain).centres[order])
    assert steps == pytest.approx(steps[0].real, abs=0.2)


def test_a_long_line_is_folded_with_neighbours_side_by_side():
    centres = scene(chain_on([(at, at + 1) for at in range(39)], 40)).centres
    assert abs(np.diff(centres)).max() < 1.5 * abs(np.diff(centres)).min()
    assert 1 < np.ptp(centres.real) / np.ptp(centres.imag) < 2


@given(st.integers(3, 30).flatmap(lambda n: st.permutations(range(n))))
def test_a_cycle_is_drawn_as_a_ring(order):
    chain = chain_on(zip(order, np.roll(order, 1), strict=True), len(order))
    spokes = scene(chain).centres[order]
    spokes -= spokes.mean()
    assert abs(spokes) == pytest.approx(abs(spokes[0]), rel=0.01)
    turns = np.angle(spokes / np.roll(spokes, 1))
    assert abs(turns) == pytest.approx(2 * np.pi / len(order), rel=0.01)


@given(st.integers(2, 8), st.integers(0, 10**6))
def test_nodes_and_frame_stay_put_when_numbers_change(n, seed):
    before = random_chain(n, 0.5, seed)
    places = lay_out(chain_digraph(before))
    reweighted = MarkovChain.from_counts((before.matrix > 0) * np.arange(1, n + 1) ** 2)
    assert lay_out(chain_digraph(reweighted)) == places
    rewired = scene(random_chain(n, 0.8, seed + 1), places)
    assert rewired.centres.tolist() == scene(before, places).centres.tolist()


def test_the_frame_stays_put_when_a_loop_appears():
    frames = [scene(Transitions([[p, 1 - p], [0.5, 0.5]])) for p in (0, 0.25, 0.0123)]
    assert len({(frame.low, frame.high) for frame in frames}) == 1


def test_a_new_state_leaves_the_others_where_they_were():
    known = {"0": (0.0, 0.0), "1": (1.5, 0.25), "2": (0.5, -1.0), "gone": (9.0, 9.0)}
    places = lay_out(chain_digraph(random_chain(4, 1, 0)), known)
    new = complex(*places.pop("3"))
    assert places == {name: known[name] for name in "012"}
    assert min(abs(new - complex(*place)) for place in places.values()) > 1


def test_a_dragged_node_lands_where_it_was_dropped():
    chain = random_chain(4, 1, 0, NAMES[:4])
    before = scene(chain)
    after = scene(chain, before.places | {NAMES[2]: before.place_at(400, 30)})
    assert after.centres == pytest.approx(
        [*before.centres[:2], 400 - 30j, before.centres[3]], abs=0.2
    )


coordinates = st.floats(allow_nan=False, allow_infinity=False) | st.sampled_from([0.0, 1.0])


@pytest.mark.filterwarnings("error")
@given(st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=8))
def test_any_finite_places_can_be_drawn(points):
    chain = random_chain(len(points), 0.6, 0)
    picture = scene(chain, dict(zip(chain.states, points, strict=True)))
    assert np.isfinite(picture.shafts).all()
    assert abs(picture.high - picture.low) < 20_000
    assert all(abs(a - b) > 2 * picture.radius for a, b in combinations(picture.centres, 2))


@pytest.mark.parametrize("place", [(float("nan"), 0), (1,), "far", None])
def test_a_bad_place_is_named(place):
    with pytest.raises(MarkovError, match="The place of “1”"):
        scene(random_chain(2, 1, 0), {"0": (0, 0), "1": place})


def test_long_names_are_wrapped_and_keep_both_ends():
    names = ["Signed up for the trial", "/shop/" + "x" * 80 + "/first", "a\nb"]
    picture = scene_of(digraph(names, np.eye(3)))
    assert " ".join(picture.names[0].lines) == names[0]
    assert picture.names[0].size >= 14
    assert picture.names[1].lines[0].startswith("/shop/")
    assert picture.names[1].lines[-1].endswith("/first")


@given(st.integers(1, 24), st.integers(0, 10**6))
def test_a_name_is_inside_its_node_or_clear_of_it(n, seed):
    picture = scene(random_chain(n, 0.1, seed, [f"{NAMES[at % 8]} {at}" for at in range(n)]))
    for name, centre in zip(picture.names, picture.centres, strict=True):
        away = name.centre - centre
        if away:
            gap = max(abs(away.real) - name.half.real, 0), max(abs(away.imag) - name.half.imag, 0)
            assert np.hypot(*gap) > picture.radius
        else:
            assert name.half.real < picture.radius


@pytest.mark.parametrize("back", [[], [(3, 1), (4, 2)]])
def test_a_chain_that_flows_to_its_ends_runs_left_to_right(back):
    links = [(6, 1), (6, 2), (1, 3), (2, 3), (2, 4), (3, 0), (4, 5), (4, 0), *back]
    x = scene(chain_on(links, 7)).centres.real
    assert min(x[0], x[5]) > x[[1, 2, 3, 4, 6]].max()
    assert x.argmin() == 6
