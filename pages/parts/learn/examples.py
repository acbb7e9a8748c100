"""Where each lesson's example opens."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import streamlit as st

from markov_core.examples.gallery import GALLERY
from markov_core.examples.lessons.chains import GAMBLE, RING
from markov_core.examples.lessons.data import weather_record
from pages.parts.gallery import load_example
from pages.parts.text.state import open_sample


class Destination(NamedTuple):
    page: str
    settings: Mapping[str, object]
    """That page's keys in the session state."""
    prepare: Callable[[], None] | None = None


def _gallery(name: str, **values: object) -> Callable[[], None]:
    return partial(load_example, GALLERY[name], **values)


def _record() -> None:
    """The lesson's record joins the Fit page's list, behind the visitor's own files."""
    # Imported on the click, since the table reader is slow to load.
    from markov_core.files.source import Source
    from pages.parts.reading.dataset import Dataset
    from pages.parts.reading.form import Shelf

    shelf = st.session_state.setdefault("fit shelf", Shelf(None))
    shelf.title = title = "400 days (simulated)"
    lines = "\n".join(["weather", *weather_record(400)])
    shelf.datasets[title] = Dataset((Source.pasted(lines, title),))
    shelf.uploads = list(dict.fromkeys([*shelf.uploads, title]))


def _rhyme() -> None:
    open_sample("Humpty Dumpty", smoothing="pseudocount", pseudocount=1.0)


DESTINATIONS = {
    "One step": Destination(
        "Converge", {"converge_view": "Flow", "converge_step": 1}, _gallery("City and suburbs")
    ),
    "Steady state": Destination(
        "Converge", {"converge_view": "History", "converge_step": 80}, _gallery("City and suburbs")
    ),
    "Never settling": Destination(
        "Converge", {"converge_view": "Flow", "converge_step": 1}, _gallery("Ehrenfest's urn")
    ),
    "Absorption": Destination(
        "Analyse", {"analyse question": "Where does it end?"}, _gallery("Gambler's ruin", **GAMBLE)
    ),
    "From data": Destination(
        "Fit", {"fit_view": "Intervals", "fit_order": 1, "fit_pseudocount": "0"}, _record
    ),
    "N-grams": Destination("Text", {"text_view": "Next token"}, _rhyme),
    "Reversibility": Destination(
        "Metropolis", {"metropolis view": "Time reversal"}, _gallery("Walk on a cycle", **RING)
    ),
    "Hidden states": Destination("Hidden states", {"hidden_sample": "Umbrella"}),
}


def example_button(name: str) -> None:
    page, settings, prepare = DESTINATIONS[name]
    if st.button(f"Open this example on {page}", icon=":material/arrow_forward:"):
        if prepare:
            prepare()
        st.session_state.update(settings)
        st.switch_page(f"pages/{page.split()[0].lower()}.py")
