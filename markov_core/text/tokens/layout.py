"""How a text lays out its sentences: in lines, in paragraphs, in wrapped prose or between marks."""

import re
from itertools import pairwise

from markov_core.text.tokens.punctuation import STOPS, UNSPACED_STOPS

_MARK = re.compile(r"</?s>", re.IGNORECASE)
_OPENING_MARK = re.compile(r"^[ \t\ufeff]*<s>", re.IGNORECASE | re.MULTILINE)
_SAMPLE = 4_000
_INNER_STOP = re.compile(rf"\w{{3}}[{STOPS}]\W* \S|[{UNSPACED_STOPS}].")
_PROSE_WIDTH = 60
_LONG_LINE = 100


def find_rule(text: str) -> str:
    """The rule by which the sentences of one text end, judged on a sample of it.

    Prose is wrapped if it has a stop for every ten lines, is 60 to 200 characters wide (30 if
    sentences often end inside its lines), and most of its line breaks come in mid-sentence, where
    the next word would not have fitted. Verse, whose lines open with capitals, is not. Otherwise
    a line break ends a sentence; so does a stop, if most of the text is in lines of over 100.

    >>> [find_rule(text) for text in ("Ely\\nSt. Ives", "Go. Now.", "<s> I am Sam </s>")]
    ['line', 'punctuation', 'marked']
    """
    if _is_marked(text):
        return "marked"
    step = max(len(text) // 8, _SAMPLE)
    sample = "".join(text[at : at + _SAMPLE] for at in range(0, len(text), step))
    lines = [line.strip() for line in sample.splitlines()]
    if sum(map(bool, lines)) <= 1:
        return "punctuation"
    if _is_wrapped(lines) and 10 * sum(map(sample.count, STOPS + UNSPACED_STOPS)) >= len(lines):
        return "punctuation"
    long = sum(len(line) for line in lines if len(line) > _LONG_LINE)
    return "paragraph" if 2 * long > len(sample) else "line"


def _is_wrapped(lines: list[str]) -> bool:
    breaks = [(line, after) for line, after in pairwise(lines) if line and after]
    width = sorted(len(line) for line, _ in breaks)[len(breaks) // 2] if breaks else 0
    wraps = sum(
        0.9 * width - len(after.split()[0]) <= len(line) <= 1.15 * width and line[-1] not in STOPS
        for line, after in breaks
    )
    verse = sum(after[0].isupper() and not after.isupper() for _, after in breaks) > 0.9 * len(
        breaks
    )
    flowing = sum(bool(_INNER_STOP.search(line)) for line in lines) >= max(len(breaks) / 5, 2)
    narrowest = _PROSE_WIDTH // 2 if flowing else _PROSE_WIDTH
    return narrowest <= width <= 2 * _LONG_LINE and 2 * wraps > len(breaks) and not verse


def _is_marked(text: str) -> bool:
    """Whether its sentences stand between <s> and </s>, as in a textbook."""
    return bool(_OPENING_MARK.search(text, 0, _SAMPLE)) and "</s>" in text[:_SAMPLE].lower()


def unmarked(text: str) -> str:
    """A marked text with a paragraph for each sentence, and any other as it is."""
    if not _is_marked(text):
        return text
    return _MARK.sub("\f", text.replace("\r", " ").replace("\n", " "))
