"""Letters and rules: building from rules, sweeping a letter, and formulas."""

import tempfile
from pathlib import Path

import numpy as np
import sympy

from benchmarks.cases import Trial, case
from markov_core import ChainFamily

GRID_RULES = [
    ("x < N", "x + 1, y", "p/2"),
    ("x > 1", "x - 1, y", "(1 - p)/2"),
    ("y < N", "x, y + 1", "1/4"),
    ("y > 1", "x, y - 1", "1/4"),
]
GRID_FOR_STORM = """
dtmc
const int N = {side};
const double p = 0.4;
module walk
    x : [1..N] init 1;
    y : [1..N] init 1;
    [] true -> p/2 : (x'=min(x+1, N)) + (1-p)/2 : (x'=max(x-1, 1))
        + 1/4 : (y'=min(y+1, N)) + 1/4 : (y'=max(y-1, 1));
endmodule
"""
p, q = sympy.symbols("p q")


@case("library: chain from rules, 1,000 by 1,000 grid")
def grid(side=1_000):
    import stormpy

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "grid.pm")
        path.write_text(GRID_FOR_STORM.format(side=side))
        program = stormpy.parse_prism_program(str(path))

    def agree(chain, model):
        # Storm numbers the states as it finds them, but both begin with the corner.
        corner = sorted(entry.value for entry in model.transition_matrix.get_row(0))
        sizes = (len(chain), chain.sparse.nnz) == (model.nr_states, model.nr_transitions)
        return sizes and np.allclose(sorted(chain.sparse[[0]].data), corner)

    return Trial(
        lambda: ChainFamily.from_rules({"x": "1..N", "y": "1..N"}, GRID_RULES).at(N=side, p=0.4),
        lambda: stormpy.build_model(program),
        "Storm",
        agree,
        target=5,
    )


def dense_family(size):
    """Every cell is a different multiple of p, of q or of 1: as text, and as a SymPy generator."""
    random = np.random.default_rng(1)
    shares, kinds = random.integers(1, 10, (size, size)), random.integers(0, 3, (size, size))
    moves = sympy.Matrix(
        size, size, lambda i, j: int(i != j) * (p, q, sympy.S.One)[kinds[i, j]] * shares[i, j] / 200
    )
    cells = [["rest" if i == j else str(moves[i, j]) for j in range(size)] for i in range(size)]
    return ChainFamily(cells), moves - sympy.diag(*(moves * sympy.ones(size, 1)))


@case("library: sweep of 200 points, 10 dense states")
def sweep():
    (family, generator), values = dense_family(10), np.linspace(0.01, 1, 200)
    balance = np.array(generator.subs({p: 1, q: 0.5}), float).T
    balance[-1] = 1
    last = np.linalg.solve(balance, np.eye(10)[-1])[0]
    return Trial(
        lambda: family.sweep("p", values, lambda chain: chain.stationary()["0"], q=0.5),
        agree=lambda shares: np.isclose(shares.iloc[-1], last),
        max_seconds=0.1,
    )


def formulas(size):
    family, generator = dense_family(size)
    balance, unknowns = generator.T, sympy.symbols(f"x:{size}")
    balance[-1, :] = sympy.ones(1, size)

    def agree(ours, theirs):
        at = {p: sympy.Rational(2, 7), q: sympy.Rational(3, 11)}
        return [share.subs(at) for share in ours] == [share.subs(at) for share in theirs]

    def afresh(job):
        sympy.core.cache.clear_cache()
        return job()

    return Trial(
        lambda: afresh(family.stationary),
        lambda: afresh(lambda: sympy.linsolve((balance, sympy.eye(size)[:, -1]), unknowns).args[0]),
        "SymPy linsolve",
        agree,
        target=2,
    )


@case("library: stationary formulas in two letters, 5 dense states")
def small_formulas():
    return formulas(5)


@case("library: stationary formulas in two letters, 10 dense states")
def large_formulas():
    return formulas(10)
