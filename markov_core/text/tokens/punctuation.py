"""What the signs in a text do: which dots abbreviate, which quotes open, where sentences end."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from markov_core.numerics import Bools, Ints, kernel
from markov_core.text.tokens.scanner import LINE, NO_GAP, PARAGRAPH, TEXT, Scanned

QUOTES = {"“”": '"“”„', "‘’": "'‘’‚", "«»": "«»", "‹›": "‹›"}
"""The tokens for each opening and closing quote, and the signs that may stand for either."""
CORNER_QUOTES = ("「」", "『』")
BRACKETS = ("()", "[]", "{}", "（）", "【】", "《》")
PAIRS = [(pair[0], pair[1]) for pair in (*QUOTES, *CORNER_QUOTES, *BRACKETS)]
STOPS = ".!?…‼⁇⁈⁉؟۔։።፧"
UNSPACED_STOPS = "。！？｡।॥။។"

# The traits of a spelling, one bit each.
WORD, SMALL, CAPITAL, STOP, OPENS, CLOSES = (1 << bit for bit in range(6))
_NUMBER, _SHORT, _STARTER, _ELIDED, _PRONOUN = (1 << bit for bit in range(6, 11))
_PAUSE, _ASKS, _TRAILS_OFF, _NEEDS_NO_SPACE = (1 << bit for bit in range(11, 15))

_ABBREVIATION = re.compile(
    r"Mrs?|Ms|Mx|Messrs|Dra?|Prof|Rev|Hon|St|Mt|Jr|Sra?|Srta|Mme|Mlle|Hr|Fr|Capt|Col|Gen|Lt|Maj|Sgt"
    r"|Gov|Sen|Esq|Co|Inc|Ltd|Corp|Bros|Ave|Rd|Dept|MRS?|DR|ST|mrs?|dr|prof|etc|vs|viz|cf|approx"
    r"|bzw|usw|(?:[^\W\d]{1,2}\.)+[^\W\d]"
)
_BEFORE_NUMBER = re.compile(
    r"Nos?|Nr|[Vv]ol|[Ff]ig|[Ee]q|[Cc]h|pp?|ca|Jan|Feb|Aug|Sept?|Oct|Nov|Dec"
)
# After an abbreviation, a capital shows a new sentence only on a word that is never a name.
_STARTERS = (
    "A And But He Her His How If In It My She That The Then There They This We What When You"
)
_ELISIONS = "tis Tis twas Twas twere Twere em til cause bout n"
_NAMED_TRAITS = {
    **dict.fromkeys(_STARTERS.split(), _STARTER),
    **dict.fromkeys(_ELISIONS.split(), _ELIDED),
    **dict.fromkeys(STOPS, STOP),
    **dict.fromkeys("?!", STOP | _ASKS),
    **dict.fromkeys(UNSPACED_STOPS, STOP | _NEEDS_NO_SPACE),
    **dict.fromkeys(",;:、，；", _PAUSE),
    **{pair[0]: OPENS for pair in (*BRACKETS, *CORNER_QUOTES, "¿", "¡")},
    **{pair[1]: CLOSES for pair in (*BRACKETS, *CORNER_QUOTES)},
    "…": STOP | _TRAILS_OFF,
    "I": _STARTER | _PRONOUN,
}
_SINGLE = list(QUOTES).index("‘’")


class Punctuated(NamedTuple):
    """Scanned text in which `Mr.` is one token, and a quote that opens is not one that closes."""

    spellings: list[str]
    forms: Ints
    gaps: Ints
    traits: Ints
    """For each spelling."""
    quotes: dict[int, str]
    """The token that each spelling of a quote stands for."""


def punctuate(scanned: Scanned) -> Punctuated:
    traits = np.array([_traits(spelling) for spelling in scanned.spellings], np.int32)
    return _with_quotes(_with_abbreviations(Punctuated(*scanned, traits, {})))


def sentence_starts(text: Punctuated, rules: Sequence[str]) -> Ints:
    """The place of each sentence's first token, given the rule of each text."""
    if not rules:
        return np.empty(0, np.int64)
    lengths = np.diff(np.flatnonzero(text.gaps == TEXT), append=len(text.gaps))
    by_line = np.repeat(np.not_equal(rules, "punctuation"), lengths)
    by_stop = np.repeat(np.isin(rules, ("punctuation", "paragraph")), lengths)
    gaps = np.where(by_line & (text.gaps == LINE), np.uint8(PARAGRAPH), text.gaps)
    stops = _starts(text.traits[text.forms], gaps)
    return np.flatnonzero((gaps >= PARAGRAPH) | (by_stop & stops))


def _traits(spelling: str) -> int:
    first = spelling[0]
    if first.isalpha():
        case = SMALL if first.islower() else CAPITAL if first.isupper() else 0
        return WORD | case | _NAMED_TRAITS.get(spelling, 0)
    if first.isalnum():
        return WORD | _NUMBER | (_ELIDED if spelling[1:] == "0s" else 0)
    return _NAMED_TRAITS.get(first, 0) | (_TRAILS_OFF if spelling.startswith("..") else 0)


