"""What several views show: the model, its regimes, and the table of results."""

from functools import partial
from typing import Any

import pandas as pd

from markov_core.errors import MarkovError
from markov_core.estimation.data.sequences import Sequences
from markov_core.files.export.spreadsheet import to_csv
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.hmm.sequences import sequence_at
from markov_core.plots.hmm.model import fits_one_diagram, hmm_diagram
from markov_core.plots.hmm.regimes import emission_chart, regime_chart
from markov_core.views.blocks import Blocks, Columns, Diagram, Figure, File, Table
from markov_core.views.hidden.evidence import Evidence
from markov_core.views.sentences import Note

MAX_DOWNLOADED_CELLS = 4_000_000
"""The most observations times states in the results file."""


def model_picture(model: HiddenMarkovModel, story: str, height: int) -> Blocks:
    if fits_one_diagram(model):
        alt = "Diagram of the hidden states and the symbols they emit"
        colours = Note("{} Hidden states are in colour, and symbols in grey.", story)
        return [Figure(partial(hmm_diagram, model), alt, height), colours]
    return [
        Diagram(model.chain, height=height // 2 if len(model.states) <= 2 else height),
        Figure(partial(emission_chart, model, None), "What each state emits", height * 3 // 5),
        Note("{}", story),
    ]


def regimes_figure(
    model: HiddenMarkovModel, evidence: Evidence, number: int, window: slice
) -> Figure:
    hidden = evidence.hidden and sequence_at(evidence.hidden, number)
    true = _labels(hidden) if hidden and set(hidden.states) <= set(model.states) else None
    chart = partial(
        regime_chart, model, evidence.observed, hidden=true, sequence=number, window=window
    )
    return Figure(chart, "The series, shaded by its most likely hidden state", 290)


def regimes_summary(model: HiddenMarkovModel, evidence: Evidence) -> Columns:
    """Each state's numbers, beside its density over the histogram."""

    def table() -> pd.DataFrame:
        share = 100 * model.smooth(evidence.observed).mean()
        step = evidence.observed.step or "step"
        stay = f"Mean stay (steps of {step})" if step[0].isdigit() else f"Mean stay ({step}s)"
        columns = model.means, model.deviations, model.mean_stays, share
        return pd.concat(columns, axis=1, keys=["Mean", "Deviation", stay, "% of time"])

    alt = "Each state's distribution over the histogram"
    figure = Figure(partial(emission_chart, model, evidence.observed), alt, 220)
    return Columns([[Table(table, "Each state's mean, spread and stay", digits=3)], [figure]])


def results(
    model: HiddenMarkovModel, observed: Sequences, hidden: Sequences | None
) -> pd.DataFrame:
    table = model.decode(observed)
    if hidden is not None:
        table.insert(list(table).index("most likely path"), "true state", _labels(hidden))
    return table


def results_file(model: HiddenMarkovModel, evidence: Evidence) -> File:
    def make() -> bytes:
        if len(evidence) * len(model.states) > MAX_DOWNLOADED_CELLS:
            raise MarkovError("For a results file this large, use the Python library.")
        return to_csv(results(model, evidence.observed, evidence.hidden))

    return File("Results", "decoded.csv", make)


def _labels(known: Sequences) -> Any:
    return pd.Categorical.from_codes(known.codes, pd.Index(known.states))
