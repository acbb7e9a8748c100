"""Metropolis, Gibbs and the gallery. No peer library has them, so the peers are a notebook's."""

import numpy as np

from benchmarks.cases import Trial, case
from markov_core import MarkovChain
from markov_core.examples.gallery import GALLERY
from markov_core.mcmc.gibbs import gibbs
from markov_core.mcmc.metropolis import metropolis


def random_problem(size):
    random = np.random.default_rng(1)
    return random.random(size), MarkovChain(random.dirichlet(np.ones(size), size))


def numpy_metropolis(weights, proposal):
    flows = weights[:, None] * proposal
    matrix = proposal * np.minimum(1, flows.T / flows)
    np.fill_diagonal(matrix, 0)
    np.fill_diagonal(matrix, 1 - matrix.sum(axis=1))
    return matrix


def same_matrix(sampler, matrix):
    return np.allclose(sampler.chain.matrix, matrix)


@case("library: Metropolis chain, 7 states, exact")
def islands():
    return Trial(
        lambda: metropolis(range(1, 8)),
        agree=lambda sampler: np.isclose(sampler.acceptance_rate, 0.75),
    )


@case("library: Metropolis chain, 2,000 dense states")
def dense():
    weights, proposal = random_problem(2_000)
    return Trial(
        lambda: metropolis(weights, proposal),
        lambda: numpy_metropolis(weights, proposal.matrix),
        "NumPy formula, unchecked",
        same_matrix,
    )


@case("library: Metropolis chain, 20,000 states in a line")
def line():
    weights = np.random.default_rng(1).random(200_000)
    few = weights[:20_000]
    return Trial(
        lambda: metropolis(few),
        agree=lambda sampler: np.allclose(few @ sampler.chain.matrix, few),
        tenfold=lambda: lambda: metropolis(weights),
    )


@case("library: Metropolis run with proposals, 30 states, 100,000 steps")
def run():
    weights, proposal = random_problem(30)
    sampler, steps = metropolis(weights, proposal), 100_000

    def loop():
        rows, cumulative = proposal.matrix, proposal.matrix.cumsum(axis=1)
        here, moves = 0, 0
        for first, second in np.random.default_rng(1).random((steps, 2)).tolist():
            there = cumulative[here].searchsorted(first)
            if second * weights[here] * rows[here, there] < weights[there] * rows[there, here]:
                here, moves = there, moves + (there != here)
        return moves / steps

    return Trial(
        lambda: sampler.run(steps, seed=1),
        loop,
        "Python loop",
        lambda ours, rate: abs(ours.accepted.mean() - rate) < 0.02,
        target=2,
        tenfold=lambda: lambda: sampler.run(10 * steps, seed=1),
    )


@case("library: Gibbs sweep, 40 by 40 table")
def sweep():
    table = np.random.default_rng(1).random((40, 40))

    def product_of_updates():
        same = np.eye(40)
        new_row = np.einsum("kj,jl,i->ijkl", table / table.sum(axis=0), same, np.ones(40))
        new_column = np.einsum(
            "il,ik,j->ijkl", table / table.sum(axis=1)[:, None], same, np.ones(40)
        )
        return new_row.reshape(1600, -1) @ new_column.reshape(1600, -1)

    return Trial(lambda: gibbs(table, "sweep"), product_of_updates, "NumPy product", same_matrix)


@case("library: every gallery chain at its largest")
def gallery():
    def build_all():
        return [
            entry.chain(**{each.name: each.most for each in entry.parameters})
            for entry in GALLERY.values()
        ]

    return Trial(build_all, agree=lambda chains: all(c.is_exact for c in chains), max_seconds=0.5)
