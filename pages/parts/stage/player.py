"""The player: a walk, a crowd or a flow of probability, animated over the diagram."""

import json
from typing import Any

from markov_core.document.chain_model import Places
from markov_core.plots.diagram import film
from markov_core.views.display import DiagramSettings
from markov_core.views.host import remember
from markov_core.views.player import Player
from pages.parts.stage.component import Edit, mount
from pages.parts.stage.diagram import has_shared_places, scene_for
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import note

_FEW_STATES, _EXTRA_HEIGHT = 6, 70


def show_player(player: Player, key: str) -> None:
    work = workspace()
    is_present = player.chain is work.chain
    places = work[DiagramSettings].places if is_present else player.places
    scene = scene_for(key, player.chain, places, among=player.cast)
    graph = scene.graph

    def keep(moved: Places, gesture: str) -> None:
        if not places and has_shared_places(player.chain):
            work.put(work.model.laid_out(moved), gesture=gesture)
        elif kind := DiagramSettings if is_present else player.follows:
            work.change(kind, gesture, places=moved)

    def edited(edit: Edit) -> None:
        match edit:
            case {"step": int(step)} if player.follows and step >= 0:
                work.change(player.follows, **{player.field: step})
            case {"node": node, "spot": [x, y]}:
                keep(scene.places | {graph.names[node]: scene.place_at(x, y)}, edit["gesture"])
            case {"lay_out": True}:
                keep({}, edit["gesture"])

    # The film does not depend on where the states stand, so a drag does not make it again.
    cast = (graph.positions.tolist(), player.digest)
    data = {
        "picture": remember(f"{key} picture", scene, lambda: _json(film.picture(scene))),
        "film": remember(
            f"{key} film", (player.chain, cast), lambda: _json(player.make(graph.positions))
        ),
        "step": player.step,
        "height": player.height + _EXTRA_HEIGHT * (len(player.chain) > _FEW_STATES),
        "alt": player.alt,
    }
    mount("player", key, data, edited)
    if graph.hidden:
        note("{}", graph.hidden)


def _json(data: dict[str, Any]) -> str:
    return json.dumps(data, separators=(",", ":"))
