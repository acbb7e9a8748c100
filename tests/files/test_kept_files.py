"""Files as people keep them give their owners' counts, at once or after a question."""

import pytest

import markov_core as mc
from tests.files.reading_helpers import answers, read, spelled, weighted

# The likeliest answer to each question gives these.
CASES = {
    "log-by-age.csv": "well well ill | well ill ill",
    "log-start-stop.csv": "peck walk rest peck",
    "log-lifecycle.csv": "check pay | check pay",
    "log-two-state-columns.csv": "peck walk drink run peck drink walk peck",
    "log-two-agencies.csv": "A A | BBB BBB | BB BB | B",
    "log-no-header.csv": "Gmaj Fmaj Gmaj Gmaj Cmaj Gmaj | Cmaj Fmaj Fmaj Fmaj Fmaj Gmaj",
    "log-newest-first-ties.csv": "applied interview offer hired | applied interview offer hired",
    "log-two-digit-years.csv": "A B C C | A A B C",
    "log-two-word-states.csv": "paid search direct converted | paid social direct not converted",
    "spells.csv": "school school school school work work work | "
    "school school jobless work work work work",
    "panel-newest-first.csv": "ok late lost | ok ok late | late late lost",
    "panel-under-title.csv": "good watch poor | good good watch | poor watch good",
    "panel-padded.csv": "S S W W | S W | U W S",
    "run-lengths.csv": "S S S W W | S U U W W | S S S W W",
    "blank-is-a-state.csv": "none rain rain none fog rain",
}
CONVERSIONS = {
    "log-with-outcome.csv": (1, 4),
    "paths-outcome-and-count.csv": (115, 1100),
    "paths-users-and-conversions.csv": (40, 550),
    "paths-losses-first.csv": (40, 550),
    "paths-yes-no.csv": (2, 5),
    "paths-named-outcome.csv": (2, 5),
    "paths-null-ending.csv": (30, 100),
}


@pytest.mark.parametrize("name", CASES)
def test_made_up_files(shared, name):
    assert spelled(next(answers(shared / "cases" / "files" / name))) == CASES[name]


@pytest.mark.parametrize("name", CONVERSIONS)
def test_conversion_rates(shared, name):
    won, journeys = CONVERSIONS[name]
    credit = mc.fit(read(shared / "cases" / "files" / name)).attribution()
    assert credit.probability == pytest.approx(won / journeys)


def test_a_totals_row_is_no_path_and_no_loss_is_made_up(shared):
    data = read(shared / "cases" / "files" / "paths-totals-row.csv")
    assert (data.weights.sum(), data.outcomes) == (2326, ("Conversions",))


@pytest.mark.parametrize("name", ["panel-of-amounts.csv", "numbered-zones.csv", "trace-rain.csv"])
def test_amounts_need_bins(shared, name):
    with pytest.raises(mc.Undecided, match="bins") as question:
        read(shared / "cases" / "files" / name)
    assert "bins" in question.value.options[0]


def test_numbered_players_are_not_periods(shared):
    assert next(answers(shared / "cases" / "files" / "numbered-players.csv")).states == ("R", "S")


@pytest.mark.parametrize(
    ("name", "questions", "sequences", "transitions"),
    [
        ("reviewing.csv", 0, 100, 2178),
        ("boris_events.tsv", 1, 2, 2),
        ("ecom.csv.gz", 1, 3605, 27_501),
        ("mvad.csv", 0, 712, 50_552),
        ("cav.csv", 0, 622, 2224),
    ],
)
def test_public_files(shared, name, questions, sequences, transitions):
    data = next(answers(shared / "data" / name, questions))
    assert (len(data), weighted(data).total()) == (sequences, transitions)


def test_quintiles_within_each_year(shared):
    counts = weighted(data := next(answers(shared / "data" / "usjoin.csv", 1)))
    assert [counts["Q1", state] for state in data.states] == [729, 71, 1, 0, 0]
    assert [counts["Q5", state] for state in data.states] == [0, 0, 1, 57, 741]


