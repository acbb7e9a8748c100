"""Jobs past each stated limit. Run as a script, it does them under caps and prints the outcomes."""

import io
import json
import signal
import zipfile

import numpy as np
import openpyxl
from scipy import sparse

import markov_core as mc
from markov_core.document.links import excerpt_of_link
from tests.packed_files import ods, parquet, swollen_gzip, swollen_zip

MOST_BYTES = 2 * 2**30
MOST_CPU_SECONDS = 20
CITY = mc.MarkovChain([["0.95", "0.05"], ["0.03", "0.97"]])
UMBRELLA = mc.HiddenMarkovModel([[0.7, 0.3], [0.3, 0.7]], [[0.9, 0.1], [0.2, 0.8]])


def ring(size):
    counts = sparse.eye_array(size) + sparse.eye_array(size, k=1)
    return mc.MarkovChain.from_counts(counts + sparse.eye_array(size, k=1 - size))


def workbook(last_cell="A2"):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active[last_cell] = "a", "b"
    book.save(stream)
    return stream


def filled_down(text, rows):
    """Excel stores a text once, however many cells show it."""
    cells = "".join(f'<c r="A{row + 1}" t="s"><v>0</v></c>' for row in range(rows))
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.xml", "")
        archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{text}</t></si></sst>")
        archive.writestr("xl/worksheets/sheet1.xml", cells)
    return stream.getvalue()


def column(values):
    return "\n".join(["state", *map(str, values)]).encode()


JOBS = {
    "digits": (lambda: mc.MarkovChain([["0." + "3" * 10**6]]), "1,000"),
    "exponent": (lambda: mc.MarkovChain([["1e-999999999"]]), "out of range"),
    "unpacked workbook": (lambda: mc.read_sequences(swollen_zip(workbook(), "xl/a")), "400 MB"),
    "sheet cells": (lambda: mc.read_sequences(workbook("Z1000000").getvalue()), "10,000,000"),
    "a stray cell": (lambda: mc.read_sequences(workbook("CL1048576").getvalue()), "row 1,048,576"),
    "last cell of a sheet": (lambda: mc.read_matrix(workbook("XFD1048576").getvalue()), "16,384"),
    "a long text filled down": (lambda: mc.read_matrix(filled_down("a" * 32_000, 10**5)), "400"),
    "ods of 90 columns": (lambda: mc.read_sequences(ods([["word"]], 2**20, 90)), "2,500,000"),
    "ods of 10 columns": (lambda: mc.read_matrix(ods([["word"]], 2**20, 10)), "2,500,000"),
    "ods of a long text": (lambda: mc.read_sequences(ods([["a" * 9_000]], 2**20)), "400 MB"),
    "Parquet rows": (lambda: mc.read_sequences(parquet("a", 21)), "20,000,000 rows"),
    "Parquet text": (lambda: mc.read_sequences(parquet("a" * 10**5, 1)), "too large"),
    "gzip": (lambda: mc.read_sequences(swollen_gzip()), "400 MB"),
    "zip": (lambda: mc.read_matrix(swollen_zip()), "400 MB"),
    "a log as a matrix": (lambda: mc.read_matrix(b"u1,2024-01-05,home\n" * 5 * 10**6), "Fit"),
    "link": (lambda: excerpt_of_link("A" * 8_001, None), "8,000"),
    "states in a file": (
        lambda: mc.read_sequences(column(f"id{n}" for n in range(10**6))),
        "column",
    ),
    "columns": (lambda: mc.read_sequences(b"," * 250_000 + b"x", header=0), "20,000"),
    "an unclosed list": (
        lambda: mc.read_sequences(b"[" + b"," * 250_000 + b"x\n", state="y"),
        "“y”",
    ),
    "blanks": (lambda: mc.read_sequences(b" " * 250_000), "empty"),
    "bins": (lambda: mc.read_sequences(column(range(50)), bins=10**9), "1,000"),
    "order": (lambda: mc.fit("ab" * 100, order=10**9), "20"),
    "states in a fit": (lambda: mc.fit(np.arange(600_000)), "500,000"),
    "pseudocounts": (lambda: mc.fit(np.arange(20_000), pseudocount=1).chain, "pseudocount"),
    "exact answers": (lambda: ring(101).stationary(exact=True), "100"),
    "exact steps": (lambda: CITY.distribution(0, 10**9, exact=True), "too long"),
    "eigenvalues": (lambda: ring(100_000).eigenvalues(), "3,000"),
    "mixing time": (lambda: ring(100_000).mixing_time(), "3,000"),
    "passage times": (lambda: ring(100_000).passage_times(), "3,000"),
    "a power's cells": (lambda: ring(100_000).power(2), "25,000,000"),
    "reachability's cells": (lambda: ring(100_000).reachability(), "25,000,000"),
    "a history's cells": (lambda: CITY.history(0, 10**12), "25,000,000"),
    "steps": (lambda: CITY.distribution(0, 10**31), "steps"),
    "pattern": (lambda: CITY.pattern_waiting_time([0] * 10**5), "1,000"),
    "walk": (lambda: CITY.walk(10**12), "100,000,000"),
    "text": (lambda: mc.fit_text("word " * 11 * 2**20), "50 MB"),
    "n": (lambda: mc.fit_text("a b c", n=10**9), "6"),
    "sentences": (lambda: mc.fit_text("a b c", n=2).generate(10**12), "number of sentences"),
    "hidden states": (lambda: mc.fit_hmm("abab", n_states=10**6), "2,000"),
    "iterations": (lambda: UMBRELLA.train([0, 1], iterations=10**12), "100,000"),
    "simulated symbols": (lambda: UMBRELLA.simulate(10**12), "100,000,000"),
    "gibbs": (lambda: mc.gibbs(np.ones((1000, 1000))), "2,500"),
}


def out_of_time(*_):
    raise TimeoutError(f"It took over {MOST_CPU_SECONDS} s of processor time.")


def main():
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGPROF, out_of_time)
    for name, (job, _) in JOBS.items():
        signal.setitimer(signal.ITIMER_PROF, MOST_CPU_SECONDS)
        try:
            job()
            outcome = "It was not refused."
        except Exception as error:
            outcome = f"{type(error).__name__}: {error}"
        print(json.dumps([name, outcome]), flush=True)
    signal.setitimer(signal.ITIMER_PROF, 0)


if __name__ == "__main__":
    main()
