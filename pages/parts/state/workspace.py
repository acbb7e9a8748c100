"""One visitor's document, uploads and results. No one else's session sees them."""

import secrets
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, cast

import streamlit as st

from markov_core.chain.finite_chain import FiniteChain
from markov_core.chain.markov_chain import MarkovChain
from markov_core.document.chain_model import ChainModel
from markov_core.document.document import Document
from markov_core.document.history import History
from markov_core.document.settings import Settings
from markov_core.document.uploads import Upload, uploads_in
from markov_core.files.source import Source
from markov_core.views.answer import Answer
from markov_core.views.display import ScreenSettings

MAX_UPLOAD_BYTES = 400 << 20
"""Of one visitor. Beyond it the oldest go, and are asked for again if they are needed."""
MAX_SPARE_UPLOAD_BYTES = 50_000_000
"""Uploads that the document no longer names are kept for Undo, up to this size in all."""

Part = TypeVar("Part", bound=Settings | ChainModel)


@dataclass
class Shown:
    """What this run has put on the page, for Share and the report."""

    page: str = ""
    answer: Answer | None = None
    with_chain: bool = False
    sweeping: bool = False
    views: list[str] = field(default_factory=list)
    """The page's title, and the label of each view that is chosen."""


@dataclass(eq=False)
class Workspace:
    """Change it only in a control's callback, never while drawing."""

    history: History
    uploads: dict[Upload, Source] = field(default_factory=dict)
    results: dict[str, tuple[object, Any]] = field(default_factory=dict)
    secret: str = field(default_factory=secrets.token_hex)
    """By which the tab asks for this workspace again after a reload."""
    problem: str = ""
    """Why the last action was refused."""
    destination: str = ""
    """A page to switch to."""
    shown: Shown = field(default_factory=Shown)

    @property
    def document(self) -> Document:
        return self.history.present

    @property
    def model(self) -> ChainModel:
        return self.document.model

    @property
    def chain(self) -> FiniteChain:
        return self.model.chain

    @property
    def presenting(self) -> bool:
        return self[ScreenSettings].presenting

    @property
    def model_on_show(self) -> ChainModel | None:
        """The chain that this run's answer is about, if there is one."""
        own = self.shown.answer and self.shown.answer.model
        return own or (self.model if self.shown.with_chain else None)

    def __getitem__(self, kind: type[Part]) -> Part:
        return cast("Part", self.document[kind] if issubclass(kind, Settings) else self.model)

    def commit(self, document: Document, gesture: Hashable = None) -> None:
        """One step of Undo. Changes with the same `gesture`, such as one drag, share a step."""
        self.history.commit(document, gesture)
        self.problem = ""
        self._drop_spare_uploads()

    def put(self, *parts: Settings | ChainModel, gesture: Hashable = None) -> None:
        self.commit(self.document.put(*parts), gesture)

    def change(self, kind: type[Part], /, gesture: Hashable = None, **values: Any) -> None:
        self.put(replace(cast("Any", self[kind]), **values), gesture=gesture)

    def load(self, model: ChainModel, *settings: Settings, page: str = "") -> None:
        """Make this the chain on every page, and go to `page` if one is named."""
        self.commit(self.document.load(model).put(*settings))
        self.destination = page

    def keep(self, source: Source) -> Upload:
        """Hold an uploaded file in memory. Put what this returns into settings."""
        upload = Upload.of(source.name, source.read())
        self.uploads[upload] = self.uploads.pop(upload, source)
        while sum(len(held.read()) for held in self.uploads.values()) > MAX_UPLOAD_BYTES:
            del self.uploads[next(iter(self.uploads))]
        return upload

    def _drop_spare_uploads(self) -> None:
        named = set(uploads_in(self.document.settings)) if self.uploads else set()
        spare = [upload for upload in self.uploads if upload not in named]
        while sum(len(self.uploads[upload].read()) for upload in spare) > MAX_SPARE_UPLOAD_BYTES:
            del self.uploads[spare.pop(0)]


def apply(edit: Callable[..., Document], *arguments: object) -> None:
    """For a callback: change the document to `edit(document, *arguments)`."""
    workspace().commit(edit(workspace().document, *arguments))


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        chain = MarkovChain([["0.95", "0.05"], ["0.03", "0.97"]], ["city", "suburbs"])
        model = ChainModel.of(chain, "City and suburbs", {"city": "0.6", "suburbs": "0.4"})
        st.session_state["workspace"] = Workspace(History(Document(model)))
    return cast("Workspace", st.session_state["workspace"])
