import math
from collections import Counter
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import lm
from nltk.lm.smoothing import KneserNey
from nltk.util import everygrams, ngrams

from markov_core import MarkovError, fit_text
from markov_core.examples.texts import RHYME, TEXTS
from markov_core.files.table.decoding import decode
from markov_core.text.model.smoothing import SMOOTHINGS
from markov_core.text.tokens.corpus import END, START, UNKNOWN

corpora = st.lists(
    st.lists(st.sampled_from("abcd"), min_size=1, max_size=9), min_size=1, max_size=9
)


def fitted(lines, n, **options):
    return fit_text([" ".join(words) for words in [*lines, "abcabd"]], n, **options)


def marked(sentences):
    return [[START, *words, END] for words in [*sentences, "abcabd"]]


def trained(peer, sentences):
    """NLTK with our convention: one marker at each end, and the start is no outcome."""
    grams = [[g for g in everygrams(s, max_len=peer.order) if g != (START,)] for s in sentences]
    peer.fit(grams, [token for sentence in sentences for token in sentence])
    return peer


def test_the_rhyme(problems):
    problem, model = problems["humpty"], fit_text(RHYME.text, n=2, sentences="plain")
    assert model.tokens(RHYME.text) == problem["corpus"][0]
    for question in problem["questions"]:
        asked = question["args"]
        found = model.probability(asked["word"], asked["context"]) if "word" in asked else None
        assert (found or model.distinct()) == pytest.approx(question["answer"], abs=1e-12)
    assert list(model.chain.states) == problem["states"]
    exact = [[float(Fraction(cell)) for cell in row] for row in problem["matrix"]]
    assert model.chain.matrix == pytest.approx(np.array(exact))


@pytest.mark.parametrize("n", [2, 3])
def test_the_rhyme_with_its_punctuation(n):
    model = fit_text(RHYME.text, n=n)
    assert model.probability("great", after="a") == model.probability("Wall", after="A") == 0.5


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1252"])
def test_accents(encoding):
    model = fit_text(decode("Él está aquí. Él come pan.".encode(encoding))[0])
    assert model.corpus.n_sentences == 2
    assert model.distribution("Él").to_dict() == {"está": 0.5, "come": 0.5}


def test_japanese_by_character():
    model = fit_text("猫が寝る。犬が走る。", unit="character")
    assert model.corpus.n_sentences == 2
    assert model.distribution("が").to_dict() == {"寝": 0.5, "走": 0.5}
    assert set(model.generate(30, seed=1)) == {"猫が寝る。", "犬が走る。"}


def test_perplexity_counts_the_end_marker_and_not_the_start():
    model = fit_text(["a b", "a c"], n=2)
    assert model.perplexity("a b") == pytest.approx(2 ** (1 / 3))
    assert model.perplexity("a z") == math.inf
    assert (model.score("a z").unknown, model.score("a z").impossible) == (["z"], ("a", "z"))
    smoothed = fit_text(["a b", "a c"], n=2, smoothing="pseudocount")
    assert smoothed.perplexity("a z") == pytest.approx(4.338587, abs=1e-6)
    assert smoothed.score("a z").tokens["probability"].tolist() == pytest.approx(
        [3 / 7, 1 / 7, 0.2]
    )


@given(
    corpora,
    st.integers(1, 6),
    st.sampled_from(SMOOTHINGS),
    st.sampled_from(["line", "plain"]),
    st.data(),
)
def test_every_distribution_sums_to_one(sentences, n, smoothing, split, data):
    model = fitted(sentences, n, smoothing=smoothing, sentences=split)
    for _ in range(4):
        context = data.draw(st.lists(st.sampled_from([*"abcdz", START, END]), max_size=6))
        chances = model.distribution(context)
        assert chances.sum() == pytest.approx(1, abs=1e-12)
        assert START not in chances
        assert (UNKNOWN in chances) == (smoothing != "none")
    if smoothing != "none":
        assert math.isfinite(model.perplexity("z a zz d d"))


