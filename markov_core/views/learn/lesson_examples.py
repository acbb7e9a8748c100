"""Where each lesson's example opens."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from markov_core.document.document import Document
from markov_core.document.settings import Settings
from markov_core.examples.gallery import GALLERY
from markov_core.examples.lessons.chains import GAMBLE, RING
from markov_core.examples.lessons.data import weather_record
from markov_core.examples.lessons.rates import MACHINE
from markov_core.views.analyse.questions import AnalyseSettings
from markov_core.views.converge.settings import ConvergeSettings, TimeSettings
from markov_core.views.fit.settings import FitChoices, FitSettings, FitView
from markov_core.views.hidden.editing import with_sample
from markov_core.views.hidden.settings import HiddenSettings
from markov_core.views.learn.answers import LearnSettings
from markov_core.views.letters.sweep import SweepSettings
from markov_core.views.metropolis.common import MetropolisSettings
from markov_core.views.reading.settings import ReadingSettings, with_text
from markov_core.views.text.settings import with_sample as with_text_sample


class Destination(NamedTuple):
    page: str
    open: Callable[[Document], Document]


def _gallery(name: str, *settings: Settings, **values: object) -> Callable[[Document], Document]:
    def open_it(document: Document) -> Document:
        return document.load(GALLERY[name].build(**values)).put(*settings)

    return open_it


def _city(settings: ConvergeSettings) -> Callable[[Document], Document]:
    """From the start at which the lesson's slider stands."""

    def open_it(document: Document) -> Document:
        learning = document[LearnSettings]
        city = round(learning.lesson.control.values[learning.position], 6)
        opened = _gallery("City and suburbs", settings)(document)
        shares = {"city": str(city), "suburbs": str(round(1 - city, 6))}
        return replace(opened, model=opened.model.started(shares))

    return open_it


def _weather(document: Document) -> Document:
    """The visitor's own files stay on the list."""
    lines = "\n".join(["weather", *weather_record(400)])
    opened = with_text(document, ReadingSettings, lines, (FitChoices,), "400 days (simulated)")
    return opened.put(FitSettings(), FitView("intervals"))


DESTINATIONS = {
    "One step": Destination("converge", _city(ConvergeSettings())),
    "Steady state": Destination("converge", _city(ConvergeSettings("history", step=80))),
    "Never settling": Destination("converge", _gallery("Ehrenfest's urn", ConvergeSettings())),
    "Absorption": Destination(
        "analyse", _gallery("Gambler's ruin", AnalyseSettings("absorption"), **GAMBLE)
    ),
    "Letters": Destination(
        "analyse",
        _gallery("Umbrellas", AnalyseSettings("settling"), SweepSettings(True, formula="p * y")),
    ),
    "Rules": Destination(
        "analyse",
        _gallery("Walk with walls", AnalyseSettings("settling"), SweepSettings(True, "N")),
    ),
    "Rates": Destination(
        "converge", _gallery("Machine repair", TimeSettings("history", time=1), **MACHINE)
    ),
    "N-grams": Destination(
        "text",
        lambda document: with_text_sample(
            document, "Humpty Dumpty", view="next", smoothing="pseudocount", pseudocount=1.0
        ),
    ),
    "Reversibility": Destination(
        "metropolis", _gallery("Walk on a cycle", MetropolisSettings("reversal"), **RING)
    ),
    "From data": Destination("fit", _weather),
    "Hidden states": Destination(
        "hidden", lambda document: with_sample(document, "Umbrella").put(HiddenSettings())
    ),
}
