"""Small chains on which other tools go wrong."""

import math
from fractions import Fraction

import pytest

import markov_core as mc
from tests.chain.oracle import assert_close, drifting_line, typed


def fractions(text):
    return [Fraction(word) for word in text.split()]


def assert_both_ways(question, expected, *arguments, **options):
    assert_close(question(*arguments, **options), expected)
    assert question(*arguments, exact=True, **options).to_numpy().ravel().tolist() == expected


def test_passage_and_return():
    chain = typed("1/2 1/2 0; 1/4 1/4 1/2; 1 0 0")
    assert_both_ways(chain.stationary, fractions("1/2 1/3 1/6"))
    assert_both_ways(chain.hitting_times, [5, 3, 0], "C")
    assert_both_ways(chain.return_times, [2, 3, 6])


def test_two_stationary_distributions():
    chain = typed("1/4 1/4 0 1/2; 0 0 1 0; 0 1/2 1/2 0; 0 0 0 1")
    assert_both_ways(chain.stationary_distributions, fractions("0 1/3 2/3 0  0 0 0 1"))
    assert_both_ways(chain.limit, fractions("0 1/9 2/9 2/3"), "A")
    with pytest.raises(mc.MarkovError, match="2 closed classes, those of “B” and “D”"):
        chain.stationary()


def test_nearly_uncoupled():
    e, half = Fraction(1, 10**17), Fraction(1, 2)
    rows = [
        [half, half, 0, 0],
        [half, half - e, e, 0],
        [0, 3 * e, half - 3 * e, half],
        [0, 0, half, half],
    ]
    chain = mc.MarkovChain(rows)
    assert_both_ways(chain.stationary, fractions("3/8 3/8 1/8 1/8"))
    # The halves swap at rates e/2 and 3e/2.
    assert chain.spectral_gap() == pytest.approx(2e-17, rel=1e-8, abs=0)
    assert chain.mixing_time() == pytest.approx(math.log(3) / 2e-17, rel=1e-10)


def test_walk_with_drift():
    chain = mc.MarkovChain(drifting_line(30, 0.1))
    assert_close(chain.stationary()["29"], 1.88718599007406e-28)
    assert_close(chain.hitting_times(29)["0"], 6.62361848050253e27)
    assert_close(chain.passage_times().loc["0", "29"], 6.62361848050253e27)


def test_period_two():
    chain = typed("0 1 0; 1/3 0 2/3; 0 1 0")
    assert chain.classes() == [(("A", "B", "C"), True, 2)]
    assert_both_ways(chain.stationary, fractions("1/6 1/2 1/3"))
    assert_close(chain.distribution("A", 10**9), fractions("1/3 0 2/3"))
    assert_close(chain.distribution("A", 10**9 + 1), [0, 1, 0])
    with pytest.raises(mc.MarkovError, match="period 2"):
        chain.mixing_time()


def test_aperiodic_without_a_self_loop():
    chain = typed("0 1 0; 0 0 1; 1/2 1/2 0")
    assert chain.is_ergodic()
    assert_both_ways(chain.stationary, fractions("1/5 2/5 2/5"))


def test_a_cycle_is_not_reversible():
    chain = typed("0 1 0; 0 0 1; 1 0 0")
    assert not chain.is_reversible()
    assert chain.imbalance() == ("A", "B", pytest.approx(1 / 3), 0)


@pytest.mark.parametrize(
    ("text", "stationary", "noted"),
    [
        (".333 .333 .333; .5 .25 .25; .2 .2 .6", "15/47 12/47 20/47", True),
        (".7 .2 .1; .7 .2 .1; .7 .2 .1", "7/10 2/10 1/10", False),
        (".9 .3; .1 .7", "3/4 1/4", True),
        (".5 .4; .5 .6", "4/9 5/9", True),
    ],
)
def test_rounded_and_transposed_files(tmp_path, text, stationary, noted):
    path = tmp_path / "matrix.csv"
    path.write_text(text.replace("; ", "\n").replace(" ", ","))
    chain = mc.read_matrix(path)
    assert_both_ways(chain.stationary, fractions(stationary))
    assert bool(chain.notes) == noted


def test_uncertain_arrival():
    chain = typed("0 1/2 1/2 0; 1/2 0 0 1/2; 0 0 1 0; 0 0 0 1")
    assert_both_ways(chain.hitting_probabilities, fractions("1/3 2/3 0 1"), "D")
    assert_both_ways(chain.hitting_times, [math.inf] * 3 + [0], "D")
    given = [Fraction(8, 3), Fraction(5, 3), math.inf, 0]
    assert_both_ways(chain.hitting_times, given, "D", given_arrival=True)
    assert_both_ways(chain.hitting_times, [2, 2, 0, 0], ["C", "D"])
