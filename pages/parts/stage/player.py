"""The player: a walk or a flow of probability, animated over the diagram in the browser."""

import json
import math
from pathlib import Path
from typing import Any

import streamlit as st

from markov_core.plots.diagram import film
from markov_core.views.host import remember
from markov_core.views.player import Player
from pages.parts.stage.diagram import keep_places, page_height, scene_for
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import note

_FEW_STATES, _EXTRA_HEIGHT = 6, 70


def _source(*names: str) -> str:
    return "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)


_PLAYER = st.components.v2.component(
    "player",
    html=_source("player.html"),
    css=_source("player.css"),
    js=_source("player_stage.js", "player.js"),
)


def show_player(player: Player, key: str) -> None:
    height = page_height(player.height + _EXTRA_HEIGHT * (len(player.chain) > _FEW_STATES))
    scene = scene_for(key, player.chain, player.places, among=player.cast)
    graph = scene.graph

    def dropped() -> None:
        match st.session_state[key].get("drag"):
            case [int(node), int(x) | float(x), int(y) | float(y), _] if 0 <= node < len(
                graph.names
            ) and math.isfinite(x + y):
                keep_places(key, player.chain, player.places, scene.moved(node, complex(x, -y)))

    def paused() -> None:
        match st.session_state[key].get("paused"):
            case [int(at), _] if player.follows and at >= 0:
                st.session_state[f"{key} echo"] = True
                workspace().change(player.follows, step=at)

    # Large parts go as JSON text, made once, which the browser can compare at a glance.
    data = {
        "picture": remember(
            f"{key} picture",
            (scene, height),
            lambda: _json(film.picture(scene, height / player.height)),
        ),
        "film": remember(
            f"{key} film", (graph, player.digest), lambda: _json(player.make(graph.positions))
        ),
        "step": player.step,
        # A step that the player itself reported must not pull it back there.
        "echo": st.session_state.pop(f"{key} echo", False),
        "height": height,
        "alt": f"{player.alt}. Space plays and pauses; the arrow keys step.",
    }
    _PLAYER(
        key=key,
        data=data,
        on_drag_change=dropped,
        on_paused_change=paused,
        on_relayout_change=lambda: keep_places(key, player.chain, player.places, {}),
    )
    if graph.hidden:
        note("{}", graph.hidden)


def _json(data: dict[str, Any]) -> str:
    return json.dumps(data, separators=(",", ":"))