@given(corpora, st.integers(1, 4))
def test_counts_and_pseudocounts_agree_with_nltk(sentences, n):
    ours, added = (
        fitted(sentences, n),
        fitted(sentences, n, smoothing="pseudocount", pseudocount=0.3),
    )
    peer = trained(lm.MLE(n), marked(sentences))
    grams = Counter(g for s in marked(sentences) for g in ngrams(s, n) if g != (START,))
    assert ours.distinct() == len(grams)
    # NLTK would count the start marker as an outcome, so it is given a vocabulary without one.
    lidstone = lm.Lidstone(0.3, n, counter=peer.counts, vocabulary=lm.Vocabulary([*"abcd", END]))
    for *context, token in grams:
        assert ours.count([*context, token]) == grams[(*context, token)]
        assert ours.probability(token, context) == pytest.approx(peer.score(token, context))
        for other in (token, "d", "z"):
            expected = lidstone.unmasked_score(other, tuple(context))
            assert added.probability(other, context) == pytest.approx(expected)


class WithEvenSpread(KneserNey):
    """NLTK's Kneser-Ney, but for the discount that we also take from the unigrams."""

    def unigram_score(self, word):
        count, total = self._continuation_counts(word)
        spread = 5 / 6  # a, b, c, d and the end are seen; the unknown word is a sixth outcome.
        return (max(count - self.discount, 0) + self.discount * spread) / total


@given(corpora, st.integers(2, 4), st.lists(st.sampled_from("abcd"), max_size=3))
def test_kneser_ney_agrees_with_nltk(sentences, n, context):
    ours = fitted(sentences, n, smoothing="kneser-ney", discount=0.6)
    peer = lm.models.InterpolatedLanguageModel(
        WithEvenSpread, n, params={"discount": 0.6, "order": n}
    )
    peer, context = trained(peer, marked(sentences)), context[: n - 1]
    for token in [*"abcdz", END]:
        assert ours.probability(token, context) == pytest.approx(peer.score(token, context))


def test_interpolation_by_hand():
    model = fit_text(["a b", "a c"], n=2, smoothing="interpolated", weights=["10%", "3/10", 0.6])
    assert model.probability("b", "a") == pytest.approx(0.1 / 5 + 0.3 / 6 + 0.6 / 2)
    assert model.probability("b", "z") == pytest.approx((0.1 / 5 + 0.3 / 6) / 0.4)
    by_order = fit_text(["a b", "a c"], n=2, smoothing="interpolated", weights=[1, 2])
    assert by_order.smoothing.weights == pytest.approx((0.01, 0.33, 0.66))


def test_interpolation_needs_no_even_share():
    model = fit_text(["a b", "a c"], n=2, smoothing="interpolated", weights=[0, 0.4, 0.6])
    assert model.probability("b", "a") == pytest.approx(0.4 / 6 + 0.6 / 2)
    assert model.probability("z", "a") == 0
    top = fit_text(["a b", "a c"], n=2, smoothing="interpolated", weights=[0, 0, 1])
    assert (top.probability("b", "a"), top.probability("b", "z")) == pytest.approx((1 / 2, 1 / 6))


def test_a_textbook_corpus():
    model = fit_text("<s> I am Kit </s>\n<s> Kit I am </s>\n<s> I do not </s>", n=2)
    assert model.probability("I", "<s>") == pytest.approx(2 / 3)
    assert model.probability("</s>", "Kit") == model.probability("Kit", "am") == 0.5
    for sentence in ("<s> I am Kit </s>", "I am Kit"):
        assert math.exp(model.score(sentence).log_probability) == pytest.approx(1 / 9)


