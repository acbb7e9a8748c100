"""What months, weekdays and units of time are called."""

from functools import cache

from markov_core.files.table.words import unaccented, word_set

WEEK = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
WEEKDAYS = frozenset(day[:size] for day in WEEK for size in (3, 4, 5, 9))
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
UNIT_NAMES = {
    "year": word_set("year yr yyyy fy jahr annee an ano anno jaar"),
    "quarter": word_set("quarter qtr quartal trimestre"),
    "month": word_set("month mon mo mm monat mois mes mese maand"),
    "week": word_set("week wk woche semaine semana"),
    "day": word_set("day dy da dd doy tag jour dia giorno dag"),
    "hour": word_set("hour hr hh stunde heure"),
    "minute": word_set("minute"),
    "second": word_set("second"),
}
DATE = word_set("date datetime timestamp time when ts dt datum zeit zeitpunkt fecha")
PERIOD = word_set("period wave round cycle visit season term semester welle").union(
    *UNIT_NAMES.values()
)
LENGTH = word_set("duration length spent taken dwell dauer duree duracion")


@cache
def months() -> dict[str, int]:
    """Each month's number, by its names in the Unicode CLDR and German Excel's "Mrz"."""
    from babel.dates import get_month_names

    return {"mrz": 3} | {
        unaccented(name).lower().rstrip("."): number
        for language in ("en", "de", "fr", "es", "it", "pt", "nl")
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=language).items()
    }
