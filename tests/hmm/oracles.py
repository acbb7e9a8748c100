"""Answers worked out apart from the code under test, and models to ask about."""

import decimal
import math
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
from hmmlearn.hmm import CategoricalHMM, GaussianHMM, PoissonHMM

from markov_core import HiddenMarkovModel, NormalEmissions, PoissonEmissions

H = HiddenMarkovModel(
    [["9/10", "1/10"], ["1/5", "4/5"]],
    [["3/4", "1/4"], ["1/4", "3/4"]],
    ["1/2", "1/2"],
    states=["A", "B"],
    symbols=["x", "y"],
)


def random_model(random, n, m, rough=False):
    """A rough model has zeros, and entries as small as 1e-320."""

    def rows(count, width):
        table = random.dirichlet(np.ones(width), count)
        if rough:
            sizes = [1, 1, 1, 0, 0, 1e-20, 1e-60, 1e-125, 1e-140, 1e-160, 1e-300, 1e-320]
            table *= random.choice(sizes, table.shape)
            table[np.arange(count), random.integers(width, size=count)] += 1
        return table / table.sum(axis=1, keepdims=True)

    return HiddenMarkovModel(rows(n, n), rows(n, m), rows(1, n)[0])


def random_numeric(random, n, kind):
    means, deviations = random.uniform(1, 12, n), random.uniform(0.5, 3, n)
    emissions = NormalEmissions(means, deviations) if kind == "normal" else PoissonEmissions(means)
    chain = random_model(random, n, 1)
    return HiddenMarkovModel(chain.transition, emissions, chain.initial)


def peer_of(model, **options):
    n, m = model.emission.shape
    if model.emissions.kind == "normal":
        peer = GaussianHMM(n, init_params="", covars_prior=0, **options)
        peer.means_, peer.covars_ = model.emission[:, :1].copy(), model.emission[:, 1:] ** 2
    elif model.emissions.kind == "poisson":
        peer = PoissonHMM(n, init_params="", **options)
        peer.lambdas_ = model.emission.copy()
    else:
        peer = CategoricalHMM(n, n_features=m, init_params="", **options)
        peer.emissionprob_ = model.emission.copy()
    peer.startprob_, peer.transmat_ = model.initial.copy(), model.transition.copy()
    return peer


def every_path(model, codes):
    """The exact probability of each path together with the symbols. None is a missing symbol."""
    joint = {}
    for path in product(range(len(model.states)), repeat=len(codes)):
        factors = [model.initial[path[0]], *(model.transition[move] for move in pairwise(path))]
        emitted = zip(path, codes, strict=True)
        factors += [model.emission[state, code] for state, code in emitted if code is not None]
        joint[path] = math.prod(map(Fraction, factors))
    return joint


def log(fraction):
    return math.log(fraction.numerator) - math.log(fraction.denominator)


def unscaled(model, codes):
    """The textbook recursions in decimals, which cannot underflow; None if impossible.

    Gives the log-likelihood, the filtered and smoothed rows, and the expected moves and emissions.
    """
    with decimal.localcontext(Emin=decimal.MIN_EMIN):
        exact = np.vectorize(decimal.Decimal, otypes=[object])
        moves, emits = exact(model.transition), exact(model.emission).T[codes]
        alpha, beta = [exact(model.initial) * emits[0]], [exact(np.ones(len(moves)))]
        for ahead, behind in zip(emits[1:], emits[:0:-1], strict=True):
            alpha.append(alpha[-1] @ moves * ahead)
            beta.append(moves @ (behind * beta[-1]))
        alpha, beta = np.array(alpha), np.array(beta[::-1])
        total = alpha[-1].sum()
        if not total:
            return None
        smoothed = alpha * beta / total
        moved = moves * (alpha[:-1].T @ (emits * beta)[1:]) / total
        emitted = smoothed.T @ np.eye(len(model.symbols), dtype=object)[codes]
        tables = alpha / alpha.sum(axis=1, keepdims=True), smoothed, moved, emitted
        return float(total.ln()), *(table.astype(float) for table in tables)
