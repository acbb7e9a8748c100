"""One chain, built three ways, and a picture that moves under the hand."""

import re

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import markov_core as mc
from markov_core.document.chain_model import ChainModel
from tests import harness
from tests.browser.drawing import Finger, Mouse, empty_spot, matrix, spot_of, texts
from tests.harness import cell_text, link_to_model, press, settle, type_cell

BLANK = ChainModel.of(mc.MarkovChain([["1"]], ["A"]))
EXAM = [["A", "0.5", "0.5", "0"], ["B", "0", "0", "1"], ["C", "1/4", "0.75", "0"]]
# Balance gives A : B : C = 1 : 2 : 2.
LONG_RUN = re.compile("20% in A.*40% in B.*40% in C")


def undo(page):
    page.get_by_role("button", name="Undo").click()
    settle(page)


@pytest.mark.parametrize("hand", [Mouse, Finger])
def test_a_chain_is_drawn(visit, hand):
    phone = {"has_touch": True, "is_mobile": True, "viewport": {"width": 390, "height": 800}}
    page = visit(link_to_model(BLANK, "/"), **phone if hand is Finger else {})
    hand = hand(page)

    def arrow(source, target, text=""):
        hand.drag(spot_of(page, source), spot_of(page, target))
        page.keyboard.type(text + "\n")
        settle(page)

    for across, down in ((0.15, 0.2), (0.85, 0.2)):
        hand.double_tap(empty_spot(page, across, down))
        settle(page)
        page.keyboard.press("Enter")
    arrow("A", "B", "0.5")
    expect(page.locator("text.unfinished")).to_have_text("sum 0.5")
    assert "0.5" in texts(page)
    arrow("B", "C")
    arrow("C", "A", "1/4")
    arrow("C", "B")
    hand.tap(spot_of(page, "A"))
    loop = page.get_by_role("button", name="Add a loop").bounding_box()
    hand.tap((loop["x"] + 10, loop["y"] + 10))
    expect(page.locator(".answer")).to_contain_text(LONG_RUN)
    assert matrix(page) == EXAM


def test_a_chain_is_typed_without_a_pointer_or_a_pause(visit):
    page = visit(link_to_model(BLANK, "/"))

    def tab_to(target):
        for _ in range(40):
            if target.evaluate("element => element === document.activeElement"):
                return
            page.keyboard.press("Tab")
        pytest.fail("Tab never reached it.")

    tab_to(page.get_by_role("button", name="Add state"))
    for _ in range(2):
        page.keyboard.press("Enter")
        settle(page)
    tab_to(cell_text(page, 0, 0))
    for row in EXAM:
        for text in row:
            page.keyboard.type(text)
            page.keyboard.press("Tab")
    expect(page.locator(".answer")).to_contain_text(LONG_RUN)
    assert matrix(page) == EXAM


def test_a_number_is_scrubbed_a_state_moved_and_each_undone_at_once(visit):
    page = visit()
    mouse, (x, y) = Mouse(page), spot_of(page, "0.05")
    mouse.hold((x, y), (x + 44, y))
    expect(cell_text(page, 0, 1)).to_have_value("0.75")  # The button is still down.
    mouse.up()
    settle(page)
    city, suburbs = spot_of(page, "city"), spot_of(page, "suburbs")
    mouse.drag(city, (city[0], city[1] + 70))
    assert spot_of(page, "city") == pytest.approx((city[0], city[1] + 70), abs=2)
    assert spot_of(page, "suburbs") == pytest.approx(suburbs, abs=2)
    undo(page)
    assert spot_of(page, "city") == pytest.approx(city, abs=2)
    expect(cell_text(page, 0, 2)).to_have_value("0.25")
    undo(page)
    expect(cell_text(page, 0, 2)).to_have_value("0.05")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()


def test_names_and_numbers_are_typed_and_deleted_on_the_drawing(visit):
    page = visit()
    mouse = Mouse(page)
    cell_text(page, 0, 2).hover()
    expect(page.locator(".lights .glow")).to_have_count(1)
    mouse.tap(spot_of(page, "0.03"))
    expect(cell_text(page, 1, 1)).to_have_attribute("data-lit", "")
    assert Axe().run(page, context=".stage-part").response["violations"] == []
    page.keyboard.press("Delete")
    expect(page.locator("text.unfinished")).to_have_text("sum 0.97")
    for name in ("suburbs", "town"):
        mouse.tap(spot_of(page, "city"))
        page.keyboard.type(f"{name}\n")
        settle(page)
        expect(page.get_by_text("There is already a state")).to_have_count(int(name != "town"))
    mouse.tap(spot_of(page, "suburbs"))
    page.keyboard.press("Delete")
    settle(page)
    assert matrix(page) == [["town", "0.95"]]


def test_the_answer_follows_a_held_slider_while_the_token_runs(visit):
    page = visit()
    press(page, "Run")
    page.get_by_label("Speed").select_option(label="1,000×")
    box = page.get_by_role("slider", name="to suburbs").bounding_box()
    y, mouse = box["y"] + box["height"] / 2, Mouse(page)
    mouse.hold((box["x"] + 20, y), (box["x"] + box["width"] + 30, y), steps=25)
    expect(page.locator(".answer")).to_contain_text("97.1% in suburbs")  # 1 / 1.03
    expect(page.locator(".track").last).to_have_attribute("title", "Exact: 97.1%")
    expect(page.locator(".bar .value").last).to_have_text(re.compile(r"9[67]\.\d%"))
    mouse.up()
    undo(page)
    expect(cell_text(page, 0, 2)).to_have_value("0.05")


def test_the_start_is_dragged_in_the_triangle(visit):
    page = visit(link_to_model(ChainModel.of(mc.MarkovChain(np.eye(3), list("abc"))), "/converge"))
    press(page, "Triangle")
    corners = [dot.bounding_box() for dot in page.locator(".point").all()[:3]]
    a, b, c = (np.array([box["x"], box["y"]]) + box["width"] / 2 for box in corners)
    Mouse(page).hold(a, 0.2 * a + 0.3 * b + 0.5 * c)
    expect(page.locator(".answer")).to_contain_text("20% in a, 30% in b and 50% in c")


@pytest.mark.slow
def test_an_edit_made_while_the_server_is_away_arrives(visit):
    with harness.serve() as first:
        page = visit(first.url)
        type_cell(page, 0, 1, "0.5")
        settle(page)
    expect(page.locator(".offline")).to_contain_text("The connection has dropped")
    type_cell(page, 0, 2, "1/2")
    with harness.serve(port=int(first.url.rsplit(":", 1)[1])):
        expect(page.locator(".answer")).to_contain_text("94.3% in suburbs")
        expect(page.locator(".offline")).to_be_empty()
        assert matrix(page)[0] == ["city", "0.5", "1/2"]
