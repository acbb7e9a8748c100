"""A table of weights for two variables, and the Gibbs chain that samples it."""

import numpy as np
import streamlit as st

from markov_core.chain.walks import walk
from markov_core.mcmc.gibbs import Gibbs, gibbs
from pages.parts.metropolis import common
from pages.parts.stage.player import play_walk
from pages.parts.state.workspace import remember, workspace
from pages.parts.widgets.controls import seed_control
from pages.parts.widgets.display import note, reporting

_SCANS = {"random": "Random: redraw x or y", "sweep": "Fixed sweep: x, then y"}


def show() -> None:
    controls, picture = st.columns([1, 4], gap="medium")
    with controls:
        text = st.text_area(
            "Weights: x down, y across",
            "4 1\n2 3",
            max_chars=common.MAX_CHARACTERS,
            key="metropolis table",
            persist_state="session",
        )
        scan = st.radio(
            "Scan", _SCANS, format_func=_SCANS.get, key="metropolis scan", persist_state="session"
        )
        seed = workspace().seed if workspace().presenting else seed_control()
        note("A variable is redrawn given the other. Nothing is rejected, but it may not change.")
    with picture, reporting():
        sampler = remember("gibbs", (text, scan), lambda: _sampler(text, scan))
        chain = sampler.chain
        common.balance_answer(chain, "The long-run shares are exactly the table's. ")
        path = remember("gibbs walk", (chain, seed), lambda: walk(chain, common.STEPS, seed=seed))
        places = {name: (1.9 * y, -1.4 * x) for name, (x, y) in sampler.cells.items()}
        play_walk("gibbs_player", chain, path.codes, np.asarray(sampler.target), places=places)
        if not workspace().presenting:
            common.accuracy_note(chain, path.codes, sampler.target)
        common.send_button(chain, f"Gibbs chain, {scan} scan", places=places)


def _sampler(text: str, scan: str) -> Gibbs:
    table = common.typed_weights(text)
    rows = [f"x{number}" for number in range(1, len(table) + 1)]
    return gibbs(table, scan, rows, [f"y{number}" for number in range(1, len(table[0]) + 1)])
