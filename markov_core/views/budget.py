"""The cores and memory that one server's heavy jobs and uploads share."""

import ctypes
import gc
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache

import psutil

from markov_core.errors import MarkovError

MEMORY_PER_BYTE = 20
"""Reading a log takes about 6 bytes for each of its own, and JSON or a genome 20."""
SECONDS_A_TURN = 2.0
"""After this long, a job that reports its progress lets those behind it have the core."""

Waiting = Callable[[int], None]
"""Told, several times a second, how many jobs are ahead. It may raise to leave the queue."""


class ServerFull(MarkovError):
    def __str__(self) -> str:
        return (
            "The server has too little memory free for this. Your work is kept. Try again in a few "
            "minutes, or run Markov Lab on your own machine, where --memory allows it more."
        )


def _resident() -> int:
    return psutil.Process().memory_info().rss


@dataclass(eq=False)
class Claim:
    memory: int
    spare: int = 0
    """Room that must be left over, so that uploads cannot crowd out the jobs that read them."""
    since: float = 0.0


@dataclass(eq=False)
class Budget:
    """Work is let in only if the process, with all that is promised, stays within `memory` bytes.

    What visitors hold is measured, not added up, so every upload and result counts.
    """

    cores: int
    memory: int
    in_use: Callable[[], int] = _resident
    _promised: set[Claim] = field(default_factory=set)
    _running: set[Claim] = field(default_factory=set)
    _queue: list[Claim] = field(default_factory=list)
    _changed: threading.Condition = field(default_factory=threading.Condition)

    def need(self, size: int) -> int:
        """The memory that is set aside for a job on this many bytes."""
        return min(MEMORY_PER_BYTE * size, self.memory // 2)

    @contextmanager
    def turn(self, size: int, waiting: Waiting) -> Iterator[Callable[[], None]]:
        """Wait for a core, and memory for `size` bytes of data. Call what it yields to pause."""
        claim = Claim(self.need(size))

        def give_way() -> None:
            if claim.memory and self.in_use() > self.memory:  # It took more than was set aside.
                raise ServerFull
            if self._queue and time.monotonic() - claim.since > SECONDS_A_TURN:
                self._wait(claim, waiting)

        try:
            self._wait(claim, waiting)
            yield give_way
        finally:
            self.release(claim)

    def reserve(self, claim: Claim) -> bool:
        """Promise memory with no core, as for an upload. False means that it must ask again."""
        self._refuse_if_hopeless(claim)
        with self._changed:
            if fits := self._fits(claim):
                self._promised.add(claim)
            return fits

    def release(self, claim: Claim) -> None:
        with self._changed:
            self._promised.discard(claim)
            self._running.discard(claim)
            with suppress(ValueError):
                self._queue.remove(claim)
            self._changed.notify_all()

    def _wait(self, claim: Claim, waiting: Waiting) -> None:
        with self._changed:
            self._running.discard(claim)
            self._queue.append(claim)
            self._changed.notify_all()
        while True:
            self._refuse_if_hopeless(claim)
            with self._changed:
                if self._changed.wait_for(lambda: self._is_next(claim), 0.2):
                    self._queue.remove(claim)
                    self._promised.add(claim)
                    self._running.add(claim)
                    claim.since = time.monotonic()
                    self._changed.notify_all()
                    return
                ahead = len(self._running) + self._queue.index(claim)
            waiting(ahead)

    def _is_next(self, claim: Claim) -> bool:
        free = len(self._running) < self.cores
        return free and next(filter(self._fits, self._queue), None) is claim

    def _fits(self, claim: Claim) -> bool:
        if claim in self._promised or not claim.memory:
            return True
        promised = sum(other.memory for other in self._promised)
        return self.in_use() + promised + claim.memory + claim.spare <= self.memory

    def _refuse_if_hopeless(self, claim: Claim) -> None:
        """With nothing under way, no wait would bring room."""

        def hopeless() -> bool:
            with self._changed:
                return not self._promised and not self._fits(claim)

        if hopeless():
            _give_back_memory()
            if hopeless():
                raise ServerFull


def _give_back_memory() -> None:
    """Allocators keep what has been freed, which would count as in use."""
    import pyarrow

    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if sys.platform == "linux":
        with suppress(AttributeError):  # Only glibc has it.
            ctypes.CDLL(None).malloc_trim(0)


@cache
def server_budget() -> Budget:
    """All the cores but one, which is left for small work, and half of the machine's memory."""
    cores = int(os.environ.get("MARKOV_LAB_JOBS") or (os.cpu_count() or 1) - 1)
    megabytes = int(os.environ.get("MARKOV_LAB_MEMORY") or psutil.virtual_memory().total / 2e6)
    return Budget(max(cores, 1), megabytes * 1_000_000)
