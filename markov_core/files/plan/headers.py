"""What a header says about its column.

A header that names a role plainly settles it, unless a rival is named too. Every other word here
only raises a question, or ranks its options.
"""

import re

from markov_core.files.sequences.assembly import SUBJECT_NOUNS
from markov_core.files.table.columns import NUMERIC, Column
from markov_core.files.table.words import word_set
from markov_core.files.times.names import DATE, LENGTH, PERIOD

STATE = word_set(
    "state states status zustand etat estado stato phase stage regime weather wetter page event "
    "activity rating channel behavior behaviour concept"
)
STATE_LIKE = STATE | word_set(
    "location category class action symbol observation observations observed obs emission url "
    "condition conditions section label grade outcome result screen zone mood brand tier chord "
    "roll toss flip touchpoint seite meteo events sky substate substatus subcategory"
)
PERSON = word_set(
    "subject user customer client patient person participant respondent individual session visitor "
    "case member student employee cookie who cust subj kunde nutzer cliente usuario utilisateur"
)
SUBJECT = PERSON | SUBJECT_NOUNS | {"seq"}
PLACE = word_set("country state city region location station site store ticker symbol sensor")
IDENTIFIER = word_set("id ids uid uuid guid pid sid ptnum key no nr ref")
COUNTER = word_set("step t seq sequence timestep timepoint tick turn trial frame generation epoch")
TIME = DATE | PERIOD | COUNTER
ELAPSED = word_set("age years months weeks days hours minutes seconds elapsed order position pos n")
STARTS = word_set("start starts started begin began from entry since enter onset")
ENDS = word_set(
    "end ends ended stop stopped until to finish finished exit complete completed offset"
)
BACKWARDS = word_set("ago lag prev previous back before prior earlier remaining left recency vor")
PATH = word_set(
    "path paths sequence sequences seq journey journeys route trajectory history trace dna"
)
COUNT = word_set(
    "count counts n freq frequency occurrences times total volume anzahl users sessions visitors "
    "customers paths journeys transitions"
)
WON = word_set(
    "won win wins conversion conversions converted convert conv success successes purchase "
    "purchases purchased bought"
)
LOST = word_set("lost loss losses null nulls failure failures dropped abandoned churn churned")
MEASURE = LENGTH | word_set(
    "value values amount price revenue cost score temp temperature weight quantity qty close rate "
    "return probability prob size"
)
PERIOD_LIKE = TIME | ELAPSED | STATE_LIKE | SUBJECT
ENDPOINTS = word_set("baseline initial start entry final end exit last")
FROM_AND_TO = (
    (word_set("from source src origin von"), word_set("to target destination dest dst nach next")),
    (word_set("previous prev prior last old before current"), word_set("next new after current")),
    (word_set("start initial begin today"), word_set("end final tomorrow")),
)
_FILLER = IDENTIFIER | word_set("num number name code concept of anonymous pseudo unique hash")
_TIME_FILLER = word_set(
    "event index idx unix utc ms s sec stamp fiscal survey obs hit in created point"
)


def _names(column: Column, role: frozenset[str], *also: str) -> bool:
    return bool(column.words & role) and not column.words.difference(role, _FILLER, also)


def names_state(column: Column) -> bool:
    return _names(column, STATE, "type")


def is_standard(state: Column) -> bool:
    return bool(state.words & {"state", "status"})


def hints_state(column: Column) -> bool:
    return bool(column.words & STATE_LIKE)


def hints_path(column: Column) -> bool:
    return bool(column.words & PATH)


def names_subject(column: Column) -> bool:
    """Its header is like "customer_no", "id" or "order_id", and unlike "user_type"."""
    identifier = column.words & IDENTIFIER and not column.words & (STATE_LIKE | TIME)
    return bool(identifier) or _names(column, SUBJECT)


def names_count(column: Column) -> bool:
    return _names(column, COUNT, *PATH, "transition")


def names_outcome(column: Column) -> bool:
    outcome = column.words & (WON | LOST | {"outcome", "result"})
    return bool(outcome) and not column.words & MEASURE


def names_time(column: Column) -> bool:
    return _names(column, TIME | {"at"}, *_TIME_FILLER, *ELAPSED)


def is_temporal(column: Column) -> bool:
    """Its cells are dates, or numbers under a header that names a time."""
    if column.kind in ("date", "clock") or column.calendar or column.years:
        return True
    edge = column.kind in NUMERIC and _names(column, STARTS | ENDS, "s")
    return edge or (names_time(column) and any(map(str.isdigit, "".join(column.some[:1]))))


def is_index(column: Column) -> bool:
    """Row numbers, as R and pandas write them."""
    unnamed = re.fullmatch(r"(?i:|index|idx|row(?:names)?|unnamed.*|level_0)|X", column.header)
    numbers = column.headed and column.kind == "integer" and not column.years
    return bool(unnamed and numbers) and (not column.header or column.novelty > 0.5)
