"""Heavy jobs take turns. Each test drives the queue from the callbacks, so none waits on time."""

import gzip
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event

import numpy as np
import pytest
from scipy import sparse

import markov_core as mc
from markov_core.files.source import Source
from markov_core.views import budget as budgets
from markov_core.views import host
from markov_core.views.blocks import Later, Table
from markov_core.views.budget import Budget, Claim
from markov_core.views.host import HEAVY_BYTES, Host, hosted_by, in_turn, progress, remember
from markov_core.views.job_size import job_size
from markov_core.views.sentences import Note

LARGE = np.zeros(HEAVY_BYTES, np.uint8)


class Left(Exception):
    pass


def leave(*said):
    raise Left(*said)


def leave_the_queue(label, _):
    if label.startswith("Waiting"):
        raise Left(label)


def budget(cores=1, memory=10**9, in_use=0):
    return Budget(cores, memory, lambda: in_use)


def test_a_job_waits_for_a_core_and_leaving_frees_its_place():
    shared = budget(cores=2)
    with shared.turn(0, leave), shared.turn(0, leave), pytest.raises(Left, match="2"):
        shared.turn(0, leave).__enter__()
    with shared.turn(0, leave), shared.turn(0, leave):
        pass


def test_a_job_waits_for_memory_while_a_smaller_one_passes():
    shared = budget(cores=9, memory=250, in_use=80)
    with shared.turn(6, leave):
        with pytest.raises(Left):
            shared.turn(3, leave).__enter__()
        assert not shared.reserve(Claim(51))
        with shared.turn(2, leave):
            pass
    assert shared.reserve(Claim(51))
    assert not shared.reserve(Claim(51, spare=70))


def test_what_no_wait_would_make_room_for_is_refused_and_small_work_goes_on():
    shared = budget(memory=10**9, in_use=10**9)
    with hosted_by(Host({}, leave_the_queue, shared)):
        with pytest.raises(mc.MarkovError, match="too little memory"):
            in_turn(partial(len, LARGE))
        assert in_turn(lambda: 1) == 1


def test_a_long_job_gives_way_where_it_reports(monkeypatch):
    monkeypatch.setattr(budgets, "SECONDS_A_TURN", -1)
    shared, queued, order = budget(), Event(), []

    def short():
        with shared.turn(0, lambda _: queued.set()):
            order.append("short")

    with ThreadPoolExecutor() as pool, shared.turn(0, lambda _: None) as give_way:
        pool.submit(short)
        assert queued.wait(60)
        give_way()
        order.append("long")
    assert order == ["short", "long"]


def test_a_job_that_outgrows_the_memory_is_stopped_and_can_be_tried_again(monkeypatch):
    monkeypatch.setattr(host, "_SECONDS_BETWEEN_REPORTS", 0)
    taken, results = [0], {}

    def greedy():
        taken[0] = 2 * 10**9
        try:
            return report_for_long()
        except mc.MarkovError as error:
            return error

    with hosted_by(Host(results, leave_the_queue, Budget(1, 10**9, lambda: taken[0]))):
        with pytest.raises(mc.MarkovError, match="too little memory"):
            remember("read", 1, greedy, HEAVY_BYTES)
        assert remember("read", 1, lambda: 7) == 7


def report_for_long():
    with progress("Training") as report:
        report(0.5)


@pytest.mark.parametrize(
    "job",
    [
        lambda: remember("kept", 1, partial(len, LARGE)),
        lambda: remember("kept", 1, list, size=HEAVY_BYTES),
        lambda: Table(partial(len, LARGE), "").frame,
        lambda: Later(list, Note("Slow.")).blocks,
        report_for_long,
    ],
)
def test_every_kind_of_heavy_job_queues_and_no_small_one_does(monkeypatch, job):
    monkeypatch.setattr(host, "HEAVY_SECONDS", -1)
    monkeypatch.setattr(host, "_SECONDS_BETWEEN_REPORTS", 0)
    shared = budget()
    with shared.turn(0, leave), hosted_by(Host({}, leave_the_queue, shared)):
        assert remember("small", 1, lambda: 7) == 7
        with pytest.raises(Left, match="1 large job ahead"):
            job()


def test_jobs_within_a_job_share_its_turn_and_an_error_gives_it_back():
    shared, said = budget(), []

    def status(label, share):
        leave_the_queue(label, share)
        said.append(label)

    with pytest.raises(ZeroDivisionError), hosted_by(Host({}, status, shared)):
        in_turn(lambda: in_turn(lambda: 1 / 0, 3 * HEAVY_BYTES), HEAVY_BYTES)
    assert said[-1] == ""
    with shared.turn(0, leave):
        pass


@pytest.mark.parametrize(
    ("make", "is_heavy"),
    [
        (lambda: mc.example("City and suburbs"), False),
        (lambda: mc.MarkovChain(sparse.eye_array(500)), True),
        (lambda: [Source("days.csv", b"sun\nrain\n")], False),
        (lambda: [Source("days.csv.gz", gzip.compress(b"sun\n" * HEAVY_BYTES))], True),
        (lambda: mc.fit(np.arange(HEAVY_BYTES) % 2), True),
        (lambda: mc.fit(np.arange(100) % 2), False),
    ],
)
def test_a_job_is_sized_by_what_it_refers_to(make, is_heavy):
    data = make()
    assert (job_size(lambda: data) >= HEAVY_BYTES) == is_heavy
