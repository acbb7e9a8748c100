"""The words of a header, and those that mark a row as one."""

import re
import unicodedata


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


WHO_OR_WHEN = word_set(
    "id subject user customer client patient person participant respondent session visitor case "
    "member student employee account household firm company issuer loan player device machine "
    "animal trace run sequence seq journey kunde nutzer cliente usuario date datetime timestamp "
    "time when ts datum zeit fecha period wave round visit season step year quarter month week day "
    "hour jahr monat woche tag annee mois jour ano mes dia"
)
HEADINGS = WHO_OR_WHEN | word_set(
    "state states status zustand etat estado stato phase weather wetter page seite event location "
    "rating regime category class stage activity action symbol observation observations observed "
    "obs emission condition channel label grade outcome result screen url zone mood brand chord "
    "roll toss flip path paths sequences journeys route history dna value values amount price "
    "revenue cost duration score temp temperature weight close rate probability count from to data"
)
FILLERS = word_set("id uid uuid key no nr num number ref name code concept")

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_GLUED = re.compile(r"(.{3,}?)(id|no|nr|num|number|name)")


def unaccented(text: str) -> str:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


def words(name: str) -> frozenset[str]:
    """The words of a name, in lower case and without accents.

    >>> [sorted(words(name)) for name in ("customerID", "userid", "Année_2")]
    [['customer', 'id'], ['id', 'user'], ['annee']]
    """
    found: set[str] = set()
    for word in map(str.lower, _WORD.findall(unaccented(name[:80]))):
        glued = _GLUED.fullmatch(word)
        found.update(glued.groups() if glued and glued[1] in HEADINGS else [word])
    return frozenset(found)
