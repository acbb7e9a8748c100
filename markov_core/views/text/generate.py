"""Generated text, each token of which shows what else might have been drawn."""

import html
from importlib.resources import files
from typing import Any

from markov_core.errors import arguments, counted, quoted
from markov_core.probabilities import format_percent
from markov_core.text.generation import writer
from markov_core.text.ngram_model import NgramModel
from markov_core.text.tokens.corpus import START, Corpus
from markov_core.views.answer import Answer
from markov_core.views.blocks import File
from markov_core.views.sentences import Note, Notice, Sentence, Text
from markov_core.views.text.settings import Choices, TextSettings
from markov_core.views.text.study import Study

USUAL_LENGTH = {"word": 40, "character": 120}
_STYLE = files(__package__).joinpath("generated.css").read_text(encoding="utf-8")
_BAR = 10


class Generated(Text):
    """Sentences. The style sheet shows a token's odds on hover and on focus."""

    def __init__(self, sentences: list[writer.Sentence], corpus: Corpus) -> None:
        super().__init__("{}", "".join(f"{sentence.text}\n" for sentence in sentences))
        self.lines = [
            "".join(_token(piece, corpus) for piece in sentence.pieces)
            + ("" if sentence.is_complete else " …")
            for sentence in sentences
        ]

    @property
    def element(self) -> str:
        paragraphs = "".join(f"<p dir='auto'>{line}</p>" for line in self.lines)
        return f"<div class='generated'><style>{_STYLE}</style>{paragraphs}</div>"


def answer(study: Study, settings: TextSettings, choices: Choices) -> Answer:
    model, plain = study.model, study.model.corpus.reading.plain
    prompt = choices.prompt.lstrip()
    prompt = prompt if plain or model.tokens(prompt)[:1] == [START] else START + prompt
    options: dict[str, Any] = {
        "count": settings.count,
        "prompt": prompt,
        "seed": settings.seed,
        "temperature": settings.temperature,
        "length": settings.length or USUAL_LENGTH[model.unit],
        "prefer_new": settings.prefer_new,
    }
    sentences = model.explain(**options)
    pieces = [piece for sentence in sentences for piece in sentence.pieces if piece.token]
    copied = sum(piece.stretch is not None for piece in pieces) / len(pieces)
    new = sum(not sentence.is_copy for sentence in sentences)
    remarks = _unseen_opening(model, prompt)
    if not new and model.unit == "word" and all(map(_is_one_token, sentences)):
        remarks.append(Notice("These are single words. To invent new ones, choose **character**."))
    elif not new:
        drawn = [piece.probability for piece in pieces if piece.probability is not None]
        remarks.append(
            Notice(
                "These are all copies: with n = {}, {} of the draws had only one token to choose. "
                "For new text, lower n, add text, smooth, or prefer new sentences under Options.",
                model.n,
                format_percent(drawn.count(1) / len(drawn) if drawn else 1, 2),
            )
        )
    text = Generated(sentences, model.corpus)
    return Answer(
        Sentence(
            "Drawn at random, **{} of {}** {} new; {} of the tokens lie in copied stretches.",
            new,
            counted(len(sentences), "passage" if plain else "sentence"),
            "is" if new == 1 else "are",
            format_percent(copied, 2),
        ),
        {"New": new, "Share copied": copied},
        remarks,
        [text],
        below=[
            Note(
                "Point at a token, tap it or reach it with Tab to see what else might have come. "
                "Shading marks a whole sentence, or {} or more, copied from the text.",
                counted(model.shortest_copy, "token"),
            )
        ],
        python=[f"print(*model.generate({arguments(**options)}), sep='\\n')"],
        files=[File("Download", "generated.txt", lambda: str(text))],
    )


def _is_one_token(sentence: writer.Sentence) -> bool:
    return sum(bool(piece.token) for piece in sentence.pieces) == 1


def _unseen_opening(model: NgramModel, prompt: str) -> list[Text]:
    """An opening that the model could not have written itself is said to be so."""
    tokens = model.tokens(prompt)
    for at, token in enumerate(tokens):
        if token != START and not model.probability(token, tokens[:at]):
            context, name = (
                model.corpus.name(model.context(tokens[:at])),
                model.corpus.name([token]),
            )
            words = "In the text, {} never follows {}, so this beginning has probability 0."
            return [Notice(words, quoted(name), quoted(context))]
    return []


def _token(piece: writer.Piece, corpus: Corpus) -> str:
    shade = "" if piece.stretch is None else f"copied-{piece.stretch % 2}"
    text = html.escape(piece.text)
    if piece.token is None or piece.probability is None:
        return f"<span class='{shade} {'given' if piece.token else ''}'>{text}</span>"
    rows = dict(piece.alternatives) | {piece.token: piece.probability}
    odds = "&#10;".join(
        html.escape(
            f"{'█' * round(_BAR * chance):░<{_BAR}} {format_percent(chance, 2):>6}  "
            f"{corpus.name([token])}{'  ← drawn' if token == piece.token else ''}"
        )
        for token, chance in rows.items()
    )
    return f"<span class='token {shade}' tabindex='0' data-odds='{odds}'>{text}</span>"
