"""All that the Hidden states page keeps in the document."""

from typing import Annotated, Literal, Self, cast

from msgspec import Meta

from markov_core.chain.editing.draft import MAX_EDITED_STATES
from markov_core.document.settings import Seed, Settings
from markov_core.errors import MarkovError
from markov_core.examples.hidden import hidden_samples
from markov_core.hmm.draft import Kind, ModelDraft
from markov_core.hmm.fitting.restarts import RESTARTS
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.views.reading.settings import ReadingSettings

OPENING_SAMPLE = "Dishonest casino"

Position = Annotated[int, Meta(ge=1, le=10**9)]

_OPENING = hidden_samples()[OPENING_SAMPLE]


class HiddenSettings(Settings, key="hidden"):
    view: Literal["decode", "trellis", "model", "train", "sizes"] = "decode"
    seed: Seed = 1


class TypedModel(Settings, key="hidden.model"):
    title: Annotated[str, Meta(max_length=300)] = OPENING_SAMPLE
    draft: ModelDraft = ModelDraft.of(_OPENING.model)
    last_valid: ModelDraft | None = None
    """Only while `draft` is unfinished."""

    def __post_init__(self) -> None:
        if (self.last_valid or self.draft).model is None:
            raise MarkovError("The hidden model is damaged. Get a fresh copy.")

    @property
    def model(self) -> HiddenMarkovModel:
        return cast("HiddenMarkovModel", (self.last_valid or self.draft).model)

    @property
    def story(self) -> str:
        return hidden_samples()[self.title].story if self.title in hidden_samples() else ""

    def edited(self, draft: ModelDraft) -> Self:
        """Keep what was typed. The model follows it whenever it is valid."""
        title = self.title.removesuffix(", edited")[:290] + ", edited"
        return type(self)(title, draft, None if draft.model else self.last_valid or self.draft)


class ObservationSettings(Settings, key="hidden.observations", viewing=("sequence",)):
    source: Literal["typed", "simulated", "file"] = "typed"
    typed: str = " ".join(_OPENING.observed)
    typed_states: str = ""
    length: Annotated[int, Meta(ge=1, le=1_000_000)] = 1_000
    kind: Kind | None = None
    """What is typed or in the file; None for whatever the model emits."""
    measure: Literal["values", "changes", "log returns"] = "values"
    states_in_file: bool = False
    sequence: Position = 1


class ObservedFile(ReadingSettings, key="hidden.file", viewing=ReadingSettings.viewing):
    """The file of observations."""


class StatesFile(ReadingSettings, key="hidden.file_states", viewing=ReadingSettings.viewing):
    """The file of hidden states, where they are known."""


class DecodeSettings(Settings, key="hidden.decode", viewing=("state", "window", "table")):
    state: str | None = None
    """The hidden state whose probability is drawn."""
    window: tuple[Position, Position] | None = None
    table: Literal["summary", "numbers", "forecast"] = "summary"


class TrellisSettings(Settings, key="hidden.trellis", viewing=("recursion", "position")):
    recursion: Literal["viterbi", "forward"] = "viterbi"
    position: Annotated[int, Meta(ge=1, le=10)] | None = None
    """None for the last."""


class TrainSettings(Settings, key="hidden.train", viewing=("iteration",)):
    method: Literal["random", "present", "counting"] = "random"
    n_states: Annotated[int, Meta(ge=1, le=MAX_EDITED_STATES)] = 2
    restarts: Annotated[int, Meta(ge=1, le=100)] = RESTARTS
    iterations: Annotated[int, Meta(ge=1, le=5_000)] = 200
    pseudocount: Annotated[float, Meta(ge=0, le=1e6)] = 0.0
    left_to_right: bool = False
    fixed: tuple[Literal["initial", "transition", "emission"], ...] = ()
    iteration: Annotated[int, Meta(ge=0, le=5_000)] | None = None
    """The one on show; None for the last."""


class SizesSettings(Settings, key="hidden.sizes"):
    view: Literal["scores", "memorising"] = "scores"
    most: Annotated[int, Meta(ge=2, le=12)] = 4
