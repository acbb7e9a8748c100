import pytest

from markov_core.examples.lessons import LESSONS
from tests.app.driver import checked, open_page, sentences


def press(app, label):
    return checked(next(button for button in app.button if button.label == label).click().run())


def predict(app, choice):
    return press(app.radio[0].set_value(choice).run(), "Show the answer")


def test_the_course_from_start_to_finish():
    app = open_page("learn")
    for name, make in LESSONS.items():
        lesson = make()
        explanation = lesson.explanation.replace("**", "")
        assert app.session_state["lesson"] == name
        assert app.button[0].disabled
        assert explanation not in sentences(app.radio[0].set_value(lesson.choices[0]).run())
        predict(app, lesson.choices[lesson.right])
        assert sentences(app, "answer").startswith("Right")
        assert explanation in sentences(app)
        if name != "Hidden states":
            press(app, "Next lesson")
    assert "Next lesson" not in [button.label for button in app.button]


def test_a_wrong_prediction_is_corrected_and_can_be_made_again():
    app = predict(open_page("learn"), "0.9025 for both")
    assert sentences(app, "answer") == "The answer: 0.904 for both. You chose “0.9025 for both”."
    press(app, "Ask again")
    assert not sentences(app, "answer")
    assert app.radio[0].value is None


@pytest.mark.parametrize(("share", "after"), [(0.1, "0.122"), (0.9, "0.858")])
def test_the_figure_is_live(share, after):
    assert after in sentences(checked(open_page("learn").select_slider[0].set_value(share).run()))
