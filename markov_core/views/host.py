"""What a view may ask of whoever shows it: to keep a result, and to show a long job's progress.

With no host, as in a test or a notebook, nothing is kept and nothing is shown.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar, cast

from markov_core.numerics import Progress

_Result = TypeVar("_Result")


class Host(NamedTuple):
    results: dict[str, tuple[object, Any]]
    """One visitor's. Nothing made from their data is shared."""
    progress: Callable[[str], AbstractContextManager[Progress]]


_HOST: ContextVar[Host | None] = ContextVar("host", default=None)


@contextmanager
def hosted_by(host: Host | None) -> Iterator[None]:
    token = _HOST.set(host)
    try:
        yield
    finally:
        _HOST.reset(token)


def remember(name: str, inputs: object, compute: Callable[[], _Result]) -> _Result:
    """The visitor's latest result of this name, computed again when `inputs` compare unequal.

    One result a name keeps memory bounded. Chains and models compare by identity.
    """
    results = host.results if (host := _HOST.get()) else {}
    if name not in results or results[name][0] != inputs:
        results.pop(name, None)  # Free the old result before making the new one.
        results[name] = (inputs, compute())
    return cast("_Result", results[name][1])


def progress(label: str) -> AbstractContextManager[Progress]:
    """Somewhere for a long job to report. Reporting ends the job if the visitor has moved on."""
    return host.progress(label) if (host := _HOST.get()) else nullcontext(lambda _: None)
