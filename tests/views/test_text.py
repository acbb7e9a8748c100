import pytest

import markov_core as mc
from markov_core.document.chain_model import ChainModel
from markov_core.document.document import Document
from markov_core.examples.texts import TEXTS
from markov_core.views.learn.lesson_examples import DESTINATIONS
from markov_core.views.report import section
from markov_core.views.sentences import Notice
from markov_core.views.text.answers import VIEWS, answer
from markov_core.views.text.settings import (
    OWN_TEXT,
    OwnText,
    TextSettings,
    choices_kind,
    with_sample,
)
from markov_core.views.text.study import study_of

BLANK = Document(ChainModel.of(mc.MarkovChain([[1]])))


def answer_of(document):
    settings, choices = document[TextSettings], document[choices_kind(document)]
    return answer(study_of(settings, choices), settings, choices)


def own(choices, **settings):
    return answer_of(with_sample(BLANK, OWN_TEXT, **settings).put(choices))


def words(blocks):
    return " ".join(map(str, blocks))


@pytest.mark.parametrize("smoothing", ["none", "interpolated"])
@pytest.mark.parametrize("name", TEXTS)
def test_every_view_of_every_sample_answers(name, smoothing):
    for view in VIEWS:
        found = answer_of(with_sample(BLANK, name, view=view, smoothing=smoothing))
        assert not any(isinstance(remark, Notice) for remark in found.remarks)
        assert found.sentence.markup in section(view, found).body


def test_the_classroom_example(capsys):
    def on(view):
        return answer_of(with_sample(BLANK, "Humpty Dumpty", view=view))

    assert str(on("counts").sentence) == "The text has 24 distinct bigrams."
    assert on("next").numbers == {"wall": 0.5, "great": 0.5}
    assert len(on("chain").model.chain) == on("chain").numbers["Contexts"] == 21
    exec("\n".join(on("generate").python), {"mc": mc})
    assert capsys.readouterr().out == str(on("generate").picture[0])


def test_the_lesson_opens_on_its_figure_with_the_working():
    found = answer_of(DESTINATIONS["N-grams"].open(BLANK))
    assert found.numbers["wall"] == pytest.approx(2 / 24)
    assert "P(wall | a) = (1 + 1) / (2 + 22) = 0.08333" in words(found.working())
    assert "V = 22 counts the 21 different tokens of the text and ⟨unk" in words(found.working())


def test_begin_with_begins_a_sentence():
    names = TEXTS["Invented villages"].text
    written = own(OwnText(3, "character", prompt="A", pasted=names), count=20)
    model = mc.fit_text(names, 3, "character")
    assert all(model.perplexity(name) < 99 for name in str(written.picture[0]).splitlines())
    odd = own(OwnText(prompt="runs", pasted="The fox runs home."))
    assert "“runs” never follows “⟨start⟩”" in words(odd.remarks)


def test_copies_are_shown_and_explained():
    found = own(OwnText(pasted="Red fox runs home. Blue owl flies away."))
    assert "0 of 6 sentences" in str(found.sentence)
    assert "all copies: with n = 3" in words(found.remarks)


def test_a_list_of_names_is_sent_to_characters():
    assert "choose character" in words(own(OwnText(pasted="Emma\nAva\nMia")).remarks)


def test_an_unknown_word_is_named():
    choices = OwnText(2, scored="a z", prompt="z", pasted="a b\na c")
    assert "never has “z”" in words(own(choices, view="score").remarks)
    smoothed = own(choices, view="score", smoothing="pseudocount")
    assert smoothed.numbers["Perplexity"] == pytest.approx(4.338587)
    assert "P(z | a) = (0 + 1) / (2 + 5)" in words(smoothed.working())
    with pytest.raises(mc.MarkovError, match="“z” is not in the text"):
        own(choices)


def test_the_rule_and_the_share_held_out_are_told_truly():
    found = own(OwnText(2, pasted="a b\na c\nb c."), view="perplexity")
    assert "in 3 sentences. Sentences end with each line." in words(found.provenance)
    assert "Held out: 3 tokens (30%)" in words(found.below)


def test_a_link_to_a_sample_leaves_out_pasted_text():
    document = BLANK.put(OwnText(pasted="private"))
    assert OwnText.key not in document.excerpt("text").settings
    assert OwnText.key in document.excerpt().settings
    assert OwnText.key in with_sample(document, OWN_TEXT).excerpt("text").settings


@pytest.mark.parametrize("unit", ["word", "character"])
@pytest.mark.parametrize("n", [2, 6])
def test_text_stays_text(unit, n):
    text = "<img src=x onerror='f()'> **a** $x$ =1+1 `b` %{y} {0} &amp; ␣"
    choices = OwnText(n, unit, context="<", scored=text, pasted=f"{text}\n" * 3)
    for view in VIEWS:
        assert "<img" not in section(view, own(choices, view=view)).body
