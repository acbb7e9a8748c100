"""The ways of making a new chain from the present one, each with its words and its formula."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import field
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta

from markov_core.chain import lumping
from markov_core.chain.units import parse_time
from markov_core.document.chain_model import ChainModel
from markov_core.document.letters import values_of
from markov_core.document.settings import Settings, State
from markov_core.errors import MarkovError
from markov_core.probabilities import format_cell, format_number
from markov_core.views.analyse.solution import Solution
from markov_core.views.blocks import Blocks, Later
from markov_core.views.letters.state_formulas import in_each_state
from markov_core.views.phrases import names, shares_in
from markov_core.views.sentences import Notice, Sentence, Text

Operation = Literal[
    "absorbing", "merged", "conditioned", "jump", "reversed", "every", "rates", "lazy", "damped"
]
_Typed = Annotated[str, Meta(max_length=100)]


class DerivedSettings(Settings, key="analyse.derived", viewing=("operation",)):
    operation: Operation = "absorbing"
    states: tuple[State, ...] | None = None
    """Those to be made absorbing, or to be reached; by default the last."""
    groups: dict[State, _Typed] = field(default_factory=dict)
    """The new name of each state that is merged."""
    group_formula: _Typed = ""
    """A formula of the state that names each of the others."""
    steps: _Typed = "2"
    stay: _Typed = "1/2"
    damping: _Typed = "0.85"
    dead_ends_jump: bool = True

    def states_of(self, model: ChainModel) -> list[str]:
        return list(model.chain.states[-1:] if self.states is None else self.states)

    def merged(self, model: ChainModel) -> dict[str, list[str]]:
        """The states under each new name. One that already has the name joins them."""
        typed = {state: name.strip() for state, name in self.groups.items() if name.strip()}
        if self.group_formula.strip():
            letters, states = values_of(model.letters), list(model.chain.states)
            values = in_each_state(model, self.group_formula, "The new name", letters, states)
            typed = {state: format_cell(value) for state, value in values.items()} | typed
        typed = {name: name for name in typed.values() if name in model.chain.positions} | typed
        groups = defaultdict(list)
        for state in sorted(typed, key=model.chain.position):
            groups[typed[state]].append(state)
        return dict(groups)


class Derivation(NamedTuple):
    chain: Any
    """None until enough has been chosen."""
    sentence: Sentence
    suffix: str = ""
    call: str = ""
    formula: str = ""
    remarks: Blocks = ()
    start_weights: Any = None
    """By state, how much of its share of the start the new chain keeps, if not all."""


def _absorbing(model: ChainModel, settings: DerivedSettings) -> Derivation:
    if not (states := settings.states_of(model)):
        return Derivation(None, Sentence("Choose **the states at which it stops**."))
    return Derivation(
        model.chain.absorbed_at(states),
        Sentence("The new chain **stops for ever** on reaching {}.", names(states, "or")),
        "stopped",
        f"absorbed_at({states!r})",
        r"Q'(i, j) = 0 \text{ if } i \text{ is chosen, and otherwise } Q(i, j)"
        if model.chain.is_continuous
        else r"P'(i, j) = \begin{cases} 1 & i = j \text{ is chosen} \\ 0 & i \ne j,"
        r"\ i \text{ is chosen} \\ P(i, j) & \text{otherwise} \end{cases}",
    )


def _merged(model: ChainModel, settings: DerivedSettings) -> Derivation:
    chain, groups = model.chain, settings.merged(model)
    if not groups:
        return Derivation(
            None, Sentence("Give **one new name** to the states that are to be merged.")
        )
    call, formula = f"lumped({groups!r}", r"P'(A, B) = \sum_{j \in B} P(i, j)"
    if (conflict := lumping.conflict(chain, groups)) is None:
        said = "The merged process **is a Markov chain**: the states of each group move alike."
        every = r" \quad \text{for every } i \in A"
        return Derivation(
            chain.lumped(groups), Sentence(said), "merged", f"{call})", formula + every
        )
    sentence = Sentence("The merged process is **not Markov**: {}.", conflict)
    try:
        averaged = chain.lumped(groups, weighted=True)
    except MarkovError as error:
        return Derivation(None, sentence, remarks=[Text("{}", error)])
    notice = Notice(
        "The chain below averages those rows by their long-run shares. It has the right long-run "
        "shares, but its answers about several steps are not those of the merged process."
    )
    formula = r"P'(A, B) = \sum_{i \in A} \frac{\pi(i)}{\pi(A)} \sum_{j \in B} P(i, j)"
    call = f"{call}, weighted=True)"
    return Derivation(averaged, sentence, "merged and averaged", call, formula, [notice])


def _conditioned(model: ChainModel, settings: DerivedSettings) -> Derivation:
    if not (states := settings.states_of(model)):
        return Derivation(None, Sentence("Choose **the outcome** that is given."))
    chain = model.chain.conditioned(states)
    lost = [state for state in model.chain.states if state not in chain.positions]
    return Derivation(
        chain,
        Sentence("This is the chain as seen on **the runs that reach {}**.", names(states, "or")),
        f"given {names(states, 'or')}",
        f"conditioned({states!r})",
        r"P'(i, j) = P(i, j)\, h(j) / h(i), \quad h(i) = P(\text{it arrives} \mid X_0 = i)",
        [Text("It leaves out {}, from which they cannot.", names(lost))] * bool(lost),
        Solution(model.chain, model.chain.hitting_probabilities, states).best,
    )


def _jump(model: ChainModel, settings: DerivedSettings) -> Derivation:
    return Derivation(
        model.either.jump_chain(),
        Sentence("The jump chain is this chain, watched **only when it moves**."),
        "jumps only",
        "jump_chain()",
        r"P'(i, j) = Q(i, j) / |Q(i, i)|"
        if model.chain.is_continuous
        else r"P'(i, j) = P(i, j) / (1 - P(i, i)), \quad j \ne i",
    )


def _reversed(model: ChainModel, _: DerivedSettings) -> Derivation:
    same = Text("It is the chain that you have, which is reversible.")
    return Derivation(
        model.chain.reversed(),
        Sentence("This is the chain in its steady state, with **time running backwards**."),
        "reversed",
        "reversed()",
        r"P'(i, j) = \pi(j)\, P(j, i) / \pi(i)",
        [Later(lambda: [same] * model.chain.is_reversible())],
    )


def _every(model: ChainModel, settings: DerivedSettings) -> Derivation:
    length = parse_time(settings.steps, "The length of a new step", model.chain.unit)
    words, power = model.chain.duration(length, 10), format_number(length, 10).replace(",", "")
    chain = model.either.every(length)
    return Derivation(
        chain,
        Sentence("This is the chain watched **once every {}**.", words),
        f"every {words}",
        f"every({settings.steps!r})",
        rf"P' = e^{{{power}\, Q}}" if model.chain.is_continuous else f"P' = P^{{{power}}}",
    )


def _rates(model: ChainModel, _: DerivedSettings) -> Derivation:
    if model.chain.is_continuous:
        return Derivation(None, Sentence("This chain **already has rates**."))
    chain = model.discrete.generator()
    near = "**No rates give exactly** this matrix over one {}, but these come near."
    said = near if chain.notes else "Over one {}, these **rates** give exactly this matrix."
    return Derivation(chain, Sentence(said, chain.unit), "as rates", "generator()", r"Q = \log P")


def _lazy(model: ChainModel, settings: DerivedSettings) -> Derivation:
    said = (
        "The lazy chain **sits a step out** with probability {}. Its long-run shares are as before."
    )
    return Derivation(
        model.discrete.lazy(settings.stay),
        Sentence(said, settings.stay),
        "lazy",
        f"lazy({settings.stay!r})",
        r"P' = s I + (1 - s) P, \quad s = \text{the chance of sitting out}",
    )


def _damped(model: ChainModel, settings: DerivedSettings) -> Derivation:
    dead_ends = model.chain.absorbing_states() if settings.dead_ends_jump else []
    chain = model.discrete.damped(settings.damping, dead_ends=dead_ends)
    said = "It follows an arrow with probability {}, and otherwise **jumps to any state**."

    def ranks() -> Blocks:
        shares = shares_in(chain.states, chain.limit(model.start).to_numpy())
        return [Text("Its stationary distribution is the PageRank: {}.", shares)]

    return Derivation(
        chain,
        Sentence(said, settings.damping),
        "damped",
        f"damped({settings.damping!r}, dead_ends={dead_ends!r})",
        r"P'(i, j) = d\, P(i, j) + (1 - d) / n, \quad d = \text{the damping}",
        [Later(ranks)],
    )


OPERATIONS: dict[str, Callable[[ChainModel, DerivedSettings], Derivation]] = {
    "absorbing": _absorbing,
    "merged": _merged,
    "conditioned": _conditioned,
    "jump": _jump,
    "reversed": _reversed,
    "every": _every,
    "rates": _rates,
    "lazy": _lazy,
    "damped": _damped,
}
