import io
import shlex
import subprocess
import sys
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest

import markov_core as mc
from markov_core.cli.command import main
from markov_core.files.choices import DATE_ORDERS, LAYOUTS, Choices
from markov_core.files.export.walk_file import walk_csv
from tests.files.reading_helpers import answers
from tests.harness import COMMAND, ROOT

LOG = "id,state\n1,x\n1,x\n1,y\n2,z\n2,x\n"
PATHS = "path;won;lost\ns > s > e;1;1\ne;1;3\ns;0;2\n"
PRICES = "day,price\n" + "".join(f"{day},{p}\n" for day, p in enumerate([90, 150, 250, 150, 90], 1))


@pytest.fixture
def command(tmp_path, capsysbinary):
    """Run on a file with this text; give the bytes printed and the notes."""

    def run(text, *options):
        path = tmp_path / "data.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        main(["fit", str(path), *options])
        printed, notes = capsysbinary.readouterr()
        return printed, notes.decode()

    return run


def frame(printed):
    return pd.read_csv(io.BytesIO(printed), index_col=0)


def test_it_prints_the_chain_and_says_how_it_read_the_file(command):
    printed, notes = command(LOG)
    assert printed.decode().splitlines()[:2] == ["from \\ to,x,y,z", "x,0.5,0.5,0"]
    assert "state = state" in notes
    assert "3 transitions, 3 states" in notes
    assert "ran out at “y”" in notes


@pytest.mark.parametrize("options", [(), ("--exact",), ("--table", "counts")])
@pytest.mark.parametrize("names", [["=1+1", "01", 'a "b", c'], [f"s{n}" for n in range(80)]])
def test_what_it_prints_loads_back(command, names, options):
    series = [names[at] for at in np.random.default_rng(1).integers(len(names), size=900)]
    text = pd.DataFrame({"step": range(1, 901), "state": series}).to_csv(index=False)
    printed, _ = command(text, *options)
    assert b"\n=" not in printed
    loaded, chain = mc.read_matrix(printed), mc.fit(series).chain
    assert loaded.states == chain.states
    assert loaded.matrix == pytest.approx(chain.matrix, abs=1e-15)


def test_estimating_options(command):
    printed, _ = command(LOG, "--pseudocount", "1/2", "--absorbing", "y", "--exact")
    assert frame(printed).loc["x"].tolist() == ["3/7", "3/7", "1/7"]
    assert mc.read_matrix(printed).absorbing_states() == ["y"]
    assert list(frame(command(LOG, "--order", "2")[0])) == ["x > x", "x > y", "z > x"]
    assert list(frame(command(LOG, "--rename", "z", "x")[0])) == ["x", "y"]


@pytest.mark.parametrize("bins", [("100", "200"), ("100,200",)])
def test_bins(command, bins):
    printed, _ = command(PRICES, "--state", "price", "--table", "counts", "--bins", *bins)
    assert frame(printed).to_numpy().tolist() == [[0, 1, 0], [1, 0, 1], [0, 1, 0]]


@pytest.mark.parametrize(
    ("text", "states", "total"),
    [
        ("a a b NA b b a", ["a", "b"], 4),
        (
            "year,state\n"
            + "".join(f"{y},{'ab'[y % 2]}\n" for y in range(2001, 2021) if y != 2004),
            ["a", "b"],
            17,
        ),
        (
            "date,state\n"
            + "".join(f"2024-01-0{d},{s}\n" for d, s in enumerate([1, 2, 10, "", 2, 1], 1)),
            ["1", "2", "10"],
            3,
        ),
    ],
    ids=["missing value", "missing year", "empty cell"],
)
def test_nothing_is_counted_across_a_gap(command, text, states, total):
    counts = frame(command(text, "--table", "counts")[0])
    assert (list(counts), counts.to_numpy().sum()) == (states, total)


def test_groups_and_a_given_chain(command, tmp_path):
    rows = [
        f"{n},{'ns'[n % 2]},{day},{'aabb'[day % (2 + n % 2 * 2)]}\n"
        for n in range(20)
        for day in range(9)
    ]
    (tmp_path / "fair.csv").write_text("from,to,p\na,a,.5\na,b,.5\nb,a,.5\nb,b,.5\n")
    options = "--state", "state", "--group", "region", "--against", str(tmp_path / "fair.csv")
    _, notes = command("id,region,day,state\n" + "".join(rows), *options)
    assert "The groups follow different chains" in notes
    assert "The data do not follow the chain" in notes


def test_attribution(command):
    printed, notes = command(
        PATHS, "--outcomes", "won", "lost", "--table", "attribution", "--exact"
    )
    assert frame(printed)["removal effect"].to_dict() == {"e": "1", "s": "1/3"}
    assert "25% of paths end in won" in notes


def test_checks_and_intervals_of_a_real_file(command, shared):
    enso = (shared / "data" / "ENSO_to2025.csv").read_bytes()
    printed, notes = command(enso, "--checks", "--table", "intervals")
    assert "No evidence of memory (G = 5.08, 4 df, p = 0.28)." in notes
    assert frame(printed)["count"].tolist() == [11, 12, 18, 12, 15, 10, 17, 10, 20]
    shares = frame(command(enso, "--table", "stationary")[0])["share"]
    assert shares.iloc[0] == pytest.approx(779 / 2429)


def test_an_absorbed_walk_reads_back_as_absorbed(command):
    printed, _ = command(walk_csv(pd.Categorical(list("ababcc"))))
    assert mc.read_matrix(printed).absorbing_states() == ["c"]


