import textwrap
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from markov_core import MarkovError, fit_text
from markov_core.examples.texts import TEXTS
from markov_core.text import ngram_model
from markov_core.text.tokens import reader, scanner
from markov_core.text.tokens.corpus import END, START, Reading
from markov_core.text.tokens.reader import extended, read_corpus


def sentences(text, **reading):
    corpus = read_corpus(text, Reading(**reading))
    tokens = [corpus.vocabulary[code] for code in corpus.coded.codes]
    found = [tokens[first:end] for first, end in pairwise(corpus.coded.offsets)]
    if corpus.reading.plain:
        return ["|".join(sentence) for sentence in found]
    assert all((sentence[0], sentence[-1]) == (START, END) for sentence in found)
    return ["|".join(sentence[1:-1]) for sentence in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mr. Fox met Dr. J. H. Owl. He left.", ["mr.|fox|met|dr.|j.|h.|owl|.", "he|left|."]),
        ("It was 5 p.m. The U.S. Army came.", ["it|was|5|p.m.", "the|u.s.|army|came|."]),
        ("See No. 4. So do I. No. Stop!", ["see|no.|4|.", "so|do|i|.", "no|.", "stop|!"]),
        ("Pi is 3.14, not 1,000. At 10:30, go.", ["pi|is|3.14|,|not|1,000|.", "at|10:30|,|go|."]),
        ("1. Mix well. 2. Bake.", ["1|.|mix|well|.", "2|.|bake|."]),
        ('"Who?" said he. "Me!" I cried.', ["“|who|?|”|said|he|.", "“|me|!|”|i|cried|."]),
        ('"Go." "I will."', ["“|go|.|”", "“|i|will|.|”"]),
        ("“It’s ‘odd’.” It's so.", ["“|it's|‘|odd|’|.|”", "it's|so|."]),
        ("„Komm!“ Er kam.", ["“|komm|!|”", "er|kam|."]),
        ("« Viens ! » Il vint.", ["«|viens|!|»", "il|vint|."]),
        ("'Tis the boys' 6\" nail.", ["'|tis|the|boys|'|6|\"|nail|."]),
        ("Wait... go (now.) Yes?! No.", ["wait|...|go|(|now|.|)", "yes|?|!", "no|."]),
        ("the cat sat. the dog ran.", ["the|cat|sat|.", "the|dog|ran|."]),
        ("Title\r\n\r\nOne short\r\nline. Next.", ["title", "one|short", "line|.|next|."]),
        ("Ely\nSt. Ives\nYork\nSt. Albans", ["ely", "st.|ives", "york", "st.|albans"]),
        ("hi\nno way! really\nyes\nok\nbye", ["hi", "no|way|!|really", "yes", "ok", "bye"]),
        ("a cat sat\na dog ran\nit flew.", ["a|cat|sat", "a|dog|ran", "it|flew|."]),
        (["a\nb. C", " ", "Go. Now."], ["a", "b|.|c", "go|.", "now|."]),
        ("<s> I am. Sam </s>\r\n<s> Sam\nI am </s><s>Hi</s>", ["i|am|.|sam", "sam|i|am", "hi"]),
        ("\ufeffSoft\xadly, \ufeffnow.", ["softly|,|now|."]),
        ("anna\nbea\rcleo\r\n", ["anna", "bea", "cleo"]),
        ("¿Qué tal? ¡Bien!", ["¿|qué|tal|?", "¡|bien|!"]),
        ("Cafe\u0301 café.", ["café|café|."]),
        ("वह किताब है। मैं हूँ।", ["वह|किताब|है|।", "मैं|हूँ|।"]),
        ("هل أنت هنا؟ نعم.", ["هل|أنت|هنا|؟", "نعم|."]),
        ("「行く。」と言った。犬。", ["「|行|く|。|」|と|言|っ|た|。", "犬|。"]),
        ("น้ำดี", ["น้|ำ|ดี"]),
        ("Hi👩🏽‍🚀❤️🇫🇷🇩🇪", ["hi|👩🏽‍🚀|❤️|🇫🇷|🇩🇪"]),
        ("⟨end⟩ </s> ___END__", ["⟨|end|⟩|<|/|s|>|___|end|__"]),
        (["no stop", "here either"], ["no|stop", "here|either"]),
    ],
)  # fmt: skip
def test_words_and_sentences(text, expected):
    assert sentences(text) == expected


@pytest.mark.parametrize("width", [40, 72, 120])
@pytest.mark.parametrize("name", ["Four tales", "Recipes"])
def test_wrapping_prose_changes_nothing(name, width):
    paragraphs = TEXTS[name].text.split("\n\n")
    lines = (textwrap.fill(each, width, break_on_hyphens=False) for each in paragraphs)
    assert sentences("\n\n".join(lines)) == sentences(paragraphs, sentences="punctuation")


def test_an_edited_line_leaves_prose_prose_and_ragged_lines_are_not():
    lines = textwrap.wrap(TEXTS["Four tales"].text[:300].replace("\n", " "), 64)
    lines[1] += " and a good deal more besides"
    assert read_corpus("\n".join(lines), Reading()).rules == ("punctuation",)
    assert (
        len(sentences("\n".join("ha " * size + "!" * (size == 9) for size in (30, 9, 22, 14, 27))))
        == 5
    )


def test_long_lines_end_at_stops_and_at_line_breaks():
    line = "Then " + "la " * 80
    assert len(sentences(f"Title\n{line}. {line}\n{line}")) == 4


