"""The dashboard as one visitor feels it: start-up, reruns, and an edit reaching the diagram."""

import statistics
import sys
import time

import numpy as np

import markov_core as mc
from benchmarks.cases import Reading, case
from benchmarks.visitor import PAGES, Visitor
from markov_core.document.chain_model import ChainModel
from tests import harness
from tests.browser.drawing import Mouse, spot_of
from tests.harness import link_to_model

_DRAWN = "document.querySelector('.js-plotly-plot')?.textContent.includes('suburbs')"
# Resolves with the milliseconds from the last Enter to the frame after the output changed.
_WATCH = """selector => {
    // A crowded diagram has no labels, so a figure is told by its arrows' outlines.
    const output = (found = document.querySelector(selector)) =>
        found?.getAttribute("d") ?? found?.textContent;
    const before = output();
    let pressed;
    addEventListener("keydown", () => { pressed = performance.now(); }, true);
    window.redrawn = new Promise((done, fail) => {
        setTimeout(() => fail(new Error("Nothing was redrawn.")), 20000);
        const look = () => output() && output() !== before
            ? requestAnimationFrame(() => done(performance.now() - pressed))
            : requestAnimationFrame(look);
        look();
    });
}"""

# Counts the frames in which the arrows differ from the frame before.
_COUNT_REDRAWS = """() => {
    let before;
    window.redraws = 0;
    const look = () => {
        const now = document.querySelector(".js-plotly-plot .js-fill").getAttribute("d");
        window.redraws += now !== (before ?? now);
        before = now;
        requestAnimationFrame(look);
    };
    look();
}"""
_FRAMES_A_SECOND = """seconds => new Promise(done => {
    let frames = -1, first;
    const count = now => {
        first ??= now;
        frames++;
        if (now - first < 1000 * seconds) requestAnimationFrame(count);
        else done(1000 * frames / (now - first));
    };
    requestAnimationFrame(count);
})"""
_SECONDS_WATCHED = 4
_MILLISECONDS_BETWEEN_EDITS = 600


def _bare(page):
    """With no welcome, which would ask an outside host for this machine's address."""
    options = ("--server.headless=true", "--logger.hideWelcomeMessage=true", "--server.port")
    return (sys.executable, "-m", "streamlit", "run", f"benchmarks/bare_{page}.py", *options)


def _seconds_to_draw(browser, *command):
    page, started = browser.new_context().new_page(), time.perf_counter()
    with harness.serve(*command) as server:
        page.goto(server.url)
        page.wait_for_function(_DRAWN)  # Looks every frame; a locator would back off.
        seconds = time.perf_counter() - started
        page.close()
    return seconds


@case("command: from markov-lab to the first diagram")
def start_up():
    with harness.chromium() as browser:
        rounds = [
            (_seconds_to_draw(browser), _seconds_to_draw(browser, _bare("chart"))) for _ in range(5)
        ]
    ours, bare = np.median(rounds, axis=0)
    name = f"{ours:.2f} s over a bare page's {bare:.2f} s"
    return [Reading(name, ours / bare, "×", at_most=1.3)]


@case("page: rerun on the opening example")
def reruns():
    readings = []
    with harness.serve(warm=True) as server, Visitor(server.url) as visitor:
        for page in PAGES:
            first = visitor.go(page)
            median = statistics.median(visitor.rerun() for _ in range(40))
            name = f"{page} (first view {first * 1e3:.0f} ms)"
            readings.append(Reading(name, median * 1e3, "ms", at_most=30))
        assert not visitor.crashes
    return readings


def _type_in_bare_editor(page, row, column, text):
    """Streamlit's grid is a canvas, with a table for screen readers that shows the selection."""
    field, selected = page.locator(".gdg-input"), page.locator("[aria-selected=true]")
    field.wait_for(state="detached")
    page.get_by_test_id("stDataFrame").click(position={"x": 20, "y": 50})
    page.get_by_test_id("glide-cell-0-0").and_(selected).wait_for(state="attached")
    for key in ["ArrowDown"] * row + ["ArrowRight"] * column:
        page.keyboard.press(key, delay=20)
    page.get_by_test_id(f"glide-cell-{column}-{row}").and_(selected).wait_for(state="attached")
    page.keyboard.press("Enter")
    field.fill(text)
    field.press("Enter")


