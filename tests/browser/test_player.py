import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import markov_core as mc
from markov_core.document.chain_model import ChainModel
from tests import harness
from tests.browser.test_diagram import BOXES, drawn_nodes

# However slow the machine, the player moves on by at most a tenth of a second a frame.
PICTURES_IN_A_STEP = """async player => {
    const caption = () => player.querySelector(".status").textContent;
    const frame = () => new Promise(requestAnimationFrame);
    for (const first = caption(); caption() === first; ) await frame();
    const seen = new Set();
    for (const step = caption(); caption() === step && seen.size < 5; await frame()) {
        seen.add(player.querySelector("canvas").toDataURL());
    }
    return seen.size;
}"""


def press(page, name):
    page.locator(".player").get_by_role("button", name=name, exact=True).click()


def pictures_in_a_step(page):
    """Play, and count up to five."""
    press(page, "Play")
    expect(page.locator(".player.playing")).to_be_visible()
    return page.locator(".player").evaluate(PICTURES_IN_A_STEP)


def test_the_flow_plays_scrubs_and_answers_to_keys(visit):
    page = visit("/converge")
    status, working = page.locator(".status"), page.locator(".katex annotation")
    assert Axe().run(page, context=".player").response["violations"] == []
    assert pictures_in_a_step(page) > 4
    expect(status).not_to_have_text(re.compile("Step [12]$"))
    expect(working).to_contain_text("= 0.582")  # Python has not run for any of those frames.
    press(page, "Pause")
    expect(page.locator(".answer")).to_contain_text(f"After {status.inner_text().split()[1]} steps")

    page.get_by_role("slider", name="Position").fill("10")
    expect(working).to_contain_text("= 0.4727374")
    expect(page.locator(".value").first).to_have_text("47.3%")
    for key, step in [
        ("End", 100),
        ("Home", 0),
        ("ArrowRight", 1),
        ("ArrowRight", 2),
        ("ArrowLeft", 1),
    ]:
        page.keyboard.press(key)
        expect(page.get_by_role("spinbutton", name="Step")).to_have_value(str(step))
        expect(status).to_have_text(f"Step {step}")
    for key in "++++ ":
        page.keyboard.press(key)
    expect(working).to_contain_text("= 0.37505382")

    page.get_by_role("spinbutton", name="Step").fill("3")
    page.keyboard.press("Enter")
    expect(status).to_have_text("Step 3")


def test_a_walk_plays_without_motion_if_asked_and_downloads(visit):
    page = visit("/walk", still=True)
    assert pictures_in_a_step(page) == 1
    expect(page.locator(".status")).not_to_have_text(re.compile("Step [12]:"))
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    rows = download.value.path().read_text(encoding="utf-8-sig").splitlines()
    page.get_by_role("slider", name="Position").fill("150")
    state = rows[151].split(",")[1]
    expect(page.locator(".status")).to_have_text(f"Step 150: {state}")
    expect(page.locator(".plain").last).to_contain_text(
        re.compile(f"Step 150 drew .* means {state}")
    )
    assert mc.fit(mc.read_sequences(download.value.path())).total == 2_000


def test_a_crowd_flows_and_its_histograms_grow(visit):
    coin = mc.MarkovChain([["1/2", "1/2"], ["0", "1"]], ["going", "done"])
    page = visit(harness.link_to_model(ChainModel.of(coin), "/walk"))
    harness.press(page, "Crowd")
    first = page.locator(".endings .fill").nth(1)
    assert first.bounding_box()["height"] == 0
    assert pictures_in_a_step(page) > 4
    page.get_by_role("slider", name="Position").fill("2")
    expect(page.locator(".answer")).to_contain_text("the exact chance is 75%")
    mark = page.locator(".endings .mark").nth(1).bounding_box()
    assert first.bounding_box()["y"] == pytest.approx(mark["y"], abs=12)
    assert Axe().run(page, context=".player").response["violations"] == []


def test_a_dragged_node_keeps_its_place_on_every_page(visit):
    def slope(nodes):
        return (nodes[1][1] - nodes[0][1]) / (nodes[1][0] - nodes[0][0])

    page = visit("/walk")
    circles = page.locator(".node circle")
    city, suburbs = circles.evaluate_all(BOXES)
    page.mouse.move(*suburbs[:2])
    page.mouse.down()
    page.mouse.move(suburbs[0], suburbs[1] + 100, steps=4)
    page.mouse.up()
    harness.settle(page)
    dragged = pytest.approx(100 / (suburbs[0] - city[0]), abs=0.02)
    assert slope(circles.evaluate_all(BOXES)) == dragged
    harness.go_to(page, "Build")
    assert slope(drawn_nodes(page)) == dragged
    harness.go_to(page, "Converge")
    assert slope(circles.evaluate_all(BOXES)) == dragged
    press(page, "Lay out again")
    harness.settle(page)
    assert slope(circles.evaluate_all(BOXES)) == pytest.approx(0, abs=0.01)