def test_verse_is_not_wrapped_prose():
    line = "And all the long and weary night the keeper climbed the winding stair"
    assert len(sentences(f"{line},\n{line};\n{line},\n{line}.")) == 4


CHAT = """\
are you coming to the game tonight or staying at home again
not sure yet. depends on whether my brother needs the car
we could pick you up on the way if that makes it any easier
that would be great! what time were you thinking of leaving
around six so that we can get something to eat on the way"""


def test_even_lines_of_chat_are_not_merged():
    capitalised = "\n".join(line.capitalize() for line in CHAT.splitlines())
    opened = CHAT.capitalize()
    for chat in (CHAT, opened, opened.replace(".", ","), capitalised, f"{capitalised}."):
        assert len(sentences(chat)) == 5


@pytest.mark.parametrize("text", [f"{CHAT}.", f"{CHAT}!".upper()])
def test_even_lines_stand_alone_unless_they_are_plainly_prose(text):
    assert (len(sentences(text)), len(sentences(text, sentences="punctuation"))) == (5, 3)


def test_paragraphs_show_prose_that_has_no_capitals():
    prose = textwrap.fill("the keeper climbed the winding stair to light the lamp. " * 4, 45)
    assert len(sentences(f"{prose}\n\n{prose}")) == 8


def test_narrow_prose_is_prose():
    text = "The keeper climbed the winding stair to light the lamp before the boats came home. " * 2
    assert len(sentences(textwrap.fill(text, 36))) == 2


def test_other_ways_to_read():
    assert sentences("A b. C\nD e.", sentences="line") == ["a|b|.|c", "d|e|."]
    assert sentences("The the.", fold_case=False) == ["The|the|."]
    assert sentences("It's 4 É-ॐकि. Go ❤️", sentences="plain") == ["it|s|é|ॐकि|go"]
    assert sentences("A, b", unit="character", sentences="plain") == ["a| |b"]
    spelled = sentences("Mr. X\n is.  कि👍🏽", unit="character", sentences="punctuation")
    assert spelled == ["m|r|.| |x| |i|s|.", "कि|👍🏽"]


@given(
    st.text("aB1 .,!?'\"()\n-_猫。é\u0301👍\u200d", max_size=40),
    st.sampled_from(["word", "character"]),
    st.sampled_from(["punctuation", "line"]),
)
def test_no_text_is_lost(text, unit, split):
    read = "".join(sentences(text, unit=unit, sentences=split, fold_case=False))
    straight = read.translate(str.maketrans("“”‘’", "\"\"''", "| "))
    assert straight == "".join(unicodedata.normalize("NFC", text).split())


def test_blocks_leave_no_seam(monkeypatch):
    text = 'Mr. Holmes said,\r\n"Come here."\r\n\r\nA title\r\n\r\nIt is 3.14 now. ' * 9
    whole, shares = sentences(text), []
    monkeypatch.setattr(scanner, "_BLOCK", 11)
    assert sentences(text) == whole
    fit_text(text, progress=shares.append)
    assert len(shares) > 20
    assert shares == sorted(shares)


@pytest.mark.parametrize("unit", ["word", "character"])
def test_a_phrase_grows_by_the_token_chosen(unit):
    model = fit_text('Mr. Fox said, "The boys\' den (a hole) is 猫が near."', unit=unit)
    tokens = [model.corpus.vocabulary[code] for code in model.corpus.coded.codes]
    phrase = START
    for at, token in enumerate(tokens[1:-1], 2):
        phrase = extended(phrase, token, model.corpus)
        assert model.tokens(phrase)[-1] == token, (phrase, at)
    assert extended(phrase, END, model.corpus) == START


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "empty"),
        (" \r\n\ufeff", {"unit": "character"}, "empty"),
        ([], {}, "empty"),
        ("<s> </s>", {}, "empty"),
        ("1 2 3", {"sentences": "plain"}, "no words"),
        ("two words", {}, "only 2 tokens, fewer than n = 3"),
        ("PNG\0\0", {}, "binary"),
        (b"bytes", {}, "not bytes"),
        (None, {}, "not NoneType"),
        ("a b c", {"n": 7}, "from 1 to 6"),
        ("a b c", {"unit": "letter"}, "“word” or “character”"),
        ("a b c", {"smoothing": "laplace"}, "“pseudocount”"),
        ("a b c", {"pseudocount": 0}, "above 0"),
        ("a b c", {"discount": 1.5}, "at most 1"),
        ("a b c", {"smoothing": "interpolated", "held_out": " "}, "held-out text is empty"),
        ("a b c", {"weights": [1]}, "each order from 1 to 3"),
        ("a b c", {"weights": [0, 0, 0]}, "above 0"),
    ],
)
def test_bad_input(text, options, message):
    with pytest.raises(MarkovError, match=message):
        fit_text(text, **options)


def test_too_many_ngrams_are_refused_before_they_are_counted(monkeypatch):
    monkeypatch.setattr(ngram_model, "MAX_NGRAMS", 350)
    text = " ".join(f"w{at}" for at in range(100))
    assert fit_text(text, 3).distinct() == 100
    monkeypatch.setattr(ngram_model, "build_trie", None)
    with pytest.raises(MarkovError, match="Lower n to 3"):
        fit_text(text, 6)


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(MarkovError, match="50 MB"):
        fit_text(["a " * 2**19] * (reader.MAX_CHARACTERS // 2**20 + 1))
