"""Build: one sentence on where the chain settles, so that each edit has a visible consequence."""

from typing import Annotated

from msgspec import Meta

from markov_core.chain.finite_chain import FiniteChain
from markov_core.document.chain_model import ChainModel
from markov_core.document.settings import Settings, State
from markov_core.errors import arguments, counted
from markov_core.views.answer import Answer
from markov_core.views.blocks import Diagram
from markov_core.views.display import DiagramSettings
from markov_core.views.phrases import shares_in, spoken
from markov_core.views.sentences import Sentence

_MOST_STATES_SOLVED = 200


class BuildSettings(
    Settings, key="build", viewing=("renamed", "slider_row", "slider_columns", "slider_most")
):
    renamed: Annotated[int, Meta(ge=0)] = 0
    """The position of the state that "Rename or remove" shows."""
    slider_row: State | None = None
    slider_columns: tuple[State, ...] = ()
    slider_most: Annotated[float, Meta(ge=0, le=1e300)] | None = None
    """Where the sliders of rates end. A drag fixes it, so that it does not move under the hand."""


class Drawing(Diagram):
    """The present chain's diagram, which on a page can be drawn on."""


def answer(model: ChainModel, settings: DiagramSettings) -> Answer:
    unfinished = "This is the **last valid chain**. It will follow once the fault is mended."
    if model.draft:
        unfinished = "This chain is **unfinished**. Other pages show the last valid chain for now."
    return Answer(
        Sentence(unfinished) if model.is_unfinished else _long_run(model.chain),
        picture=[Drawing(model.chain, controls=True)],
        python=[f"mc.diagram({arguments('chain, places', **settings.of(model.chain))}).show()"],
    )


def _long_run(chain: FiniteChain) -> Sentence:
    if len(chain) > _MOST_STATES_SOLVED:
        size = counted(len(chain), "state"), counted(chain.sparse.nnz, "arrow")
        return Sentence("**{}** joined by {}.", *size)
    closed = [found for found in chain.classes() if found.recurrent]
    if len(closed) > 1:
        return Sentence(
            "The chain ends up in one of **{} closed classes**, and never leaves it.", len(closed)
        )
    if len(closed[0].states) == 1:
        end = spoken(closed[0].states[0])
        return Sentence("From any start, the chain ends up in **{}** and stays there.", end)
    shares = shares_in(chain.states, chain.stationary().to_numpy())
    return Sentence("In the long run the chain's time is spent {}.", shares)