def test_journeys_keep_their_platform(shared):
    data = read(shared / "data" / "ecom.csv.gz", subject="session_id")
    sizes = data.groups["platform"].value_counts()
    assert (sizes["desktop"], sizes["mobile"]) == (1890, 1295)


def log(time, times):
    rows = zip("121212", times, "cbaabb", strict=True)
    return f"id,{time},state\n" + "".join(f"{who},{when},{state}\n" for who, when, state in rows)


SHAPES = [
    ("job,end,begin,id\na,2001,2000,1\nb,2002,2002,1\nb,2001,2000,2\n", "a a b | b b"),
    ("path,won\na > b,1E+00\nb,0E+00\n", "a b won*1 | b not won*1"),
    *((log(name, "311322"), "a b c | b b a") for name in ("age", "time_days", "months_on_book")),
    (log("created_at", [f"17000000{n}0" for n in "311322"]), "a b c | b b a"),
    (log("month", ["Mar", "Jan", "Jan", "Mar", "Feb", "Feb"]), "a b c | b b a"),
    (log("day", ["Wed", "Mon", "Mon", "Wed", "Tue", "Tue"]), "a b c | b b a"),
    ("BMI<25\nBMI>25\nBMI>25\nBMI<25\n", "BMI<25 BMI>25 BMI>25 BMI<25"),
    ("ID,Baseline,Month 3,Month 6,Final\n1,a,b,a,c\n2,b,b,c,a\n", "a b a c | b b c a"),
    ("Name,Joined,Q1,Q2,Q3,Q4\nAnn,2019,a,b,a,a\nBob,2020,c,b,a,b\n", "a b a a | c b a b"),
    ("firm,2020,2021,2022\nShell,a,–,b\nTotal Energies,b,a,a\n", "a _ b | b a a"),
    ("Paid Search\n" * 6 + "Paid Social > Mail\n", "Paid Search | " * 6 + "Paid Social Mail"),
    ("trial,step,state\n1,1,a\n1,2,b\n2,1,b\n2,2,b\n3,1,c\n3,2,a\n", "a b | b b | c a"),
    ("id,from,to,job\n1,2000,2001,a\n1,2002,2002,b\n2,2001,2002,b\n", "a a b | b b"),
    ("id,t,act,status\n1,1,a,start\n1,2,a,stop\n1,3,b,start\n1,5,b,stop\n", "a b"),
    ("date,state\n2020-01-03,c\n2020-01-01,b\n2020-01-01,a\n", "a b c"),
    ("path,converted,count\na > b,1,9\na > b,0,1\n", "a b converted*9 | a b not converted*1"),
    ("user,t,page\nlisa,1,a\nLisa,2,b\nlisa,3,a\nbert,1,b\nbert,2,b\n", "a b a | b b"),
    ("user,t,page,won\n1,1,a,0.0\n1,2,b,1.0\n2,1,b,0.0\n2,2,a,0.0\n", "a b won | b a not won"),
    ("Mar,Feb,Jan,id\nW,S,S,1\n%,%,W,2\n%,S,W,3\n", "S S W | W | W S"),
    ("state,duration\na,2\nb,1\na,2\nb,3\n", "a a b a a b b b"),
    ("path,users,wins\na > b,5,2\nb,3,3\n", "a b wins*2 | a b not wins*3 | b wins*3"),
    ("path,count\na > won,3\na > null,5\n", "a won*3 | a null*5"),
    ('id,seq\n1,"(a,2)-(b,1)"\n2,"(b,2)"\n', "a a b | b b"),
]


@pytest.mark.parametrize(("text", "expected"), SHAPES)
def test_the_likeliest_answers_read_common_shapes(text, expected):
    assert spelled(next(answers(text))) == expected


def test_rivals_that_agree_are_not_asked_about():
    assert spelled(read("id,age,state\n1,30,a\n1,31,b\n2,40,b\n2,41,b\n")) == "a b | b b"


def test_rows_out_of_an_order_that_words_do_not_give_are_asked_about():
    text = log("visit", ["Final", "Baseline", "Baseline", "Final", "Middle", "Middle"])
    with pytest.raises(mc.Undecided, match="labels of “visit” do not say"):
        read(text)
