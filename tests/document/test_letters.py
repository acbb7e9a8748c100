"""Letters and rules in the document: values, faults, identities and saving."""

import json
from dataclasses import replace
from fractions import Fraction as F

import pytest

from markov_core import MarkovError
from markov_core.document import saved
from markov_core.document.document import Document
from markov_core.document.links import excerpt_of_link, link_to
from markov_core.document.settings import Settings, State
from markov_core.examples.gallery import GALLERY
from markov_core.views.catalogue import kind_of
from markov_core.views.letters.entries import arrow_labels, written_out


class Aim(Settings, key="test.aim"):
    targets: tuple[State, ...] = ()


def opened(name, **values):
    return Document(GALLERY[name].build(**values))


def typed(document, **rows):
    model = document.model
    at = model.draft.rows.index
    cells = {(at(s), to): text for s, row in rows.items() for to, text in enumerate(row.split())}
    return document.edit(model.draft.with_cells(cells))


def slid(document, **values):
    letters = document.model.letters
    return document.set_letters({name: letters[name].at(value) for name, value in values.items()})


CITY = opened("City and suburbs")


def test_a_letter_starts_at_the_number_that_it_replaces():
    document = typed(CITY, city="rest p")
    assert document.model.letters["p"].value == "0.05"
    assert document.model.chain.exact == CITY.model.chain.exact
    assert slid(document, p="1/3").model.chain.exact[0] == {0: F(2, 3), 1: F(1, 3)}
    assert arrow_labels(document.model) == {("city", "city"): "rest", ("city", "suburbs"): "p"}


def test_a_new_letter_is_announced_until_it_is_used():
    document = typed(CITY, city="rest 0.2x")
    assert document.model.letters["x"].is_new
    assert not slid(document, x=0.3).model.letters["x"].is_new
    assert typed(document, city="rest 0.2").model.letters == {}


def test_arithmetic_alone_is_exact():
    assert typed(CITY, city="* 0.202*0.509").model.chain.exact[0][1] == F("0.102818")


def test_values_that_fail_are_named_and_the_last_valid_chain_stays():
    valid = slid(typed(CITY, city="1-2p 2p"), p=0.25)
    broken = slid(valid, p=0.75).model
    assert broken.chain is valid.model.chain
    assert broken.faults == [
        "At p = 0.75: Row “city”, column “city”: “1-2p” is -0.5, which is negative."
    ]
    assert broken.family is None


def test_a_row_with_letters_is_not_forgiven_as_rounding():
    (fault,) = slid(typed(CITY, city="0.5 p"), p=0.49).model.faults
    assert fault.startswith("At p = 0.49: Row “city” sums to 0.99")


def test_a_range_holds_its_value_and_runs_upwards():
    letter = GALLERY["Coin"].build().letters["p"]
    assert letter.ranged("0", "1/4", "0.05").value == "0.25"
    with pytest.raises(MarkovError, match="upwards"):
        letter.ranged("1", "0", "0.1")


def test_a_target_at_the_goal_follows_the_goal():
    document = opened("Gambler's ruin").put(Aim(("0", "3", "4")))
    assert slid(document, N=5)[Aim].targets == ("0", "3", "5")
    assert slid(document, N=3)[Aim].targets == ("0", "3")
    assert slid(document, N=5).model.start == "2"
    assert slid(opened("Gambler's ruin", goal=20), N=6).model.start == "6"
    corner = opened("Knight").put(Aim(("8,1", "2,3")))
    assert slid(corner, N=10)[Aim].targets == ("10,1", "2,3")


def test_one_variable_is_drawn_on_a_line_and_two_on_a_grid():
    assert slid(opened("Queue"), N=3).model.places == {str(x): (x, 0) for x in range(4)}
    assert opened("Knight").model.places["3,7"] == (2, 6)


def test_faulty_rules_are_kept_as_typed():
    ruin = opened("Gambler's ruin")
    rules = replace(ruin.model.rules, rules=(("", "", "", ""), ("", "x + 1", "p", "")))
    broken = ruin.edit_rules(rules).model
    assert (broken.rules, broken.chain) == (rules, ruin.model.chain)
    assert "From state “4”, rule 2 goes to “5”" in broken.fault


def test_rules_turn_into_a_matrix_with_their_letters():
    queue = opened("Queue")
    document = queue.edit(written_out(queue.model))
    assert (document.model.rules, list(document.model.letters)) == (None, ["a", "s"])
    assert slid(document, a=0.1).model.chain.exact == slid(queue, a=0.1).model.chain.exact


RUIN = opened("Gambler's ruin")


@pytest.mark.parametrize(
    "document",
    [
        slid(typed(CITY, city="rest λ/(λ+μ)"), λ="1/3"),
        slid(typed(CITY, city="1-2p 2p"), p=0.9),
        opened("Snakes and ladders"),
        slid(RUIN, p=2),
        RUIN.edit_rules(replace(RUIN.model.rules, where="x >")),
    ],
)
def test_letters_and_rules_travel_in_links_and_files(document):
    link = link_to(document.excerpt(), "").split("?chain=")[-1]
    for again in (
        excerpt_of_link(link, kind_of).model,
        saved.saved_model(saved.to_json(document.excerpt())),
    ):
        assert again.chain.exact == document.model.chain.exact
        assert again.faults == document.model.faults
        assert replace(again, chain=None) == replace(document.model, chain=None)


def test_a_large_rule_chain_has_a_short_link():
    assert len(link_to(slid(RUIN, N=50_000).excerpt(), "")) < 1_000


@pytest.mark.parametrize(
    "change",
    [
        {"letters": {}},
        {"rules": None},
        {"letters": {"N": {"value": "1e9", "most": "1e9"}, "p": {}}},
        {"letters": {"N": {"value": "four"}, "p": {}}},
        {"chain": {"states": ["a"], "matrix": [["1"]]}, "start": "a"},
    ],
)
def test_a_damaged_file_is_refused(change):
    fields = json.loads(saved.to_json(RUIN.excerpt()))
    with pytest.raises(MarkovError):
        saved.saved_model(json.dumps(fields | {"model": fields["model"] | change}))
