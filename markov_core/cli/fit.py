"""The options of `markov-lab fit`. The dashboard's start-up imports this, so it stays light."""

import argparse
import gc

RATE_TABLES = ("stays", "prevalence", "survival")
TABLES = (
    "probabilities",
    "counts",
    "intervals",
    "stationary",
    "endings",
    "orders",
    "attribution",
    "funnel",
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Fit a Markov chain to files of sequences. A table goes to standard output as CSV; "
        "how the files were read, and any notes, go to standard error."
    )
    parser.add_argument("files", nargs="+", metavar="FILE", help="text, workbook, Parquet or FASTA")
    _column_options(parser)
    _step_options(parser)
    _value_options(parser)
    _format_options(parser)
    _estimating_options(parser)
    _rate_options(parser)
    _output_options(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    # Searching the libraries' own objects for garbage, now and on exit, would outlast a small fit.
    gc.disable()
    from markov_core.cli.fit_report import report

    gc.freeze()
    gc.enable()
    report(options)
    gc.freeze()


def _column_options(parser: argparse.ArgumentParser) -> None:
    about = 'By header or as "column 2"; "" means none. Whatever is left out is worked out.'
    add = parser.add_argument_group("columns", about).add_argument
    add("--layout", help="long, wide, columns, paths, letters, runs or pairs")
    for name, meaning in {
        "--state": "the states or paths; repeat it for a panel's periods, or for from and to",
        "--subject": "whose sequence a row belongs to; may be repeated",
        "--time": "what orders the rows; may be repeated, as for year and month",
    }.items():
        add(name, action="append", metavar="COLUMN", help=meaning)
    add("--until", metavar="COLUMN", help="when each spell ends")
    add("--lasts", metavar="COLUMN", help="how many steps, or how long, each row lasts")
    add("--weight", metavar="COLUMN", help="how many times each sequence was seen")
    add("--outcomes", nargs="+", metavar="COLUMN", help="how each sequence ended")
    add("--total", metavar="COLUMN", help="how many took each path, beside those that converted")
    about = "a column, then the values of the rows to keep; may be repeated; alone, every row"
    add("--where", nargs="*", action="append", metavar="WORD", help=about)


def _step_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("steps").add_argument
    add("--every", metavar="LENGTH", help='one step is a year, month, week, day, "15min" or number')
    add("--hold-last", action="store_true", help="the last state holds to the end of the data")
    add("--idle", metavar="LENGTH", help='a longer pause, such as "30min", starts a new sequence')
    about = "rising, falling (as days ago are), or the labels of the times, earliest first"
    add("--time-order", nargs="+", metavar="WORD", help=about)
    add("--ties", metavar="ORDER", help="rows with the same time are as-written or reversed")
    add("--mark", help="what stands between the steps of a path")


def _value_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("values")
    binning = group.add_mutually_exclusive_group().add_argument
    binning("--bins", nargs="+", metavar="EDGE", help='edges of (a, b] bins, "change" or "none"')
    binning("--quantiles", type=int, metavar="N", help="N bins of about equal size")
    add, either_way = group.add_argument, argparse.BooleanOptionalAction
    add("--per-period", action="store_true", help="quantiles are taken within each period")
    add("--recode", nargs=2, action="append", metavar=("OLD", "NEW"), help="change cells first")
    about = "natural, first (as first met), a numeric column, or two or more states"
    add("--state-order", nargs="+", metavar="WORD", help=about)
    add("--missing", nargs="*", metavar="WORD", help="missing values, in place of NA and the like")
    add("--merge-case", action=either_way, help="labels that differ only in case are one state")
    add("--gaps", action=either_way, help="a missing period breaks a sequence")
    add("--rename", nargs=2, action="append", metavar=("OLD", "NEW"), help="rename or merge states")


def _format_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("format").add_argument
    add("--header", type=int, metavar="LINE", help="the line that names the columns; 0 for none")
    add("--separator", help="a character, or comma, semicolon, tab, bar, space or none")
    add("--decimal", choices=[".", ","], metavar="MARK", help='"." or ","')
    add("--dates", metavar="ORDER", help="day-first, month-first or year-first")
    add("--encoding")
    add("--sheet")
    add("--join", action="store_true", help="the files are parts of one table")


def _estimating_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("estimating").add_argument
    add("--order", type=int, default=1, metavar="K", help="how many past states count (1)")
    add("--pseudocount", default="0", metavar="A", help="added to every possible transition (0)")
    add("--absorbing", nargs="*", metavar="STATE", help="which states with no exit are real ends")
    add("--stops", choices=["exit", "unseen"], help="a sequence that stops ended, or went unseen")
    add("--goal", metavar="STATE", help="cut each sequence at its first visit to this state")
    add("--no-clustered", dest="clustered", action="store_false", help="take steps as independent")
    add("--between", nargs=2, metavar=("START", "END"), help='fit only this span; "" is open')


def _rate_options(parser: argparse.ArgumentParser) -> None:
    about = "Fit rates in continuous time, in place of steps."
    add = parser.add_argument_group("rates", about).add_argument
    add("--rates", choices=("changes", "visits"), help="what each row records")
    about = "a direct move that may be made; repeat it for each (by default, those seen)"
    add("--allow", nargs=2, action="append", metavar=("FROM", "TO"), help=about)
    add("--exact-entry", nargs="+", metavar="STATE", help="entered at the recorded time, as death")
    add("--pauses", choices=("unwatched", "held"), help="what the time between two spells was")
    add("--unit", help="the unit of time of the answers, such as year")
    add("--at", metavar="TIME", help="print the chance of each state at this time")
    add("--start", metavar="STATE", help="where that forecast starts (as the subjects did)")


def _output_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add("--table", choices=TABLES + RATE_TABLES, help="what to print (the matrix)")
    add("--report", metavar="FILE", help="also write the whole report, as one HTML file")
    add("--exact", action="store_true", help="print probabilities and attribution as fractions")
    add("--conversion", metavar="STATE", help="the outcome that attribution gives credit for")
    add("--checks", action="store_true", help="test memory, order, time, spells and subjects")
    add("--group", metavar="COLUMN", help="test whether the groups in this column differ")
    add("--against", metavar="FILE", help="test the data against the matrix in this file")
