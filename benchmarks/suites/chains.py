"""Questions about a chain, each timed from a raw array to the answer."""

import numpy as np
from scipy import sparse

from benchmarks.cases import Trial, case
from markov_core import MarkovChain, fit
from markov_core.document.chain_model import ChainModel
from markov_core.views.analyse import hitting
from tests.chain.oracle import drifting_line, grid, random_links


def dense(size):
    weights = np.random.default_rng(size).random((size, size))
    return weights / weights.sum(axis=1, keepdims=True)


def absorbing(size):
    matrix = dense(size)
    matrix[:2] = np.eye(size)[:2]
    return matrix


def close(ours, peers):
    return np.allclose(np.asarray(ours), peers, rtol=1e-7, atol=0)


def deeptime():
    from deeptime.markov.tools import analysis

    return analysis


def quantecon(matrix):
    from quantecon import MarkovChain

    return MarkovChain(matrix)


def race(name, make, ours, peer=None, peer_name="", agree=close, larger=None, **targets):
    """`ours` takes a fresh chain, and `peer` the raw matrix."""

    @case(f"library: {name}")
    def trial():
        def job(matrix):
            return lambda: ours(MarkovChain(matrix))

        matrix = make()
        return Trial(
            job(matrix),
            peer and (lambda: peer(matrix)),
            peer_name,
            agree,
            tenfold=larger and (lambda: job(larger())),
            **targets,
        )


def by_deeptime(matrix):
    return deeptime().stationary_distribution(matrix)


def by_quantecon(matrix):
    return quantecon(matrix).stationary_distributions[0]


def mixing_by_steps(matrix):
    settled, power, steps = by_deeptime(matrix), matrix, 1
    while np.abs(power - settled).sum(axis=1).max() > 0.5:
        power, steps = power @ matrix, steps + 1
    return steps


def passages_by_inverse(matrix):
    shares = by_deeptime(matrix)
    inverse = np.linalg.inv(np.eye(len(matrix)) - matrix + shares)
    return (inverse.diagonal() - inverse + np.eye(len(matrix))) / shares


def absorption_by_solve(matrix):
    return np.linalg.solve(np.eye(len(matrix) - 2) - matrix[2:, 2:], matrix[2:, :2])


stationary = MarkovChain.stationary
for size, targets in ((5, (None, None, None)), (2_000, (2, 10, 1))):
    states = f"{size:,} dense states"

    def make(size=size):
        return dense(size)

    race(f"stationary, {states}", make, stationary, by_deeptime, "deeptime", target=targets[0])
    race(
        f"stationary by GTH, {states}",
        make,
        stationary,
        by_quantecon,
        "QuantEcon",
        target=targets[1],
    )
    race(
        f"hitting times, {states}",
        make,
        lambda chain: chain.hitting_times(3),
        lambda matrix: deeptime().mfpt(matrix, 3),
        "deeptime",
        target=targets[2],
    )
    race(
        f"A before B, {states}",
        make,
        lambda chain: chain.hitting_probabilities(3, avoid=1),
        lambda matrix: deeptime().committor(matrix, [1], [3]),
        "deeptime",
    )
    race(
        f"classes and periods, {states}",
        lambda size=size: absorbing(size),
        lambda chain: len(chain.classes()),
        lambda matrix: quantecon(matrix).num_communication_classes,
        "QuantEcon",
    )
    race(
        f"reversibility, {states}",
        make,
        MarkovChain.is_reversible,
        lambda matrix: deeptime().is_reversible(matrix),
        "deeptime",
    )

