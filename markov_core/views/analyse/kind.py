"""What kind of chain is it? Its classes, their periods, and whether it is reversible."""

import pandas as pd

from markov_core.chain.analysis.classes import CommunicatingClass, components
from markov_core.chain.analysis.reversibility import flow_pairs
from markov_core.chain.finite_chain import FiniteChain
from markov_core.document.chain_model import ChainModel
from markov_core.document.settings import Settings
from markov_core.errors import MarkovError, counted, quoted
from markov_core.plots.style import state_colour
from markov_core.probabilities import format_number
from markov_core.views.analyse.solution import Solution, calls, matrix_table, when_asked
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Columns, Diagram, Later, Table
from markov_core.views.phrases import names, number, start_words
from markov_core.views.sentences import Heading, Note, Sentence, Text

_MOST_FLOWS = 200
_Classes = list[CommunicatingClass]


class KindSettings(Settings, key="analyse.kind"):
    pass


def answer(model: ChainModel, settings: KindSettings) -> Answer:
    chain, classes = model.chain, model.chain.classes()
    closed = [found for found in classes if found.recurrent]
    numbers: dict[str, float] = {
        "Communicating classes": len(classes),
        "Closed classes": len(closed),
        "Transient states": len(chain) - sum(len(found.states) for found in closed),
    }
    facts: list[Later | Text] = [Later(lambda: [reversibility(chain)])]
    if not chain.is_continuous:
        numbers["Period"] = chain.period()
        try:
            numbers["Entropy rate"] = rate = model.discrete.entropy_rate(model.start)
            origin = f" from {start_words(model.start)}" * (len(closed) > 1)
            said = "Its entropy rate{} is **{} bits** a step: the long-run surprise of a move."
            facts.append(Text(said, origin, number(rate)))
        except MarkovError as error:
            facts.append(Note("{}", error))
    class_of = {state: at for at, found in enumerate(classes) for state in found.states}
    colours = [state_colour(class_of[state]) for state in chain.states]
    return Answer(
        _verdict(chain, closed, numbers),
        numbers,
        picture=[
            Diagram(chain, options={"colours": colours}),
            Note("Each colour is a communicating class: states that can all reach one another."),
        ],
        beside=[
            Table(lambda: _class_table(chain, classes), "The communicating classes", "Class"),
            *facts,
        ],
        working=lambda: [when_asked(chain, "the table of all pairs", lambda: _working(model))],
        python=calls("classes()", "is_reversible()", *["entropy_rate(start)"] * (len(facts) - 1)),
    )


def _verdict(chain: FiniteChain, closed: _Classes, numbers: dict[str, float]) -> Sentence:
    transient = counted(numbers["Transient states"], "transient state")
    if chain.is_ergodic():
        return Sentence(
            "It is **ergodic**: every state can reach every other, and it has no fixed cycle."
        )
    if chain.is_irreducible():
        return Sentence(
            "It is **irreducible with period {0}**: every state can reach every other, but returns "
            "take a multiple of {0} steps, so it is not ergodic.",
            chain.period(),
        )
    if all(found.absorbing for found in closed):
        said = "It is **absorbing**, and so reducible: it ends in {}, and has {}."
        return Sentence(said, names(chain.absorbing_states(), "or"), transient)
    return Sentence(
        "It is **reducible**: it has {} communicating classes, {} of them closed, and {}.",
        numbers["Communicating classes"],
        len(closed),
        transient,
    )


def _class_table(chain: FiniteChain, classes: _Classes) -> pd.DataFrame:
    rows = [
        (
            "absorbing" if found.absorbing else "recurrent" if found.recurrent else "transient",
            {None: "never returns", 1: "1 (aperiodic)"}.get(found.period, str(found.period)),
            ", ".join(found.states),
        )
        for found in classes
    ]
    table = pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1), ["Kind", "Period", "States"])
    return table.drop(columns="Period") if chain.is_continuous else table


def reversibility(chain: FiniteChain) -> Text:
    """Whether detailed balance holds, and if not, a pair of states that breaks it."""
    if pair := chain.imbalance():
        close = format_number(pair.forward, 3) == format_number(pair.backward, 3)
        return Text(
            "The chain is **not reversible**: the long-run flow from {} to {} is {}, and back {}.",
            *map(quoted, (pair.source, pair.target)),
            *(format_number(flow, 12 if close else 3) for flow in (pair.forward, pair.backward)),
        )
    if components(chain).recurrent.all():
        return Text("The chain **is reversible**: each long-run flow equals the flow back.")
    return Text(
        "It is **reversible once settled**: detailed balance holds in each closed class, and "
        "nothing flows through the transient states in the long run."
    )


def _working(model: ChainModel) -> Blocks:
    chain = model.chain
    form = Solution(chain, chain.canonical_form)
    reaches: Blocks = [
        Heading("Which state reaches which"),
        Table(chain.reachability, "Whether the row's state reaches the column's", ""),
        Note("A tick: the row's state can reach the column's, in zero or more steps."),
    ]
    said = "Transient states come first, then each closed class, whose {}s stay within it."
    canonical: Blocks = [
        Heading("Canonical form"),
        matrix_table(model, lambda: form.best, "The matrix in canonical form"),
        Note(said, model.line),
    ]
    return [Columns([reaches, canonical]), Later(lambda: _flows(model))]


def _flows(model: ChainModel) -> Blocks:
    flows = flow_pairs(model.chain, model.chain.limit(model.start), _MOST_FLOWS)
    shown: Blocks = [
        Heading("Long-run moves per {} each way, least balanced first", model.chain.unit),
        Table(lambda: flows, "The flow each way between pairs of states", None),
    ]
    return shown if len(flows) else ()
