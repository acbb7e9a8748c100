"""What is chosen on the Text page: the text, how it is modelled, and what is asked of it."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from msgspec import Meta

from markov_core.document.document import Document
from markov_core.document.settings import Seed, Settings
from markov_core.document.uploads import Upload
from markov_core.examples.texts import TEXTS

OWN_TEXT = "Your own text"
_FIRST = next(iter(TEXTS))

Weight = Annotated[float, Meta(ge=0, le=1)]


class TextSettings(Settings, key="text.page"):
    view: Literal["generate", "next", "counts", "chain", "score", "perplexity"] = "generate"
    sample: str = _FIRST
    """Any other name stands for the visitor's own text."""
    smoothing: Literal["none", "pseudocount", "interpolated", "kneser-ney"] = "none"
    pseudocount: Annotated[float, Meta(ge=1e-6, le=1e6)] = 1.0
    discount: Annotated[float, Meta(ge=0.05, le=1)] = 0.75
    tune: bool = True
    weights: Annotated[tuple[Weight, ...], Meta(min_length=7, max_length=7)] = (0.01,) + (0.5,) * 6
    """For the even spread, then for each order."""
    count: Annotated[int, Meta(ge=1, le=20)] = 6
    length: Annotated[int, Meta(ge=1, le=300)] | None = None
    temperature: Annotated[float, Meta(ge=0, le=2)] = 1.0
    prefer_new: bool = False
    seed: Seed = 1


class Choices(Settings, key="text.sample"):
    """What suits one text only. Each sample brings its own."""

    n: Annotated[int, Meta(ge=1, le=6)] = 3
    unit: Literal["word", "character"] = "word"
    sentences: Literal["auto", "punctuation", "line", "paragraph", "plain"] = "punctuation"
    fold_case: bool = True
    prompt: Annotated[str, Meta(max_length=300)] = ""
    search: Annotated[str, Meta(max_length=300)] = ""
    context: str = TEXTS[_FIRST].context
    scored: str = TEXTS[_FIRST].sentence


@dataclass(frozen=True)
class TextFile:
    upload: Upload
    encoding: str


class OwnText(Choices, key="text.own"):
    """The visitor's texts and choices, which wait while a sample is on show."""

    sentences: Literal["auto", "punctuation", "line", "paragraph", "plain"] = "auto"
    context: str = ""
    scored: str = ""
    pasted: str = ""
    files: tuple[TextFile, ...] = ()

    def is_on_show(self, document: Document) -> bool:
        return choices_kind(document) is OwnText


def choices_kind(document: Document) -> type[Choices]:
    return Choices if document[TextSettings].sample in TEXTS else OwnText


def with_sample(document: Document, name: str, **settings: Any) -> Document:
    """On another text, and with any other `TextSettings` that are given."""
    document = document.change(TextSettings, sample=name, **settings)
    if name not in TEXTS:
        return document
    _, _, context, scored, *reading = TEXTS[name]
    return document.put(Choices(*reading, context=context, scored=scored))  # type: ignore[arg-type,misc]
