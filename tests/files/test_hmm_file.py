import json
from pathlib import Path

import numpy as np
import pytest

from markov_core import HiddenMarkovModel, MarkovError
from markov_core.examples.hidden import hidden_samples
from markov_core.files.hmm_file import hmm_to_json, read_hmm
from tests.hmm.oracles import H, random_model, random_numeric

ODD = HiddenMarkovModel([[1]], [["1/3", "2/3"]], states=['"é" <b>'], symbols=["01", "=1+1"])
FLOATS = random_model(np.random.default_rng(1), 4, 3, rough=True)
NUMERIC = [random_numeric(np.random.default_rng(1), 3, kind) for kind in ("normal", "poisson")]


@pytest.mark.parametrize(
    "model", [ODD, FLOATS, *NUMERIC, *(s.model for s in hidden_samples().values())]
)
def test_a_saved_model_loads_back_unchanged(model):
    loaded = read_hmm(hmm_to_json(model).encode())
    assert type(loaded.emissions) is type(model.emissions)
    for name, table in model.tables.items():
        assert (loaded.tables[name].matrix == table.matrix).all()
        assert loaded.tables[name][1:] == table[1:]


@pytest.mark.parametrize("field", ["states", "symbols", "initial", "transition", "emission"])
@pytest.mark.parametrize(
    "value", [None, 7, "x", [], [[]], [[None]], {"a": 1}, [[1e999, 0], [0, 1]]]
)
def test_a_damaged_file_is_refused(field, value):
    with pytest.raises(MarkovError):
        read_hmm(json.dumps(json.loads(hmm_to_json(H)) | {field: value}).encode())


def test_the_results_table():
    table = H.decode([list("xyyy"), ["x", None, "y"]])
    last = table.iloc[-2]
    assert (last["sequence"], last["position"]) == (2, 2)
    assert table["symbol"].isna().tolist() == [False] * 5 + [True, False]
    assert last["P(A given all)"] == pytest.approx(174 / 317)
    assert table["P(A given the past)"][1] == pytest.approx(29 / 62)


def test_a_model_saved_by_version_1_opens_whole():
    model = read_hmm(Path(__file__).parents[1] / "document/version_1/hidden_model.json")
    assert (model.states, model.symbols) == (("calm", "stormy"), ("dry", "damp", "wet"))
    initial, transition, emission = (table.cells() for table in model.tables.values())
    assert [str(cell) for row in initial + transition for cell in row] == [
        *("1/3", "2/3", "9/10", "1/10", "1/5", "4/5")
    ]
    assert emission == [[0.7, 0.2, 0.1], [0.25, 0.25, 0.5]]


@pytest.mark.parametrize("value", [[], [[1]] * 3, [[1, 0]] * 3, [[1, None]] * 3, [1, 2, 3]])
def test_damaged_normal_emissions_are_refused(value):
    with pytest.raises(MarkovError):
        read_hmm(json.dumps(json.loads(hmm_to_json(NUMERIC[0])) | {"emission": value}).encode())


def test_a_table_is_not_called_a_damaged_model():
    with pytest.raises(MarkovError, match=r"not a saved hidden.*If it holds observations"):
        read_hmm(b"day,weather\n1,sun\n2,rain\n")
