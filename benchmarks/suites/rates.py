"""Continuous time: fits to visits, the distribution at a time, and long walks."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import expm_multiply

import markov_core as mc
from benchmarks.cases import Trial, case
from benchmarks.suites.walks import STEPS, dense

CAV_MOVES = [(1, 2), (1, 4), (2, 1), (2, 3), (2, 4), (3, 2), (3, 4)]
CAV_RATES = [[0, 0.128, 0, 0.042], [0.225, 0, 0.343, 0.04], [0, 0.131, 0, 0.306], [0, 0, 0, 0]]
MSM_SERVER = """
library(msm)
write.csv(cav[c("PTNUM", "years", "state")], commandArgs(TRUE)[1], row.names = FALSE)
moves <- 0.25 * rbind(c(0, 1, 0, 1), c(1, 0, 1, 1), c(0, 1, 0, 1), c(0, 0, 0, 0))
requests <- file("stdin", "r")
cat("ready", fill = TRUE); flush(stdout())
while (length(readLines(requests, 1))) {
  fit <- msm(state ~ years, subject = PTNUM, data = cav, qmatrix = moves, deathexact = 4)
  rates <- qmatrix.msm(fit)
  cat(sprintf("%.9f", c(fit$minus2loglik, rates$L[1, 2], rates$U[1, 2])), fill = TRUE)
  flush(stdout())
}
"""
"""It fits once for each line that it reads, so that R's start-up is not timed."""


def has_msm():
    command = [shutil.which("Rscript"), "-e", "library(msm)"]
    return command[0] and not subprocess.run(command, capture_output=True, check=False).returncode


@case("library: rates from visits with intervals, the cav data")
def cav():
    if not has_msm():
        print("Skipped: this case needs R's msm (on Debian, r-cran-msm).", file=sys.stderr)
        yield []
        return
    with tempfile.TemporaryDirectory() as folder:
        script, table = Path(folder, "fit.R"), Path(folder, "cav.csv")
        script.write_text(MSM_SERVER)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        with subprocess.Popen(["Rscript", script, table], **pipes) as peer:
            peer.stdout.readline()
            data = mc.read_sequences(table, state="state", subject="PTNUM", time="years")

            def ours():
                fit = mc.fit_rates(data, "visits", CAV_MOVES, exact_entry=4)
                return -2 * fit.log_likelihood, *fit.interval(1, 2)

            def theirs():
                peer.stdin.write("\n")
                return list(map(float, peer.stdout.readline().split()))

            yield Trial(ours, theirs, "msm", lambda a, b: np.allclose(a, b, 0, 1e-4), 10)


def visits(subjects, each=5):
    """Visits at uneven times to subjects of a known chain, drawn by uniformisation."""
    random, rates = np.random.default_rng(subjects), np.array(CAV_RATES)
    ticking = (rates + np.diag(1 - rates.sum(axis=1))).cumsum(axis=1)
    gaps, codes = random.uniform(0.2, 2, (subjects, each)), np.zeros((subjects, each + 1), np.int8)
    for visit, ticks in enumerate(random.poisson(gaps).T):
        states = codes[:, visit].copy()
        for tick in range(ticks.max()):
            moving = ticks > tick
            states[moving] = (ticking[states[moving], :-1] < random.random((moving.sum(), 1))).sum(
                1
            )
        codes[:, visit + 1] = states
    times = np.column_stack([np.zeros(subjects), gaps.cumsum(axis=1)]).ravel()
    offsets = np.arange(subjects + 1) * (each + 1)
    return mc.Sequences(("1", "2", "3", "4"), codes.ravel(), offsets, times=times)


@case("library: rates from visits with intervals, a million spans")
def million():
    data = visits(200_000)

    def near_the_truth(table):
        truth = [CAV_RATES[source - 1][target - 1] for source, target in CAV_MOVES]
        return (abs(table.rate - truth) < table.upper - table.lower).all()

    # In proportion to a tenth of msm's 0.48 s for 2,224 spans.
    return Trial(
        lambda: mc.fit_rates(data, "visits", CAV_MOVES).table(),
        agree=near_the_truth,
        max_seconds=21,
    )


def queue(size):
    return sparse.diags_array([1.0, 1.2], offsets=[1, -1], shape=(size, size), format="csr")


def network(size, links=5):
    random, tails = np.random.default_rng(size), np.arange(size).repeat(links)
    heads = (tails + random.integers(1, size, len(tails))) % size
    return sparse.csr_array((random.random(len(tails)), (tails, heads)))


def distribution_race(rates, time):
    """Each side starts from the generator, and from the first state."""
    generator = rates - sparse.diags_array(rates.sum(axis=1))
    start = np.eye(1, rates.shape[0])[0]
    return Trial(
        lambda: mc.ContinuousChain(generator).distribution(0, time).to_numpy(),
        lambda: expm_multiply(generator.T * time, start),
        "SciPy's expm_multiply",
        lambda ours, theirs: np.allclose(ours, theirs, 1e-9, 1e-14),
        2,
    )


for shape, make in {
    "a queue": lambda: queue(100_000),
    "two queues": lambda: sparse.kronsum(queue(400), queue(250), "csr"),
    "a random network": lambda: network(100_000),
}.items():
    for time in (10, 100):
        case(f"library: distribution at time {time}, {shape} of 100,000 sparse states")(
            lambda make=make, time=time: distribution_race(make(), time)
        )


def jump_race(size):
    steps = dense(size)
    chain = mc.ContinuousChain(steps.matrix - np.eye(size))

    def same_shares(ours, theirs):
        """The rates are those of the steps, made at the ticks of a Poisson clock."""
        spent = np.bincount(ours.state.cat.codes[:-1], np.diff(ours.time)) / ours.time.iloc[-1]
        return np.allclose(spent, np.bincount(theirs.codes) / len(theirs), 0.03)

    return Trial(
        lambda: chain.walk(STEPS, seed=1),
        lambda: steps.walk(STEPS, seed=2),
        "our walk in steps",
        same_shares,
        0.5,
    )


for size in (4, 50):
    case(f"library: walk, 10 million jumps, {size} states")(lambda size=size: jump_race(size))
