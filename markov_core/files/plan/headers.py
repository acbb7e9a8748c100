"""What a header says about its column.

A header that names a role plainly settles it, unless a rival is named too. Every other word here
only ranks the options of a question.
"""

import re

from markov_core.files.sequences.assembly import SUBJECT_NOUNS
from markov_core.files.table.columns import NUMERIC, Column
from markov_core.files.table.words import FILLERS, word_set
from markov_core.files.times.names import DATE, LENGTH, PERIOD

STATE = word_set(
    "state states status zustand etat estado stato phase stage regime weather wetter page event "
    "activity rating channel behavior behaviour concept"
)
STATE_LIKE = STATE | word_set(
    "location category class action symbol observation observations observed obs emission "
    "condition conditions section label grade outcome result screen url zone mood brand tier "
    "chord roll toss flip touchpoint seite meteo events sky"
)
PERSON = word_set(
    "subject user customer client patient person participant respondent individual session visitor "
    "case member student employee cookie who cust subj kunde nutzer cliente usuario utilisateur"
)
SUBJECT = PERSON | SUBJECT_NOUNS | {"seq"}
PLACE = word_set(
    "country state county city town region province district location station site store shop "
    "plot team ticker symbol stock asset product sensor series land stadt"
)
IDENTIFIER = word_set("id ids uid uuid guid pid sid ptnum key no nr ref")
FILLER = FILLERS | IDENTIFIER | word_set("anonymous pseudo unique hash")
COUNTER = word_set("step t seq sequence timestep timepoint tick turn trial frame generation epoch")
TIME = DATE | PERIOD | COUNTER
ELAPSED = word_set("age years months weeks days hours minutes seconds elapsed order position pos n")
STARTS = word_set("start starts started begin began from entry since")
ENDS = word_set("end ends ended stop stopped until to finish finished exit complete completed")
BACKWARDS = word_set(
    "ago lag prev previous back before prior earlier minus remaining left recency countdown vor"
)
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
_TIME_FILLER = FILLER | word_set(
    "event index idx of unix utc ms s sec stamp fiscal survey obs hit in at created years months "
    "weeks days hours minutes seconds point"
)


def names_state(column: Column) -> bool:
    return bool(column.words & STATE) and column.words <= STATE | FILLER | {"type"}


def names_subject(column: Column) -> bool:
    """Its header is like "customer_no" or "id", and unlike "user_type"."""
    words = column.words
    return words == {"id"} or (bool(words & SUBJECT) and words <= SUBJECT | FILLER)


def names_identifier(column: Column) -> bool:
    return bool(column.words & IDENTIFIER) and not column.words & (STATE_LIKE | TIME)


def names_time(column: Column) -> bool:
    return bool(column.words & (TIME | {"at"})) and column.words <= TIME | _TIME_FILLER


def names_loss(words: frozenset[str]) -> bool:
    negated = words & {"non", "not", "no"} and len(words) > 1 and "of" not in words
    return bool(words & LOST or negated)


def is_index(column: Column) -> bool:
    """Row numbers, as R and pandas write them."""
    unnamed = column.words <= {"index", "idx", "row", "unnamed", "level", "x"}
    if not (unnamed and column.headed and column.kind == "integer") or column.years:
        return False
    variable = re.fullmatch(r"[xy].*|X?\d+", column.header)
    return not variable and (not column.header or column.novelty > 0.5)


def is_temporal(column: Column) -> bool:
    counting = column.kind in NUMERIC or any(map(str.isdigit, "".join(column.some[:1])))
    edge = column.kind in NUMERIC and column.words and column.words <= STARTS | ENDS | {"s"}
    named = counting and bool(names_time(column) or edge)
    return column.kind in ("date", "clock") or column.calendar or column.years or named
