import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from markov_core import MarkovError, fit_text
from markov_core.examples.texts import TEXTS
from markov_core.text.generation.copies import copied_stretches
from markov_core.text.model.smoothing import SMOOTHINGS
from markov_core.text.tokens.corpus import UNKNOWN

TALES = TEXTS["Four tales"].text
ANIMALS = "The fox runs home. The owl runs away."


@pytest.mark.parametrize("prefer_new", [False, True])
def test_copies_are_shown_where_there_is_nothing_else(prefer_new):
    model = fit_text("Red fox runs home. Blue owl flies away.")
    found = model.explain(12, seed=1, prefer_new=prefer_new)
    assert len(found) == 12
    assert {sentence.text for sentence in found} == {"Red fox runs home.", "Blue owl flies away."}
    assert all(sentence.is_copy for sentence in found)


def test_prompts():
    model = fit_text(ANIMALS)
    ends = Counter(model.generate(2_000, "runs", seed=1))
    assert ends.keys() == {"runs home.", "runs away."}
    assert ends["runs home."] == pytest.approx(1_000, abs=90)
    sentences = {"The fox runs home.", "The owl runs away."}
    assert set(model.generate(30, "the", seed=1)) == sentences
    assert model.generate(1, "THE  Owl") == ["The owl runs away."]
    assert model.generate(1, "Owl fox") == ["Owl fox runs home."]
    assert set(model.generate(30, "home.", seed=1)) == {f"home. {next_}" for next_ in sentences}
    by_letter = fit_text(ANIMALS, 6, "character")
    assert by_letter.generate(1, "the owl runs a") == ["The owl runs away."]
    assert by_letter.generate(1, "away. ", seed=1)[0].startswith("away. The ")


def test_a_start_marker_makes_a_prompt_a_beginning():
    model = fit_text("Anna\nAbe\nMara\nSara", 3, "character")
    assert set(model.generate(50, "⟨start⟩A", seed=1)) == {"Anna", "Abe"}
    assert "A" in model.generate(50, "A", seed=1)
    assert set(model.generate(50, "⟨start⟩", seed=1)) == {"Anna", "Abe", "Mara", "Sara"}


def test_a_generator_is_drawn_from():
    model, random = fit_text(TALES), np.random.default_rng(3)
    assert model.generate(5, seed=random) == model.generate(5, seed=3)
    assert model.generate(5, seed=random) != model.generate(5, seed=3)


def test_an_unknown_word_gets_near_matches():
    with pytest.raises(MarkovError, match=r"“runz” is not in the text\. Try “runs”"):
        fit_text(ANIMALS, smoothing="kneser-ney").generate(prompt="the runz")


def test_a_seed_repeats():
    model = fit_text(TALES)
    first = model.generate(5, seed=3)
    assert first == [sentence.text for sentence in model.explain(5, seed=3)]
    assert first != model.generate(5, seed=4)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize("temperature", [1, 0.5])
def test_draws_follow_the_distribution(smoothing, temperature):
    model = fit_text("a b c a b c a b d c b e", smoothing=smoothing, sentences="plain")
    for prompt in ("a b", "e b"):
        powers = model.distribution(prompt).drop(UNKNOWN, errors="ignore") ** (1 / temperature)
        expected = (powers / powers.sum()).to_dict()
        options = {"seed": 1, "length": 1, "temperature": temperature}
        drawn = Counter(text[-1] for text in model.generate(20_000, prompt, **options))
        assert {k: count / 20_000 for k, count in drawn.items()} == pytest.approx(
            expected, abs=0.015
        )
        piece = model.explain(1, prompt, **options)[0].pieces[-1]
        assert piece.probability == pytest.approx(expected[piece.token])
        assert dict(piece.alternatives) == pytest.approx(expected)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_each_draw_has_the_probability_that_scoring_gives(smoothing):
    model = fit_text(TEXTS["Recipes"].text, smoothing=smoothing, sentences="plain")
    for sentence in model.explain(3, seed=1):
        tokens = sentence.text.split()
        for at, piece in enumerate(sentence.pieces):
            chances = model.distribution(tokens[:at])
            assert piece.probability == pytest.approx(
                chances[piece.token] / (1 - chances.get(UNKNOWN, 0))
            )


def test_temperature_zero_takes_the_likeliest():
    model = fit_text(["a b", "a b", "a c"], n=2)
    assert set(model.generate(20, temperature=0)) == {"a b"}


