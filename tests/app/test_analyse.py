import numpy as np
import pytest

from markov_core import MarkovChain
from tests.app.driver import checked, open_page, sentences
from tests.chain.oracle import drifting_line, random_links, typed

QUESTIONS = [
    "What kind?",
    "Where does it settle?",
    "How fast?",
    "Will it get there?",
    "Where does it end?",
    "How long between?",
    "How likely is a run?",
    "What is it worth?",
    "What if?",
]
TWO_ENDS = "0 1/2 1/2 0; 1/2 0 0 1/2; 0 0 1 0; 0 0 0 1"
AWKWARD_NAMES = ["**a**", "<img src=x>", "$x$", "=1+1", "_index", "01", "{}", "1: a"]
CHAINS = {
    "one state": lambda: MarkovChain([[1]]),
    "two ends": lambda: typed(TWO_ENDS),
    "periodic": lambda: typed("0 1 0; 1/3 0 2/3; 0 1 0"),
    "awkward names": lambda: MarkovChain([["1/8"] * 8] * 8, AWKWARD_NAMES),
    "floats": lambda: MarkovChain(np.array([[0.5, 0.5, 0], [0, 0.9, 0.1], [0, 0.3, 0.7]])),
    "huge times": lambda: MarkovChain(drifting_line(30, 0.1)),
    "large": lambda: MarkovChain(random_links(600)),
}


def ask(question, chain=None, **controls):
    app = open_page("analyse", chain)
    for name, value in {"question": question, **controls}.items():
        app.session_state[f"analyse {name}"] = value
    return checked(app.run())


@pytest.mark.parametrize("name", CHAINS)
def test_every_question_is_answered_with_its_working(name):
    app = ask(QUESTIONS[0], CHAINS[name](), working=True)
    for question in QUESTIONS:
        app.session_state["analyse question"] = question
        checked(app.run())
        assert sentences(app, "answer") or "can take several seconds" in sentences(app), question
        assert not sentences(app, "problem"), question
        assert "nan" not in sentences(app).lower().split(), question


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("What kind?", "It is ergodic"),
        ("Where does it settle?", "62.5% (5/8) of its steps in suburbs and 37.5% (3/8) in city"),
        ("How fast?", "mixing time is 11 steps"),
        ("Will it get there?", "certain to reach suburbs, in 12 steps"),
        (
            "How long between?",
            "once every 2.667 steps (8/3) on average, and a spell there lasts 20",
        ),
        ("How likely is a run?", "city → city → city fills 33.844% (1083/3200) of windows"),
        ("What is it worth?", "earns 0.375 (3/8) a step"),
    ],
)
def test_the_opening_example(question, words):
    assert words in sentences(ask(question), "answer")


def test_uncertain_arrival_gives_both_means_and_the_equations():
    app = ask("Will it get there?", typed(TWO_ENDS), working=True)
    assert "probability 33.3% (1/3). The mean time is therefore infinite" in sentences(app)
    assert "2.667 steps (8/3)" in sentences(app, "answer")
    assert "h(A) = 0.5 h(B) + 0.5 h(C)" in sentences(app, "working")


def test_absorption_by_outcome():
    answer = sentences(ask("Where does it end?", typed(TWO_ENDS)), "answer")
    assert "in C with probability 66.7% (2/3), or in D with probability 33.3% (1/3)" in answer
    assert "2 steps" in answer


def test_a_time_beyond_floats_is_called_finite():
    answer = sentences(ask("Will it get there?", MarkovChain(drifting_line(400, 0.1))), "answer")
    assert "certain to reach state 399, in a finite number of steps, too large" in answer


def test_no_single_limit_is_explained():
    assert "no single limit" in sentences(ask("Where does it settle?", typed(TWO_ENDS)))
    assert "cycle of 2 steps" in sentences(ask("Where does it settle?", CHAINS["periodic"]()))


def test_a_pair_that_breaks_detailed_balance_is_named():
    text = sentences(ask("What kind?", typed("0 1 0; 0 0 1; 1 0 0")))
    assert "a share 0.3333 of steps go from A to B, but 0 go back" in text


def test_a_pattern_may_repeat_a_state_and_outlives_the_view():
    app = ask("How likely is a run?", typed("1/2 1/2; 1/2 1/2"))
    app.multiselect("pattern").select("4: A").run()
    app.multiselect("pattern").unselect("1: A").select("5: B").run()
    for question in ("What kind?", "How likely is a run?"):
        app.session_state["analyse question"] = question
        checked(app.run())
    assert "A → A → A → B fills 6.25% (1/16)" in sentences(app, "answer")


def test_bad_input_is_named():
    assert "targets is empty" in sentences(ask("Will it get there?", targets=[]), "problem")
    faulty = ask("What is it worth?", rewards={"city": "lots"})
    assert sentences(faulty, "problem").count("The reward for “city”: “lots”") == 1


def test_what_if_compares_with_the_pinned_chain():
    app = ask("What if?")
    work = app.session_state["workspace"]
    work.edit(work.draft.with_cells({(0, 0): "0.97", (0, 1): "0.03"}))
    assert "city changes most: from 37.5% to 50%" in sentences(checked(app.run()), "answer")
    app.button[-1].click().run()
    assert "This chain is pinned" in sentences(app, "answer")


def test_a_costly_question_waits_or_refuses_at_once():
    app = ask("How fast?", MarkovChain(random_links(501)))
    assert not sentences(app, "answer")
    assert "mixing time is" in sentences(checked(app.button[0].click().run()), "answer")
    assert "the limit is" in sentences(
        ask("How fast?", MarkovChain(random_links(6_000))), "problem"
    )