def _banded(size):
    """Four arrows a state."""
    counts = sum(np.roll(np.eye(size), step, axis=1) for step in (0, 1, -1, 3))
    return ChainModel.of(mc.MarkovChain.from_counts(counts))


def _edit_milliseconds(page, output, type_cell):
    """Each edit is a slightly different rounding of the first cell, so the row stays valid."""
    page.wait_for_selector(output, state="attached")
    times = []
    for text in ["0.26", "0.25"] * 6:
        page.wait_for_selector('[data-test-script-state="notRunning"]')
        page.wait_for_timeout(_MILLISECONDS_BETWEEN_EDITS)
        page.evaluate(_WATCH, output)
        type_cell(page, 0, 1, text)
        times.append(page.evaluate("window.redrawn"))
    return statistics.median(times[1:])


@case("page: edit to redrawn diagram")
def edits():
    readings = []
    with (
        harness.serve(warm=True) as ours,
        harness.serve(_bare("editor")) as bare,
        harness.chromium() as browser,
    ):
        page = browser.new_page(viewport=harness.PROJECTOR)
        for size, most in ((5, 1 / 3), (30, 1 / 2)):
            page.goto(f"{bare.url}?size={size}")
            floor = _edit_milliseconds(page, '[data-testid="stText"]', _type_in_bare_editor)
            page.goto(link_to_model(_banded(size), ours.url))
            taken = _edit_milliseconds(page, ".js-plotly-plot .js-fill", harness.type_cell)
            name = f"{size} states: {taken:.0f} ms over a bare editor's {floor:.0f} ms"
            readings.append(Reading(name, taken / floor, "×", at_most=most))
    return readings


def _updates_a_second(page, x, y):
    """While a pointer that was pressed here swings to and fro."""
    mouse = Mouse(page)
    mouse.down((x, y))
    page.evaluate(_COUNT_REDRAWS)
    started = time.perf_counter()
    while (seconds := time.perf_counter() - started) < _SECONDS_WATCHED:
        mouse.move((x + 100 * abs(2 * seconds % 2 - 1), y))
    redraws = page.evaluate("window.redraws")
    mouse.up()
    return redraws / seconds


@case("page: redraws during a drag")
def drags():
    readings = []
    with harness.serve(warm=True) as server, harness.chromium() as browser:
        for grip in ("slider", "label"):
            page = browser.new_page(viewport=harness.PROJECTOR)
            page.goto(server.url)
            harness.settle(page)
            box = page.get_by_role("slider", name="to suburbs").bounding_box()
            on_slider = box["x"] + 40, box["y"] + box["height"] / 2
            rate = _updates_a_second(
                page, *on_slider if grip == "slider" else spot_of(page, "0.05")
            )
            readings.append(Reading(f"a {grip}", rate, "a second", at_least=15))
            page.close()
    return readings


@case("page: frames of a crowd")
def crowd_frames():
    readings = []
    with harness.serve(warm=True) as server, harness.chromium() as browser:
        page = browser.new_page(viewport=harness.PROJECTOR)
        page.goto(link_to_model(_banded(5), f"{server.url}/walk"))
        harness.press(page, "Crowd")
        for walkers, least in ((1_000, 55), (10_000, None)):
            page.get_by_role("spinbutton", name="Walkers").fill(str(walkers))
            page.keyboard.press("Enter")
            harness.settle(page)
            page.locator(".player .play").click()
            rate = page.evaluate(_FRAMES_A_SECOND, _SECONDS_WATCHED)
            readings.append(Reading(f"{walkers:,} dots", rate, "a second", at_least=least))
    return readings
