"""Every chain question of the shared textbook problems, in floats and where possible exactly."""

import json
from fractions import Fraction

import numpy as np
import pytest

import markov_core as mc
from tests.harness import SHARED

FILE = SHARED / "cases" / "problems.json"
PROBLEMS = json.loads(FILE.read_text(encoding="utf-8")) if FILE.exists() else []
# These are about data or a sampler, and are tested with fitting and Metropolis.
NOT_ABOUT_THE_CHAIN = {
    "transition_counts",
    "observed_overlapping_windows",
    "G_test_order0_vs_order1",
    "expected_vowel_pairs_if_independent",
    "removal_effect",
    "attribution_share",
    "acceptance_rate",
}
QUESTIONS = [
    pytest.param(problem, question, kind, id=f"{problem['id']}-{number}-{kind}")
    for problem in PROBLEMS
    if problem["kind"] == "chain"
    for number, question in enumerate(problem["questions"])
    if (kind := question["args"].get("what", question["ask"])) not in NOT_ABOUT_THE_CHAIN
]


def pattern_probability(chain, args, exact):
    pattern = args["pattern"]
    if "before" in args:
        return chain.pattern_race(pattern, args["before"], exact=exact)["pattern"]
    if "at_least_once_within" in args:
        return chain.pattern_within(pattern, args["at_least_once_within"])
    if args["start"] == "given_first_symbol":
        return chain.pattern_given_first(pattern, exact=exact)
    return chain.pattern_probability(pattern, exact=exact)


ANSWERS = {
    "distribution": lambda c, a, e: c.distribution(
        a.get("start") or a["initial"], a["steps"], exact=e
    ),
    "probability": lambda c, a, e: c.power(a["steps"], exact=e).loc[a["from"], a["to"]],
    "stationary": lambda c, a, e: c.stationary(exact=e)[a.get("state", list(c.states))],
    "mixing_time": lambda c, a, e: c.mixing_time(a["epsilon"]),
    "reversible": lambda c, a, e: c.is_reversible(),
    "period": lambda c, a, e: c.period(),
    "second_eigenvalue": lambda c, a, e: np.real_if_close(c.eigenvalues()[1]),
    "mean_first_passage": lambda c, a, e: c.passage_times(exact=e),
    "absorption_time": lambda c, a, e: c.absorption_times(exact=e)[a["from"]],
    "absorption_probability": lambda c, a, e: c.absorption_probabilities(exact=e).loc[
        a["from"], a["into"]
    ],
    "fundamental_matrix": lambda c, a, e: c.expected_visits(exact=e).loc[
        a["transient"], a["transient"]
    ],
    "minimum_steps_to_absorption": lambda c, a, e: c.fewest_steps(c.absorbing_states())[a["start"]],
    "median_steps_to_absorption": lambda c, a, e: c.hitting_quantiles(
        c.absorbing_states(), a["start"], 0.5
    ),
    "pattern_probability": pattern_probability,
    "pattern_waiting_time": lambda c, a, e: c.pattern_waiting_time(a["pattern"], exact=e),
}


@pytest.mark.parametrize(("problem", "question", "kind"), QUESTIONS)
def test_textbook_problem(problem, question, kind):
    args = question["args"]
    chain = mc.MarkovChain(problem[args.get("use", "matrix")], problem["states"])
    found = np.ravel(ANSWERS[kind](chain, args, False))
    np.testing.assert_allclose(found, np.ravel(question["answer"]), rtol=1e-12)
    if "published" in question:
        tolerance = question.get("published_abs_tol", 0)
        np.testing.assert_allclose(found, np.ravel(question["published"]), 0, tolerance)
    if "exact" in question and kind != "second_eigenvalue":
        exact = np.ravel(ANSWERS[kind](chain, args, True)).tolist()
        assert exact == [Fraction(text) for text in np.ravel(question["exact"])]
        assert {type(value) for value in exact} == {Fraction}


def test_four_threes_in_the_fitted_chain(shared):
    chain = mc.fit((shared / "data" / "markov_random4.txt").read_text().split()).chain
    assert chain.pattern_probability([3, 3, 3, 3], exact=True) == Fraction(235640832, 16061291005)
