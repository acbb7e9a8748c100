"""Reading sequences: from a file to counts, beside pandas tuned for the same file."""

import io
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import contextmanager, suppress
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

import markov_core as mc
from benchmarks.cases import Reading, Trial, case
from tests.harness import COMMAND, ROOT

PAGES = ["basket", "help", "home", "payment", "product", "search"]
YEAR = 31_536_000


def pages(random, size):
    return pa.array(PAGES).take(random.integers(0, len(PAGES), size))


def event_log(rows, users=None, seed=1):
    """Shuffled, with 25 events a user."""
    random = np.random.default_rng(seed)
    ids = pa.array(random.integers(0, users or rows // 25, rows)).cast("string")
    when = pa.array(random.integers(54 * YEAR, 55 * YEAR, rows)).cast(pa.timestamp("s"))
    user = pc.binary_join_element_wise("u", ids, "")
    return pa.table({"user": user, "when": when, "page": pages(random, rows)})


def write_csv(path, *tables):
    with path.open("ab") as file:
        for table in tables:
            plain = pyarrow.csv.WriteOptions(include_header=not file.tell(), quoting_style="none")
            pyarrow.csv.write_csv(table, file, plain)
    return path


@contextmanager
def folder():
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)


def fitted(file, **choices):
    result = mc.fit(mc.read_sequences(file, **choices))
    assert result.chain.states
    return [result.count(a, b) for a in result.states for b in result.states]


def tally(codes, together):
    size = codes.max() + 1
    steps = codes[:-1].astype(np.int64) * size + codes[1:]
    return np.bincount(steps[together], minlength=size * size).tolist()


def count_log(frame):
    user = pd.factorize(frame["user"])[0]
    order = np.lexsort((frame["when"].to_numpy(), user))
    user = user[order]
    return tally(
        frame["page"].astype("category").cat.codes.to_numpy()[order], user[1:] == user[:-1]
    )


def pandas_log(path):
    return count_log(pd.read_csv(path, engine="pyarrow", dtype={"page": "category"}))


def race(ours, peer, name="pandas", **limits):
    return Trial(ours, peer, name, agree=lambda a, b: a == b, **limits)


@case("library: shuffled event log to chain, 5 million rows")
def large_log():
    """Arrow reuses its memory from run to run, so the command's case checks the peak."""
    with folder() as here:
        path = write_csv(here / "log.csv", event_log(5_000_000))
        yield race(partial(fitted, path), partial(pandas_log, path), target=2.5)


@case("library: shuffled event log to chain, 5,000 rows")
def small_log():
    with folder() as here:
        path = write_csv(here / "log.csv", event_log(5_000))
        yield race(
            partial(fitted, path),
            partial(pandas_log, path),
            max_seconds=0.05,
            tenfold=lambda: partial(fitted, write_csv(here / "more.csv", event_log(50_000))),
        )


@case("library: a question about a log with no telling header, 5 million rows")
def question():
    """The rivals are tried on a sample, so asking costs little more than opening the file."""

    def options():
        try:
            mc.read_sequences(path)
        except mc.Undecided as error:
            return error.options

    with folder() as here:
        log = event_log(5_000_000).append_column("zz", pages(np.random.default_rng(2), 5_000_000))
        path = write_csv(here / "log.csv", log.rename_columns(["ww", "xx", "yy", "zz"]))
        yield Trial(
            options, agree=lambda found: any(o["state"] == "yy" for o in found), max_seconds=1
        )


@case("library: event log with day-first dates, 500,000 rows")
def day_first_log():
    style, log = "%d/%m/%Y %H:%M:%S", event_log(500_000)

    def peer():
        frame = pd.read_csv(path, engine="pyarrow", dtype={"page": "category"})
        return count_log(frame.assign(when=pd.to_datetime(frame["when"], format=style)))

    with folder() as here:
        path = write_csv(
            here / "log.csv", log.set_column(1, "when", pc.strftime(log["when"], style))
        )
        yield race(partial(fitted, path), peer)


@case("library: Parquet event log, 1 million rows")
def parquet_log():
    with folder() as here:
        pyarrow.parquet.write_table(event_log(1_000_000), path := here / "log.parquet")
        yield race(partial(fitted, path), lambda: count_log(pd.read_parquet(path)))


@case("library: workbook event log, 20,000 rows")
def workbook_log():
    event_log(20_000).to_pandas().to_excel(book := io.BytesIO(), index=False)
    data = book.getvalue()
    return race(
        partial(fitted, data), lambda: count_log(pd.read_excel(io.BytesIO(data), engine="calamine"))
    )


@case("library: wide panel, 100,000 subjects by 20 years")
def panel():
    def write(name, rows):
        random = np.random.default_rng(1)
        years = {str(year): pages(random, rows) for year in range(2000, 2020)}
        return write_csv(here / name, pa.table({"id": np.arange(rows), **years}))

    def peer():
        cells = pd.read_csv(path, engine="pyarrow", index_col="id").astype(
            pd.CategoricalDtype(PAGES)
        )
        codes = np.column_stack([cells[year].cat.codes for year in cells]).ravel()
        return tally(codes, np.arange(1, len(codes)) % 20 > 0)

    with folder() as here:
        path = write("panel.csv", 100_000)
        yield race(
            partial(fitted, path),
            peer,
            tenfold=lambda: partial(fitted, write("more.csv", 1_000_000)),
        )


def counted_in_python(sequences, states):
    counts = Counter(pair for sequence in sequences for pair in pairwise(sequence))
    return [counts[a, b] for a in states for b in states]


def journeys(count, mark):
    random = np.random.default_rng(1)
    offsets = np.cumsum([0, *random.integers(1, 12, count)])
    lines = pc.binary_join(pa.ListArray.from_arrays(offsets, pages(random, offsets[-1])), mark)
    return "\n".join(lines.to_pylist())


def lines_race(mark):
    text = journeys(200_000, mark)
    return race(
        partial(fitted, text.encode()),
        lambda: counted_in_python((line.split(mark) for line in text.splitlines()), PAGES),
        "split and Counter",
        tenfold=lambda: partial(fitted, journeys(2_000_000, mark).encode()),
    )


case("library: paths in a cell, 200,000")(partial(lines_race, " > "))
case("library: ragged lines, 200,000")(partial(lines_race, ","))


@case("library: FASTA, 5 million letters")
def fasta():
    letters = np.random.default_rng(1).choice(np.frombuffer(b"ACGT", "u1"), (62_500, 80))
    data = b">genome\n" + b"\n".join(map(bytes, letters))
    return race(
        partial(fitted, data),
        lambda: counted_in_python(["".join(data.decode().split()[1:])], "ACGT"),
        "split and Counter",
    )


@case("library: prices binned by change, 1 million rows")
def prices():
    walk = np.round(1e4 + np.random.default_rng(1).normal(size=1_000_000).cumsum(), 2)

    def peer():
        close = pd.read_csv(path, engine="pyarrow").sort_values("time")["close"].to_numpy()
        return tally(np.sign(np.diff(close)).astype(int) + 1, slice(None))

    with folder() as here:
        when = pa.array(50 * YEAR + 60 * np.arange(len(walk))).cast(pa.timestamp("s"))
        path = write_csv(here / "prices.csv", pa.table({"time": when, "close": walk}))
        yield race(partial(fitted, path, bins="change"), peer)


@case("library: ids chosen as the state are refused, 1 million rows")
def refusal():
    def message():
        try:
            mc.read_sequences(path, state="when", time="")
        except mc.MarkovError as error:
            return str(error)

    with folder() as here:
        path = write_csv(here / "log.csv", event_log(1_000_000))
        yield Trial(message, agree=lambda text: "ids or text" in text, max_seconds=0.5)


def run_command(path):
    """Seconds, peak megabytes and the number of transitions of `markov-lab fit`."""
    started, peak = time.perf_counter(), 0
    command = [*COMMAND, "fit", str(path), "--table", "counts"]
    with psutil.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, run.memory_info().rss)
            time.sleep(0.01)
        seconds, counts = time.perf_counter() - started, pd.read_csv(run.stdout, index_col=0)
    return seconds, peak / 1e6, counts.to_numpy().sum()


@case("command: shuffled event log to chain, 50 million rows")
def huge_log():
    with folder() as here:
        small = write_csv(here / "small.csv", event_log(5_000_000))
        for seed in range(10):
            large = write_csv(here / "large.csv", event_log(5_000_000, 2_000_000, seed))
        tenth, (seconds, megabytes, total) = run_command(small), run_command(large)
    assert total == 50_000_000 - 2_000_000  # Each subject's first row starts no transition.
    return [
        Reading("5 million rows", tenth[0], "s"),
        Reading("5 million rows, peak memory", tenth[1], "MB", at_most=1000),
        Reading("50 million rows", seconds, "s"),
        Reading("growth", seconds / tenth[0], "times", at_most=12),
        Reading("peak memory", megabytes, "MB", at_most=4000),
    ]
