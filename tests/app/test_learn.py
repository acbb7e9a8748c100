import pytest

from markov_core.examples.lessons import LESSONS
from markov_core.views.learn.answers import LearnSettings
from tests.app.driver import checked, click, open_page, sentences, work
from tests.app.stage import parts, slide


def predict(app, choice):
    return click(app.radio[0].set_value(choice).run(), "Show the answer")


@pytest.mark.slow
def test_the_course_from_start_to_finish():
    app = open_page("learn")
    for name, make in LESSONS.items():
        lesson = make()
        explanation = lesson.explanation.replace("**", "")
        assert work(app)[LearnSettings].view == name
        assert next(each for each in app.button if each.label == "Show the answer").disabled
        assert explanation not in sentences(app.radio[0].set_value(0).run())
        predict(app, lesson.right)
        assert sentences(app, "answer").startswith("Right")
        assert explanation in sentences(app)
        if name != list(LESSONS)[-1]:
            click(app, "Next lesson")
    assert "Next lesson" not in [button.label for button in app.button]


def test_a_wrong_prediction_is_corrected_and_can_be_made_again():
    app = predict(open_page("learn"), 1)
    assert "The answer: 0.904 for both. You chose “0.9025 for both”." in sentences(app)
    click(app, "Ask again")
    assert "The answer" not in sentences(app)
    assert app.radio[0].value is None


def slid_to(name, share):
    app, key = open_page("learn", None, LearnSettings(name)), f"learn {name}"
    return slide(app, key, parts(app, "slider")[key]["names"].index(f"{share:.0%}"))


@pytest.mark.parametrize(("share", "after"), [(0.1, "0.122"), (0.9, "0.858")])
def test_the_figure_is_live(share, after):
    assert after in sentences(checked(slid_to("One step", share)))


def test_the_steady_state_example_opens_at_the_lessons_start():
    app = click(slid_to("Steady state", 0.9), "Open this example on Converge")
    assert work(app).model.start == {"city": "0.9", "suburbs": "0.1"}
    assert app.session_state["switched_to"] == "pages/converge.py"
