"""Walks, what is counted in them, the diagram, and the player's frame rate."""

import io

import numpy as np
import pandas as pd
from scipy import sparse

from benchmarks.cases import Reading, Trial, case
from markov_core.chain.analysis.transient import trajectory
from markov_core.chain.markov_chain import MarkovChain
from markov_core.chain.simulation.standard_errors import count_pattern, count_visits
from markov_core.document.chain_model import ChainModel
from markov_core.files.export.walk_file import WALK_MARK, walk_csv
from markov_core.plots.diagram.digraph import chain_digraph
from markov_core.plots.diagram.figure import diagram
from markov_core.plots.diagram.layout import lay_out
from markov_core.plots.diagram.svg import diagram_svg
from markov_core.plots.heatmap import heatmap
from tests import harness
from tests.harness import link_to_model

STEPS = 10_000_000
FRAME_RATE = """async () => {
    const frame = () => new Promise(requestAnimationFrame);
    const first = await frame();
    let [frames, now] = [0, first];
    for (; now - first < 4000; frames++) now = await frame();
    return 1000 * frames / (now - first);
}"""


def dense(n):
    return MarkovChain.from_counts(np.random.default_rng(n).random((n, n)) ** 2)


def linked(n, links):
    """Each state leads to the next and to `links - 1` others."""
    random = np.random.default_rng(n)
    hops = [[1, *(2 + random.choice(n - 1, links - 1, replace=False))] for _ in range(n)]
    sources = np.arange(n).repeat(links)
    counts = random.integers(1, 20, n * links)
    return MarkovChain.from_counts(
        sparse.csr_array((counts, (sources, (sources + np.ravel(hops)) % n)))
    )


def walk_race(chain, steps, target=None):
    import quantecon

    peer = quantecon.MarkovChain(
        sparse.csr_matrix(chain.matrix) if chain.is_sparse else chain.matrix
    )

    def same_shares(ours, theirs):
        visits = [np.bincount(codes, minlength=len(chain)) for codes in (ours.codes, theirs)]
        return (abs(visits[0] - visits[1]) <= 8 * np.sqrt(visits[0] + visits[1] + 1)).all()

    return Trial(
        lambda: chain.walk(steps, seed=1),
        lambda: peer.simulate(steps + 1, init=0, random_state=2),
        "QuantEcon",
        same_shares,
        target,
        tenfold=lambda: lambda: chain.walk(10 * steps, seed=1),
    )


for size in (4, 50, 1_000):
    case(f"library: walk, 10 million steps, {size:,} states")(
        lambda size=size: walk_race(dense(size), STEPS, target=3)
    )
case("library: walk, 2,000 steps, 4 states")(lambda: walk_race(dense(4), 2_000))
case("library: walk, 1 million steps, 100,000 sparse states")(
    lambda: walk_race(linked(100_000, 10), 1_000_000)
)


@case("library: visit shares with errors, 10 million steps, 50 states")
def visits():
    chain = dense(50)
    path, shares = chain.walk(STEPS, seed=1), chain.stationary().to_numpy()
    return Trial(
        lambda: count_visits(chain, path.codes, shares),
        path.value_counts,
        "pandas (counts only)",
        lambda ours, theirs: (ours.counts == theirs.to_numpy()).all(),
    )


@case("library: pattern count with error, 10 million steps")
def pattern():
    chain = dense(4)
    codes, shares = chain.walk(STEPS, seed=1).codes, chain.stationary().to_numpy()
    windows = np.lib.stride_tricks.sliding_window_view(codes, 4)
    return Trial(
        lambda: count_pattern(chain, codes, [2, 2, 1, 2], shares),
        lambda: (windows == [2, 2, 1, 2]).all(axis=1).sum(),
        "NumPy (count only)",
        lambda ours, theirs: ours.found == theirs,
    )


@case("library: walk as CSV, 1 million steps")
def csv():
    path = dense(4).walk(STEPS - 1, seed=1)
    short = path[: STEPS // 10]

    def with_pandas():
        file = io.BytesIO()
        table = pd.DataFrame({"state": short, WALK_MARK: None})
        table.to_csv(file, index_label="step", lineterminator="\n")
        return file.getvalue()

    return Trial(
        lambda: walk_csv(short),
        with_pandas,
        "pandas",
        lambda ours, theirs: ours.decode("utf-8-sig") == theirs.decode(),
        tenfold=lambda: lambda: walk_csv(path),
    )


@case("library: course to the limit, 2,000 sparse states")
def converging():
    matrix = linked(2_000, 5).matrix
    return Trial(
        lambda: trajectory(MarkovChain(matrix), "0"),
        agree=lambda found: found.distances()[-1] < 1e-4,
    )


def drawing(chain, max_seconds=None):
    places = lay_out(chain_digraph(chain))
    return Trial(
        lambda: diagram(chain, places),
        agree=lambda figure: len(figure.data[3].hovertext) == chain.sparse.nnz,
        max_seconds=max_seconds,
    )


case("library: diagram, 5 states, 25 arrows")(lambda: drawing(dense(5), 0.005))
case("library: diagram, 8 states, 64 arrows")(lambda: drawing(dense(8)))
case("library: diagram, 30 states, 120 arrows")(lambda: drawing(linked(30, 4), 0.01))


@case("library: diagram with a fresh layout as SVG, 120 states")
def svg():
    chain = linked(120, 3)
    return Trial(lambda: diagram_svg(chain), agree=lambda text: text.count("<circle") == 120)


@case("library: neighbourhood and heatmap, 2,000 dense states")
def large():
    chain = dense(2_000)
    return Trial(
        lambda: (diagram(chain), heatmap(chain.matrix, chain.states, chain.states)),
        agree=lambda figures: figures[1].data[0].zmax == chain.matrix.max(),
    )


@case("page: player, 30 states, 120 arrows")
def frame_rates():
    readings = []
    with harness.serve() as server, harness.chromium() as browser:
        for name in ("converge", "walk"):
            page = browser.new_page(viewport=harness.PROJECTOR)
            page.goto(link_to_model(ChainModel.of(linked(30, 4)), f"{server.url}/{name}"))
            harness.settle(page)
            assert page.locator(".player .edge").count() == 120
            page.get_by_role("button", name="Play", exact=True).click()
            rate = page.evaluate(FRAME_RATE)
            assert page.get_by_role("button", name="Pause").is_visible()
            readings.append(Reading(f"{name.title()}, playing", rate, "fps", at_least=55))
            page.close()
    return readings
