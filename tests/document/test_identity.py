"""What belongs to a state follows its renaming, and passes to no other state or chain."""

from dataclasses import dataclass, field, replace

import markov_core as mc
from markov_core.document.chain_model import ChainModel
from markov_core.document.document import Document
from markov_core.document.history import History
from markov_core.document.settings import Settings, State

NAMES = ["Sun", "Cloud", "Rain"]


@dataclass(frozen=True)
class Move:
    source: State
    target: State
    pay: str


class Marks(Settings, key="test.marks"):
    view: str = "first"
    focus: State | None = None
    targets: tuple[State, ...] = ()
    rewards: dict[State, str] = field(default_factory=dict)
    moves: tuple[Move, ...] = ()


MARKS = Marks(
    "first", "Sun", ("Sun", "Rain"), {"Sun": "5", "Cloud": "2"}, (Move("Sun", "Rain", "9"),)
)


def weather(start="Cloud"):
    chain = mc.MarkovChain([["1/3"] * 3] * 3, NAMES)
    return Document(ChainModel.of(chain, "Weather", start)).put(MARKS)


def edited(document, *changes):
    for change in changes:
        document = document.edit(change(document.model.draft))
    return document


def test_a_rename_takes_everything_along_even_through_a_clash_of_names():
    before = weather({"Sun": "1/4", "Rain": "3/4"})
    after = edited(
        before,
        lambda draft: draft.with_states(["Rain", "Cloud", "Rain"]),
        lambda draft: draft.with_states(["Rain", "Cloud", "Sun"]),
    )
    assert after.model.start == {"Rain": "0.25", "Sun": "0.75"}
    assert after.model.places["Rain"] == before.model.places["Sun"]
    moves = (Move("Rain", "Sun", "9"),)
    assert after[Marks] == Marks(
        "first", "Rain", ("Rain", "Sun"), {"Rain": "5", "Cloud": "2"}, moves
    )


def test_a_removed_state_leaves_nothing_to_a_new_one_of_the_same_name():
    after = edited(
        weather(),
        lambda draft: draft.without_state(0),
        lambda draft: draft.with_state("Sun"),
        lambda draft: draft.rescaled([0, 1]),
    )
    assert after.model.chain.states == ("Cloud", "Rain", "Sun")
    assert after.model.start == "Cloud"
    assert after[Marks] == Marks(targets=("Rain",), rewards={"Cloud": "2"})


def test_start_shares_that_lose_a_state_are_marked_as_unfinished():
    before = weather({"Sun": "1/2", "Cloud": "1/4", "Rain": "1/4"})
    after = edited(before, lambda draft: draft.without_state(0).rescaled([0, 1]))
    assert after.model.typed_start == {"Cloud": "1/4", "Rain": "1/4"}
    assert after.model.start == {"Cloud": "0.5", "Rain": "0.5"}


def test_an_unrelated_chain_with_the_same_names_inherits_nothing():
    after = weather().load(ChainModel.of(mc.MarkovChain([[0, 1], [1, 0]], ["Sun", "Rain"])))
    assert after[Marks] == Marks()


def test_undo_takes_back_work_but_not_where_the_visitor_is_looking():
    history = History(weather())
    history.commit(history.present.put(replace(MARKS, rewards={})))
    history.commit(history.present.put(replace(MARKS, rewards={}, view="second")))
    assert len(history.past) == 1
    history.undo()
    assert history.present[Marks] == replace(MARKS, view="second")
    history.redo()
    assert history.present[Marks].rewards == {}


def test_one_gesture_is_one_step():
    history = History(weather())
    for gesture, seed in [("drag", 2), ("drag", 3), ("next drag", 4)]:
        history.commit(history.present.put(replace(history.present.model, seed=seed)), gesture)
    assert [document.model.seed for document in history.past] == [1, 3]
