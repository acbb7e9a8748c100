"""The transition diagram on a page: its places, what it hides, and its exports."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from markov_core.chain.transitions import Transitions
from markov_core.document.chain_model import ChainModel
from markov_core.errors import counted
from markov_core.plots.diagram.digraph import (
    MAX_DRAWN_STATES,
    Digraph,
    EdgeLabels,
    chain_digraph,
)
from markov_core.plots.diagram.figure import HEIGHT, scene_figure
from markov_core.plots.diagram.geometry import Scene, scene_of
from markov_core.plots.diagram.layout import Places, lay_out
from markov_core.plots.diagram.svg import scene_svg
from markov_core.plots.diagram.thinning import READABLE_EDGES
from markov_core.plots.heatmap import heatmap
from markov_core.views.display import DiagramSettings
from markov_core.views.host import remember
from markov_core.views.letters.entries import arrow_labels
from pages.parts.stage.figure import live_figure
from pages.parts.stage.slider import live_slider
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import note, opened
from pages.parts.widgets.download import download
from pages.parts.widgets.form import MOST_LISTED_STATES, Form

_LONGEST_FRACTION = 5


def show_diagram(
    key: str,
    chain: Transitions | None = None,
    *,
    places: Places | None = None,
    height: int = HEIGHT,
    controls: bool = True,
    **options: Any,
) -> None:
    """The workspace's chain, or another, with a note of anything hidden.

    Unless `controls` is off, a crowded one gets ways to thin it. The `options` are those of
    `mc.diagram`.
    """
    chain = workspace().chain if chain is None else chain
    scene = scene_for(key, chain, places, **options | (thinning(chain) if controls else {}))
    if controls:
        thinning_controls(key, chain, scene)
    figure = remember(f"{key} figure", (scene, height), lambda: scene_figure(scene, height))
    live_figure(figure, key, described(scene))
    say_what_is_hidden(scene)


def scene_for(key: str, chain: Transitions, places: Places | None = None, **options: Any) -> Scene:
    """The chain's shapes, with its states where every page has them unless `places` is given."""
    inputs = (
        chain,
        workspace().model.draft,
        workspace()[DiagramSettings].values,
        {name: _plain(value) for name, value in options.items()},
    )
    graph = remember(f"{key} graph", inputs, lambda: _digraph(chain, **options))
    found = dict(_places(key, chain, graph, places))
    return remember(f"{key} scene", (graph, found), lambda: scene_of(graph, found))


def keep_places(
    key: str, chain: Transitions, given: Places | None, moved: Places, gesture: str | None = None
) -> None:
    """After a drag in the picture that `scene_for(key, chain, given)` made; none lays it out."""
    if _shares_places(chain, given):
        work = workspace()
        work.put(work.model.laid_out(dict(moved)), gesture=gesture)
    else:
        st.session_state[f"{key} dragged"] = dict(moved)


def diagram_exports(model: ChainModel) -> None:
    """A button for the diagram as plain shapes, which a slide program can take apart."""
    scene = scene_for("export", model.chain, model.places, **thinning(model.chain))
    download("Diagram as SVG", "diagram.svg", lambda: scene_svg(scene))
    if scene.graph.hidden:
        note("{} Choose what the diagram shows on Build.", scene.graph.hidden)


def thinning(chain: Transitions) -> dict[str, Any]:
    return workspace()[DiagramSettings].of(chain)


def thinning_controls(key: str, chain: Transitions, scene: Scene) -> None:
    """For a crowded diagram: how much of the flow to draw, one state's arrows, and a heatmap."""
    if chain.sparse.nnz <= READABLE_EDGES:
        return
    form = Form(DiagramSettings)

    def store(percent: float, gesture: str) -> None:
        workspace().change(DiagramSettings, gesture, flow=int(percent))

    with st.container(horizontal=True, vertical_alignment="bottom", gap="small"):
        percent = form.settings.flow or max(round(100 * scene.graph.carried), 1)
        live_slider("Flow drawn, in %", percent, 1, 100, 1, f"{key} flow", store)
        form.select(
            "focus",
            "Around one state",
            chain.states[:MOST_LISTED_STATES],
            index=None,
            placeholder="Around one state",
            label_visibility="collapsed",
            width=180,
        )
        if menu := opened("Heatmap", f"{key}_heatmap"):
            with menu, st.container(width=480):
                cells = remember(f"{key} heatmap", chain, lambda: _heatmap(chain))
                live_figure(cells, f"{key}_cells", "Heatmap of the whole transition matrix")


def described(scene: Scene) -> str:
    sizes = counted(len(scene.graph.names), "state"), counted(len(scene.graph.sources), "arrow")
    return "Transition diagram of {} and {}".format(*sizes)


def say_what_is_hidden(scene: Scene) -> None:
    if scene.graph.hidden:
        note("{} Point at a state to read its arrows.", scene.graph.hidden)
    if len(scene.labels) < sum(map(bool, scene.graph.labels)):
        note("Some labels do not fit. Point at an arrow to read it, or lay the diagram out again.")


def _digraph(chain: Transitions, edge_labels: EdgeLabels | None = None, **options: Any) -> Digraph:
    """Fractions typed on Build keep their form if all are short: 1/2 is not shown as 0.5."""
    draft = workspace().model.draft
    typed = {}
    if chain is workspace().chain and draft and not draft.review().faults:
        typed = {
            (source, target): cell.strip()
            for source, row in zip(draft.rows, draft.cells, strict=True)
            for target, cell in zip(draft.columns, row, strict=True)
            if "/" in cell
        }
    if any(len(fraction) > _LONGEST_FRACTION for fraction in typed.values()):
        typed = {}
    if chain is workspace().chain and not workspace()[DiagramSettings].values:
        typed |= arrow_labels(workspace().model)
    return chain_digraph(chain, edge_labels={**typed, **(edge_labels or {})}, **options)


def _plain(option: Any) -> Any:
    """An option in a form that compares as a whole."""
    return option.tolist() if hasattr(option, "tolist") else option


def _shares_places(chain: Transitions, given: Places | None) -> bool:
    whole = len(chain) <= MAX_DRAWN_STATES
    return not given and whole and chain.states == workspace().chain.states


def _places(key: str, chain: Transitions, graph: Digraph, given: Places | None) -> Places:
    if not _shares_places(chain, given):
        dragged: Places = st.session_state.get(f"{key} dragged", {})
        if tuple(dragged) == graph.names:
            return dragged
        shape = (graph.names, graph.sources.tolist(), graph.targets.tolist(), given)
        return remember(f"{key} places", shape, lambda: lay_out(graph, given))
    return workspace().model.places


def _heatmap(chain: Transitions) -> go.Figure:
    return heatmap(chain.matrix, chain.states, chain.states, height=420)
