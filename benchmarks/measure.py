"""Measure one case in this process and print its figures as JSON."""

import contextlib
import ctypes
import dataclasses
import gc
import importlib
import inspect
import json
import statistics
import sys
import threading
import time

import psutil

from benchmarks.cases import CASES, Trial

SECONDS_PER_CASE = 3
MOST_ROUNDS = 21


def wait_for_quiet():
    """After a matrix product, BLAS threads spin for a while, at the next job's expense."""
    for _ in range(100):
        used = time.process_time()
        time.sleep(0.005)
        if time.process_time() - used < 0.001:
            return


def timed(job):
    wait_for_quiet()
    started = time.perf_counter()
    result = job()
    return time.perf_counter() - started, result


def median_seconds(*jobs):
    """Jobs take turns, so that a busy spell on the machine slows them alike."""
    rounds = []
    while len(rounds) < MOST_ROUNDS:
        rounds.append([timed(job)[0] for job in jobs])
        spent = sum(map(sum, rounds))
        if spent > SECONDS_PER_CASE * (1 if len(rounds) >= 3 else 5):
            break
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def resident_megabytes(process):
    """The memory of a process and all that it started."""
    total = 0
    for member in [process, *process.children(recursive=True)]:
        with contextlib.suppress(psutil.Error):
            total += member.memory_info().rss
    return total / 1e6


def peak_megabytes(job):
    """How far resident memory rises during the job, sampled from a thread."""
    gc.collect()
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)  # Else the job hides in memory freed by the last one.
    process, done = psutil.Process(), threading.Event()
    samples = [resident_megabytes(process)]

    def watch():
        while not done.wait(0.002):
            samples.append(resident_megabytes(process))

    watcher = threading.Thread(target=watch)
    watcher.start()
    result = job()
    samples.append(resident_megabytes(process))
    done.set()
    watcher.join()
    del result
    return max(samples) - samples[0]


def race(trial):
    jobs = [job for job in (trial.ours, trial.peer) if job]
    first_calls, answers = zip(*map(timed, jobs), strict=True)
    figures = {
        name: value for name, value in vars(trial).items() if isinstance(value, str | int | float)
    }
    figures["first_call"] = first_calls[0]
    figures["agrees"] = bool(trial.agree(*answers)) if trial.agree else None
    del answers
    figures["seconds"] = median_seconds(*jobs)
    figures["megabytes"] = [peak_megabytes(job) for job in jobs]
    if trial.tenfold:
        figures["growth"] = median_seconds(trial.tenfold())[0] / figures["seconds"][0]
    return figures


def measure(make):
    generates = inspect.isgeneratorfunction(make)
    with contextlib.contextmanager(make)() if generates else contextlib.nullcontext(make()) as made:
        if isinstance(made, Trial):
            return race(made)
        return [dataclasses.asdict(reading) for reading in made]


if __name__ == "__main__":
    module, name = sys.argv[1:]
    importlib.import_module(module)
    print("\n" + json.dumps(measure(CASES[name])))
