"""A class on one machine. The visitors run on the same cores as the server, over loopback."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
from streamlit.proto.WidgetStates_pb2 import WidgetState

from benchmarks.cases import Reading, case
from benchmarks.measure import resident_megabytes
from benchmarks.suites.reading import event_log, folder, write_csv
from benchmarks.visitor import PAGES, Visitor
from tests import harness

LESSON_SECONDS = 60
MOST_SECONDS = 180


def attend(url, seed, over):
    """Act every 2 to 4 s until the lesson is over; return the waits and the crashes seen."""
    rng, deadline = random.Random(seed), time.monotonic() + MOST_SECONDS
    time.sleep(rng.uniform(0, 3))
    with Visitor(url) as visitor:
        waits = [visitor.go(PAGES[seed % len(PAGES)])]
        while not over.wait(rng.uniform(2, 4)) and time.monotonic() < deadline:
            waits.append(visitor.act(rng))
        return waits, visitor.crashes


def drag(url, seed, over):
    """Drag a slider for 2 s, as fast as a browser would, after each pause of 2 to 4 s."""
    rng = random.Random(seed)
    with Visitor(url) as visitor:
        waits = [visitor.go("build")]
        while not over.wait(rng.uniform(2, 4)):
            released = time.monotonic() + 2
            while time.monotonic() < released:
                waits.append(visitor.drag(rng.randrange(1, 100) / 100, str(released)))
                time.sleep(max(1 / 30 - waits[-1], 0))
        return waits, visitor.crashes


def lecture(size, meanwhile, most_wait=None, most_memory=None, dragging=0, start=harness.serve):
    over, memory = threading.Event(), []
    with start(warm=True) as server, ThreadPoolExecutor(size + 1) as pool:
        ways = [drag] * dragging + [attend] * (size - dragging)
        used, began = harness.cpu_seconds(server.process), time.monotonic()
        students = [pool.submit(way, server.url, seed, over) for seed, way in enumerate(ways)]
        job = pool.submit(meanwhile, server.url)
        while not job.done():
            memory.append(resident_megabytes(server.process))
            time.sleep(0.1)
        over.set()
        waits, crashes = zip(*(student.result() for student in students), strict=True)
        used = harness.cpu_seconds(server.process) - used
        cores = used / (time.monotonic() - began)
    # Apart, since a drag's many quick reruns would hide the others' waits.
    milliseconds = np.concatenate(waits[dragging:]) * 1e3
    drags = [np.percentile(np.concatenate(waits[:dragging]), 95) * 1e3] if dragging else []
    return [
        Reading(
            f"p95 of {len(milliseconds):,} reruns", np.percentile(milliseconds, 95), "ms", most_wait
        ),
        Reading("median", np.median(milliseconds), "ms"),
        *(Reading("p95 of the drags", p95, "ms", most_wait) for p95 in drags),
        Reading("CPU a rerun", used / sum(map(len, waits)) * 1e3, "ms"),
        Reading("cores in use", cores, ""),
        Reading("errors", sum(crashes), "", at_most=0),
        Reading("server's peak memory", max(memory), "MB", most_memory),
        *(job.result() or []),
    ]


@case("page: 30 visitors on one process, five of them dragging")
def thirty():
    return lecture(
        30, lambda _: time.sleep(LESSON_SECONDS), most_wait=200, most_memory=1000, dragging=5
    )


@case("page: 100 visitors through the proxy")
def hundred():
    return lecture(100, lambda _: time.sleep(LESSON_SECONDS), 200, 1500, start=harness.deployed)


@case("page: 30 visitors while another fits a 170 MB log five times")
def beside_a_fit():
    with folder() as here:
        data = write_csv(here / "log.csv", event_log(5_000_000)).read_bytes()

    def fit(url):
        time.sleep(3)
        with Visitor(url) as analyst:
            analyst.go("fit")
            # Under new names, since a file that is already held would not be read again.
            seconds = [analyst.rerun(analyst.upload(f"{at}.csv", data)) for at in range(5)]
            assert "4,800,000 transitions" in analyst.text()
            assert "Reading" in analyst.statuses
        return [Reading("from upload to chain", np.median(seconds), "s")]

    return lecture(30, fit, most_wait=1000)


@case("page: 30 visitors while another trains on a million symbols")
def beside_training():
    def train(url):
        time.sleep(3)
        with Visitor(url) as analyst:
            analyst.go("hidden")
            analyst.choose("Simulated")
            length = analyst.widget("number_input", "Length")
            analyst.rerun(WidgetState(id=length.id, double_value=1_000_000))
            analyst.choose("Train")
            deadline = time.monotonic() + 20
            analyst.click("Train", leave_when=lambda: time.monotonic() > deadline)
            assert "Training" in analyst.statuses
            return [Reading("leaving for another page", analyst.go("build") * 1e3, "ms")]

    return lecture(30, train, most_wait=1000)


@case("page: memory over 10,000 reruns")
def soak():
    rng, memory = random.Random(1), []
    with harness.serve(warm=True) as server, ExitStack() as stack:
        visitors = [stack.enter_context(Visitor(server.url)) for _ in range(5)]
        for _ in range(12):  # The first two thousand visit every view and fill the bounded caches.
            for _ in range(1_000):
                rng.choice(visitors).act(rng)
            memory.append(resident_megabytes(server.process))
        crashes = sum(visitor.crashes for visitor in visitors)
    return [
        Reading(f"growth from {memory[1]:.0f} MB", memory[-1] - memory[1], "MB", at_most=50),
        Reading("errors", crashes, "", at_most=0),
    ]
