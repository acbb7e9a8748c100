"""The observations that every view works on: simulated, typed or read from a file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from markov_core.caching import cached_property
from markov_core.document.chain_model import ChainModel
from markov_core.errors import MarkovError, counted, listing
from markov_core.estimation.data.coercion import as_sequences
from markov_core.estimation.data.sequences import Sequences
from markov_core.hmm.emissions.kinds import KINDS
from markov_core.hmm.fitting.counting import check_aligned
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.hmm.observations import Observations
from markov_core.hmm.sequences import measured, number_sequences, without_firsts
from markov_core.hmm.typed import read_numbers, read_symbols
from markov_core.probabilities import format_cell
from markov_core.views.answer import Answer
from markov_core.views.hidden.settings import ObservationSettings
from markov_core.views.host import remember
from markov_core.views.sentences import Note, Sentence

MAX_PAGE_CELLS = 20_000_000
"""The most observations times states that the page decodes or trains on."""

_WHAT = {"categorical": "symbols", "normal": "numbers", "poisson": "counts"}


@dataclass(frozen=True, eq=False)
class Evidence:
    observed: Sequences
    kind: str = "categorical"
    hidden: Sequences | None = None
    """The true states, where they are known."""
    python: Sequence[str] = ()
    """Lines that make `observed`, and `hidden` if there is any, perhaps from `hmm`."""
    simulated: bool = False

    def __len__(self) -> int:
        return len(self.observed.codes)

    @cached_property
    def data(self) -> Observations:
        return KINDS[self.kind].observe(self.observed)

    @cached_property
    def phrase(self) -> str:
        """Such as "3,600 symbols (and 28 missing) in 2 sequences"."""
        seen = int(np.count_nonzero(self.data.is_seen()))
        words = counted(seen, "simulated " * self.simulated + KINDS[self.kind].noun)
        words += f" (and {len(self) - seen:,} missing)" * (seen < len(self))
        return words + f" in {len(self.observed):,} sequences" * (len(self.observed) > 1)

    def answer(
        self, hmm: HiddenMarkovModel | None, sentence: Sentence, *python: str, **parts: Any
    ) -> Answer:
        """About these observations. The lines of `python` can use them, and `hmm` if given."""
        lines = [*(model_python(hmm) if hmm else ()), *self.python, *python]
        said = filter(None, (self.observed.description, *self.observed.notes))
        parts.setdefault("model", hmm and ChainModel.of(hmm.chain, "The hidden states"))
        return Answer(sentence, python=lines, provenance=[Note("{}", x) for x in said], **parts)

    def number(self, settings: ObservationSettings) -> int:
        """The sequence on show, counted from 0."""
        return min(settings.sequence, len(self.observed)) - 1

    def check_size(self, states: int) -> None:
        if len(self) * states > MAX_PAGE_CELLS:
            raise MarkovError(
                f"{counted(len(self), 'observation')} times {counted(states, 'state')} is past "
                f"this page's limit of {MAX_PAGE_CELLS:,}. Use less data, or the Python library."
            )

    def check_model(self, model: HiddenMarkovModel) -> None:
        """Refuse a model that is about something else altogether."""
        self.check_size(len(model.states))
        names, remedy = set(self.observed.states), "To fit a model to them, open Train."
        if (kind := model.emissions.kind) != self.kind:
            raise MarkovError(
                f"The model emits {_WHAT[kind]}, and these are {_WHAT[self.kind]}. {remedy}"
            )
        if model.symbols and names and not names & set(model.symbols):
            raise MarkovError(
                f"The model has none of these symbols: it emits {listing(model.symbols)}. {remedy}"
            )


def kind_of(model: HiddenMarkovModel, settings: ObservationSettings) -> str:
    return (settings.source != "simulated" and settings.kind) or model.emissions.kind


def simulated(model: HiddenMarkovModel, length: int, seed: int) -> Evidence:
    def draw() -> Evidence:
        hidden, observed = model.simulate(length, seed)
        seen = (
            as_sequences(observed)
            if model.symbols
            else number_sequences(observed, model.emissions.noun)
        )
        line = f"hidden, observed = hmm.simulate({length}, seed={seed})"
        return Evidence(seen, model.emissions.kind, as_sequences(hidden.as_ordered()), [line], True)

    return remember("hidden simulated", (model, length, seed), draw, size=16 * length)


def typed(model: HiddenMarkovModel, settings: ObservationSettings) -> Evidence:
    kind, text, states = kind_of(model, settings), settings.typed, settings.typed_states

    def read() -> Evidence:
        lines = read_symbols(text, model.symbols) if kind == "categorical" else read_numbers(text)
        noun = KINDS[kind].noun
        observed = as_sequences(lines) if kind == "categorical" else number_sequences(lines, noun)
        python, hidden = [f"observed = {lines[0] if len(lines) == 1 else lines!r}"], None
        if states.strip():
            known = read_symbols(states, model.states)
            hidden, python = as_sequences(known), [*python, f"hidden = {known!r}"]
        return _measured(Evidence(observed, kind, hidden, python), settings.measure)

    inputs = (text, states, kind, settings.measure, model.states, model.symbols)
    return remember("hidden typed", inputs, read)


def from_file(
    observed: Sequences, hidden: Sequences | None, kind: str, measure: str, python: Sequence[str]
) -> Evidence:
    return remember(
        "hidden from file",
        (observed, hidden, kind, measure),
        lambda: _measured(Evidence(observed, kind, hidden, python), measure),
    )


def model_python(model: HiddenMarkovModel) -> list[str]:
    """Lines that make `hmm`."""
    initial, transition, emission = (
        [list(map(format_cell, row)) for row in table.cells()] if table.exact else table.cells()
        for table in model.tables.values()
    )
    emits = repr(emission)
    if not model.symbols:
        columns = ", ".join(map(repr, model.emission.T.tolist()))
        emits = f"mc.{type(model.emissions).__name__}({columns})"
    return [
        "hmm = mc.HiddenMarkovModel(",
        f"    transition={transition!r},",
        f"    emission={emits},",
        f"    initial={initial[0]!r},",
        f"    states={list(model.states)!r},",
        *[f"    symbols={list(model.symbols)!r},"] * bool(model.symbols),
        ")",
    ]


def _measured(evidence: Evidence, measure: str) -> Evidence:
    if evidence.hidden is not None:
        check_aligned(evidence.observed.offsets, evidence.hidden)
    if evidence.kind != "normal" or measure == "values":
        return evidence
    python = [*evidence.python, f"observed = mc.measured(observed, {measure!r})"]
    hidden = evidence.hidden and without_firsts(evidence.hidden)
    python += [
        "from markov_core.hmm.sequences import without_firsts",
        "hidden = without_firsts(hidden)",
    ] * bool(hidden)
    return replace(
        evidence, observed=measured(evidence.observed, measure), hidden=hidden, python=python
    )
