"""Sample texts: a traditional rhyme, and longer texts model-written for the project."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

_WRITTEN = "Model-written for Markov Lab."


class SampleText(NamedTuple):
    """A text, with settings that suit it and things to try on it."""

    file: str
    credit: str
    context: str
    sentence: str
    n: int = 3
    unit: str = "word"
    sentences: str = "punctuation"

    @property
    def text(self) -> str:
        return _read(self.file)


TEXTS = {
    "Four tales": SampleText("tales.txt", _WRITTEN, "the old", "They came home in the night."),
    "Humpty Dumpty": SampleText(
        "rhyme.txt", "Traditional.", "a", "Humpty Dumpty had a wall", n=2, sentences="plain"
    ),
    "A lighthouse log": SampleText(
        "lighthouse.txt", _WRITTEN, "the wind", "The wind fell in the night."
    ),
    "Recipes": SampleText(
        "recipes.txt", _WRITTEN, "add the", "Add the garlic and the spices, and stir well."
    ),
    "Invented villages": SampleText(
        "villages.txt", _WRITTEN, "ing", "Brockington", n=4, unit="character", sentences="line"
    ),
}
RHYME = TEXTS["Humpty Dumpty"]


@cache
def _read(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")
