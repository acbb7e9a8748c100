"""The present chain beside its time reversal, with the flow each way."""

from typing import Any, Literal

from markov_core.caching import cached
from markov_core.chain.analysis.reversibility import flow_pairs
from markov_core.chain.derived import within
from markov_core.chain.finite_chain import FiniteChain
from markov_core.document.chain_model import ChainModel
from markov_core.document.settings import Settings, State
from markov_core.errors import counted
from markov_core.plots.diagram.edge_labels import flow_labels
from markov_core.plots.diagram.thinning import MAX_DRAWN_EDGES
from markov_core.plots.style import state_colour
from markov_core.views.analyse.kind import reversibility
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Columns, Diagram, Table
from markov_core.views.sentences import Heading, Note, Notice, Sentence

_MOST_PAIRS = 200


class ReversalSettings(Settings, key="metropolis.reversal", viewing=("arrows",)):
    arrows: Literal["flows", "probabilities"] = "flows"
    member: State | None = None
    """A state of the closed class to reverse; by default the largest class."""


@cached
def closed_classes(chain: FiniteChain) -> list[tuple[str, ...]]:
    """The largest first."""
    return sorted((c.states for c in chain.classes() if c.recurrent), key=len, reverse=True)


def answer(model: ChainModel, settings: ReversalSettings) -> Answer:
    chain, closed = model.chain, closed_classes(model.chain)
    members = next((states for states in closed if settings.member in states), closed[0])
    part = within(chain, members)
    shares, backwards = part.stationary(), part.reversed()
    labelled = chain.sparse.nnz <= MAX_DRAWN_EDGES

    def diagram(title: str, of: FiniteChain, places: Any = None, **options: Any) -> Blocks:
        if labelled and settings.arrows == "flows":
            options["edge_labels"] = flow_labels(of, shares)
        return [Heading("{}", title), Diagram(of, places, 350, options=options)]

    colours = [state_colour(at) for at in chain.positions_of(members)]
    places = None if part is chain else model.places
    meaning = Note(
        "A flow is {}. The reversal carries each flow the other way.{}",
        f"how often a move is made per {chain.unit} in the long run, π(i) Q(i, j)"
        if chain.is_continuous
        else "a move's long-run share of all steps, π(i) P(i, j)",
        "" if labelled else " The arrows show the matrix, and the table flows.",
    )
    pairs: Blocks = [
        Heading("The flow each way, least balanced first (up to {} pairs)", _MOST_PAIRS),
        Table(lambda: flow_pairs(part, shares, _MOST_PAIRS), "The flow each way", rows=None),
    ]
    both = [diagram("Forwards", chain), diagram("Backwards", backwards, places, colours=colours)]
    return Answer(
        Sentence("{}{}", "Take that class alone. " * (part is not chain), reversibility(part)),
        remarks=[meaning] if part is chain else [_only_closed(chain, closed), meaning],
        picture=[Columns(both)],
        below=pairs if len(part) > 1 else (),
        python=["print(chain.matrix)"],
        model=ChainModel.of(backwards, f"{model.title}, reversed", places=model.places),
    )


def _only_closed(chain: FiniteChain, closed: list[tuple[str, ...]]) -> Notice:
    transient = len(chain) - sum(map(len, closed))
    return Notice(
        "Only a closed class has long-run flow to reverse. This chain has {}{}.",
        counted(len(closed), "closed class", "closed classes"),
        f" and {counted(transient, 'transient state')}" if transient else "",
    )
