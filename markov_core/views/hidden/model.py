"""Model: the picture beside the three tables."""

from markov_core.document.chain_model import ChainModel
from markov_core.errors import counted
from markov_core.files.hmm_file import hmm_to_json
from markov_core.views.answer import Answer
from markov_core.views.blocks import File
from markov_core.views.hidden.blocks import model_picture
from markov_core.views.hidden.evidence import model_python
from markov_core.views.hidden.settings import TypedModel
from markov_core.views.phrases import numbers_by_state
from markov_core.views.sentences import Sentence

_NUMBERS = {"normal": "normal numbers", "poisson": "Poisson counts"}


def answer(typed: TypedModel) -> Answer:
    model = typed.model
    emits = _NUMBERS.get(model.emissions.kind) or counted(len(model.symbols), "symbol")
    return Answer(
        Sentence(
            "The {} has **{}** and emits **{}**.",
            "last valid model" if typed.last_valid else "model",
            counted(len(model.states), "hidden state"),
            emits,
        ),
        numbers_by_state("Mean stay in {}", model.states, model.mean_stays),
        picture=model_picture(model, typed.story, 400),
        python=[*model_python(model), "print(hmm.mean_stays)"],
        model=ChainModel.of(model.chain, "The hidden states"),
        files=[model_file(typed)],
    )


def model_file(typed: TypedModel) -> File:
    label = "Save the last valid model" if typed.last_valid else "Save this model"
    return File(label, "hidden-model.json", lambda: hmm_to_json(typed.model))
