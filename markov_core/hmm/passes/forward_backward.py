"""The forward and backward passes, compiled. They know nothing of what is emitted.

Rescaling keeps a row's total in range, but not each entry: a state 1e-400 times less likely than
the rest would become 0, and be lost when later observations call for it. So a row holds a *faint*
weight as its logarithm. That is negative, so the sign tells the two forms apart. A step multiplies
the plain entries alone, trusts each result so large that the faint ones could not have changed it,
and works out the others again in logarithms.

The backward pass reweights the forward rows, by
P(i at t | all) = Σ_j P(j at t + 1 | all) P(i at t | j at t + 1, observations up to t),
so it needs no emissions, no scaling and no second array.

The hot loops index whole tables, since a slice costs more than a step of a small model.
"""

import math

import numpy as np

from markov_core.numerics import Floats, Ints, kernel

Group = tuple[int, ...]
"""Its length, which Numba knows when it compiles, is how many rows of a table are taken at once."""

_TRUSTED = 2.0**-430
"""2^70 times the largest faint weight."""
_LOG_FAINT = math.log(2.0**-500)
_RESCALE_BELOW = 2.0**-200
_LOG_NEGLIGIBLE = -40.0
_LOG_UNDERFLOW = -746.0


@kernel()
def log_of(entry: float) -> float:
    """The logarithm of a weight, plain or faint."""
    return math.log(entry) if entry > 0 else entry if entry < 0 else -math.inf


@kernel()
def _entry_of(log: float) -> float:
    return math.exp(log) if log > _LOG_FAINT else log if log > -math.inf else 0.0


@kernel()
def _exp(log: float) -> float:
    """Spares the C library's slow way of reporting underflow."""
    return math.exp(log) if log > _LOG_UNDERFLOW else 0.0


@kernel()
def _log_add(a: float, b: float) -> float:
    high, low = max(a, b), min(a, b)
    return high + math.log(1 + math.exp(low - high)) if low - high > _LOG_NEGLIGIBLE else high


@kernel()
def _log_inflow(rows: Floats, t: int, log_moves: Floats, j: int) -> float:
    """The logarithm of what row `t` hands to state `j`, faint entries included."""
    total = -math.inf
    for i in range(rows.shape[1]):
        if rows[t, i] != 0 and log_moves[i, j] > -math.inf:
            total = _log_add(total, log_of(rows[t, i]) + log_moves[i, j])
    return total


@kernel()
def _normalise(rows: Floats, t: int) -> float:
    """Divide row `t` by its total, and return the logarithm of that total."""
    n, total = rows.shape[1], 0.0
    for j in range(n):
        total += max(rows[t, j], 0.0)
    log_total = log_of(total)
    if total < _TRUSTED:
        log_total = -math.inf
        for j in range(n):
            log_total = _log_add(log_total, log_of(rows[t, j]))
    for j in range(n):
        if rows[t, j] > 0 and total >= _TRUSTED:
            rows[t, j] /= total
        elif rows[t, j] != 0:
            rows[t, j] = _entry_of(log_of(rows[t, j]) - log_total)
    return log_total


@kernel()
def to_probabilities(rows: Floats) -> None:
    """Turn forward rows into plain distributions."""
    for t in range(len(rows)):
        total = 0.0
        for j in range(rows.shape[1]):
            total += max(rows[t, j], 0.0)
        for j in range(rows.shape[1]):
            entry = rows[t, j]
            rows[t, j] = entry / total if entry >= 0 else _exp(entry - math.log(total))


@kernel()
def below_peaks(logs: Floats) -> tuple[Floats, Floats]:
    """Each row less its largest entry, and those entries: so an outlier cannot underflow."""
    relative, peaks = np.empty(logs.shape), np.empty(len(logs))
    for t in range(len(logs)):
        peak = -math.inf
        for j in range(logs.shape[1]):
            peak = max(peak, logs[t, j])
        peaks[t] = peak = peak if peak > -math.inf else 0.0
        for j in range(logs.shape[1]):
            relative[t, j] = logs[t, j] - peak
    return relative, peaks


