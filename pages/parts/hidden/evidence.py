"""Where the observations come from: simulated, typed or uploaded."""

from dataclasses import dataclass

import streamlit as st

from markov_core.errors import MarkovError, counted
from markov_core.estimation.coercion import as_sequences
from markov_core.estimation.sequences import Sequences
from markov_core.hmm.counting import check_aligned
from markov_core.hmm.typed import read_symbols
from markov_core.views.host import remember
from pages.parts.hidden.bench import SOURCE_KEY, bench
from pages.parts.reading import sequence_form
from pages.parts.state.workspace import workspace
from pages.parts.widgets.controls import view_switch
from pages.parts.widgets.display import note, opened
from pages.parts.widgets.start import seed_control

MAX_SIMULATED = 1_000_000
MAX_PAGE_CELLS = 20_000_000
"""The most observations times states that the page decodes or trains on."""


@dataclass(frozen=True, eq=False)
class Evidence:
    observed: Sequences
    hidden: Sequences | None = None
    """The true states, where they are known."""
    simulated: bool = False

    def __len__(self) -> int:
        return len(self.observed.codes)

    @property
    def phrase(self) -> str:
        symbols = counted(len(self), "simulated symbol" if self.simulated else "symbol")
        return symbols + (f" in {len(self.observed):,} sequences" if len(self.observed) > 1 else "")

    def check_size(self, states: int) -> None:
        if len(self) * states > MAX_PAGE_CELLS:
            raise MarkovError(
                f"{counted(len(self), 'symbol')} times {counted(states, 'state')} is past this "
                f"page's limit of {MAX_PAGE_CELLS:,}. Use less data, or the Python library."
            )


def evidence_form() -> Evidence | None:
    """The controls, and the observations that they give; None until a file is chosen."""
    source = view_switch("Observations", ["Simulated", "Typed", "From a file"], SOURCE_KEY)
    return {"Simulated": _simulated, "Typed": _typed, "From a file": _uploaded}[source]()


def _simulated() -> Evidence:
    model = bench().work.simulator
    with st.container(horizontal=True, gap="xsmall"):
        length = st.number_input(
            "Length",
            1,
            MAX_SIMULATED,
            1_000,
            100,
            key="hidden_length",
            width=150,
            persist_state="session",
        )
        seed = seed_control()
    if model is not bench().work.model:
        note("These still come from the model that you had before training.")

    def simulate() -> Evidence:
        hidden, observed = model.simulate(length, seed)
        return Evidence(as_sequences(observed), as_sequences(hidden.as_ordered()), simulated=True)

    return remember("hidden simulated", (model, length, seed), simulate)


def _typed() -> Evidence:
    work = bench().work
    _text_area("typed", "Symbols: a sequence a line, ? for a missing one")
    if not workspace().presenting and (menu := opened("I know the hidden states", "hidden_known")):
        with menu, st.container(width=420):
            _text_area("typed_states", "Hidden states: one for each symbol")

    def read() -> Evidence:
        observed = as_sequences(read_symbols(work.typed, work.model.symbols))
        if not work.typed_states.strip():
            return Evidence(observed)
        return _paired(observed, as_sequences(read_symbols(work.typed_states, work.model.states)))

    inputs = (work.typed, work.typed_states, work.model.states, work.model.symbols)
    return remember("hidden typed", inputs, read)


def _text_area(part: str, label: str) -> None:
    key = f"hidden_{part}"
    st.session_state[key] = getattr(bench().work, part)
    st.text_area(
        label, key=key, height=92, on_change=lambda: bench().change(**{part: st.session_state[key]})
    )


def _uploaded() -> Evidence | None:
    observed, hidden = sequence_form("hidden_symbols", {}), None
    if observed is None:
        return None
    if st.toggle("I know the hidden states", key="hidden_labelled", persist_state="session"):
        note("Give the file again, or another, and choose the column of hidden states.")
        hidden = sequence_form("hidden_states", {})
    return remember("hidden uploaded", (observed, hidden), lambda: _paired(observed, hidden))


def _paired(observed: Sequences, hidden: Sequences | None) -> Evidence:
    if hidden is not None:
        check_aligned(observed.offsets, hidden)
    return Evidence(observed, hidden)
