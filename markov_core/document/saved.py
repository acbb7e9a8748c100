"""A document, or one page of it, as JSON."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from markov_core.chain.editing.draft import MAX_EDITED_STATES, draft_of
from markov_core.chain.finite_chain import FiniteChain
from markov_core.chain.markov_chain import MarkovChain
from markov_core.document import envelope
from markov_core.document.chain_json import chain_fields, chain_of_fields
from markov_core.document.chain_model import ChainModel
from markov_core.document.document import Excerpt
from markov_core.document.letters import values_of
from markov_core.document.migrations import document_of_chain
from markov_core.document.rule_table import RuleTable, same_states
from markov_core.document.settings import Settings
from markov_core.errors import MarkovError

KindOfKey = Callable[[str], type[Settings]]

_DOCUMENT = "document"


def to_json(excerpt: Excerpt) -> str:
    return envelope.dump(_DOCUMENT, plain(excerpt._asdict() | {"model": plain(excerpt.model)}))


def from_json(data: bytes | str, kind_of: KindOfKey) -> Excerpt:
    """What this release or an earlier one saved. What belongs to a tab is not taken from it."""
    found = from_fields(_fields(data), kind_of)
    whole = Excerpt(found.model)
    return found._replace(settings={k: v for k, v in found.settings.items() if whole.covers(k)})


def saved_model(data: bytes | str) -> ChainModel:
    """The chain in a saved file."""
    fields = _fields(data)
    if fields.get("model") is None:
        raise MarkovError("This file holds a page with no chain. Open it from the Save menu.")
    with envelope.reading(_DOCUMENT):
        return _model(fields["model"])


def from_fields(fields: dict[str, Any], kind_of: KindOfKey) -> Excerpt:
    with envelope.reading(_DOCUMENT):
        return Excerpt(
            None if fields.get("model") is None else _model(fields["model"]),
            {key: _typed(values, kind_of(key)) for key, values in fields["settings"].items()},
            _typed(fields.get("page"), str | None),
        )


def plain(value: object) -> Any:
    """A model or settings as JSON values."""
    if isinstance(value, ChainModel) and value.rules and not value.fault:
        # The rules are far shorter than the chain, and give it again.
        fields = msgspec.to_builtins(replace(value, chain=None), enc_hook=_plain)  # type: ignore[arg-type]
        return fields | {"unit": value.chain.named_unit}
    return msgspec.to_builtins(value, enc_hook=_plain)


def _plain(value: object) -> Any:
    if isinstance(value, FiniteChain):
        return chain_fields(value)
    if isinstance(value, np.generic):
        return value.item()
    raise NotImplementedError(f"A document cannot hold a {type(value).__name__}.")


def _typed(values: object, kind: Any) -> Any:
    return msgspec.convert(values, kind, dec_hook=lambda _, fields: chain_of_fields(fields))


def _fields(data: bytes | str) -> dict[str, Any]:
    fields = envelope.load(data, _DOCUMENT, "chain")
    with envelope.reading("chain"):
        return document_of_chain(fields) if fields["kind"] == "chain" else fields


def _model(fields: dict[str, Any]) -> ChainModel:
    given_by_rules = fields["chain"] is None
    stand_in = {"chain": chain_fields(MarkovChain([[1]]))} if given_by_rules else {}
    model: ChainModel = _typed(fields | stand_in, ChainModel)
    if given_by_rules:
        rules = _typed(fields["rules"], RuleTable)
        chain = rules.family.at(**values_of(model.letters))
        model = replace(model, chain=chain.with_unit(fields.get("unit")))
    model.chain.start_vector(model.start)
    if model.rules:
        same_states(model.chain, MarkovChain([[1]]))  # It raises unless the states are numbers.
    draft = None if model.rules else model.draft or draft_of(model.chain)
    if draft and not (draft.is_square and 0 < len(draft.rows) <= MAX_EDITED_STATES):
        raise ValueError("The typed matrix is not square.")
    laid_out = replace(model, draft=draft).laid_out(model.places)
    # States drawn since the last valid chain keep their places too.
    drawn = {name: at for name, at in model.places.items() if draft and name in draft.origins}
    return replace(laid_out, places=drawn | laid_out.places)
