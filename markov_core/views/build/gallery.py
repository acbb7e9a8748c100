"""Which entry of the gallery the visitor is looking at, before loading it."""

from dataclasses import field

from markov_core.document.settings import Settings
from markov_core.examples.entries import Entry, Parameter
from markov_core.examples.gallery import GALLERY, MODELS


class GallerySettings(Settings, key="screen.gallery", viewing=("name", "values")):
    name: str = MODELS[0].name
    values: dict[str, int] = field(default_factory=dict)
    """Of the parameters that are fixed on loading, by name."""

    @property
    def entry(self) -> Entry:
        return GALLERY.get(self.name, MODELS[0])

    @property
    def chosen(self) -> dict[Parameter, float]:
        return {
            each: min(max(self.values.get(each.name, each.default), each.least), each.most)
            for each in self.entry.parameters
            if not each.letter
        }
