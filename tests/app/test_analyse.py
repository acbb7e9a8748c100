"""The controls of Analyse. Its answers are tested in `tests/views`."""

import pytest

import markov_core as mc
from markov_core.views.analyse.other_chains.derivations import DerivedSettings
from markov_core.views.analyse.other_chains.scenarios import CompareSettings
from markov_core.views.analyse.probability import ProbabilitySettings
from markov_core.views.analyse.questions import TITLES, AnalyseSettings
from markov_core.views.display import DisplaySettings
from tests.app.driver import checked, click, open_page, sentences, work
from tests.app.stage import enter, send, type_in
from tests.chain.oracle import random_links, typed
from tests.chains import AWKWARD_NAMES, cycle

CHAINS = {
    "awkward names": lambda: cycle(len(AWKWARD_NAMES), AWKWARD_NAMES),
    "large": lambda: mc.MarkovChain(random_links(510)),
}


def ask(question, chain=None, *settings):
    return open_page("analyse", chain, AnalyseSettings(question), *settings)


@pytest.mark.slow
@pytest.mark.parametrize("name", CHAINS)
def test_every_question_is_answered(name):
    app = ask("kind", CHAINS[name](), DisplaySettings(working=True))
    for question in TITLES:
        checked(app.selectbox("analyse.question").set_value(question).run())
        assert sentences(app, "answer"), question
        assert not sentences(app, "problem"), question


def test_a_run_can_be_typed_or_emptied():
    app = ask("runs", mc.MarkovChain([["1/2", "1/2"]] * 2, ["H", "T"]))
    checked(app.multiselect("analyse.runs.pattern").set_value([]).run())
    assert "Choose the states of a run" in sentences(app, "answer")
    assert not sentences(app, "problem")
    app = checked(enter(app, app.multiselect("analyse.runs.pattern"), "HT"))
    assert "H → T fills 25% (1/4)" in sentences(app, "answer")


def test_a_reward_with_a_comma_is_asked_about():
    app = checked(type_in(ask("worth"), "rewards", 0, 0, "1,200"))
    assert "mean 1200 or 1.2?" in sentences(app, "notice")
    assert "earns 450 per step" in sentences(click(app, "` 1200 `"), "answer")


def test_the_menus_write_the_question():
    app = click(ask("probability"), "Given")
    app.number_input("probability given 0 step").set_value(2).run()
    assert work(app)[ProbabilitySettings].text == "P(X3 = suburbs | X2 = city)"
    assert "= 0.05 (1/20)" in sentences(checked(app), "answer")


def test_a_new_chain_is_a_click_and_can_be_undone():
    app = click(ask("derived"), "Use this chain")
    assert work(app).chain.absorbing_states() == ["suburbs"]
    assert work(click(app, "Undo")).chain.absorbing_states() == []


def test_a_baseline_is_kept_only_on_a_click():
    app = ask("compare", typed("0.95 0.05; 0.03 0.97"))
    assert not work(app)[CompareSettings].scenarios
    app = type_in(click(app, "Keep as the baseline"), "what if", 0, 0, "0.97")
    app = checked(type_in(app, "what if", 0, 1, "0.03"))
    assert "A is 0.375 for “Baseline”, 0.5 (+0.125) for “Now”" in sentences(app, "answer")


def test_what_moves_pay_is_pasted_and_the_example_reward_gives_way():
    app = ask("worth", typed("3/5 2/5; 3/10 7/10"))
    app.session_state["rewards on moves"] = True
    app = send(checked(app.run()), "move rewards 0", place=[0, 0], block="6 12\n12 8")
    assert "8.85714 (62/7)" in sentences(checked(app), "answer")


def test_pagerank_of_a_list_of_links():
    links = mc.read_matrix(b"1 2\n2 1\n3 4\n4 3\n5 3\n5 4\n")
    app = click(ask("derived", links, DerivedSettings("damped")), "Use this chain")
    assert work(app).chain.stationary().tolist() == pytest.approx([0.2, 0.2, 0.285, 0.285, 0.03])


def test_states_are_merged_by_typing_one_name():
    app = ask("derived", mc.example("Weather"), DerivedSettings("merged"))
    app = checked(type_in(type_in(app, "merging", 0, 0, "bad"), "merging", 2, 0, "bad"))
    assert "is a Markov chain" in sentences(app, "answer")
    assert work(click(app, "Use this chain")).chain.states == ("bad", "nice")
