import base64
import json
import zlib
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import markov_core as mc
from markov_core.document import saved
from markov_core.document.chain_model import ChainModel
from markov_core.document.document import Document
from markov_core.document.links import excerpt_of_link, link_to
from markov_core.views.catalogue import kind_of
from markov_core.views.converge.settings import ConvergeSettings
from markov_core.views.metropolis.gibbs import GibbsSettings
from markov_core.views.walk.simulated import WalkSettings
from tests.chains import AWKWARD_NAMES, cycle
from tests.harness import link_to_model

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


def model_of_link(link):
    return excerpt_of_link(link.split("?chain=")[-1], kind_of).model


@pytest.mark.parametrize(
    ("opener", "stored"), [(saved.saved_model, VERSION_1_FILE), (model_of_link, VERSION_1_LINK)]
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
    model = ChainModel.of(chain)
    from_file = mc.read_matrix(saved.to_json(Document(model).excerpt()).encode())
    for again in (model_of_link(link_to_model(model, "")).chain, from_file):
        assert (again.states, again.exact) == (chain.states, chain.exact)
        assert (again.matrix == chain.matrix).all()


def test_a_chain_too_large_for_a_link_gets_none():
    dense = mc.MarkovChain(np.random.default_rng(1).dirichlet(np.ones(40), 40))
    assert link_to_model(ChainModel.of(dense), "http://localhost") is None
    assert link_to_model(ChainModel.of(cycle(50)), "http://localhost").startswith(
        "http://localhost?chain="
    )


def packed(text):
    return base64.urlsafe_b64encode(zlib.compress(text.encode())).decode()


@pytest.mark.parametrize(
    ("link", "message"),
    [
        (VERSION_1_LINK[:-9], "damaged or cut short"),
        ("é?", "damaged or cut short"),
        ("A" * 9000, "longer than 8,000"),
        (packed(VERSION_1_FILE.replace('"version":1', '"version":3')), "Upgrade Markov Lab"),
        (packed(VERSION_1_FILE.replace('"chain"', '"model"')), "not a document"),
        (packed("[" * 100_000), "damaged"),
        (packed(VERSION_1_FILE.replace('"Weather"', r'"\ud800"')), "damaged"),
    ],
    ids=range(7),
)
def test_bad_links_say_why(link, message):
    with pytest.raises(mc.MarkovError, match=message):
        model_of_link(link)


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
        found = model_of_link(packed(json.dumps(json.loads(VERSION_1_FILE) | {field: value})))
    except mc.MarkovError:
        return
    assert found.chain.matrix.sum(axis=1) == pytest.approx(1)
    assert found.chain.start_vector(found.start).sum() == pytest.approx(1)
    assert np.isfinite(list(found.places.values())).all()


def test_a_link_holds_its_own_page_and_leaves_other_work_alone():
    mine = Document(ChainModel.of(cycle(3))).put(ConvergeSettings(step=80), GibbsSettings("7 7"))
    theirs = Document(ChainModel.of(cycle(4))).put(
        ConvergeSettings(horizon=9), WalkSettings(steps=5)
    )
    excerpt = excerpt_of_link(link_to(mine.excerpt("converge"), "").split("=")[1], kind_of)
    opened = theirs.open(excerpt)
    assert len(opened.model.chain) == 3
    assert opened.settings == {"converge": ConvergeSettings(step=80), "walk": WalkSettings(steps=5)}
    assert theirs.open(mine.excerpt("metropolis", with_chain=False)).model is theirs.model


@pytest.mark.parametrize("data", [b"", b"\x89PNG\r\n{", b"%PDF-1.4", b"PK\x03\x04", b"1,0\n0,1"])
def test_another_kind_of_file_is_not_called_damaged(data):
    with pytest.raises(mc.MarkovError, match="not a saved document"):
        saved.from_json(data, kind_of)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_saved_again_by_an_editor_opens(encoding):
    assert saved.saved_model(VERSION_1_FILE.encode(encoding)).title == "Weather"


@pytest.mark.parametrize("settings", [{"walk": {"steps": 10**9}}, {"walk": 3}, {"nonsense": {}}])
def test_settings_past_their_limits_are_refused(settings):
    fields = json.loads(saved.to_json(Document(ChainModel.of(cycle(3))).excerpt()))
    with pytest.raises(mc.MarkovError, match="damaged"):
        saved.from_json(json.dumps(fields | {"settings": settings}), kind_of)


def within(stored, found):
    if isinstance(stored, dict):
        return all(name in found and within(part, found[name]) for name, part in stored.items())
    return stored == found


def test_a_stored_document_of_version_2_opens_whole():
    """The file holds the settings of every view. Later fields may be added, but none lost."""
    text = Path(__file__).with_name("version_2.json").read_text(encoding="utf-8")
    stored, found = json.loads(text), json.loads(saved.to_json(saved.from_json(text, kind_of)))
    assert stored["model"] == found["model"]
    for key, values in stored["settings"].items():
        assert within(values, found["settings"][key]), key