def _with_abbreviations(text: Punctuated) -> Punctuated:
    spellings, forms, gaps, traits, _ = text
    if "." not in spellings:
        return text
    dots = np.flatnonzero((forms[1:] == spellings.index(".")) & (gaps[1:] == NO_GAP)) + 1
    before = forms[dots - 1]
    number_follows = traits[forms.take(dots + 1, mode="clip")] & _NUMBER > 0
    always, dotted = np.zeros(len(spellings), bool), np.full(len(spellings), -1)
    short: list[int] = []
    for form in np.flatnonzero(np.bincount(before)).tolist():
        word = spellings[form]
        initial = len(word) == 1 and word.isupper() and word != "I"
        always[form] = initial or bool(_ABBREVIATION.fullmatch(word))
        if always[form] or _BEFORE_NUMBER.fullmatch(word):
            dotted[form] = len(spellings) + len(short)
            short.append(form)
    joined = dots[always[before] | (number_follows & (dotted[before] >= 0))]
    forms[joined - 1] = dotted[forms[joined - 1]]
    return Punctuated(
        spellings + [f"{spellings[form]}." for form in short],
        np.delete(forms, joined),
        np.delete(gaps, joined),
        np.append(traits, traits[short] & ~_STARTER | _SHORT),
        {},
    )


def _with_quotes(text: Punctuated) -> Punctuated:
    spellings, traits = list(text.spellings), text.traits
    quotes: dict[int, str] = {}
    families, openers = np.full((2, len(spellings)), -1, np.int32)
    signs = {sign: family for family, signs in enumerate(QUOTES.values()) for sign in signs}
    for form in [form for form, spelling in enumerate(spellings) if spelling in signs]:
        families[form], openers[form] = signs[spellings[form]], len(spellings)
        quotes |= dict(enumerate(list(QUOTES)[families[form]], len(spellings)))
        spellings += [spellings[form]] * 2
        traits = np.append(traits, np.array([OPENS, CLOSES], np.int32))
    _orient(text.forms, text.gaps, traits, families, openers)
    return Punctuated(spellings, text.forms, text.gaps, traits, quotes)


@kernel()
def _orient(forms: Ints, gaps: Ints, traits: Ints, families: Ints, openers: Ints) -> None:
    """Give each quote its opening form, or the closing one after that. Apostrophes stay."""
    inside = 0  # A bit for each family of quotes that is open in this paragraph.
    for at in range(len(forms)):
        inside = 0 if gaps[at] >= PARAGRAPH else inside
        family = families[forms[at]]
        if family < 0:
            continue
        is_open = inside >> family & 1 == 1
        before = OPENS if gaps[at] else traits[forms[at - 1]]
        free_after = at + 1 == len(forms) or gaps[at + 1] != NO_GAP
        after = 0 if free_after else traits[forms[at + 1]]
        free_before = before & OPENS != 0
        opens = free_before if free_before != free_after else not is_open
        if family == _SINGLE:  # As in the boys' room, and 'tis
            no_quote = (before & WORD != 0 and not is_open) or (opens and after & _ELIDED != 0)
        else:  # As in a 6" nail
            no_quote = before & _NUMBER != 0 and not is_open
        if not no_quote:
            forms[at] = openers[forms[at]] + (0 if opens else 1)
            inside = inside | 1 << family if opens else inside & ~(1 << family)


@kernel()
def _starts(traits: Ints, gaps: Ints) -> Bools:
    """Whether each token, given by its traits, starts a sentence."""
    starts = gaps >= PARAGRAPH
    stop = opening = words = 0
    closed = False
    for at, token in enumerate(traits):
        if stop and not token & (STOP | CLOSES | _PAUSE) and not starts[at]:
            word = at
            while traits[word] & OPENS and word + 1 < len(traits):
                word += 1
            apart = gaps[at] != NO_GAP or (stop & _NEEDS_NO_SPACE and (not closed or word > at))
            list_number = words == 1 and opening & _NUMBER != 0
            asked = closed and stop & _ASKS and token & _PRONOUN  # As in "Who?" I asked.
            if apart and not list_number and not asked:
                starts[at] = _ends(stop, closed, opening, traits[word])
        if starts[at]:
            stop = opening = words = 0
        if token & WORD:
            opening, words = opening or token, words + 1
        closed = token & CLOSES != 0
        if not closed:
            stop = token if token & (STOP | _SHORT) else 0
    return starts


@kernel(forceinline=True)
def _ends(stop: int, closed: bool, opening: int, following: int) -> bool:
    """Whether `stop` ends a sentence that began with `opening`, given the word that follows."""
    if stop & _SHORT:
        return following & _STARTER != 0
    # Only a writer who uses no capitals starts a sentence without one.
    return not (following & SMALL and (closed or stop & _TRAILS_OFF or opening & CAPITAL))