def test_every_reading_choice_is_an_option(capsys):
    with pytest.raises(SystemExit):
        main(["fit", "--help"])
    manual = capsys.readouterr().out
    assert all(f"--{choice.name.replace('_', '-')}" in manual for choice in fields(Choices))
    assert all(word in "".join(manual.split()) for word in (*LAYOUTS, *DATE_ORDERS))


def test_bad_input_is_one_line_and_a_failure(tmp_path):
    run = subprocess.run(
        [*COMMAND, "fit", tmp_path / "absent.csv"], cwd=ROOT, capture_output=True, check=False
    )
    assert (run.returncode, run.stdout, run.stderr.count(b"\n")) == (1, b"", 1)
    assert b"absent.csv" in run.stderr


def test_its_options_import_nothing_heavy():
    probe = "import sys, markov_core.cli.fit; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe], cwd=ROOT, check=False).returncode == 0


PUMPS = "pump,day,state\n1,0,up\n1,7,down\n1,8,up\n2,0,up\n2,13,down\n2,16,up\n2,20,up\n"


def test_rates_from_changes(command):
    printed, notes = command(PUMPS, "--rates", "changes", "--hold-last", "--unit", "week")
    assert "2 rates per week" in notes
    generator = pd.read_csv(io.BytesIO(printed), index_col=0)
    assert generator.loc["up"].tolist() == pytest.approx([7 * 2 / 36, -7 * 2 / 36])
    printed, _ = command(PUMPS, "--rates", "changes", "--table", "stays")
    assert pd.read_csv(io.BytesIO(printed))["mean stay"].tolist() == [2, 12]
    printed, _ = command(PUMPS, "--rates", "changes", "--table", "prevalence")
    assert printed.startswith(b"time,observed down,observed up,fitted down,fitted up\n0.0,0.0,1.0")


def test_rates_have_a_report(command, tmp_path):
    command(PUMPS, "--rates", "changes", "--at", "2", "--report", str(tmp_path / "rates.html"))
    report = (tmp_path / "rates.html").read_text("utf-8")
    assert "<h2>Observed and fitted</h2>" in report
    assert "This is left out" not in report


def test_rates_from_visits(command, shared):
    moves = [
        word for move in ["12", "14", "21", "23", "24", "32", "34"] for word in ("--allow", *move)
    ]
    options = "--state state --time years --rates visits --exact-entry 4 --at 10 --group sex"
    printed, notes = command((shared / "data" / "cav.csv").read_bytes(), *options.split(), *moves)
    assert "7 rates per year; -2 log L = 3968.7979" in notes
    assert "14.02 on 7 degrees" in notes
    assert pd.read_csv(io.BytesIO(printed)).probability[3] == pytest.approx(0.5052, abs=5e-5)


@pytest.mark.parametrize("options", ["--at 3", "--table stays", "--rates visits --order 2"])
def test_a_flag_for_the_other_kind_of_fit_is_refused(command, options):
    with pytest.raises(SystemExit):
        command(PUMPS, *options.split())


@pytest.mark.parametrize(
    "text",
    [
        "id,t,act,status\n1,1,a,start\n1,2,a,stop\n1,3,b,start\n1,5,b,stop\n1,6,a,start\n",
        "id,from,to,job\n1,2000,2001,a\n1,2002,2002,b\n2,2001,2002,b\n",
        "day,rain in mm\n1,0\n2,T\n3,0.4\n4,0\n5,1.2\n6,0.3\n7,0.1\n",
        "id,Jan,Feb,Mar\n1,a,b,-\n2,b,a,a\n",
    ],
)
def test_the_flags_that_a_question_prints_answer_it(command, capsysbinary, text):
    def readings(*flags):
        try:
            return [command(text, *flags, "--table", "counts")[1].splitlines()[0]]
        except SystemExit:
            lines = capsysbinary.readouterr().err.decode().splitlines()
        options = [shlex.split(line, comments=True) for line in lines if line.startswith("  --")]
        return [found for option in options for found in readings(*flags, *option)]

    assert readings() == [data.description for data in answers(text)]


JOURNEYS = "path,count\nhome > shop > buy,5\nhome > shop > cancel,5\nhome > shop,90\n"


def test_sequences_that_stop_are_asked_about_with_flags(command, capsysbinary):
    with pytest.raises(SystemExit):
        command(JOURNEYS, "--table", "endings")
    assert b"--stops exit    # They ended there" in capsysbinary.readouterr().err
    for flags, chance in [("--stops exit", 0.05), ("--stops unseen", 0.5), ("--goal buy", 0.05)]:
        printed, _ = command(JOURNEYS, "--table", "endings", *flags.split())
        table = pd.read_csv(io.BytesIO(printed), index_col=0)
        assert table["probability"]["buy"] == pytest.approx(chance)


@pytest.mark.slow
def test_the_report_is_written_but_never_over_the_data(command, tmp_path):
    command(JOURNEYS, "--goal", "buy", "--report", str(tmp_path / "report.html"))
    assert "5 of 100 sequences reach “buy”" in (tmp_path / "report.html").read_text("utf-8")
    for path in (tmp_path / "data.csv", tmp_path / "absent" / "report.html"):
        with pytest.raises(SystemExit):
            command(JOURNEYS, "--goal", "buy", "--report", str(path))
    assert (tmp_path / "data.csv").read_text() == JOURNEYS
