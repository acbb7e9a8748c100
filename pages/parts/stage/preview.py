"""The diagram that an edit will give, fetched ahead of the page. It changes nothing.

A browser takes longer over Streamlit's messages for a whole page than Python takes over the figure.
"""

from collections.abc import Callable
from contextlib import suppress
from secrets import token_hex
from typing import Any
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from markov_core.errors import MarkovError

Preview = Callable[[Any], str]
"""From a script's edit to a figure as JSON."""

_MOST_BYTES = 500
_OFFERED: WeakValueDictionary[str, Preview] = WeakValueDictionary()


def offer(preview: Preview) -> str:
    """A secret address, which answers for as long as the caller holds on to `preview`."""
    _OFFERED[address := token_hex()] = preview
    return address


async def _answer(request: Request) -> Response:
    preview = _OFFERED.get(request.path_params["address"])
    if preview and 0 < int(request.headers.get("content-length", 0)) <= _MOST_BYTES:
        with suppress(MarkovError):  # The page will say why.
            return Response(await run_in_threadpool(preview, await request.json()))
    return Response(status_code=204)


PREVIEWS = Route("/{prefix:path}stage-previews/{address}", _answer, methods=["POST"])
