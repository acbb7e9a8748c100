import base64
import json
import zlib
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import markov_core as mc
from markov_core.document.chain_model import snapshot_from_json, snapshot_of, snapshot_to_json
from markov_core.document.links import link_to, pack, snapshot_of_link
from tests.chains import AWKWARD_NAMES, cycle

# Stored by format version 1. Every later release must open both as they stand.
VERSION_1_FILE = """{"format":"markov-lab","version":1,"kind":"chain","title":"Weather",
"states":["sun","rain"],"matrix":[["2/3","1/3"],{"sun":"1"}],"start":{"sun":"0.6","rain":"0.4"},
"seed":7,"places":{"sun":[0.0,1.0],"rain":[2.0,1.0]},"by_columns":true,
"typed":{"states":["sun","rain"],"cells":[["2/3","oops"],["100%",""]]}}"""
VERSION_1_LINK = (
    "eJx1TstqwzAQvPczBnpTXCkpLfhHchCiKM6WiMiWkdahwejfuyox5NLLwjx2ZlZ8pzx6Ro_R52u67aI_QeFGuYQ0oT"
    "cK1zCdRR8uPkwiceBIgo_k-UIZ6gWFPVNBb1GWZsnN6ZREcg4_wlvs3w4iGLlOrX-2HgZVTPKcpX8jdfexJTTwjtoK"
    "iGTCp8Ic_dCaHm6rO61Mp932YfcPoiqc7l9Diss4iZ_zQpLD97kFrf8uHijG8jQ4pbkIb2G0fhUM52r9Beb3XCQ"
)


@pytest.mark.parametrize(
    ("opener", "stored"), [(snapshot_from_json, VERSION_1_FILE), (snapshot_of_link, VERSION_1_LINK)]
)
def test_format_version_1_opens_whole(opener, stored):
    found = opener(stored)
    assert found.chain.states == ("sun", "rain")
    assert found.chain.exact == ({0: F(2, 3), 1: F(1, 3)}, {0: 1})
    assert (found.title, found.start, found.seed) == ("Weather", {"sun": "0.6", "rain": "0.4"}, 7)
    assert found.places == {"sun": (0, 1), "rain": (2, 1)}
    assert found.by_columns
    assert found.draft.cells == (("2/3", "oops"), ("100%", ""))


@pytest.mark.parametrize(
    "chain",
    [
        cycle(len(AWKWARD_NAMES), AWKWARD_NAMES),
        cycle(200),
        mc.MarkovChain(np.random.default_rng(1).dirichlet(np.ones(5), 5)),
        mc.MarkovChain([[0.5, 0.5], [1.0, 0.0]]),
    ],
)
def test_links_and_files_keep_the_chain(chain):
    snapshot = snapshot_of(chain)
    from_file = mc.read_matrix(snapshot_to_json(snapshot).encode())
    for again in (snapshot_of_link(pack(snapshot)).chain, from_file):
        assert (again.states, again.exact) == (chain.states, chain.exact)
        assert (again.matrix == chain.matrix).all()


def test_a_chain_too_large_for_a_link_gets_none():
    dense = mc.MarkovChain(np.random.default_rng(1).dirichlet(np.ones(40), 40))
    assert link_to(snapshot_of(dense), "http://localhost") is None
    assert link_to(snapshot_of(cycle(50)), "http://localhost").startswith("http://localhost?chain=")


def packed(text):
    return base64.urlsafe_b64encode(zlib.compress(text.encode())).decode()


@pytest.mark.parametrize(
    ("link", "message"),
    [
        (VERSION_1_LINK[:-9], "damaged or cut short"),
        ("é?", "damaged or cut short"),
        ("A" * 9000, "longer than 8,000"),
        (packed(VERSION_1_FILE.replace('"version":1', '"version":2')), "Upgrade Markov Lab"),
        (packed(VERSION_1_FILE.replace('"chain"', '"model"')), "not a chain"),
        (packed("[" * 100_000), "damaged"),
        (packed(VERSION_1_FILE.replace('"Weather"', r'"\ud800"')), "damaged"),
    ],
    ids=range(7),
)
def test_bad_links_say_why(link, message):
    with pytest.raises(mc.MarkovError, match=message):
        snapshot_of_link(link)


JSON = st.recursive(
    st.none() | st.floats() | st.integers() | st.sampled_from(["sun", "rain", "1", "", "cells"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["sun", "cells"]), inner)
    ),
    max_leaves=5,
)


@pytest.mark.parametrize("field", json.loads(VERSION_1_FILE))
@given(value=JSON)
def test_any_value_in_any_field_opens_soundly_or_is_refused(field, value):
    try:
        found = snapshot_of_link(packed(json.dumps(json.loads(VERSION_1_FILE) | {field: value})))
    except mc.MarkovError:
        return
    assert found.chain.matrix.sum(axis=1) == pytest.approx(1)
    assert found.chain.start_vector(found.start).sum() == pytest.approx(1)
    assert np.isfinite(list(found.places.values())).all()