@kernel(inline="always")
def _product(group: Group, vector: Floats, table: Floats, out: Floats) -> None:
    """`out = vector @ table`, for a padded table."""
    if len(group) == 2:
        a, b = vector[0], vector[1]
        out[0], out[1] = a * table[0, 0] + b * table[1, 0], a * table[0, 1] + b * table[1, 1]
        return
    for number in range(len(table) // len(group)):
        first = number * len(group)
        for j in range(len(out)):
            total = out[j] if number else 0.0
            for i in range(len(group)):
                total += vector[first + i] * table[first + i, j]
            out[j] = total


@kernel(fastmath={"reassoc", "contract"})
def forward(
    group: Group,
    initial: Floats,
    moves: Floats,
    log_moves: Floats,
    places: Ints,
    logs: Floats,
    peaks: Floats,
    scaled: Floats,
    offsets: Ints,
    totals: Floats,
    rows: Floats,
) -> int:
    """Fill `rows[1:]` for one block of observations; `rows[0]` is the row before the block.

    Observation `t` has the log-likelihoods `peaks + logs` at `places[t]`, and `scaled` is
    `exp(logs)`. Each sequence's log-likelihood is added to `totals`. Returns the first impossible
    observation, or -1.
    """
    n, impossible = 2 if len(group) == 2 else len(initial), -1
    plain, inflows = np.zeros(len(moves)), np.zeros(len(moves))
    plain[:n] = np.maximum(rows[0], 0.0)
    for sequence in range(len(totals)):
        first, end, total = offsets[sequence], offsets[sequence + 1], 0.0
        for t in range(max(first, 0), min(end, len(places))):
            place, now, mass, least = np.uintp(places[t]), np.uintp(t + 1), 0.0, 1.0
            _product(group, plain, moves, inflows)
            for j in range(n):
                weight = (inflows[j] if t > first else initial[j]) * scaled[place, j]
                rows[now, j] = plain[j] = weight
                mass, least = mass + weight, weight if weight < least else least
            total += peaks[place]
            if least < _TRUSTED or mass < _RESCALE_BELOW or t == end - 1:
                for j in range(n):
                    if rows[now, j] < _TRUSTED and logs[place, j] > -math.inf:
                        log = (
                            _log_inflow(rows, t, log_moves, j) if t > first else log_of(initial[j])
                        )
                        rows[now, j] = _entry_of(log + logs[place, j])
                if mass < _RESCALE_BELOW or t == end - 1:
                    total += _normalise(rows, t + 1)
                    impossible = t if total == -math.inf and impossible < 0 else impossible
                for j in range(n):
                    plain[j] = max(rows[now, j], 0.0)
        totals[sequence] += total
    return impossible


@kernel(fastmath={"reassoc", "contract"})
def backward(
    group: Group,
    moves: Floats,
    moves_back: Floats,
    log_moves: Floats,
    offsets: Ints,
    copies: Floats,
    rows: Floats,
) -> Floats:
    """Turn forward rows into smoothed ones, and return the expected number of each move.

    `moves_back` is the transpose of `moves`. Each sequence counts `copies` times.
    """
    n, size = 2 if len(group) == 2 else rows.shape[1], len(moves)
    plain, ratios, shares = np.zeros(size), np.zeros(size), np.zeros(n)
    inflows, outflows = np.zeros(size), np.zeros(size)
    # The chance of each move is a common factor of `flows`, and is put in at the end.
    flows, faint_moves = np.zeros((n, n)), np.zeros((n, n))
    for sequence in range(len(copies)):
        first, end, count = offsets[sequence], offsets[sequence + 1], copies[sequence]
        to_probabilities(rows[max(first, end - 1) : end])
        for t in range(end - 2, first - 1, -1):
            now, after, doubt = np.uintp(t), np.uintp(t + 1), False
            for i in range(n):
                plain[i] = max(rows[now, i], 0.0)
                doubt |= rows[now, i] < 0
            _product(group, plain, moves, inflows)
            for j in range(n):
                ratios[j] = rows[after, j] * (1 / inflows[j]) if inflows[j] >= _TRUSTED else 0.0
                doubt |= inflows[j] < _TRUSTED
            _product(group, ratios, moves_back, outflows)
            if doubt:
                _share_faint(rows, t, log_moves, ratios, shares, faint_moves, count)
                for i in range(n):
                    rows[now, i] = plain[i] * outflows[i] + shares[i]
            else:
                for i in range(n):
                    rows[now, i] = plain[i] * outflows[i]
            for i in range(n if count else 0):
                weight = count * plain[i]
                for j in range(n):
                    flows[i, j] += weight * ratios[j]
    return flows * moves[:n, :n] + faint_moves


@kernel()
def _share_faint(
    rows: Floats,
    t: int,
    log_moves: Floats,
    ratios: Floats,
    shares: Floats,
    moved: Floats,
    copies: float,
) -> None:
    """The terms of a backward step that need logarithms: from a faint state, or to one."""
    shares[:] = 0.0
    for j in range(len(shares)):
        if rows[t + 1, j] > 0:
            trusted = ratios[j] > 0
            log_ratio = math.log(ratios[j] if trusted else rows[t + 1, j])
            log_ratio -= 0.0 if trusted else _log_inflow(rows, t, log_moves, j)
            for i in range(len(shares)):
                if log_moves[i, j] > -math.inf and (rows[t, i] < 0 or not trusted):
                    share = _exp(log_of(rows[t, i]) + log_moves[i, j] + log_ratio)
                    shares[i] += share
                    moved[i, j] += copies * share
