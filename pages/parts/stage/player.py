"""The player: a walk or a flow of probability, animated over the diagram in the browser."""

import json
import math
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from markov_core.chain.transitions import Transitions
from markov_core.numerics import Floats, Ints
from markov_core.plots.diagram import film
from markov_core.plots.diagram.layout import Places
from pages.parts.stage.diagram import keep_places, page_height, scene_for
from pages.parts.state.workspace import remember
from pages.parts.widgets.display import note

HEIGHT = 330

_FEW_STATES, _EXTRA_HEIGHT = 6, 70

OnPause = Callable[[int], None]


def _source(*names: str) -> str:
    return "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)


_PLAYER = st.components.v2.component(
    "player",
    html=_source("player.html"),
    css=_source("player.css"),
    js=_source("player_stage.js", "player.js"),
)


def play_walk(
    key: str,
    chain: Transitions,
    codes: Ints,
    exact: Floats | None = None,
    *,
    proposals: Ints | None = None,
    frames: Ints | None = None,
    step: int = 0,
    on_pause: OnPause | None = None,
    places: Places | None = None,
    height: int = HEIGHT,
) -> None:
    """A token hops through the positions `codes` while visit shares grow towards `exact`.

    `proposals[k]` is the position proposed at step `k + 1`; if the walk did not go there, the move
    is shown as rejected. The player opens at `step` and tells `on_pause` where it stops.
    """
    steps = film.walk_frames(len(codes) - 1) if frames is None else frames

    def make(drawn: Ints) -> film.Film:
        return film.walk_film(chain, drawn, codes, steps, exact, proposals)

    inputs = _digest(steps, codes, exact, proposals)
    player = _Player(key, chain, places, height, "A random walk on the diagram")
    player.show(film.walk_cast(chain, codes), inputs, make, step, on_pause)


def play_flow(
    key: str,
    chain: Transitions,
    history: Floats,
    limit: Floats | None = None,
    *,
    frames: Ints | None = None,
    mark: str = "limit",
    step: int = 0,
    on_pause: OnPause | None = None,
    places: Places | None = None,
    height: int = HEIGHT,
) -> None:
    """Probability flows along the arrows while the bars follow the rows of `history`.

    The rows are steps 0, 1, 2, ... unless `frames` numbers them. `mark` is our word for `limit`.
    """
    history = np.asarray(history)
    steps = np.arange(len(history)) if frames is None else frames

    def make(drawn: Ints) -> film.Film:
        return film.flow_film(drawn, history, steps, limit, mark)

    player = _Player(key, chain, places, height, "Probability flowing along the diagram")
    player.show(film.flow_cast(history), _digest(steps, history, limit), make, step, on_pause)


class StepControl:
    """A step number that can be typed, and that follows the player whenever it pauses."""

    def __init__(self, key: str, most: int, default: int = 1) -> None:
        self.key, self.most = key, most
        self.step: int = min(st.session_state.get(key, default), most)

    def show(self, label: str, stride: int = 1) -> None:
        def typed() -> None:
            st.session_state[self.key] = st.session_state[f"{self.key}_typed"]

        st.session_state[f"{self.key}_typed"] = self.step
        st.number_input(
            label,
            0,
            self.most,
            step=stride,
            key=f"{self.key}_typed",
            on_change=typed,
            width=150,
        )

    def follow(self, step: int) -> None:
        st.session_state[self.key] = st.session_state[f"{self.key} paused"] = step

    def anchor(self, subject: object) -> int:
        """A step that the film of `subject` must hold. Pausing does not change it."""
        if self.step != st.session_state.get(f"{self.key} paused"):
            st.session_state[f"{self.key} asked"] = self.step
        asked = st.session_state.get(f"{self.key} asked")
        return remember(f"{self.key} anchor", (subject, asked), lambda: self.step)


def _digest(*arrays: Any) -> list[int]:
    return [
        0 if array is None else zlib.crc32(np.ascontiguousarray(array).data) for array in arrays
    ]


class _Player:
    def __init__(
        self, key: str, chain: Transitions, places: Places | None, height: int, alt: str
    ) -> None:
        self.key, self.chain, self.places, self.height, self.alt = key, chain, places, height, alt

    def show(
        self,
        cast: Ints | None,
        inputs: object,
        make: Callable[[Ints], film.Film],
        step: int,
        on_pause: OnPause | None,
    ) -> None:
        key = self.key
        height = page_height(self.height + _EXTRA_HEIGHT * (len(self.chain) > _FEW_STATES))
        scene = scene_for(key, self.chain, self.places, among=cast)
        graph = scene.graph

        def dropped() -> None:
            match st.session_state[key].get("drag"):
                case [int(node), int(x) | float(x), int(y) | float(y), _] if 0 <= node < len(
                    graph.names
                ) and math.isfinite(x + y):
                    keep_places(key, self.chain, self.places, scene.moved(node, complex(x, -y)))

        def paused() -> None:
            match st.session_state[key].get("paused"):
                case [int(at), _] if on_pause and at >= 0:
                    st.session_state[f"{key} echo"] = True
                    on_pause(at)

        # Large parts go as JSON text, made once, which the browser can compare at a glance.
        data = {
            "picture": remember(
                f"{key} picture",
                (scene, height),
                lambda: _json(film.picture(scene, height / self.height)),
            ),
            "film": remember(f"{key} film", (graph, inputs), lambda: _json(make(graph.positions))),
            "step": step,
            # A step that the player itself reported must not pull it back there.
            "echo": st.session_state.pop(f"{key} echo", False),
            "height": height,
            "alt": f"{self.alt}. Space plays and pauses; the arrow keys step.",
        }
        _PLAYER(
            key=key,
            data=data,
            on_drag_change=dropped,
            on_paused_change=paused,
            on_relayout_change=lambda: keep_places(key, self.chain, self.places, {}),
        )
        if graph.hidden:
            note("{}", graph.hidden)


def _json(data: dict[str, Any]) -> str:
    return json.dumps(data, separators=(",", ":"))
