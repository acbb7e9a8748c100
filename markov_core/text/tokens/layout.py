"""How a text lays out its sentences: in lines, in paragraphs, in wrapped prose or between marks."""

import re
from collections.abc import Iterable
from itertools import pairwise

from markov_core.text.tokens.punctuation import STOPS, UNSPACED_STOPS

_MARK = re.compile(r"</?s>", re.IGNORECASE)
_OPENING_MARK = re.compile(r"^[ \t\ufeff]*<s>", re.IGNORECASE | re.MULTILINE)
_SAMPLE = 4_000
_STOP = f"[{STOPS}{UNSPACED_STOPS}]"
_OPENING = re.compile(r"(?:\A|\n\n|\w{3}[.!?] )(?=(.{1,40}))")
_NARROWEST_PROSE = 30
_LONG_LINE = 100


def find_rule(text: str) -> str:
    """The rule by which the sentences of one text end, judged on a sample of it.

    A line break ends a sentence unless the text is wrapped prose; so does a stop, if most of the
    text is in lines of over 100 characters. Lines that fill a margin are prose only if capitals or
    the ends of paragraphs show it.

    >>> [find_rule(text) for text in ("Ely\\nSt. Ives", "Go. Now.", "<s> I am Sam </s>")]
    ['line', 'punctuation', 'marked']
    """
    if _is_marked(text):
        return "marked"
    step = max(len(text) // 8, _SAMPLE)
    sample = "".join(text[at : at + _SAMPLE] for at in range(0, len(text), step))
    lines = [line.strip() for line in sample.splitlines()]
    if sum(map(bool, lines)) <= 1 or _is_wrapped_prose(lines):
        return "punctuation"
    long = sum(len(line) for line in lines if len(line) > _LONG_LINE)
    return "paragraph" if 2 * long > len(sample) else "line"


def _is_wrapped_prose(lines: list[str]) -> bool:
    text = "\n".join(lines).strip()
    breaks = [(line, after) for line, after in pairwise(lines) if line and after]
    if 10 * len(re.findall(_STOP, text)) < len(lines) or not _fill_a_margin(breaks):
        return False
    line_case = _usual_case(after for _, after in breaks if not re.match(r"I\b", after))
    if line_case == "small" and _usual_case(_OPENING.findall(text)) == "capital":
        return True  # Its sentences open with capitals and its lines do not, so they run on.
    stopped = [_ends_with_stop(part) for part in re.split(r"\n\n+", text) if "\n" in part]
    # Prose with no capitals shows itself by paragraphs that end with stops.
    return line_case != "capital" and sum(stopped) > max(len(stopped) / 2, 1)


def _fill_a_margin(breaks: list[tuple[str, str]]) -> bool:
    """Whether most line breaks come with no stop, where the next word would not have fitted."""
    width = sorted(len(line) for line, _ in breaks)[len(breaks) // 2] if breaks else 0
    wraps = sum(
        0.9 * width - len(after.split()[0]) <= len(line) <= 1.15 * width
        for line, after in breaks
        if not _ends_with_stop(line)
    )
    return _NARROWEST_PROSE <= width <= 2 * _LONG_LINE and 2 * wraps > len(breaks)


def _ends_with_stop(text: str) -> bool:
    return re.search(rf"{_STOP}\W{{0,3}}$", text) is not None


def _usual_case(phrases: Iterable[str]) -> str:
    """How most of them open: "capital", "small" or "". One all in capitals shows nothing."""
    firsts = [re.sub(r"^\W+", "", text)[:1] for text in phrases if not text.isupper()]
    lead = sum(map(str.isupper, firsts)) - sum(map(str.islower, firsts))
    return "capital" if lead > 0 else "small" if lead < 0 else ""


def _is_marked(text: str) -> bool:
    """Whether its sentences stand between <s> and </s>, as in a textbook."""
    return bool(_OPENING_MARK.search(text, 0, _SAMPLE)) and "</s>" in text[:_SAMPLE].lower()


def unmarked(text: str) -> str:
    """A marked text with a paragraph for each sentence, and any other as it is."""
    if not _is_marked(text):
        return text
    return _MARK.sub("\f", text.replace("\r", " ").replace("\n", " "))
