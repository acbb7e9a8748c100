"""Looking inside the model: what follows a context, the counts, and the chain of contexts."""

from collections.abc import Sequence
from functools import partial

from markov_core.document.chain_model import ChainModel
from markov_core.errors import counted, quoted
from markov_core.files.export.spreadsheet import to_csv
from markov_core.plots.text import SHOWN_TOKENS, WHOLE_CHAIN, context_diagram, next_token_chart
from markov_core.probabilities import format_number, format_percent
from markov_core.text.model.context_chain import MAX_CHAIN_STATES
from markov_core.text.model.lookup import not_in_text
from markov_core.text.ngram_model import NgramModel
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Figure, File, Table
from markov_core.views.host import remember
from markov_core.views.sentences import Note, Notice, Sentence, Text, Working
from markov_core.views.text.settings import Choices, TextSettings
from markov_core.views.text.study import Study

MAX_DOWNLOADED_ROWS = 200_000
_GRAMS = ("unigram", "bigram", "trigram", "4-gram", "5-gram", "6-gram")
_HEADINGS = ["Context", "Next token", "Count", "P(context, next)", "P(next | context)"]
_SHOWN_ROWS = 500
_FORMULAS = {
    "none": "Each is count(context, token) / count(context).",
    "pseudocount": "Each is (count(context, token) + a) / (count(context) + a × V), where a is the "
    "pseudocount.",
    "interpolated": "Each is a weighted mean of count(context, token) / count(context), from the "
    "longest context to the shortest, and of 1/V. A context that the text lacks drops out.",
    "kneser-ney": "Each order gives (count − d) / total, plus d × (different next tokens) / total "
    "times the order below, which ends in 1/V. Below the top order, a count is the number of "
    "different tokens that came before.",
}


def working(model: NgramModel, ngrams: Sequence[list[str]]) -> Blocks:
    """The arithmetic for the last token of each n-gram, and what V counts."""
    lines = (model.working(ngram[-1], ngram[:-1]) for ngram in ngrams)
    plain, size = model.corpus.reading.plain, len(model.vocabulary)
    outcomes = Text(
        " **V = {}** counts the {} of the text{} and ⟨unknown⟩, which stands for any other.",
        f"{size + 2 - plain:,}",
        counted(size, "different token"),
        "" if plain else ", ⟨end⟩",
    )
    legend = Text(
        "{}{}", _FORMULAS[model.smoothing.kind], outcomes if model.backoff.smoothed else ""
    )
    return [legend, Working("{}", ("\n\n" if model.backoff.discount else "\n").join(lines))]


def next_token(study: Study, settings: TextSettings, choices: Choices) -> Answer:
    model, context = study.model, study.model.context(choices.context)
    found = model.next_tokens(context, SHOWN_TOKENS)
    remark: Text
    if seen := found.attrs["total"]:
        remedy = "" if model.backoff.smoothed else " Choose a smoothing to see what it changes."
        remark = Note("This context is counted {} in the text.{}", counted(seen, "time"), remedy)
    else:
        unknown = [token for token in context if token not in model.corpus.code_of]
        even = model.smoothing.kind == "pseudocount"
        remark = Notice(
            "Nothing follows this context in the text, so {}. {}",
            "all tokens are equally likely" if even else "a shorter one stands in for it",
            not_in_text(unknown[0], model.corpus, model.trie) if unknown else "",
        )
    alt = "Bars of the probability of each next token"
    return Answer(
        Sentence(
            "{} the likeliest token is {}, with probability **{}**.",
            f"After {quoted(model.corpus.name(context))}" if context else "With no context,",
            quoted(model.corpus.name(found.index[:1])),
            format_number(found["probability"].iloc[0]),
        ),
        dict(zip(found.index, found["probability"], strict=True)),
        [remark],
        [Figure(partial(next_token_chart, model, context), alt, 360)],
        working=lambda: working(model, [[*context, token] for token in found.index]),
        python=[f"print(model.next_tokens({context!r}))"],
    )


def counts(study: Study, settings: TextSettings, choices: Choices) -> Answer:
    model, search = study.model, choices.search
    found = model.counts(search, most=_SHOWN_ROWS)
    matches, gram = found.attrs["matches"], _GRAMS[model.n - 1]
    size = counted(matches, f"distinct {gram}")
    part = f"the {MAX_DOWNLOADED_ROWS:,} commonest" if matches > MAX_DOWNLOADED_ROWS else "all"

    def whole() -> bytes:
        return to_csv(model.counts(search, most=MAX_DOWNLOADED_ROWS))

    cut = matches > len(found)
    return Answer(
        Sentence("**{}** found with {}.", size, quoted(search))
        if search
        else Sentence("The text has **{}**.", size),
        {"Distinct n-grams": matches},
        [Note("The {} commonest are shown, before smoothing.", len(found))] * cut,
        [Table(lambda: found.set_axis(_HEADINGS, axis=1), f"Counts of {gram}s", rows=None)],
        python=[f"print(model.counts({search!r}))"],
        files=[File(f"Download {part} as CSV", "n-grams.csv", whole)] * cut,
    )


def chain(study: Study, settings: TextSettings, choices: Choices) -> Answer:
    model, contexts = study.model, study.model.contexts
    node = contexts.nearest(model.context(choices.context))

    def whole() -> tuple[int, ChainModel | None]:
        size, title = len(contexts.states()), f"{study.title}, {_GRAMS[model.n - 1]}s"
        return size, ChainModel.of(model.chain, title) if size <= MAX_CHAIN_STATES else None

    size, as_chain = remember("text chain", model, whole)
    centre = contexts.name(node)
    told = [
        f"From {quoted(centre)} it writes {quoted(step.token)} and so moves to "
        f"{quoted(step.target)}, {format_percent(step.probability)} of the time."
        for step in contexts.around(node, 2)[:1]
        if step.source == centre
    ]
    alt = "Diagram of contexts, with the token that each step writes"
    legend = Note(
        "{}Each arrow bears the token that it writes, and its unsmoothed probability if that is "
        "below 1.{}",
        "" if size <= WHOLE_CHAIN else "Only the likeliest steps nearby are drawn. ",
        "" if as_chain else f" The other pages take up to {MAX_CHAIN_STATES:,} contexts.",
    )
    return Answer(
        Sentence(
            "The model is a first-order chain on **{}**. {}",
            counted(size, "context"),
            told[0] if told else f"At {quoted(centre)} it stops.",
        ),
        {"Contexts": size},
        picture=[Figure(partial(context_diagram, model, choices.context), alt)],
        below=[legend],
        python=[f"mc.context_diagram(model, {choices.context!r}).show()"],
        model=as_chain,
    )
