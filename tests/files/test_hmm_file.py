import json

import numpy as np
import pytest

from markov_core import HiddenMarkovModel, MarkovError
from markov_core.examples.hidden import hidden_samples
from markov_core.files.hmm_file import decoded_table, hmm_to_json, read_hmm
from tests.hmm.oracles import H, random_model

ODD = HiddenMarkovModel([[1]], [["1/3", "2/3"]], states=['"é" <b>'], symbols=["01", "=1+1"])
FLOATS = random_model(np.random.default_rng(1), 4, 3, rough=True)


@pytest.mark.parametrize("model", [ODD, FLOATS, *(s.model for s in hidden_samples().values())])
def test_a_saved_model_loads_back_unchanged(model):
    loaded = read_hmm(hmm_to_json(model).encode())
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
    table = decoded_table(H, [list("xyyy"), ["x", None, "y"]])
    last = table.iloc[-2]
    assert (last["sequence"], last["position"]) == (2, 2)
    assert table["symbol"].isna().tolist() == [False] * 5 + [True, False]
    assert last["P(A given all)"] == pytest.approx(174 / 317)
    assert table["P(A given the past)"][1] == pytest.approx(29 / 62)
