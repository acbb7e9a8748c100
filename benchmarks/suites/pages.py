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
from tests.harness import link_to_model

_BARE_EDITOR = (
    *(sys.executable, "-m", "streamlit", "run", "benchmarks/bare_editor.py"),
    *("--server.headless=true", "--server.port"),
)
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


@case("command: from markov-lab to the first diagram")
def start_up():
    seconds = []
    with harness.chromium() as browser:
        for _ in range(3):
            page, started = browser.new_context().new_page(), time.perf_counter()
            with harness.serve() as server:
                page.goto(server.url)
                page.wait_for_function(_DRAWN)  # Looks every frame; a locator would back off.
                seconds.append(time.perf_counter() - started)
                page.close()
    return [Reading("median of 3", statistics.median(seconds), "s", at_most=4)]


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


def _edit_milliseconds(page, output, column=1):
    """Each edit is a slightly different rounding of the first cell, so the row stays valid."""
    harness.settle(page)
    times = []
    for text in ["0.26", "0.25"] * 6:
        page.evaluate(_WATCH, output)
        harness.type_cell(page, 0, column, text)
        times.append(page.evaluate("window.redrawn"))
        harness.settle(page)
    return statistics.median(times[1:])


@case("page: edit to redrawn diagram")
def edits():
    readings = []
    with (
        harness.serve(warm=True) as ours,
        harness.serve(_BARE_EDITOR) as bare,
        harness.chromium() as browser,
    ):
        page = browser.new_page(viewport=harness.PROJECTOR)
        for size, most in ((5, 1.35), (30, 2)):
            page.goto(f"{bare.url}?size={size}")
            floor = _edit_milliseconds(page, '[data-testid="stText"]')
            counts = sum(np.roll(np.eye(size), step, axis=1) for step in (0, 1, -1, 3))
            page.goto(link_to_model(ChainModel.of(mc.MarkovChain.from_counts(counts)), ours.url))
            # In a wide table the sums are pinned before the first cell.
            taken = _edit_milliseconds(page, ".js-plotly-plot .js-fill", column=1 + (size > 6))
            name = f"{size} states: {taken:.0f} ms over a bare editor's {floor:.0f} ms"
            readings.append(Reading(name, taken / floor, "×", at_most=most))
    return readings
