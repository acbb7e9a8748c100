import csv
import io

import numpy as np
import pandas as pd
import pytest

from markov_core.chain.markov_chain import MarkovChain
from markov_core.errors import MarkovError
from markov_core.estimation.fitting import fit
from markov_core.files.export.walk_file import WALK_MARK, walk_csv
from markov_core.files.sequence_file import read_sequences


def read_back(path):
    sequences = read_sequences(io.BytesIO(walk_csv(path)))
    return np.array(sequences.states)[sequences.codes].tolist()


@pytest.mark.parametrize(
    "names",
    [
        ["city", "suburbs"],
        ["0", "1", "2", "10"],
        ["1", "01", "1.5", "-1"],
        ["=1+1", "a,b", 'say "hi"', "a;b", "#1", "猫", "<img src=x>", "a > b", "two\nlines"],
        ["step", "state"],
        ["2020-01-01", "2020-01-02"],
        [str(number) for number in range(200)],
    ],
)
@pytest.mark.parametrize("steps", [3, 5_000])
def test_fit_reads_a_walk_back(names, steps):
    path = MarkovChain.from_counts(np.ones((len(names),) * 2), names).walk(steps, seed=1)
    assert read_back(path) == list(path)


def test_an_absorbed_walk_fits_as_absorbed():
    path = MarkovChain([[0.9, 0.1], [0, 1]], ["on", "off"]).walk(1_000, "on", 1, True)
    assert fit(read_sequences(io.BytesIO(walk_csv(path)))).count("off", "off") == 1


def test_a_long_file_numbers_every_step_and_guards_formulas():
    path = MarkovChain([[0, 1], [1, 0]], ["a", "=b"]).walk(300_000)
    rows = list(csv.reader(io.StringIO(walk_csv(path).decode("utf-8-sig"))))
    assert rows == [
        ["step", "state", WALK_MARK],
        *([str(k), ("a", "'=b")[k % 2], ""] for k in range(300_001)),
    ]


def test_a_huge_file_is_refused():
    path = pd.Categorical.from_codes(np.zeros(1_000_000, np.int8), ["x" * 1_000])
    with pytest.raises(MarkovError, match="fewer steps"):
        walk_csv(path)
