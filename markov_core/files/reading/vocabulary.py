"""What people call their columns, and the names of months."""

import re
import unicodedata


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


STATE = _set("state states status zustand etat estado stato")
STATE_LIKE = STATE | _set(
    "phase weather page event location rating regime category class stage activity action symbol "
    "observation observations observed obs emission condition conditions channel section label "
    "grade outcome result screen url zone mood brand tier chord roll toss flip concept touchpoint "
    "wetter seite meteo"
)
PERSON = _set(
    "subject user customer client patient person participant respondent individual session visitor "
    "case member student employee cookie who cust subj kunde nutzer cliente usuario utilisateur"
)
SUBJECT = PERSON | _set(
    "account household firm company issuer obligor borrower loan player device machine unit animal "
    "entity trace run walk chain sequence seq trajectory journey ticket"
)
PLACE = _set(
    "country state county city town region province district location station site store shop "
    "plot team ticker symbol stock asset product sensor series land stadt"
)
IDENTIFIER = _set("id ids uid uuid guid pid sid ptnum key no nr num number ref name code")
FILLER = IDENTIFIER | _set("anonymous pseudo unique hash concept")
UNITS = {
    word: unit
    for unit, names in {
        "year": "year yr yyyy fy jahr annee an ano anno jaar",
        "quarter": "quarter qtr quartal trimestre",
        "month": "month mon mo mm monat mois mes mese maand",
        "week": "week wk woche semaine semana",
        "day": "day dy da dd doy tag jour dia giorno dag",
        "hour": "hour hr hh stunde heure",
        "minute": "minute",
        "second": "second",
    }.items()
    for word in names.split()
}
DATE = _set("date datetime timestamp time when ts dt datum zeit zeitpunkt fecha")
PERIOD = _set("period wave round cycle visit season term semester welle") | set(UNITS)
ORDER = _set(
    "step t n order position pos seq sequence timestep tick turn trial frame generation epoch"
)
TIME = DATE | PERIOD | ORDER
TIME_FILLER = FILLER | _set("event index idx of unix epoch utc ms s stamp fiscal survey obs hit in")
ELAPSED = _set("age years months weeks days hours minutes seconds elapsed")
LENGTH = _set("duration length spent taken dwell dauer duree duracion")
INDEX = _set("index idx row unnamed level")
PATH = _set("path paths sequence sequences seq journey journeys route trajectory history trace dna")
COUNT = _set("count counts n freq frequency occurrences times total volume anzahl users sessions")
OUTCOME = _set(
    "won lost win wins loss losses conversion conversions converted conv null nulls success "
    "successes failure failures purchases purchased dropped abandoned churned"
)
MEASURE = _set(
    "value values amount price revenue cost duration spent score temp temperature weight quantity "
    "qty close rate return probability prob seconds minutes length size"
)
PAIRS = (
    (_set("from source src origin von"), _set("to target destination dest dst nach next")),
    (_set("previous prev prior last old before current"), _set("next new after current")),
    (_set("start initial begin today"), _set("end final tomorrow")),
)
HEADER = STATE_LIKE | SUBJECT | DATE | PERIOD | PATH | MEASURE | _set("id step count from to data")

MONTHS = {
    name: number
    for number, names in enumerate(
        (
            "jan january januar janv janvier ene enero gen gennaio januari janeiro",
            "feb february februar fev fevr fevrier febrero febbraio februari fevereiro",
            "mar march marz mrz mars marzo mrt maart marco",
            "apr april avr avril abr abril aprile",
            "may mai mayo mag maggio mei maio",
            "jun june juni juin junio giu giugno junho",
            "jul july juli juil juillet julio lug luglio julho",
            "aug august aout ago agosto augustus",
            "sep sept september septembre septiembre set settembre setembro",
            "oct october okt oktober octobre octubre ott ottobre out outubro",
            "nov november novembre noviembre novembro",
            "dec december dez dezember decembre dic diciembre dicembre dezembro",
        ),
        1,
    )
    for name in names.split()
}
WEEKDAYS = _set(
    "mon tue tues wed thu thur thurs fri sat sun "
    "monday tuesday wednesday thursday friday saturday sunday"
)

ORDINALS = _set("first second third fourth fifth sixth seventh eighth ninth tenth")

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_GLUED = re.compile(r"(.{3,}?)(id|no|nr|num|number|name)")


def words(name: str) -> frozenset[str]:
    """The words of a name, in lower case and without accents.

    >>> [sorted(words(name)) for name in ("customerID", "userid", "Année_2")]
    [['customer', 'id'], ['id', 'user'], ['annee']]
    """
    plain = unicodedata.normalize("NFKD", name[:80]).encode("ascii", "ignore").decode()
    found: set[str] = set()
    for word in map(str.lower, _WORD.findall(plain)):
        glued = _GLUED.fullmatch(word)
        found.update(glued.groups() if glued and glued[1] in HEADER else [word])
    return frozenset(found)
