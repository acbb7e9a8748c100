"""What a view gives: a page, a report, a sweep and a comparison all read the same `Answer`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from markov_core.document.chain_model import ChainModel
from markov_core.document.settings import Settings
from markov_core.views.blocks import Blocks, File
from markov_core.views.sentences import Sentence


@dataclass(frozen=True, eq=False)
class Answer:
    sentence: Sentence
    numbers: Mapping[str, Any] = field(default_factory=dict)
    """Its numbers by name, as floats."""
    remarks: Blocks = ()
    """Directly under the sentence."""
    picture: Blocks = ()
    beside: Blocks = ()
    """To the right of the picture, under any controls."""
    below: Blocks = ()
    working: Callable[[], Blocks] | None = None
    python: Sequence[str] = ()
    """Lines that reproduce it from `mc`, `chain`, `start`, `seed` and `places`.

    Users' text goes in through `repr`.
    """
    model: ChainModel | None = None
    """The chain that it shows, if that is not the present one. Share exports it."""
    provenance: Blocks = ()
    """For a report: what it was made from, such as how a file was read."""
    files: Sequence[File] = ()
    """Downloads, offered under the answer."""


class View(NamedTuple):
    """A question about the present chain."""

    title: str
    settings: type[Settings]
    answer: Callable[[ChainModel, Any], Answer]
