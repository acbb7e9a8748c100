"""Matrices to and from CSV."""

import numpy as np

import markov_core as mc
from benchmarks.cases import Trial, case
from markov_core.files.export.matrix_file import matrix_to_csv


def smoothed_chain(states):
    steps = np.random.default_rng(1).integers(0, states, 60 * states)
    return mc.fit(steps, pseudocount=1).chain


@case("library: matrix as CSV, 3,000 states with a pseudocount")
def dense_csv(states=3_000):
    chain = smoothed_chain(states)
    return Trial(
        lambda: matrix_to_csv(chain),
        lambda: chain.to_frame().to_csv().encode(),
        "pandas",
        agree=lambda ours, _: (mc.read_matrix(ours).sparse != chain.sparse).nnz == 0,
    )


@case("library: a log of 5 million rows is refused as a matrix")
def log_as_matrix(rows=5_000_000):
    log = b"user,when,page\n" + b"u1234,2024-01-05 10:00:00,home\n" * rows

    def message():
        try:
            mc.read_matrix(log)
        except mc.MarkovError as error:
            return str(error)

    return Trial(message, agree=lambda text: "Fit page" in text, max_seconds=1)
