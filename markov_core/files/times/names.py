"""What months, weekdays and units of time are called."""

from markov_core.files.table.words import word_set

MONTH_NAMES = (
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
)
MONTHS = {name: number for number, names in enumerate(MONTH_NAMES, 1) for name in names.split()}
WEEKDAYS = word_set(
    "mon tue tues wed thu thur thurs fri sat sun "
    "monday tuesday wednesday thursday friday saturday sunday"
)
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
