"""How fast does it settle? The mixing time, the spectral gap and the eigenvalues."""

from functools import partial
from typing import Annotated

import numpy as np
import pandas as pd
from msgspec import Meta

from markov_core.chain.analysis import mixing
from markov_core.chain.analysis.classes import closed_names
from markov_core.chain.continuous.mixing import MAX_MIXING_STATES
from markov_core.document.chain_model import ChainModel
from markov_core.document.settings import Settings
from markov_core.linalg.matrices import check_states
from markov_core.plots.chain.questions import Chain, eigenvalue_chart, mixing_chart
from markov_core.probabilities import format_number
from markov_core.views.analyse.equations import tex
from markov_core.views.analyse.solution import MOST_INSTANT_STATES, calls, when_asked
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Columns, Figure, Table, aligned
from markov_core.views.phrases import duration, number
from markov_core.views.sentences import Heading, Note, Sentence, Text


class SpeedSettings(Settings, key="analyse.speed"):
    distance: Annotated[float, Meta(ge=mixing.MIN_DISTANCE, le=0.99)] = 0.25
    """The total variation that counts as close enough."""


def answer(model: ChainModel, settings: SpeedSettings) -> Answer:
    chain = model.either
    what = "finding the eigenvalues and mixing time"
    most = MAX_MIXING_STATES if chain.is_continuous else mixing.MAX_SPECTRUM_STATES
    check_states(len(chain), most, what.capitalize())
    if len(chain) <= MOST_INSTANT_STATES:
        return _answer(chain, settings.distance)

    def whole() -> Blocks:
        found = _answer(chain, settings.distance)
        return [found.sentence, *found.remarks, *found.picture, *found.beside]

    said = "The speed of a chain this large is worked out **on request**."
    return Answer(Sentence(said), picture=[when_asked(chain, what, whole)])


def _answer(chain: Chain, distance: float) -> Answer:
    time, gap = chain.mixing_time(distance) if chain.converges() else None, chain.spectral_gap()
    sentence, remark = _verdict(chain, time, distance)
    disc = Figure(partial(eigenvalue_chart, chain), "The eigenvalues", 330)
    curve = Figure(
        partial(mixing_chart, chain, distance),
        "The worst start's distance from the limit, over time",
    )
    no_curve = Note("There is no curve, since there is no one distribution to approach.")
    return Answer(
        sentence,
        {
            "Mixing time": np.inf if time is None else float(time),
            "Spectral gap": gap,
            "Relaxation time": chain.relaxation_time(),
        }
        | ({} if chain.is_continuous else {"Second eigenvalue's modulus": 1 - gap}),
        [remark],
        picture=[curve if len(closed_names(chain)) == 1 else no_curve],
        beside=[disc],
        working=lambda: _working(chain, distance),
        python=calls(
            "eigenvalues()", "spectral_gap()", *[f"mixing_time({distance})"] * chain.converges()
        ),
    )


def _verdict(chain: Chain, time: float | None, distance: float) -> tuple[Sentence, Text]:
    if time is not None:
        return Sentence(
            "Its mixing time is **{}**: by then every start is within {} of the limit.",
            duration(chain, time),
            format_number(distance),
        ), Text(
            "The spectral gap is **{}**, and its reciprocal, the relaxation time, is **{}**.",
            number(chain.spectral_gap()),
            duration(chain, chain.relaxation_time()),
        )
    if (closed := len(closed_names(chain))) > 1:
        said = "It **never forgets its start**, because it has {} closed classes."
        why = "Each gives an eigenvalue {}, so the spectral gap is 0 and there is no mixing time."
        return Sentence(said, closed), Text(why, 0 if chain.is_continuous else 1)
    why = "{} eigenvalues lie on the circle, so the gap is 0 and there is no mixing time."
    period = chain.period()
    return Sentence("It **never settles**, because it has period {}.", period), Text(why, period)


def _working(chain: Chain, distance: float) -> Blocks:
    values = chain.eigenvalues().round(14)
    columns = {"Real part": values.real, "Imaginary part": values.imag, "Modulus": np.abs(values)}
    frame = pd.DataFrame(columns, pd.RangeIndex(1, len(values) + 1))
    gap, power = r"1 - |\lambda_2|", "P^t"
    if chain.is_continuous:
        gap, power, frame = r"-\operatorname{Re} \lambda_2", "e^{tQ}", frame.drop(columns="Modulus")
    lines = [
        rf"\text{{gap}} &= {gap} = {tex(chain.spectral_gap())}",
        rf"t_\text{{rel}} &= 1 / \text{{gap}} = {tex(chain.relaxation_time())}",
        rf"d(t) &= \max_i \tfrac12 \textstyle\sum_j |{power}(i, j) - \pi(j)|",
        rf"t_\text{{mix}} &= \min\{{t : d(t) \le {tex(distance)}\}}",
    ]
    listed: Blocks = [
        Heading("The eigenvalues"),
        Table(lambda: frame, "All the eigenvalues", "Number"),
    ]
    return [Columns([[Heading("The definitions"), aligned(lines)], listed])]