@given(
    corpora, st.integers(1, 3), st.sampled_from(SMOOTHINGS), st.text("abcz", min_size=3, max_size=3)
)
def test_the_working_adds_up_to_the_probability(sentences, n, smoothing, ngram):
    model, (*context, token) = fitted(sentences, n, smoothing=smoothing, pseudocount=0.5), ngram
    for line in model.working(token, context).splitlines():
        *_, steps, result = line.split(" = ")
        value = eval(steps.replace("×", "*").replace("−", "-"))
        assert value == pytest.approx(float(result), rel=2e-3)
    assert value == pytest.approx(model.probability(token, context), rel=2e-3)


def test_tuned_weights_beat_others_on_the_held_out_text():
    counted, held_out = TEXTS["Recipes"].text.split("Fish pie.")
    tuned = fit_text(counted, smoothing="interpolated", held_out=held_out).perplexity(held_out)
    for weights in np.random.default_rng(1).dirichlet([2] * 4, 25):
        other = fit_text(counted, smoothing="interpolated", weights=weights)
        assert tuned < other.perplexity(held_out) * 1.001


def test_the_comparison_is_of_models_that_never_saw_the_held_out_part():
    random = np.random.default_rng(1)
    lines = [" ".join(random.choice(list("abcd"), 7, p=[0.5, 0.3, 0.1, 0.1])) for _ in range(40)]
    counted = [line for at, line in enumerate(lines) if at % 10 not in (1, 2)]
    found = fit_text(lines).compare()
    for n in (1, 3, 6):
        assert found.training[n] == pytest.approx(fit_text(counted, n).perplexity(counted))
        for kind in SMOOTHINGS:
            apart = fit_text(counted, n, smoothing=kind, held_out=lines[2::10])
            assert found.held_out[kind][n] == pytest.approx(apart.perplexity(lines[1::10]))


@pytest.mark.parametrize("name", [name for name in TEXTS if TEXTS[name] != RHYME])
def test_overfitting_shows_in_each_longer_sample(name):
    sample = TEXTS[name]
    found = fit_text(sample.text, unit=sample.unit, sentences=sample.sentences).compare()
    assert found.training.is_monotonic_decreasing
    assert found.held_out["pseudocount"][6] > 1.3 * found.held_out["pseudocount"].min()
    assert found.held_out["kneser-ney"].min() < found.held_out["pseudocount"].min()


def test_searching_the_counts():
    model = fit_text(["a bat sat", "a bat ran", "a cat sat"], n=2)
    assert model.counts().iloc[0].tolist() == [START, "a", 3, 3 / 12, 1]
    assert model.counts("Bat").to_numpy().tolist() == [
        ["a", "bat", 2, 2 / 12, 2 / 3],
        ["bat", "sat", 1, 1 / 12, 1 / 2],
        ["bat", "ran", 1, 1 / 12, 1 / 2],
    ]
    assert model.counts(END)["context"].tolist() == ["sat", "ran"]
    assert [len(model.counts(search)) for search in (f"sat {END}", "</s>", START)] == [1, 2, 1]
    assert model.counts("ba").equals(model.counts("bat"))
    assert [len(model.counts(search)) for search in ("cat sat", "sat cat", "a bat sat")] == [
        1,
        0,
        0,
    ]
    assert model.counts(length=1, most=2)["token"].tolist() == [END, "a"]


@given(corpora, st.integers(2, 5))
def test_a_sentence_is_as_likely_as_its_path_through_the_chain(sentences, n):
    model = fitted(sentences, n)
    tokens, chain = marked(sentences)[0], model.chain
    path = [" ".join(tokens[:end][1 - n :]) for end in range(1, len(tokens))] + [END]
    steps = [chain.matrix[chain.position(a), chain.position(b)] for a, b in pairwise(path)]
    assert model.score(" ".join(sentences[0])).log_probability == pytest.approx(np.log(steps).sum())
    assert chain.is_exact


def test_a_chain_of_too_many_contexts_is_refused():
    with pytest.raises(MarkovError, match=r"2,000\. Lower n"):
        _ = fit_text(" ".join(f"w{at}" for at in range(2_100))).chain
