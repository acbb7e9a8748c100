import json

import numpy as np
import pytest

from markov_core.chain.markov_chain import MarkovChain
from tests.app.driver import checked, open_page, sentences
from tests.app.test_converge import film, scattered

VIEWS = ["Play", "Path", "Shares", "Pattern"]
RUIN = MarkovChain(
    [[0, "1/2", "1/2", 0], ["1/2", 0, 0, "1/2"], [0, 0, 1, 0], [0, 0, 0, 1]], list("ABCD")
)


def view(app, name):
    return checked(app.segmented_control(key="walk_view").set_value(name).run())


def city_walk(steps):
    """The opening example's walk, by a plain loop."""
    uniforms = np.random.default_rng(1).random(steps + 1)
    path = [int(uniforms[0] >= 0.6)]
    for uniform in uniforms[1:]:
        path.append(int(uniform >= (0.95, 0.03)[path[-1]]))
    return np.array(path), uniforms


def test_the_opening_walk_is_compared_with_the_exact_share():
    app, (path, _) = open_page("walk"), city_walk(2_000)
    assert f"{path.mean():.1%} ± 5.3% of its time in suburbs" in sentences(app, "answer")
    assert "exact long-run share is 62.5%" in sentences(app, "answer")
    played = film(app)
    assert played["path"] == path[played["steps"]].tolist()
    assert played["shares"][-1][1] == pytest.approx(path.mean(), abs=1e-5)


def test_the_number_shown_is_the_one_that_drew_the_step():
    app, (path, uniforms) = open_page("walk"), city_walk(2_000)
    checked(app.number_input(key="walk_step_typed").set_value(1_234).run())
    assert f"Step 1,234 drew the uniform number {uniforms[1_234]:.6g}." in sentences(app)
    assert f"which means {('city', 'suburbs')[path[1_234]]}" in sentences(app)
    pointer = json.loads(app.get("plotly_chart")[0].proto.spec)["data"][-1]
    assert pointer["x"] == [uniforms[1_234]]
    assert {1_233, 1_234} <= set(film(app)["steps"])


def test_ten_million_steps_send_the_browser_little():
    app = open_page("walk")
    checked(app.number_input(key="walk_steps").set_value(10_000_000).run())
    assert "10,000,000 simulated steps" in sentences(app, "answer")
    assert len(film(app)["steps"]) < 500
    assert film(app)["shares"][-1][0] == pytest.approx(0.375, abs=0.003)


def test_absorption_stops_the_walk_unless_switched_off():
    app = open_page("walk", RUIN)
    ending = "0.6667" if "absorbed in C" in sentences(app, "answer") else "0.3333"
    assert f"probability {ending}, and take 2 steps on average" in sentences(app, "answer")
    assert film(app)["path"][-1] == film(app)["path"][-2] != film(app)["path"][-3]
    assert view(app, "Shares").dataframe[0].value["c1"].tolist()[:2] == ["1.333", "0.6667"]
    checked(app.toggle(key="walk_stop").set_value(False).run())
    assert "exact long-run share is 100%" in sentences(app, "answer")
    assert "closed class that this walk ended in" in sentences(app, "note")


@pytest.mark.parametrize(
    "make",
    [
        lambda: MarkovChain([[1]]),
        lambda: RUIN,
        lambda: scattered(2_000),
        lambda: MarkovChain.from_counts(np.ones((4, 4)), ["<img src=x>", "**a**", "{}", "_index"]),
    ],
)
def test_every_view_works_on_awkward_chains(make):
    app = open_page("walk", make())
    for name in VIEWS:
        assert sentences(view(app, name), "answer")
        assert not sentences(app, "problem")
        assert not any("<img" in element.proto.body for element in app.get("html"))


def test_four_threes_in_a_row_are_counted_beside_the_exact_share():
    counts = [[16, 53, 22, 28], [31, 34, 12, 56], [13, 34, 48, 28], [58, 12, 41, 13]]
    chain = MarkovChain.from_counts(counts, list("1234"))
    app = open_page("walk", chain)
    app.session_state["pattern states"] = ["3"] * 4
    text = "".join(chain.walk(2_000, "1", seed=1))
    found = sum(text.startswith("3333", at) for at in range(len(text)))
    words = sentences(view(app, "Pattern"), "answer")
    assert f"fills {found} of the simulated walk's 1,998 windows: {found / 1_998:.2%} ±" in words
    threes = chain.walk(4_000_000, seed=2).codes[1:].reshape(-1, 2_000) == 2
    runs = np.lib.stride_tricks.sliding_window_view(threes, 4, axis=1).all(axis=2).mean(axis=1)
    assert float(words.split("± ")[1].split("%")[0]) == pytest.approx(100 * runs.std(), rel=0.06)
    assert "exact long-run share of windows is 1.4671%" in words