@given(
    st.text("ab Z.!\"'()\n猫👍", min_size=3, max_size=30),
    st.integers(1, 3),
    st.sampled_from(["word", "character"]),
    st.sampled_from(SMOOTHINGS),
    st.sampled_from(["auto", "line", "plain"]),
    st.sampled_from([0, 1, 3]),
)
def test_it_never_returns_nothing_or_a_marker(text, n, unit, smoothing, split, temperature):
    try:
        model = fit_text(text, n, unit, smoothing, sentences=split)
    except MarkovError:
        assume(False)
    for sentence in model.explain(8, seed=1, temperature=temperature, length=12, prefer_new=True):
        assert sentence.text.strip()
        assert "⟨" not in sentence.text
        assert "".join(piece.text for piece in sentence.pieces) == sentence.text


@pytest.mark.parametrize(
    "sentence",
    [
        '"Well, Mr. O\'Hara," said I, "the boys\' fee (in the US) is $3.50--no more!"',
        "“She said ‘it’s 10:30’ near Baker Street…”",
        "« Où est-il ? » dit Zoé.",
        "„Komm her!“ rief Jörg.",
        "¿Dónde está Ana?",
        "彼は「行く」と言った。",
        "iPhones cost 5 € 👍🏽",
    ],
)
def test_a_lone_sentence_comes_back_as_written(sentence):
    assert fit_text(sentence, n=4).generate() == [sentence]


def test_case_follows_the_context():
    model = fit_text("We saw Baker Street. He is a baker in my street.")
    assert set(model.generate(20, seed=1)) == {
        "We saw Baker Street.",
        "He is a baker in my street.",
    }
    assert fit_text("Then I met Zed.", 6, "character").generate() == ["Then I met Zed."]
    assert fit_text("GATTACA", 4, "character").generate() == ["GATTACA"]


def assert_natural(sentences):
    for sentence in sentences:
        assert sentence.count('"') % 2 == 0, sentence
        assert not re.search(r'^ |  | [,;?!]|^"? ', sentence), sentence
        assert sentence.count("(") == sentence.count(")"), sentence
        assert not re.match(r"[\"']*[a-z]", sentence), sentence


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize("n", [1, 2, 3])
def test_sentences_read_naturally(n, smoothing):
    assert_natural(fit_text(TALES, n, smoothing=smoothing).generate(200, seed=1, length=25))


def test_a_book_reads_naturally(shared):
    book = (shared / "data" / "sherlock.txt").read_bytes().decode()
    model = fit_text(book)
    sentences = model.generate(1_000, seed=1)
    assert_natural(sentences)
    assert not any(re.search(r"\bMrs?\.\W*$|\bholmes\b| i ", sentence) for sentence in sentences)
    assert model.count("mr. holmes") == len(re.findall(r"(?i)\bmr\.\s+holmes(?![\w]|'s)", book))


def test_new_sentences_are_preferred():
    model = fit_text(TALES, n=4)
    assert sum(sentence.is_copy for sentence in model.explain(20, seed=1)) > 2
    new = model.generate(20, seed=1, prefer_new=True)
    assert len(set(new)) == 20
    assert not any(sentence in TALES for sentence in new)


lines = st.lists(st.text("ab", min_size=1, max_size=14), min_size=1, max_size=5)


@given(lines, lines, st.integers(2, 7))
def test_copied_stretches_are_those_of_a_plain_search(corpus, written, shortest):
    model = fit_text([*corpus, "ab"], 1, "character")
    coded = model.corpus.recode(fit_text(written, 1, "character").corpus)
    whole = "".join(f"<{line}>" for line in [*corpus, "ab"])
    flat, expected = "".join(f"<{line}>" for line in written), []
    for first, stop in zip(coded.offsets[:-1], coded.offsets[1:], strict=True):
        stretches, end = [], stop
        while stop > first:
            start = next(at for at in range(first, stop + 1) if flat[at:stop] in whole)
            copied = len(flat[start:stop].strip("<>")) >= shortest or (start, stop) == (first, end)
            stretches += [range(start, stop)] * copied
            stop = start if copied else stop - 1
        expected.append(stretches[::-1])
    assert copied_stretches(coded, model.corpus.coded, shortest) == expected


@pytest.mark.parametrize(
    "options",
    [{"count": 0}, {"count": 10**9}, {"length": 0}, {"temperature": -1}, {"temperature": np.nan}],
)
def test_bad_requests(options):
    with pytest.raises(MarkovError):
        fit_text(ANIMALS).generate(**options)
