"""Chains to test on, and textbook linear algebra in fractions to check the answers against."""

import math
from fractions import Fraction

import numpy as np
from scipy import sparse

from markov_core import MarkovChain


def typed(text):
    """A chain on A, B, C, ... from rows with `;` between them."""
    rows = [row.split() for row in text.split(";")]
    return MarkovChain(rows, list("ABCDEFGH"[: len(rows)]))


def line(ups):
    """A walk with these chances of going up, and else down, which stays put at the ends."""
    ups = np.asarray(ups, dtype=float)
    stays = np.r_[1 - ups[0], np.zeros(len(ups) - 2), ups[-1]]
    return sparse.diags_array([ups[:-1], 1 - ups[1:], stays], offsets=[1, -1, 0], format="csr")


def drifting_line(size, up):
    return line(np.full(size, up))


def grid(side, up, dimensions=2):
    """A drifting line along each axis, one axis moving at a time."""
    whole = axis = drifting_line(side, up)
    for _ in range(dimensions - 1):
        whole = sparse.kronsum(whole, axis, format="csr")
    return whole / dimensions


def normalised(weights):
    return sparse.csr_array(sparse.diags_array(1 / weights.sum(axis=1)) @ weights)


def random_links(size, links=10, seed=0):
    """Random links from each state, one of them to the next so that all states communicate."""
    random = np.random.default_rng(seed)
    heads = np.c_[random.integers(0, size, (size, links - 1)), (np.arange(size) + 1) % size]
    places = np.repeat(np.arange(size), links), heads.ravel()
    return normalised(sparse.csr_array((random.random(size * links), places), (size, size)))


def random_rows(seed, tiny=30):
    """Up to 7 rows of fractions: often reducible or periodic, with entries down to 10^-tiny."""
    random = np.random.default_rng(seed)
    size, period = int(random.integers(1, 8)), int(random.choice([1, 1, 2, 3]))
    rows = []
    for state in range(size):
        allowed = [to for to in range(size) if (to - state - 1) % period == 0] or [state]
        weights = [Fraction(0)] * size
        for to in random.choice(allowed, random.integers(1, 5)):
            scale = int(random.choice([0, 0, random.integers(tiny + 1)]))
            weights[to] = Fraction(int(random.integers(1, 10)), 10**scale)
        rows.append([weight / sum(weights) for weight in weights])
    return rows


def solve(rows, wanted):
    """Gauss-Jordan elimination, subtractions and all."""
    table = [[*map(Fraction, row), Fraction(last)] for row, last in zip(rows, wanted, strict=True)]
    for at in range(len(table)):
        table[at:] = sorted(table[at:], key=lambda row: not row[at])
        pivot = [entry / table[at][at] for entry in table[at]]
        table = [[x - row[at] * y for x, y in zip(row, pivot, strict=True)] for row in table]
        table[at] = pivot
    return [row[-1] for row in table]


def reach(rows, stops=()):
    """For each state, the set that it can get to without going on from a stop."""
    found = [{at} for at in range(len(rows))]
    for _ in rows:
        for states in found:
            states |= {to for at in states - set(stops) for to, p in enumerate(rows[at]) if p}
    return found


def first_step(rows, unknown, constants):
    """x = constants + P x on the unknown states, and x = constants on the others."""
    system = [
        [(at == to) - (p if at in unknown else 0) for to, p in enumerate(row)]
        for at, row in enumerate(rows)
    ]
    return solve(system, constants)


def chances(rows, targets, avoid=frozenset()):
    hopeful = {at for at, to in enumerate(reach(rows, avoid)) if to & targets}
    return first_step(rows, hopeful - targets, [at in targets for at in range(len(rows))])


def times_given_arrival(rows, targets):
    """The mean and the variance from each state."""
    hope = chances(rows, targets)
    unknown = {at for at, h in enumerate(hope) if h} - targets
    firsts = first_step(rows, unknown, [h * (at in unknown) for at, h in enumerate(hope)])
    gains = [(2 * firsts[at] - h) * (at in unknown) for at, h in enumerate(hope)]
    moments = list(zip(hope, firsts, first_step(rows, unknown, gains), strict=True))
    return (
        [first / h if h else math.inf for h, first, _ in moments],
        [second / h - (first / h) ** 2 if h else math.inf for h, first, second in moments],
    )


def times(rows, targets):
    pairs = zip(times_given_arrival(rows, targets)[0], chances(rows, targets), strict=True)
    return [mean if hope == 1 else math.inf for mean, hope in pairs]


def closed_classes(rows):
    found = reach(rows)
    closed = [to for at, to in enumerate(found) if all(at in found[other] for other in to)]
    return sorted({tuple(sorted(states)) for states in closed})


def stationary(rows, members):
    system = [[(at == to) - rows[at][to] for at in members] for to in members[1:]]
    shares = dict(
        zip(members, solve([*system, [1] * len(members)], [0] * len(system) + [1]), strict=True)
    )
    return [shares.get(at, Fraction(0)) for at in range(len(rows))]


def assert_close(found, expected, relative=1e-12):
    """Each entry is right to this relative error, with the conventions for the float range."""
    largest = np.finfo(float).max
    wanted = [float(x if x == math.inf else min(x, Fraction(largest))) for x in np.ravel(expected)]
    np.testing.assert_allclose(np.ravel(found), wanted, relative, 1e-312, equal_nan=False)
