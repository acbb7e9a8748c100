"""The transition diagram on a page: its places, what it hides, and its exports."""

from pathlib import Path
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from markov_core.chain.transitions import Transitions
from markov_core.document.chain_model import ChainModel
from markov_core.plots.diagram.digraph import (
    MAX_DRAWN_EDGES,
    MAX_DRAWN_STATES,
    Digraph,
    EdgeLabels,
    chain_digraph,
)
from markov_core.plots.diagram.figure import HEIGHT, scene_figure
from markov_core.plots.diagram.geometry import Scene, scene_of
from markov_core.plots.diagram.layout import Places, lay_out
from markov_core.plots.diagram.svg import scene_svg
from markov_core.plots.heatmap import heatmap
from markov_core.views.display import READABLE_EDGES, DiagramSettings
from markov_core.views.host import remember
from markov_core.views.letters.entries import arrow_labels
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import chart, note
from pages.parts.widgets.download import download
from pages.parts.widgets.form import MOST_LISTED_STATES, Form

PRESENTING_SCALE = 1.15

_EDGE_COUNTS = (15, 30, 60, 120, 240, MAX_DRAWN_EDGES)
_CONTROLS_HEIGHT = 50
_LONGEST_FRACTION = 5
_PNG_BUTTON = st.components.v2.component(
    "png_button",
    js=Path(__file__).with_name("diagram_png.js").read_text(encoding="utf-8"),
    css=Path(__file__).with_name("diagram_png.css").read_text(encoding="utf-8"),
)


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

    Unless `controls` is off, a crowded one gets ways to thin it, and a heatmap if anything is
    hidden. The `options` are those of `plots.diagram.diagram`.
    """
    chain = workspace().chain if chain is None else chain
    height = page_height(height)
    if not controls or chain.sparse.nnz <= READABLE_EDGES:
        _draw(key, scene_for(key, chain, places, **options), height)
        return
    with st.container(horizontal=True):
        thinning = _thinning(chain)
    scene = scene_for(key, chain, places, **options | thinning)
    height -= _CONTROLS_HEIGHT
    if not scene.graph.hidden:
        _draw(key, scene, height)
        return
    picture, beside = st.columns([7, 3], gap="xxsmall", vertical_alignment="center")
    with picture:
        _draw(key, scene, height)
    with beside:
        cells = remember(f"{key} heatmap", chain, lambda: _heatmap(chain))
        chart(cells, f"{key}_heatmap", "Heatmap of the whole transition matrix")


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
        _move(moved, gesture)
    else:
        st.session_state[f"{key} dragged"] = dict(moved)


def page_height(height: int) -> int:
    return round(height * PRESENTING_SCALE) if workspace().presenting else height


def layout_button(key: str = "lay_out") -> None:
    """Forget where states were dragged, and lay them out to suit the present arrows."""
    st.button(
        "Lay out again", key=key, on_click=_move, args=({},), icon=":material/hub:", type="tertiary"
    )


def _move(places: Places, gesture: str | None = None) -> None:
    work = workspace()
    work.put(work.model.laid_out(dict(places)), gesture=gesture)


def diagram_exports(model: ChainModel, key: str = "export") -> None:
    """SVG and PNG buttons. The picture goes to the browser, so call it in an open popover."""
    scene = scene_for(
        key, model.chain, model.places, **workspace()[DiagramSettings].of(model.chain)
    )
    svg = scene_svg(scene)
    download("Diagram as SVG", "diagram.svg", lambda: svg)
    _PNG_BUTTON(data={"svg": svg}, key=f"{key}_png", width="content")
    if scene.graph.hidden:
        note("{} Choose what the diagram shows on Build.", scene.graph.hidden)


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


def _draw(key: str, scene: Scene, height: int) -> None:
    graph = scene.graph
    alt = f"Transition diagram of {len(graph.names)} states and {len(graph.sources)} arrows"
    chart(scene_figure(scene, height), key, alt)
    if graph.hidden:
        note("{}", graph.hidden)
    if len(scene.labels) < sum(map(bool, graph.labels)):
        note("Some labels do not fit. Point at an arrow to read it, or lay the diagram out again.")


def _heatmap(chain: Transitions) -> go.Figure:
    return heatmap(chain.matrix, chain.states, chain.states, height=230, compact=True)


def _thinning(chain: Transitions) -> dict[str, Any]:
    form = Form(DiagramSettings)
    thinning = form.settings.of(chain)
    form.select(
        "focus",
        "Around one state",
        chain.states[:MOST_LISTED_STATES],
        index=None,
        placeholder="Choose a state" if len(chain) > MAX_DRAWN_STATES else "All states",
    )
    counts = sorted({*_EDGE_COUNTS, thinning["most_edges"]})
    st.select_slider("Strongest arrows", counts, **form.bind("most_edges", thinning["most_edges"]))
    return thinning
