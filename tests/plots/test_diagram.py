import json
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import plotly.graph_objects as go
import pytest
from scipy import sparse

from markov_core.chain.markov_chain import MarkovChain
from markov_core.chain.transitions import Transitions
from markov_core.errors import MarkovError
from markov_core.plots import web
from markov_core.plots.diagram.digraph import chain_digraph
from markov_core.plots.diagram.figure import diagram, graph_diagram
from markov_core.plots.diagram.geometry import scene_of
from markov_core.plots.diagram.svg import diagram_svg
from markov_core.plots.heatmap import heatmap
from tests.harness import ROOT

AWKWARD = ["<img src=x>", "$x$", "%{x}", 'a&"b"\x00', "</svg>"]
SVG = "{http://www.w3.org/2000/svg}"


def dense(n, names=None):
    return MarkovChain.from_counts(np.random.default_rng(n).integers(1, 10**6, (n, n)), names)


def long_cycle(n):
    return Transitions(sparse.csr_array((np.ones(n), (np.arange(n), (np.arange(n) + 1) % n))))


@pytest.mark.parametrize(
    ("rows", "labels"),
    [
        ([["1/3", "2/3"], ["1/2", "1/2"]], ["1/3", "2/3", "1/2", "1/2"]),
        ([["0.95", "5%"], ["0.125", "0.875"]], ["0.95", "0.05", "0.125", "0.875"]),
        ([["1/3", "2/3"], ["16/119", "103/119"]], ["1/3", "2/3", "0.13", "0.87"]),
        ([[1 / 3, 2 / 3], [1e-6, 1 - 1e-6]], ["0.33", "0.67", "1e-6", "0.999999"]),
    ],
)
def test_short_exact_entries_are_labelled_exactly(rows, labels):
    assert list(chain_digraph(Transitions(rows)).labels) == labels


def test_a_dense_chain_shows_its_strongest_edges_and_says_so():
    chain = dense(30)
    graph = chain_digraph(chain, most_edges=100)
    assert graph.hidden.startswith("Showing 100 of the 900 arrows: the busiest, which carry")
    assert set(graph.sources) == set(range(30))
    assert set(graph.targets) == set(range(30))


@pytest.mark.parametrize("flow", [0.5, 0.9, 1])
def test_the_fewest_arrows_that_carry_the_share_of_the_flow_are_kept(flow):
    chain, traffic = dense(12), np.arange(1.0, 13)
    graph = chain_digraph(chain, flow=flow, traffic=traffic)
    flows = traffic[:, None] * chain.matrix / traffic.sum()
    assert graph.carried == pytest.approx(flows[graph.sources, graph.targets].sum())
    assert flow - 1e-12 <= graph.carried < flow + flows.max()


def test_users_markup_stays_text_in_a_page_without_a_server():
    scene = scene_of(chain_digraph(dense(5, AWKWARD)))
    page = web.figure_html(diagram(dense(5, AWKWARD)), AWKWARD[0])
    page += web.player_html(scene, {"key": AWKWARD[0]}, AWKWARD[0])
    assert [element.tag for element in ElementTree.fromstring(f"<p>{page}</p>")] == ["div"] * 2


def test_focus_keeps_one_states_edges():
    graph = chain_digraph(dense(10), focus=3)
    assert ((graph.sources == 3) | (graph.targets == 3)).all()
    assert graph.hidden == "Showing 19 of the 100 arrows: those to and from “3”."
    with pytest.raises(MarkovError, match="no state “z”"):
        chain_digraph(dense(10), focus="z")


def test_a_large_chain_shows_a_neighbourhood():
    graph = chain_digraph(long_cycle(100_000), focus="500")
    assert graph.names == tuple(map(str, range(499, 519)))
    assert graph.hidden.startswith("Showing 20 of the 100,000 states, around “500”,")


@pytest.mark.parametrize("n", [1, 5, 30, 300])
def test_figures_are_valid_and_have_few_traces(n):
    chain = dense(n)
    for figure in diagram(chain), heatmap(chain.matrix, chain.states, chain.states):
        assert len(go.Figure(json.loads(figure.to_json())).data) <= 4
        assert len(figure.to_json()) < 250_000


def test_any_weighted_digraph_can_be_drawn():
    labels = {("a", "b"): "often"}
    figure = graph_diagram(
        ["a", "b"], [[0, 12], [0, 0]], colours=["#000000"] * 2, edge_labels=labels
    )
    assert "often" in figure.data[1].text[2]
    assert figure.data[3].hovertext == ("a → b: 12",)
    assert len(graph_diagram(["a", "b"], np.zeros((2, 2))).data[2].x) == 0


def test_names_stay_text():
    chain = dense(5, AWKWARD)
    for figure in diagram(chain), heatmap(chain.matrix, AWKWARD, AWKWARD):
        assert "<img" not in str(figure.to_dict())
        assert "$x$" not in str(figure.to_dict())
    root = ElementTree.fromstring(diagram_svg(chain))
    tags = {element.tag.removeprefix(SVG) for element in root.iter()}
    assert tags == {"svg", "desc", "rect", "g", "title", "path", "circle", "text"}
    titles = [node[0].text for node in root.findall(f"{SVG}g[@class='node']")]
    assert titles == [name.replace("\x00", " ") for name in AWKWARD]
    assert len(root.findall(f"{SVG}g[@class='edge']")) == 25


def test_a_large_heatmap_keeps_every_peak():
    chain = long_cycle(2_400)
    cells = np.array(heatmap(chain.matrix, chain.states, chain.states).data[0].z)
    assert (cells == np.eye(120) + np.roll(np.eye(120), 1, axis=1)).all()
    assert (heatmap(chain.matrix.toarray(), chain.states, chain.states).data[0].z == cells).all()


def test_drawing_needs_no_compiler():
    script = (
        "import sys; from markov_core.chain.transitions import Transitions;"
        "from markov_core.plots.diagram.figure import diagram;"
        "diagram(Transitions([[0, 1], [1, 0]]));"
        "sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0
