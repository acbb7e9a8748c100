from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from markov_core.errors import MarkovError
from markov_core.estimation.data.coercion import as_sequences
from markov_core.estimation.data.relabelling import renamed
from markov_core.estimation.data.sequences import Sequences


def spelled(data):
    data = as_sequences(data)
    names = [data.states[code] if code >= 0 else None for code in data.codes]
    return [names[first:end] for first, end in zip(data.offsets, data.offsets[1:], strict=False)]


@pytest.mark.parametrize(
    "data",
    [
        [10, 2, None, 2],
        ("10", 2.0, "", "2"),
        iter([10, 2, pd.NA, 2]),
        np.array([10, 2, np.nan, 2]),
        np.array([[10], [2], [np.nan], [2]]),
        np.ma.masked_equal([10, 2, 0, 2], 0),
        pd.Series([10, 2, None, 2], dtype="Int64"),
        pd.Series(["10", "2", None, "2"]),
        pd.DataFrame({"state": [10, 2, None, 2]}),
        pd.Categorical(["10", "2", None, "2"], ["unused", "10", "2"]),
    ],
)
def test_one_sequence_in_any_container(data):
    data = as_sequences(data)
    assert data.states == ("2", "10")
    assert spelled(data) == [["10", "2", None, "2"]]


@pytest.mark.parametrize(
    "data",
    [
        [[1, 2], ["2", 3]],
        np.array([[1, 2], [2, 3]]),
        [np.array([1, 2]), np.array([2, 3])],
        [np.array([1, 2]), np.array(["2", "3"])],
        [pd.Categorical([1, 2], [1, 2, 3]), pd.Categorical([2, 3], [1, 2, 3])],
        [pd.Categorical([1, 2]), pd.Categorical([2, 3])],
        {"ann": [1, 2], "bo": [2, 3]},
        pd.Series([[1, 2], [2, 3]], index=[7, 9]),
    ],
)
def test_several_sequences_in_any_container(data):
    assert spelled(data) == [["1", "2"], ["2", "3"]]


@given(
    st.sampled_from(["int8", "uint8", "int16", "int64", "uint64"]),
    st.sampled_from([0, 100, -128, 2**63 + 5]),
    st.lists(st.integers(0, 255), min_size=1, max_size=20),
)
def test_integer_arrays_keep_their_values(dtype, low, values):
    limits = np.iinfo(dtype)
    values = [min(max(low + value, limits.min), limits.max) for value in values] * 30
    data = as_sequences(np.array(values, dtype))
    assert spelled(data) == [list(map(str, values))]


def test_a_state_first_seen_late_is_kept():
    assert as_sequences(np.array([0] * 200_000 + [2])).states == ("0", "2")


@pytest.mark.parametrize("text", ["H猫H", "H 猫 H\n", "H, 猫, H"])
def test_a_string_is_a_run_of_letters(text):
    assert spelled(text) == [["H", "猫", "H"]]


def test_labels_stay_as_typed_and_ordered_categories_keep_their_order():
    assert as_sequences(["01", "1", "None", "NA"]).states == ("01", "1", "NA", "None")
    levels = pd.Categorical(["high", "low"], ["low", "high"], ordered=True)
    assert as_sequences(levels).states == ("low", "high")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("sun rain sun", "words or letters"),
        ("log.csv", "read_sequences"),
        (Path("log"), "read_sequences"),
        (5, "not a sequence"),
        ({"a", "b"}, "not a sequence"),
        (["a", ["b"]], "mixed"),
        ([[["a"]]], "nested"),
        (pd.DataFrame({"id": [1], "state": ["a"]}), "one of its columns"),
        (np.arange(600_000), "limit is 500,000"),
    ],
)
def test_what_is_no_sequence_is_refused(data, message):
    with pytest.raises(MarkovError, match=message):
        as_sequences(data)


def test_renaming_merges_swaps_and_keeps_gaps():
    data = [["a", "b", None], ["c"]]
    assert spelled(renamed(data, {"a": "b", "b": "a"})) == [["b", "a", None], ["c"]]
    assert renamed(data, {"c": "a"}).states == ("a", "b")


def test_renaming_follows_outcomes_and_refuses_nonsense():
    data = Sequences(("a", "won"), np.array([0, 1]), np.array([0, 2]), outcomes=("won",))
    assert renamed(data, {"won": "sale"}).outcomes == ("sale",)
    for mapping, message in [({"a": "won"}, "ends a path"), ({"z": 1}, "z"), ({"a": " "}, "empty")]:
        with pytest.raises(MarkovError, match=message):
            renamed(data, mapping)
