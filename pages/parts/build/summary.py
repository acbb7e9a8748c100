"""One sentence on where the chain settles, so that each edit has a visible consequence."""

from markov_core.chain.markov_chain import MarkovChain
from markov_core.errors import counted
from markov_core.probabilities import format_percent
from pages.parts.widgets.display import answer, spoken

_MOST_SHARES_NAMED = 3
_MOST_STATES_SOLVED = 200


def long_run_sentence(chain: MarkovChain) -> None:
    if len(chain) > _MOST_STATES_SOLVED:
        answer(
            "**{}** joined by {}.", counted(len(chain), "state"), counted(chain.sparse.nnz, "arrow")
        )
        return
    closed = [found for found in chain.classes() if found.recurrent]
    if len(closed) > 1:
        answer(
            "The chain ends up in one of **{} closed classes**, and never leaves it.", len(closed)
        )
    elif len(closed[0].states) == 1:
        answer(
            "From any start, the chain ends up in **{}** and stays there.",
            spoken(closed[0].states[0]),
        )
    else:
        shares = chain.stationary()
        largest = sorted(shares[shares > 0].items(), key=lambda item: -item[1])[:_MOST_SHARES_NAMED]
        words = [
            word for state, share in largest for word in (format_percent(share), spoken(str(state)))
        ]
        *first, last = ["**{}** of its time in {}", *["**{}** in {}"] * (len(largest) - 1)]
        answer(f"In the long run the chain spends {', '.join(first)} and {last}.", *words)
