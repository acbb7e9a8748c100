"""Finding the settings that a saved key names."""

import importlib
import pkgutil
from functools import cache

from markov_core import views
from markov_core.document.settings import KINDS, Settings


@cache
def every_kind() -> dict[str, type[Settings]]:
    for module in pkgutil.walk_packages(views.__path__, f"{views.__name__}."):
        importlib.import_module(module.name)
    return KINDS


def kind_of(key: str) -> type[Settings]:
    """The views are imported only if need be, since that takes a second."""
    return KINDS.get(key) or every_kind()[key]
