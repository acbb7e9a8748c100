import pytest

from markov_core.examples.texts import TEXTS
from tests.app.driver import checked, open_page, sentences

VIEWS = ("Generate", "Next token", "Counts", "Chain", "Score", "Perplexity")
OWN = "Your own text"


def put(app, **settings):
    """Set keys of the session state, as a lesson does."""
    for name, value in settings.items():
        app.session_state[f"text_{name}"] = value
    return checked(app.run())


def on_sample(name):
    return checked(open_page("text").selectbox(key="text_sample").select(name).run())


def upload(app, *files):
    return checked(app.file_uploader[0].set_value([(*file, "text/plain") for file in files]).run())


@pytest.mark.parametrize("name", TEXTS)
def test_every_view_of_every_sample_answers(name):
    app = on_sample(name)
    for view in VIEWS:
        for smoothing in ("none", "interpolated"):
            put(app, view=view, smoothing=smoothing)
            assert sentences(app, "answer")
            assert not sentences(app, "problem") + sentences(app, "notice")


def test_the_classroom_example():
    app = put(on_sample("Humpty Dumpty"), view="Counts")
    assert sentences(app, "answer") == "The text has 24 distinct bigrams."
    assert "with probability 0.5." in sentences(put(app, view="Next token"), "answer")
    assert "21 contexts" in sentences(put(app, view="Chain"), "answer")


def test_clicking_a_token_goes_on_from_it():
    app = put(on_sample("Humpty Dumpty"), view="Next token")
    checked(app.button_group(key="text_chosen").set_value("great").run())
    assert app.text_input(key="text_context").value == "a great"
    assert "“fall”, with probability 1." in sentences(app, "answer")


def test_copies_are_shown_and_explained():
    app = put(on_sample(OWN), pasted="Red fox runs home. Blue owl flies away.")
    assert "0 of 6 sentences" in sentences(app, "answer")
    assert "all copies: with n = 3" in sentences(app, "notice")
    assert "Blue owl flies away." in sentences(app, "generated")


def test_an_unknown_word_is_named():
    app = put(on_sample(OWN), pasted="a b\na c", n=2, view="Score", scored="a z")
    assert "perplexity over 3 tokens is ∞" in sentences(app, "answer")
    assert "“z”" in sentences(app, "notice")
    assert "is 4.339" in sentences(put(app, smoothing="pseudocount"), "answer")
    assert "“z” is not in the text" in sentences(put(app, view="Generate", prompt="z"), "problem")


def test_weights_by_hand():
    app = put(on_sample("Humpty Dumpty"), smoothing="interpolated", tune=False)
    checked(app.slider(key="text_weight_2").set_value(1.0).run())
    assert "0.33, 0.66" in sentences(app, "note")


def test_bad_files_are_named_and_the_good_ones_stay():
    app = upload(on_sample(OWN), ("es.txt", "Él está aquí. Él come pan.".encode("windows-1252")))
    upload(app, ("cat.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256))), ("none.txt", b""))
    assert "“cat.png”: The file is not text" in sentences(app, "problem")
    assert "“none.txt”: The file is empty" in sentences(app, "problem")
    assert "Él come pan." in sentences(app, "generated")
    checked(app.button(key="text_remove_0").click().run())
    assert "no text yet" in sentences(app)
    assert "fewer than n = 3" in sentences(put(app, pasted="hello"), "problem")


def test_own_work_survives_a_visit_to_a_sample():
    app = put(on_sample(OWN), pasted="one two three four five", n=4, prompt="two")
    for name in ("Recipes", OWN):
        checked(app.selectbox(key="text_sample").select(name).run())
    assert (app.session_state["text_n"], app.session_state["text_prompt"]) == (4, "two")
    assert "two three four five" in sentences(app, "generated")


@pytest.mark.parametrize("unit", ["word", "character"])
@pytest.mark.parametrize("n", [1, 2, 6])
def test_text_stays_text(unit, n):
    text = "<img src=x onerror='f()'> **a** $x$ =1+1 `b` %{y} {0} &amp; ␣"
    app = put(on_sample(OWN), pasted=text, unit=unit, n=n, context="<", scored=text)
    for view in VIEWS:
        put(app, view=view)
        assert not any("<img" in element.proto.body for element in app.get("html"))
        if view == "Generate" and (unit, n) == ("word", 6):
            assert text in sentences(app, "generated")
