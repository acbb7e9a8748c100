"""Changes to the hidden model. Each takes the document and gives a new one."""

from contextlib import suppress
from dataclasses import replace

from markov_core.document.document import Document
from markov_core.errors import MarkovError
from markov_core.examples.hidden import hidden_samples
from markov_core.hmm.draft import Kind, ModelDraft, rounded, seen_through_noise
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.hmm.typed import renamed, written
from markov_core.views.hidden.settings import (
    DecodeSettings,
    HiddenSettings,
    ObservationSettings,
    TrellisSettings,
    TypedModel,
)


def edited(document: Document, draft: ModelDraft) -> Document:
    """Typed observations, and the state on show, follow a change of name."""
    typed, seen = document[TypedModel], document[ObservationSettings]
    before, decoding = typed.draft, document[DecodeSettings]
    if draft == before:
        return document
    state = decoding.state if decoding.state in draft.states else None
    if draft.states != before.states and len(draft.states) == len(before.states):
        state = dict(zip(before.states, draft.states, strict=True)).get(decoding.state or "")
        seen = replace(seen, typed_states=_follow(seen.typed_states, before.states, draft.states))
    if draft.symbols != before.symbols and len(draft.symbols) == len(before.symbols):
        seen = replace(seen, typed=_follow(seen.typed, before.symbols, draft.symbols))
    return document.put(typed.edited(draft), seen, replace(decoding, state=state))


def emitting(document: Document, kind: Kind) -> Document:
    """What was typed for the old kind is kept, but the page turns to simulated observations."""
    typed, seen = document[TypedModel], document[ObservationSettings]
    source = "simulated" if seen.source == "typed" else seen.source
    seen = replace(seen, source=source, kind=None)
    return document.put(typed.edited(typed.draft.emitting(kind)), seen)


def with_sample(document: Document, title: str) -> Document:
    sample = hidden_samples()[title]
    return _opened(document, title, ModelDraft.of(sample.model), " ".join(sample.observed))


def with_blank(document: Document) -> Document:
    opened = _opened(document, "Untitled", ModelDraft.blank(), "x y y")
    return opened.change(HiddenSettings, view="model")


def with_present_chain(document: Document) -> Document:
    chain = document.model
    model = seen_through_noise(chain.discrete, chain.start)
    typed = written([list(model.simulate(8, document[HiddenSettings].seed).observed)])
    return _opened(document, f"{chain.title}, seen through noise", ModelDraft.of(model), typed)


def with_saved(document: Document, model: HiddenMarkovModel, title: str) -> Document:
    """A saved model has no observations, so the visitor's stay. Another sample's do not."""
    before, seen = document[TypedModel].model, document[ObservationSettings]
    alike = (before.symbols, before.emissions.kind) == (model.symbols, model.emissions.kind)
    if not alike and seen.source == "typed" and seen.typed in _sample_texts():
        seen = replace(seen, source="simulated")
    typed = TypedModel(title[:290], ModelDraft.of(model))
    return document.put(typed, replace(seen, kind=None), DecodeSettings())


def with_trained(document: Document, model: HiddenMarkovModel) -> Document:
    return document.put(
        TypedModel("Trained model", ModelDraft.of(rounded(model))),
        replace(document[ObservationSettings], kind=None),
        replace(document[HiddenSettings], view="decode"),
        DecodeSettings(),
    )


def _opened(document: Document, title: str, draft: ModelDraft, typed: str) -> Document:
    """A model with observations of its own."""
    seen = ObservationSettings(typed=typed, length=document[ObservationSettings].length)
    return document.put(TypedModel(title, draft), seen, DecodeSettings(), TrellisSettings())


def _sample_texts() -> set[str]:
    return {" ".join(sample.observed) for sample in hidden_samples().values()}


def _follow(text: str, before: tuple[str, ...], after: tuple[str, ...]) -> str:
    with suppress(MarkovError):  # Text that cannot be read stays as it was typed.
        text = renamed(text, before, after)
    return text
