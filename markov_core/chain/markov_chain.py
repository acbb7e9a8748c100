"""`MarkovChain`: each method is a line that calls the module which owns the question."""

from markov_core.chain.transitions import Transitions


class MarkovChain(Transitions):
    """A finite Markov chain in discrete time."""
