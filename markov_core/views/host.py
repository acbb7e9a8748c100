"""What a view may ask of whoever shows it: to keep a result, and to run a job in its turn.

With no host, as in a test or a notebook, nothing is kept, shown or queued.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar, cast

from markov_core.errors import counted
from markov_core.numerics import Progress
from markov_core.views.budget import Budget, ServerFull
from markov_core.views.job_size import job_size

HEAVY_BYTES = 2_000_000
"""A job on this much data, which is a chain of 500 states, waits its turn before it starts."""
HEAVY_SECONDS = 0.5
"""A job on less waits its turn once it has reported progress for this long."""

_SECONDS_BETWEEN_REPORTS = 0.1
_Result = TypeVar("_Result")


class Host(NamedTuple):
    results: dict[str, tuple[object, Any]]
    """One visitor's. Nothing made from their data is shared."""
    status: Callable[[str, float], None]
    """Shows a label and the share done, or nothing if the label is blank. It may raise to leave."""
    budget: Budget


class _Run:
    """One drawing of a page. Its jobs share one turn, so that none waits for another of them."""

    def __init__(self, host: Host) -> None:
        self.host, self.size, self.is_shown = host, -1, False
        self.turn, self.was_cut_short = ExitStack(), False
        self.give_way: Callable[[], None] = lambda: None

    def take_turn(self, size: int) -> None:
        if size > 2 * self.size:  # What follows from a job fits in the room that it was given.
            self.turn.close()
            self.size, self.give_way = -1, lambda: None
            turn = self.host.budget.turn(size, self._wait)
            self.size, self.give_way = size, self.turn.enter_context(turn)
            self.show("Working", 0)

    def pause(self) -> None:
        try:
            self.give_way()
        except ServerFull:
            self.was_cut_short = True
            raise

    def show(self, label: str, share: float) -> None:
        self.is_shown = True
        self.host.status(label, share)

    def close(self) -> None:
        self.turn.close()
        if self.is_shown:
            self.host.status("", 0)

    def _wait(self, ahead: int) -> None:
        others = counted(max(ahead, 1), "large job")
        self.show(f"Waiting for {others} ahead of yours. You can go on with something else.", 0)


_RUN: ContextVar[_Run | None] = ContextVar("run", default=None)


@contextmanager
def hosted_by(host: Host | None) -> Iterator[None]:
    with ExitStack() as ending:
        run = host and (_RUN.get() or ending.enter_context(closing(_Run(host))))
        ending.callback(_RUN.reset, _RUN.set(run))
        yield


def in_turn(compute: Callable[[], _Result], size: int = 0) -> _Result:
    """Run a job: at once if it is small, and otherwise when the server has room for it.

    Its size is that of the data it refers to. Give `size`, in bytes, if it makes far more.
    """
    if (run := _RUN.get()) and (size := max(size, job_size(compute))) >= HEAVY_BYTES:
        run.take_turn(size)
    if run:
        run.was_cut_short = False
    result = compute()
    if run and run.was_cut_short:  # The job caught the error, which must not be remembered.
        raise ServerFull
    return result


def remember(name: str, inputs: object, compute: Callable[[], _Result], size: int = 0) -> _Result:
    """The visitor's latest result of this name, computed `in_turn` when `inputs` compare unequal.

    One result a name keeps memory bounded. Chains and models compare by identity.
    """
    results = run.host.results if (run := _RUN.get()) else {}
    kept = results.get(name)
    if kept is None or kept[0] != inputs:
        kept = None
        results.pop(name, None)  # Free the old result before making the new one.
        kept = results[name] = (inputs, in_turn(compute, size))
    return cast("_Result", kept[1])


def forget(*names: str) -> None:
    """Free results that are about to be replaced, before their successors are made."""
    if run := _RUN.get():
        for name in names:
            run.host.results.pop(name, None)


@contextmanager
def progress(label: str) -> Iterator[Progress]:
    """Somewhere for a long job to report. There it pauses for others, or ends if it was left."""
    run, started = _RUN.get(), time.monotonic()
    due = started + _SECONDS_BETWEEN_REPORTS

    def report(share: float) -> None:
        nonlocal due
        if run and (now := time.monotonic()) >= due:
            if now - started > HEAVY_SECONDS:
                run.take_turn(0)
            run.pause()
            run.show(label, min(max(share, 0.0), 1.0))
            due = time.monotonic() + _SECONDS_BETWEEN_REPORTS

    yield report
