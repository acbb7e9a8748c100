"""The model that the page's settings make, which every view asks about."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from markov_core.errors import arguments, counted, listing
from markov_core.examples.texts import TEXTS
from markov_core.files.source import Source
from markov_core.files.table.decoding import decode
from markov_core.numerics import Progress
from markov_core.probabilities import format_number
from markov_core.text.model.smoothing import checked_smoothing
from markov_core.text.model.trie import Trie
from markov_core.text.ngram_model import NgramModel, count_ngrams, smoothed
from markov_core.text.tokens.corpus import Corpus, Reading
from markov_core.text.tokens.reader import read_corpus
from markov_core.views.host import forget, progress, remember
from markov_core.views.sentences import Note
from markov_core.views.text.settings import OWN_TEXT, Choices, OwnText, TextSettings

RULES = {
    "punctuation": "at punctuation",
    "line": "with each line",
    "paragraph": "at punctuation or a line break",
    "marked": "at </s>",
}
_LONG_TEXT = 1_000_000


class Study(NamedTuple):
    model: NgramModel
    title: str
    python: list[str]
    """Lines that make `model`."""


def study_of(settings: TextSettings, choices: Choices, sources: Sequence[Source] = ()) -> Study:
    """Reading, counting and smoothing are each done again only when their own settings change."""
    own = choices if isinstance(choices, OwnText) else None
    pasted, files = (own.pasted, own.files) if own else (TEXTS[settings.sample].text, ())
    n, kind = choices.n, settings.smoothing
    reading = Reading(choices.unit, choices.sentences, choices.fold_case)
    weights = settings.weights[: n + 1] if kind == "interpolated" and not settings.tune else None
    smoothing = checked_smoothing(kind, n, settings.pseudocount, settings.discount, weights)
    size = len(pasted) + sum(len(source.read()) for source in sources)

    @contextmanager
    def working(label: str, *stale: str) -> Iterator[Progress | None]:
        forget("answer", "working", "text chain", *stale)
        with progress(label) as report:
            yield report if size > _LONG_TEXT else None

    def read() -> Corpus:
        with working("Reading the text", "text model", "text counts") as report:
            pairs = zip(sources, files, strict=True)
            texts = [decode(source.read(), file.encoding)[0] for source, file in pairs]
            return read_corpus([pasted, *texts], reading, report)

    def count() -> Trie:
        with working("Counting n-grams", "text model") as report:
            return count_ngrams(corpus, n, report)

    def smooth() -> NgramModel:
        with working("Smoothing") as report:
            return smoothed(corpus, trie, smoothing, progress=report)

    corpus = remember("text corpus", (pasted, files, reading), read)
    trie = remember("text counts", (corpus, n), count)
    model = remember("text model", (corpus, n, smoothing), smooth)
    texts = [f"open({file.upload.name!r}, encoding={file.encoding!r}).read()" for file in files]
    texts[:0] = [repr(pasted) if own else f"TEXTS[{settings.sample!r}].text"] * bool(pasted)
    options = vars(reading) | vars(smoothing)
    options["smoothing"] = options.pop("kind")
    call = arguments("texts", str(n), **options)
    python = [] if own else ["from markov_core.examples.texts import TEXTS"]
    python += [f"texts = [{', '.join(texts)}]", f"model = mc.fit_text({call})"]
    return Study(model, OWN_TEXT if own else settings.sample, python)


def description(model: NgramModel) -> list[Note]:
    """How the text was read, and any weights."""
    corpus, weights = model.corpus, model.smoothing.weights
    size = f"{counted(len(corpus), 'token')}, {len(model.vocabulary):,} different"
    if not corpus.reading.plain:
        ends = [f"{RULES[rule]} in text {at}" for at, rule in enumerate(corpus.rules, 1)]
        how = RULES.get(corpus.reading.sentences) or listing(ends, spell=str)
        size += f", in {counted(corpus.n_sentences, 'sentence')}. Sentences end {how}"
    if not weights:
        return [Note("{}.", size)]
    even, *orders = (format_number(weight, 2) for weight in weights)
    shares = Note("Weights from order 1 up: {}; spread evenly: {}.", ", ".join(orders), even)
    return [Note("{}.", size), shares]
