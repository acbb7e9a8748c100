"""A small job for each compiled kernel, so that it is compiled or loaded before it is needed."""

import numpy as np
from scipy import sparse

import markov_core as mc
from markov_core.estimation.contexts import count_windows
from markov_core.examples.hidden import hidden_samples
from markov_core.examples.lessons import LESSONS
from markov_core.examples.samples import SAMPLES
from markov_core.files.sequences.counting_sort import counting_sort
from markov_core.hmm.trellis import trellis


def rehearse() -> None:
    """In the order in which a visitor is likely to meet them."""
    mc.MarkovChain([[0.5, 0.5], [0.5, 0.5]]).walk(200, seed=1)
    mc.ContinuousChain([[0, 1], [1, 0]]).walk(200, seed=1)
    mc.metropolis([1, 2]).run(5, seed=1)
    for sample in SAMPLES.values():
        result = mc.fit(mc.read_sequences(sample.source, **vars(sample.choices)))
        result.check_independence()
        result.check_spells()
    log = mc.fit(mc.read_sequences(b"user,day,page\n1,2,a\n2,1,b\n1,1,b\n2,2,b"))
    log.check_against(log.chain)
    counting_sort(np.zeros(2, np.int32), np.zeros(2))
    timed = mc.read_sequences(
        b"day,pump\n0,up\n7,up\n8,down\n9,down\n21,up\n23,up", time="day", gaps=False
    )
    mc.fit_rates(timed, "visits")
    mc.fit_rates(timed, "changes").prevalence()
    for unit in ("word", "character"):
        model = mc.fit_text('"Mr. A ran," I said. ' * 5, 6, unit, "kneser-ney")
        model.explain(prompt="I")
        model.probability("a")
    count_windows(np.arange(9, dtype=np.int32), 2**20, 3)
    hmm = hidden_samples()["Umbrella"].model
    seen = hmm.simulate(9, seed=1).observed
    for decode in (hmm.filter, hmm.smooth, hmm.viterbi):
        decode(seen)
    trellis(hmm, seen, False)
    hmm.train(seen, 1)
    levels = [0.5, 1.0, 3.0]
    mc.fit_hmm(levels, 3, emission="normal", restarts=1, iterations=1).model.viterbi(levels)
    mc.MarkovChain([[1.0, 1e-305], [0.0, 1.0]]).hitting_times(1)
    mc.ContinuousChain(np.eye(300, k=1)).distribution(0, 1)
    mc.MarkovChain(sparse.eye_array(5_001)).limit(0)
    for lesson in LESSONS.values():
        lesson()


if __name__ == "__main__":
    rehearse()
