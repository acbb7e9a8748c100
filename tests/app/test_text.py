from markov_core.document.links import link_to
from markov_core.views.text.settings import OWN_TEXT, OwnText, TextSettings
from tests.app import stage
from tests.app.driver import checked, click, open_page, sentences, work

SPANISH = ("es.txt", "Él está aquí. Él come pan.".encode("windows-1252"))


def on_own(*settings):
    return open_page("text", None, TextSettings(sample=OWN_TEXT), *settings, menus=True)


def choose(app, name):
    return checked(app.selectbox(key="text.page.sample").select(name).run())


def upload(app, *files):
    return checked(app.file_uploader[0].set_value([(*file, "text/plain") for file in files]).run())


def link(app):
    return link_to(work(app).document.excerpt("text", False), "").removeprefix("?chain=")


def test_clicking_a_token_goes_on_from_it():
    app = choose(open_page("text", None, TextSettings("next")), "Humpty Dumpty")
    assert click(app, "` great `").text_input(key="text.sample.context").value == "a great"
    assert "“fall”, with probability 1." in sentences(app, "answer")


def test_weights_by_hand():
    settings = TextSettings(smoothing="interpolated", tune=False)
    app = choose(open_page("text", None, settings), "Humpty Dumpty")
    stage.slide(app, "text.weight.2", 1.0)
    stage.slide(app, "text.weight.0", 0.0)
    assert "0.33, 0.67; spread evenly: 0." in sentences(app, "note")


def test_bad_files_are_named_and_the_good_ones_stay():
    png = ("cat.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    app = upload(on_own(), png, SPANISH, ("none.txt", b""))
    assert "“cat.png”: The file is not text" in sentences(app, "problem")
    assert "“none.txt”: The file is empty" in sentences(app, "problem")
    assert "Él come pan." in sentences(app, "generated")


def test_a_removed_text_comes_back_with_undo():
    app = click(upload(on_own(), SPANISH), "Remove")
    assert "no text yet" in sentences(app)
    work(app).history.undo()
    assert "Él come pan." in sentences(app.run(), "generated")


def test_a_link_asks_for_an_upload_again_and_keeps_its_encoding():
    app = upload(on_own(), SPANISH)
    checked(app.selectbox(key="text file es.txt encoding").set_value("windows-1251").run())
    opened = open_page("text", link=link(app))
    assert "Upload “es.txt” again" in sentences(opened, "notice")
    assert "Йl come pan." in sentences(upload(opened, SPANISH), "generated")


def test_own_work_survives_a_visit_to_a_sample_and_goes_in_a_link():
    app = on_own(OwnText(4, prompt="one two", pasted="one two three four five"))
    choose(choose(app, "Recipes"), OWN_TEXT)
    assert "one two three four five" in sentences(open_page("text", link=link(app)), "generated")
