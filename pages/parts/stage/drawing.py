"""The diagram as something to draw on: the present chain, or the moves that a model allows."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import streamlit as st

from markov_core.chain.editing.draft import Draft
from markov_core.document.document import Document
from markov_core.document.sketch import Sketch
from markov_core.plots.diagram.digraph import MAX_DRAWN_STATES
from markov_core.plots.diagram.figure import scene_figure
from markov_core.plots.diagram.film import token_rules
from markov_core.plots.diagram.geometry import Scene, scene_of
from markov_core.plots.web import figure_json
from markov_core.views.build.answers import Drawing
from markov_core.views.display import DiagramSettings
from markov_core.views.host import remember
from pages.parts.stage.component import Edit, mount
from pages.parts.stage.diagram import (
    described,
    say_what_is_hidden,
    scene_for,
    show_diagram,
    thinning_controls,
)
from pages.parts.state.workspace import workspace

_HINT = (
    "Double-click to add a state. Drag a state to move it, or onto another for an arrow. "
    "Click a name or a number to type it; drag a number to change it."
)


def show_drawing(block: Drawing, key: str) -> None:
    """A chain that has no typed matrix can only have its states moved."""
    work = workspace()
    model = work.model
    if len(model.chain) > MAX_DRAWN_STATES:
        show_diagram(block, key)
        return
    data: dict[str, Any] = {"loops": not model.has_rates, "hint": "Drag a state to move it."}
    if model.draft:
        sketch = Sketch(work.document, model.draft)
        scene = remember("sketched", (model, work[DiagramSettings]), lambda: _scene(sketch))
        drawn = zip(scene.graph.sources.tolist(), scene.graph.targets.tolist(), strict=True)
        data |= {
            "can": ["add", "rename", "arrow", "label", "scrub"],
            "marks": sketch.marks(),
            "typed": {f"{a} {b}": sketch.draft.cells[a][b] for a, b in drawn},
            "hint": "" if work.presenting else _HINT,
        }
    else:
        scene = scene_for(key, model.chain, **work[DiagramSettings].of(model.chain))
    if not (model.is_unfinished or model.chain.is_continuous):
        data["token"] = token_rules(model.chain, model.start)

    def edited(edit: Edit) -> None:
        before = work.history.before(edit["gesture"])
        work.commit(_applied(edit, before, scene), edit["gesture"])

    with st.container():  # Always there, so that the drawing is not mounted afresh.
        thinning_controls(key, model.chain, scene)
    mount_drawing(key, scene, block.height, described(scene), data, edited)
    say_what_is_hidden(scene)


def preview_of(document: Document, draft: Draft) -> str:
    """The figure that `show_drawing` will send once this draft is typed."""
    edited = document.edit(draft)
    scene = _scene(Sketch(edited, edited.model.draft or draft))
    return figure_json(scene_figure(scene, Drawing.height))


def _scene(sketch: Sketch) -> Scene:
    settings = sketch.document[DiagramSettings]
    options = settings.of(sketch.document.model.chain)
    if options.get("focus") not in sketch.names:
        options.pop("focus", None)
    return scene_of(sketch.graph(settings.values, **options), sketch.places)


def _applied(edit: Edit, document: Document, scene: Scene) -> Document:
    model, text = document.model, edit.get("text", "")
    if not model.draft:
        moved = "spot" in edit and {scene.graph.names[edit["node"]]: scene.place_at(*edit["spot"])}
        return document.put(model.laid_out(model.places | moved if moved else {}))
    sketch = Sketch(document, model.draft)
    arrow = edit.get("from", 0), edit.get("to", 0)
    gestures: dict[str, Callable[[], Document]] = {
        "add": lambda: sketch.with_state(scene.place_at(*edit["spot"]), text),
        "move": lambda: sketch.moved(edit["node"], scene.place_at(*edit["spot"])),
        "rename": lambda: sketch.renamed(edit["node"], text),
        "remove": lambda: sketch.without_state(edit["node"]),
        "arrow": lambda: sketch.with_arrow(*arrow, text),
        "label": lambda: sketch.labelled(*arrow, text),
        "scrub": lambda: sketch.scrubbed(*arrow, Fraction(edit["value"])),
        "cut": lambda: sketch.labelled(*arrow, "0"),
        "lay out": sketch.laid_out,
    }
    return gestures[edit["kind"]]()


def mount_drawing(
    key: str,
    scene: Scene,
    height: int,
    alt: str,
    data: dict[str, Any],
    on_edit: Callable[[Edit], None],
) -> None:
    figure = remember(f"{key} figure", scene, lambda: figure_json(scene_figure(scene, height)))
    mount("drawing", key, {"figure": figure, "alt": alt, "can": [], "marks": {}, **data}, on_edit)
