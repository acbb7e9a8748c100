"""Import on Build: what was pasted or uploaded, and the document that follows from it."""

from dataclasses import replace
from typing import Literal

from markov_core.chain.markov_chain import MarkovChain
from markov_core.document.chain_model import LONGEST_TITLE, ChainModel
from markov_core.document.document import Document
from markov_core.document.saved import saved_model
from markov_core.document.settings import Settings
from markov_core.document.uploads import Upload
from markov_core.files.matrix.lettered import Lettered
from markov_core.files.matrix.reading import open_matrix
from markov_core.files.matrix.values import Unfinished
from markov_core.files.source import Source


class ImportSettings(
    Settings, key="build.import", viewing=("text", "values", "upload", "sheet", "failed")
):
    text: str = ""
    values: Literal["", "probabilities", "percent", "counts", "rates"] = ""
    upload: Upload | None = None
    """Held while it has a question to answer or other sheets to offer."""
    sheet: str | None = None
    failed: bool = False
    """The last try ended in a question or a refusal, which the form shows."""


def imported(
    document: Document,
    source: Source,
    values: str | None = None,
    by_columns: bool | None = None,
) -> Document:
    """With the chain in the source. A matrix whose rows are off goes to the editor as typed."""
    settings, model = document[ImportSettings], document.model
    by_columns = model.by_columns if by_columns is None else by_columns
    try:
        values = values or settings.values or None
        found = open_matrix(source, values, settings.sheet, by_columns, model.has_rates)
    except Lettered as error:
        blank = document.load(ChainModel.of(MarkovChain([[1]])))
        typed = blank.edit(replace(error.draft, origins=(None,) * len(error.draft.rows)))
        title, turned = source.name[:LONGEST_TITLE], model.by_columns or error.by_columns
        return typed.put(replace(typed.model, title=title, by_columns=turned))
    except Unfinished as error:
        if error.draft is None:
            raise
        draft = replace(error.draft, origins=(None,) * len(error.draft.rows))
        turned = model.by_columns or error.by_columns
        return document.put(replace(model, draft=draft, rules=None, letters={}, by_columns=turned))
    if isinstance(found, str):
        return document.follow(saved_model(found), {})
    return document.load(ChainModel.of(found, source.name))
