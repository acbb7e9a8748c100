"""Learn: a lesson's figure, and the verdict on a prediction.

A lesson's words are our own, so they may serve as templates.
"""

from dataclasses import field

from markov_core.document.settings import Settings
from markov_core.examples.lessons import LESSONS
from markov_core.examples.lessons.lesson import Lesson
from markov_core.views.answer import Answer
from markov_core.views.blocks import Figure
from markov_core.views.sentences import Sentence, Text


class LearnSettings(Settings, key="learn", viewing=("view", "positions", "choices")):
    view: str = "One step"
    positions: dict[str, int] = field(default_factory=dict)
    """By lesson, where its slider stands among its values."""
    choices: dict[str, int] = field(default_factory=dict)
    """By lesson, the prediction that is selected."""
    revealed: tuple[str, ...] = ()
    """The lessons whose predictions have been committed to."""

    @property
    def name(self) -> str:
        return self.view if self.view in LESSONS else next(iter(LESSONS))

    @property
    def lesson(self) -> Lesson:
        return LESSONS[self.name]()

    @property
    def position(self) -> int:
        values, usual = self.lesson.control.values, self.lesson.control.default
        return self.positions.get(self.name, values.index(usual)) % len(values)

    @property
    def prediction(self) -> int | None:
        chosen = self.choices.get(self.name)
        return chosen if chosen in range(len(self.lesson.choices)) else None

    @property
    def is_revealed(self) -> bool:
        return self.name in self.revealed and self.prediction is not None


def answer(settings: LearnSettings) -> Answer:
    lesson = settings.lesson
    figure, caption = lesson.view(lesson.control.values[settings.position], settings.is_revealed)
    return Answer(Sentence(caption), picture=[Figure(lambda height: figure, str(Text(caption)))])


def verdict(settings: LearnSettings) -> list[Text]:
    lesson, prediction = settings.lesson, settings.prediction or 0
    right = lesson.choices[lesson.right]
    if prediction == lesson.right:
        return [Sentence("Right: **{}**.", right), Text(lesson.explanation)]
    wrong = Sentence("The answer: **{}**. You chose “{}”.", right, lesson.choices[prediction])
    return [wrong, Text(lesson.explanation)]
