"""What the distribution does, in words."""

from markov_core.chain.analysis import classes
from markov_core.chain.analysis.transient import Trajectory, total_variation
from markov_core.chain.finite_chain import FiniteChain
from markov_core.errors import counted
from markov_core.numerics import Floats
from markov_core.views.phrases import shares_in
from markov_core.views.sentences import Note, Sentence, Text

_DIGITS = 4


def what_happens(chain: FiniteChain, followed: Trajectory, shares: Floats, step: float) -> Sentence:
    if followed.period > 1:
        cycle = f"{followed.period:,}"
        fate = Text("It **never settles**: it ends up repeating every **{} steps**.", cycle)
    elif total_variation(followed.history[0], followed.limit) < 1e-13:
        fate = Text("This start is **stationary**, so it never changes.")
    else:
        fate = Text("It settles at {}.", shares_in(chain.states, followed.limit, _DIGITS))
    now = shares_in(chain.states, shares, _DIGITS)
    return Sentence("After {} the probability is {}. {}", chain.duration(step, 15), now, fate)


def why(chain: FiniteChain, followed: Trajectory) -> list[Note]:
    found, notes = classes.components(chain), []
    closed, transient = int(found.closed.sum()), int((~found.recurrent).sum())
    if followed.period > 1:
        average = shares_in(chain.states, followed.limit, _DIGITS)
        notes.append(Note("The chain is periodic. Only its average settles, at {}.", average))
    elif chain.period() > 1:
        notes.append(Note("The chain is periodic: this start settles, but others cycle for ever."))
    if closed > 1:
        said = "The chain has {} closed classes, so where it ends up depends on the start."
        notes.append(Note(said, f"{closed:,}"))
    elif transient:
        drained = counted(transient, "transient state")
        notes.append(Note("Probability drains for good out of {}.", drained))
    return notes


def fate_of_powers(chain: FiniteChain) -> str:
    if chain.converges():
        return "They grow alike as the chain forgets its start."
    if chain.period() > 1:
        return f"The powers never settle: they end up repeating every {chain.period():,} steps."
    return "They settle, but stay different: the start is never forgotten."