race(
    "stationary, 100,000 states with 10 random links",
    lambda: sparse.csr_matrix(random_links(100_000)),
    stationary,
    # Its default mode factorises the matrix, which does not finish.
    lambda matrix: deeptime().stationary_distribution(matrix, mode="eigenvector"),
    "deeptime",
    target=2,
    max_megabytes=500,
)
race(
    "hitting times, 100,000 states with 10 random links",
    lambda: random_links(100_000),
    lambda chain: (1 + chain.matrix[[0]] @ chain.hitting_times(0)) * chain.stationary()["0"],
    agree=lambda kac: close(kac, 1),
)
race(
    "stationary, a line of 100,000 states with drift",
    lambda: drifting_line(100_000, 0.4),
    stationary,
    agree=lambda shares: close(shares.iloc[:1_000], (2 / 3) ** np.arange(1_000) / 3),
    larger=lambda: drifting_line(1_000_000, 0.4),
)
race(
    "hitting times, a line of 100,000 states",
    lambda: sparse.csr_matrix(drifting_line(100_000, 0.5)),
    lambda chain: chain.hitting_times(0),
    lambda matrix: deeptime().mfpt(matrix, 0),
    "deeptime",
)
race(
    "stationary, a grid of 316 by 316",
    lambda: grid(316, 0.5),
    stationary,
    agree=lambda shares: close(shares, 316**-2),
)
race(
    "distribution at step 10^9, 500 dense states",
    lambda: dense(500),
    lambda chain: chain.distribution(0, 10**9),
    lambda matrix: np.linalg.matrix_power(matrix, 10**9)[0],
    "NumPy",
    agree=lambda ours, peers: close(ours, peers / peers.sum()),
)
race(
    "eigenvalues, a line of 500 states",
    lambda: drifting_line(500, 0.5).toarray(),
    lambda chain: abs(chain.eigenvalues()[:9]),
    lambda matrix: abs(deeptime().eigenvalues(matrix)[:9]),
    "deeptime",
)
race(
    "mixing time, a line of 100 states",
    lambda: drifting_line(100, 0.5).toarray(),
    MarkovChain.mixing_time,
    mixing_by_steps,
    "NumPy",
)
race(
    "all passage times, 500 dense states",
    lambda: dense(500),
    MarkovChain.passage_times,
    passages_by_inverse,
    "NumPy",
)
race(
    "absorption, 2,000 dense states",
    lambda: absorbing(2_000),
    lambda chain: chain.absorption_probabilities().iloc[2:],
    absorption_by_solve,
    "NumPy",
)
race(
    "discounted rewards, 2,000 dense states",
    lambda: dense(2_000),
    lambda chain: chain.expected_rewards(np.arange(2_000.0), discount=0.9),
    lambda matrix: np.linalg.solve(np.eye(2_000) - 0.9 * matrix, np.arange(2_000.0)),
    "NumPy",
)
race(
    "wait for a run of 90 heads",
    lambda: np.full((2, 2), 0.5),
    lambda chain: chain.pattern_waiting_time([0] * 90),
    agree=lambda wait: close(wait, 2.0**91),
)
race(
    "stationary as fractions, 12 states",
    lambda: [
        [
            f"{1 + (row * column + row) % 12}/{sum(1 + (row * at + row) % 12 for at in range(12))}"
            for column in range(12)
        ]
        for row in range(12)
    ],
    lambda chain: (chain.stationary(exact=True).to_numpy(), chain.entries(exact=True)),
    agree=lambda found: sum(found[0]) == 1 and (found[0] @ found[1] == found[0]).all(),
)


def bridge_by_powers(matrix):
    there, back = (np.linalg.matrix_power(matrix, steps) for steps in (10, 20))
    return there[0] * back[:, 1] / (there[0] @ back[:, 1])


race(
    "a step given two others, 2,000 dense states",
    lambda: dense(2_000),
    lambda chain: chain.distribution(0, 10, given={30: 1}),
    bridge_by_powers,
    "NumPy",
)
race(
    "merging a line of 100,000 states in mirror pairs",
    lambda: drifting_line(100_000, 0.5),
    lambda chain: chain.lumped({at: [at, 99_999 - at] for at in range(50_000)}),
    agree=lambda folded: abs(folded.matrix - drifting_line(50_000, 0.5)).max() < 1e-15,
)


@case("library: Will it get there?, a fit of 15,601 states")
def hitting_in_a_fit():
    fitted = fit(list(np.random.default_rng(0).choice(list("ACGT"), 50_000)), order=7).chain

    def job():
        answer = hitting.answer(ChainModel.of(fitted), hitting.HittingSettings())
        return answer.numbers["Mean time"], answer.picture[0].blocks

    mean = fitted.hitting_times(fitted.states[-1]).iloc[0]
    return Trial(job, agree=lambda found: close(found[0], mean), max_seconds=0.5)
