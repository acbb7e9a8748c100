"""Hidden Markov models with 20 symbols or normal emissions, beside hmmlearn's faster "scaling"."""

import math
from functools import partial

import numpy as np
import pandas as pd
from hmmlearn.hmm import CategoricalHMM, GaussianHMM

import markov_core as mc
from benchmarks.cases import Trial, case
from markov_core.examples.hidden import hidden_samples
from markov_core.hmm.fitting.counting import count_hmm
from markov_core.hmm.fitting.selection import compare_state_counts

SYMBOLS = 20
ITERATIONS = 3


def dense(n):
    random = np.random.default_rng(n)
    transition, emission = (random.dirichlet(np.ones(width), n) for width in (n, SYMBOLS))
    return mc.HiddenMarkovModel(transition, emission)


def normal(n):
    emissions = mc.NormalEmissions(np.linspace(0, 6, n), np.linspace(1, 2, n))
    return mc.HiddenMarkovModel(dense(n).transition, emissions)


def left_to_right(n):
    """States that were passed long ago are faint, which is our slow case."""
    transition = np.eye(n) * 0.9999 + np.eye(n, k=1) * 0.0001
    transition[-1, -1] = 1
    return mc.HiddenMarkovModel(transition, dense(n).emission, "0")


def peer_of(model):
    n = len(model.states)
    options = {"init_params": "", "implementation": "scaling", "n_iter": ITERATIONS, "tol": -np.inf}
    if model.symbols:
        peer = CategoricalHMM(n, **options)
        peer.emissionprob_ = model.emission
    else:
        peer = GaussianHMM(n, covars_prior=0, **options)
        peer.means_, peer.covars_ = model.emission[:, :1], model.emission[:, 1:] ** 2
    peer.startprob_, peer.transmat_ = model.initial, model.transition
    return peer


def observations_of(model, length):
    observed = model.simulate(length, seed=1).observed
    return observed.codes.astype(np.int64) if model.symbols else observed


# For each job: our method, the peer's, and whether their answers agree.
JOBS = {
    "likelihood": (mc.HiddenMarkovModel.log_likelihood, "score", math.isclose),
    "Viterbi": (
        mc.HiddenMarkovModel.viterbi,
        "decode",
        lambda ours, peer: math.isclose(ours.log_probability, peer[0]),
    ),
    "smoothing": (mc.HiddenMarkovModel.smooth, "predict_proba", np.allclose),
    "Baum-Welch": (
        partial(mc.HiddenMarkovModel.train, iterations=ITERATIONS, tolerance=0),
        "fit",
        lambda ours, peer: np.allclose(ours.model.transition, peer.transmat_),
    ),
}


def race(job, n, length, make=dense, form=np.asarray, sequences=1, target=None, grows=False):
    ours, peer, agree = JOBS[job]
    model = make(n)
    codes = observations_of(model, length)
    observed = form(codes) if sequences == 1 else codes.reshape(sequences, -1)
    lengths = [length // sequences] * sequences
    arrays = 0 if job == "likelihood" else 2
    return Trial(
        lambda: ours(model, observed),
        lambda: getattr(peer_of(model), peer)(codes[:, np.newaxis], lengths),
        "hmmlearn",
        agree,
        target,
        max_megabytes=2 + arrays * 8e-6 * length * n if form is np.asarray and target else None,
        tenfold=(lambda: partial(ours, model, np.tile(codes, 10))) if grows else None,
    )


def add(job, n, length, detail="", **options):
    noun = "normal values" if options.get("make") is normal else "symbols"
    name = f"library: HMM {job}, {n} states, {length:,} {noun}{detail}"
    case(name)(partial(race, job, n, length, **options))


for job in JOBS:
    for make in (dense, normal):
        add(job, 2, 1_000_000, make=make, target=2, grows=True)
        add(job, 8, 1_000_000, make=make, target=3)
        add(job, 32, 100_000, make=make, target=3)
    add(job, 2, 100)
add("smoothing", 2, 1_000_000, " in a Categorical", form=pd.Categorical, target=2)
add("likelihood", 8, 1_000_000, " in a list of strings", form=lambda c: list(map(str, c)))
add("Baum-Welch", 8, 200_000, " in 10,000 sequences", sequences=10_000, target=3)
add("smoothing", 8, 200_000, ", left to right", make=left_to_right)


@case("library: HMM filtering, 8 states, 1,000,000 symbols")
def filtering():
    model = dense(8)
    codes = observations_of(model, 1_000_000)
    last = peer_of(model).predict_proba(codes[-1_000:, np.newaxis])[-1]
    return Trial(lambda: model.filter(codes), agree=lambda ours: np.allclose(ours.iloc[-1], last))


@case("library: HMM simulation, 8 states, 20,000 symbols")
def simulation():
    model = dense(8)

    def agree(ours, peer):
        counts = np.bincount(ours.observed.codes), np.bincount(peer[0][:, 0])
        return np.allclose(*counts, atol=300)

    sample = partial(peer_of(model).sample, 20_000, random_state=1)
    return Trial(lambda: model.simulate(20_000, seed=1), sample, "hmmlearn", agree)


@case("library: HMM counting known states, 8 states, 1,000,000 symbols")
def counting():
    model = dense(8)
    hidden, observed = model.simulate(1_000_000, seed=1)
    return Trial(
        lambda: count_hmm(observed, hidden),
        agree=lambda ours: np.allclose(ours.model.emission, model.emission, atol=0.01),
    )


@case("library: HMM fit with 9 restarts, 2 states, 5,000 symbols")
def restarts():
    codes = observations_of(hidden_samples()["Dishonest casino"].model, 5_000)[:, np.newaxis]

    def peer():
        options = {"n_iter": 500, "tol": 1e-6, "implementation": "scaling"}
        fits = (CategoricalHMM(2, random_state=seed, **options).fit(codes) for seed in range(9))
        return max(fit.score(codes) for fit in fits)

    return Trial(
        lambda: mc.fit_hmm(codes, 2, seed=1),
        peer,
        "hmmlearn",
        lambda ours, best: ours.log_likelihood > best - 0.01,
    )


@case("library: HMM number of states, up to 4, 5,000 symbols")
def state_counts():
    codes = observations_of(hidden_samples()["Dishonest casino"].model, 5_000)
    return Trial(
        lambda: compare_state_counts(codes, 4, seed=1), agree=lambda ours: ours["BIC"].idxmin() == 2
    )
