"""Looking inside an answer."""

import numpy as np

import markov_core as mc
from markov_core.document.chain_model import ChainModel
from markov_core.views.blocks import Columns, Formula, Later
from markov_core.views.player import Player
from markov_core.views.sentences import Text

CITY = ChainModel.of(mc.example("City and suburbs"), "City", {"city": "0.6", "suburbs": "0.4"})


def blocks(answer, kind):
    """Every block of one kind, in reading order."""
    working = answer.working() if answer.working else ()
    parts = [answer.sentence, *answer.remarks, *answer.picture, *answer.beside, *answer.below]
    return [block for block in _flattened([*parts, *working]) if isinstance(block, kind)]


def _flattened(parts):
    for block in parts:
        if isinstance(block, Later):
            yield from _flattened(block.blocks)
        elif isinstance(block, Columns):
            yield from _flattened([inner for column in block.parts for inner in column])
        else:
            yield block


def words(answer):
    return "\n".join(map(str, blocks(answer, Text)))


def latex(answer):
    return "\n".join(formula.latex for formula in blocks(answer, Formula))


def film(answer):
    (player,) = blocks(answer, Player)
    return player.make(np.arange(len(player.chain)))
