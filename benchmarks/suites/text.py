"""N-gram models beside markovify and NLTK, on a book and on a varied corpus 50 times its size."""

import re
import threading
import time
from functools import cache
from itertools import pairwise

import markovify
import numpy as np
from nltk import lm
from nltk.util import everygrams

import markov_core as mc
from benchmarks.cases import Reading, Trial, case
from markov_core.estimation.contexts import count_windows
from markov_core.text.tokens.corpus import START
from tests.harness import SHARED

BOOK_SIZE = 600_000
SYLLABLES = [first + last for first in "bcdfghlmnprstvw" for last in ("a", "e", "i", "o", "un")]


def invented(size, seed=1):
    """About `size` characters of simulated prose. Words follow Zipf's law, so new ones keep coming,
    and half are tied to the word before, so that phrases recur as they do in real text."""
    random = np.random.default_rng(seed)
    ranks = random.zipf(1.22, size // 5) % (size // 40)
    tied = np.flatnonzero(random.random(len(ranks) - 1) < 0.5) + 1
    ranks[tied] = (ranks[tied - 1] * 7 + ranks[tied] % 3) % 300
    distinct, which = np.unique(ranks, return_inverse=True)
    words = np.array([_word(rank) for rank in distinct.tolist()], object)[which]
    words[random.random(len(words)) < 0.06] += ","
    ends = np.cumsum(3 + random.geometric(1 / 14, len(words) // 10))
    sentences = (" ".join(words[a:b]) for a, b in pairwise([0, *ends[ends < len(words)]]))
    forms = ("{}. ", "{}. ", '"{}?" ', "{}.\n\n", '"{}." ')
    prose = (forms[at % 5].format(s.rstrip(",").capitalize()) for at, s in enumerate(sentences))
    return "".join(prose)[:size]


def _word(rank):
    rest, last = divmod(rank, len(SYLLABLES))
    return _word(rest // 2) + SYLLABLES[last] + "rn"[rest % 2] if rest else SYLLABLES[last] + "l"


@cache
def book():
    path = SHARED / "data" / "sherlock.txt"
    return path.read_text(encoding="utf-8-sig") if path.exists() else invented(BOOK_SIZE)


@cache
def large():
    return invented(50 * BOOK_SIZE)


def same_odds(ours, peer):
    """The two cut text differently, but agree closely on what follows the commonest two words."""
    rows = {state: row for state, row in peer.chain.model.items() if "".join(state).isalpha()}
    state = max(rows, key=lambda state: sum(rows[state].values()))
    word = max(filter(str.isalpha, rows[state]), key=rows[state].get)
    written = sum(count for seen, count in rows[state].items() if re.match(rf"{word}\b", seen))
    share = written / sum(rows[state].values())
    return abs(ours.probability(word, after=state) / share - 1) < 0.15


def sentences_of(model):
    tokens = np.array(model.corpus.vocabulary, object)[model.corpus.coded.codes].tolist()
    return [tokens[first:end] for first, end in pairwise(model.corpus.coded.offsets)]


def nltk_trained(peer, sentences):
    grams = (everygrams(sentence, max_len=peer.order) for sentence in sentences)
    peer.fit(grams, (token for sentence in sentences for token in sentence))
    return peer


def trigram_race(text, **goals):
    return Trial(
        lambda: mc.fit_text(text), lambda: markovify.Text(text), "markovify", same_odds, 3, **goals
    )


@case("library: text to trigrams, a book")
def _():
    def tenfold():
        text = invented(10 * BOOK_SIZE)
        return lambda: mc.fit_text(text)

    return trigram_race(book(), tenfold=tenfold)


@case("library: text to trigrams, 30 MB")
def _():
    return trigram_race(large(), max_memory_ratio=0.5)


def generation_race(text):
    ours, peer = mc.fit_text(text), markovify.Text(text, retain_original=False).compile()

    def alike(*answers):
        sizes = [sum(len(sentence.split()) for sentence in answer) for answer in answers]
        return len(answers[0]) == 1000 and 0.6 < sizes[0] / sizes[1] < 1.6

    return Trial(
        lambda: ours.generate(1000, seed=1),
        lambda: [peer.make_sentence(test_output=False) for _ in range(1000)],
        "markovify, compiled",
        alike,
        target=2,
        tenfold=lambda: lambda: ours.generate(10_000, seed=1),
    )


@case("library: 1,000 sentences, a book")
def _():
    return generation_race(book())


@case("library: 1,000 sentences, 30 MB")
def _():
    return generation_race(large())


@case("library: 100 new sentences, a book")
def _():
    ours, peer = mc.fit_text(book()), markovify.Text(book()).compile()
    flowed = " ".join(book().split())
    return Trial(
        lambda: ours.generate(100, seed=1, prefer_new=True),
        lambda: [peer.make_sentence(tries=100) for _ in range(100)],
        "markovify, compiled",
        lambda new, _: sum(len(sentence) > 40 and sentence in flowed for sentence in new) == 0,
    )


@case("library: Kneser-Ney training, a book")
def _():
    sentences = sentences_of(mc.fit_text(book()))

    def agree(ours, peer):
        # Ours adds an even spread under the unigrams, which hardly moves a likely token.
        *context, token = max(sentences, key=len)[-3:]
        return np.isclose(ours.probability(token, context), peer.score(token, context), rtol=1e-3)

    return Trial(
        lambda: mc.fit_text(book(), smoothing="kneser-ney"),
        lambda: nltk_trained(lm.KneserNeyInterpolated(3, discount=0.75), sentences),
        "NLTK, given the tokens",
        agree,
        target=20,
    )


@case("library: 20 words from Kneser-Ney at temperature 0.8, a book")
def _():
    model = mc.fit_text(book(), smoothing="kneser-ney", sentences="plain")
    return Trial(
        lambda: model.generate(seed=1, length=20, temperature=0.8),
        agree=lambda texts: len(texts[0].split()) == 20,
        max_seconds=0.02,
    )


@case("library: perplexity of a tenth of a book, with pseudocounts")
def _():
    cut = len(book()) * 9 // 10
    ours, held_out = mc.fit_text(book()[:cut], 2, smoothing="pseudocount"), book()[cut:]
    peer = nltk_trained(lm.Laplace(2), sentences_of(ours))
    pairs = [pair for tokens in sentences_of(mc.fit_text(held_out)) for pair in pairwise(tokens)]
    return Trial(
        lambda: ours.perplexity(held_out),
        lambda: peer.perplexity(pairs),
        "NLTK, given the tokens",
        # NLTK's vocabulary is larger by the start marker.
        lambda ours, peer: np.isclose(ours, peer, rtol=1e-3),
    )


@case("library: tuned interpolation, a book")
def _():
    return Trial(
        lambda: mc.fit_text(book(), smoothing="interpolated"),
        agree=lambda model: np.isclose(model.distribution(START).sum(), 1),
    )


@case("library: held-out perplexity by n and smoothing, a book")
def _():
    model = mc.fit_text(book())
    return Trial(model.compare, agree=lambda found: found.training.is_monotonic_decreasing)


@case("library: search the counts and explain 6 sentences, 30 MB")
def _():
    model = mc.fit_text(large())
    word = model.vocabulary[0]
    return Trial(
        lambda: (model.counts(word, most=500), model.explain(6, seed=1, length=40)),
        agree=lambda found: len(found[1]) == 6 and word in " ".join(found[0].iloc[0, :2]),
    )


@case("library: count pairs, 10 million codes of 4 states")
def _():
    codes = np.random.default_rng(1).integers(0, 4, 10**7).astype(np.int8)
    return Trial(
        lambda: count_windows(codes, 4, 2).counts,
        lambda: np.bincount(codes[:-1] * 4 + codes[1:]),
        "NumPy",
        np.array_equal,
    )


def longest_stall(job):
    """The job's seconds, and the longest that another thread had to wait during it."""
    worker = threading.Thread(target=job)
    ticks = [time.perf_counter()]
    worker.start()
    while worker.is_alive():
        time.sleep(0.001)
        ticks.append(time.perf_counter())
    return ticks[-1] - ticks[0], np.diff(ticks).max()


@case("library: the largest text, 50 MB at n = 3")
def _():
    text, readings = invented(50 * 10**6), []
    for unit in ("word", "character"):
        mc.fit_text(text[:10_000], 3, unit, "kneser-ney").generate()
        seconds, stall = longest_stall(
            lambda unit=unit: mc.fit_text(text, 3, unit, "kneser-ney").generate()
        )
        readings += [
            Reading(f"to the first sentence, by {unit}", seconds, "s"),
            Reading(f"longest wait of another thread, by {unit}", stall * 1e3, "ms", at_most=250),
        ]
    return readings
