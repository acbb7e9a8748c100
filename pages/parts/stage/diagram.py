"""The transition diagram on a page: its places, and what a crowded one hides."""

from functools import partial
from typing import Any

from markov_core.chain.transitions import Transitions
from markov_core.errors import counted
from markov_core.plots.diagram.digraph import MAX_DRAWN_STATES
from markov_core.plots.diagram.figure import scene_figure
from markov_core.plots.diagram.geometry import Scene, scene_of
from markov_core.plots.diagram.layout import Places, lay_out
from markov_core.plots.diagram.thinning import READABLE_EDGES
from markov_core.plots.heatmap import heatmap
from markov_core.views.blocks import Diagram
from markov_core.views.display import DiagramSettings
from markov_core.views.host import remember
from markov_core.views.letters.entries import labelled_graph
from pages.parts.stage.figure import live_figure
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import horizontal, menu, note
from pages.parts.widgets.form import UNLABELLED, Form


def show_diagram(block: Diagram, key: str) -> None:
    thinning = workspace()[DiagramSettings].of(block.chain) if block.controls else {}
    scene = scene_for(key, block.chain, block.places, **block.options, **thinning)
    if block.controls:
        thinning_controls(key, block.chain, scene)
    inputs = scene, block.height
    figure = remember(f"{key} figure", inputs, lambda: scene_figure(*inputs))
    live_figure(figure, key, described(scene))
    say_what_is_hidden(scene)


def scene_for(key: str, chain: Transitions, places: Places | None = None, **options: Any) -> Scene:
    """The chain's shapes, with its states where every page has them unless `places` is given."""
    model, values = workspace().model, workspace()[DiagramSettings].values
    # Arrays do not compare as a whole.
    chosen = {name: x.tolist() if hasattr(x, "tolist") else x for name, x in options.items()}
    inputs = chain, model.draft, values, chosen
    graph = remember(
        f"{key} graph", inputs, lambda: labelled_graph(chain, model, values, **options)
    )
    found = model.places
    if places or not has_shared_places(chain):
        shape = graph.names, graph.sources.tolist(), graph.targets.tolist(), places
        found = remember(f"{key} places", shape, lambda: lay_out(graph, places))
    return remember(f"{key} scene", (graph, found), lambda: scene_of(graph, found))


def has_shared_places(chain: Transitions) -> bool:
    return len(chain) <= MAX_DRAWN_STATES and chain.states == workspace().chain.states


def thinning_controls(key: str, chain: Transitions, scene: Scene) -> None:
    """For a crowded diagram: how much of the flow to draw, one state's arrows, and a heatmap."""
    if chain.sparse.nnz <= READABLE_EDGES:
        return

    def whole_matrix() -> None:
        draw = partial(heatmap, chain.matrix, chain.states, chain.states, height=420)
        cells = remember(f"{key} heatmap", chain, draw)
        live_figure(cells, f"{key}_cells", "Heatmap of the whole transition matrix")

    form, label = Form(DiagramSettings), "Around one state"
    with horizontal("bottom"):
        percent = form.settings.flow or max(round(100 * scene.graph.carried), 1)
        form.slider("flow", "Flow drawn, in %", shown=percent)
        form.select("focus", label, chain.states, placeholder=label, width=180, **UNLABELLED)
        menu("Heatmap", f"{key}_heatmap", 480, whole_matrix)


def described(scene: Scene) -> str:
    sizes = counted(len(scene.graph.names), "state"), counted(len(scene.graph.sources), "arrow")
    return "Transition diagram of {} and {}".format(*sizes)


def say_what_is_hidden(scene: Scene) -> None:
    if scene.graph.hidden:
        note("{} Point at a state to read its arrows.", scene.graph.hidden)
    if len(scene.labels) < sum(map(bool, scene.graph.labels)):
        note("Some labels do not fit. Point at an arrow to read it, or lay the diagram out again.")
