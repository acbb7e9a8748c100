"""Which data a page reads and how, and the data that were put aside."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from markov_core.document.document import Document
from markov_core.document.settings import Settings
from markov_core.document.uploads import Upload
from markov_core.errors import counted
from markov_core.files.choices import Choices
from markov_core.probabilities import parse_number

PASTED = "Pasted text"
UPLOADS_KEPT = 2
"""So many earlier uploads that could be read stay on the list, so a wrong file costs nothing."""


@dataclass(frozen=True)
class Dataset:
    """Uploaded files, pasted text or a sample, with all that the visitor has said about it."""

    title: str = ""
    """Empty for a page's first sample."""
    uploads: tuple[Upload, ...] = ()
    text: str = ""
    choices: Choices = field(default_factory=Choices)
    names: dict[str, str] = field(default_factory=dict)
    """New names for states."""

    @classmethod
    def uploaded(cls, uploads: tuple[Upload, ...]) -> "Dataset":
        more = f" and {counted(len(uploads) - 1, 'other file')}" * (len(uploads) > 1)
        return cls(uploads[0].name + more, uploads)


class ReadingSettings(Settings, key="fit.file", viewing=("roles", "tab", "all_options")):
    """Fit's data. Another form has a subclass with a key of its own."""

    data: Dataset = field(default_factory=Dataset)
    roles: bool | None = None
    """Whether the columns' roles are in sight; by default they are, except for a sample."""
    tab: str = "rows"
    all_options: bool = False


class Shelf(Settings, key="screen.shelf"):
    """By the key of each form, the data that are not on show. No link or saved file has them."""

    datasets: dict[str, tuple[Dataset, ...]] = field(default_factory=dict)


def opened(
    document: Document,
    kind: type[ReadingSettings],
    data: Dataset,
    forget: Iterable[type[Settings]] = (),
    shelve: bool = True,
) -> Document:
    """With these data on show, and the earlier ones on the shelf unless `shelve` is false.

    Data that come back under their old title, such as a corrected file, keep their choices. Any
    others reset the settings in `forget`, which were about the earlier ones.
    """
    present, shelf = document[kind].data, document[Shelf].datasets
    known = {each.title: each for each in (*shelf.get(kind.key, ()), present)}
    if earlier := known.pop(data.title, None):
        if not data.uploads and not data.text:
            data = earlier
        elif data.uploads or data.text == earlier.text:
            data = replace(data, choices=earlier.choices, names=earlier.names)
    if not shelve:
        known.pop(present.title, None)
    dropped = [each for each in known.values() if each.uploads][:-UPLOADS_KEPT]
    kept = tuple(each for each in known.values() if each not in dropped and each != Dataset())
    same = data.title == present.title and data.text == present.text
    return document.put(
        replace(document[kind], data=data, all_options=False) if same else kind(data),
        Shelf({**shelf, kind.key: kept}),
        *(settings() for settings in forget if not same),
    )


def with_text(
    document: Document,
    kind: type[ReadingSettings],
    text: str,
    forget: Iterable[type[Settings]] = (),
    title: str = PASTED,
) -> Document:
    return opened(document, kind, Dataset(title, text=text), forget)


def chosen(settings: ReadingSettings, keywords: Mapping[str, Any]) -> ReadingSettings:
    """With these keywords of `read_sequences`. No other choice changes."""
    data = replace(settings.data, choices=replace(settings.data.choices, **keywords))
    return replace(settings, data=data, all_options=False)


def typed_edges(text: str) -> list[float]:
    """Edges of bins as they are typed. A comma divides them, unless semicolons do.

    >>> typed_edges("0, 2.5,10"), typed_edges("0,5; 1,5")
    ([0.0, 2.5, 10.0], [0.5, 1.5])
    """
    words = filter(None, re.split(r"[;\s]" if ";" in text else r"[,\s]", text))
    return [float(parse_number(word, "An edge")) for word in words]
