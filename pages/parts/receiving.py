"""Taking uploads in, within the server's budget and with no disk.

Streamlit would spool a large upload to a temporary file, and then hold it until the visitor left.
This middleware keeps the file, and gives Streamlit a ticket for it instead.
"""

import asyncio
from collections.abc import AsyncGenerator
from secrets import token_hex

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from markov_core.errors import MarkovError
from markov_core.views.budget import Claim, server_budget

SECONDS_TO_COLLECT = 600
"""A page collects a visitor's files once the last of them has come."""

_SMALL = 1_000_000
_TICKET = b"Markov Lab ticket "
_FORM = b'--ticket\r\nContent-Disposition: form-data; name="file"; filename="file"\r\n\r\n%b\r\n--ticket--\r\n'  # noqa: E501
_ARRIVED: dict[bytes, tuple[str, bytes] | str] = {}


def collect(name: str, content: bytes) -> tuple[str, bytes]:
    """The name and bytes of the file that an uploader's file stands for."""
    if not content.startswith(_TICKET):
        return name, content
    arrived = _ARRIVED.pop(content, "That upload was interrupted. Upload the file again.")
    if isinstance(arrived, str):
        raise MarkovError(arrived)
    return arrived


class ReceiveUploads:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT":
            await self.app(scope, receive, send)
            return
        request, ticket = Request(scope, receive), _TICKET + token_hex().encode()

        # Streamlit asks for the body only after it has checked the session and the stated size.
        async def receive_ticket() -> Message:
            if ticket in _ARRIVED:
                return await receive()
            _ARRIVED[ticket] = await _receive(request)
            asyncio.get_running_loop().call_later(SECONDS_TO_COLLECT, _ARRIVED.pop, ticket, None)
            return {"type": "http.request", "body": _FORM % ticket}

        headers = MutableHeaders(raw=list(scope["headers"]))
        headers["content-type"] = "multipart/form-data; boundary=ticket"
        await self.app({**scope, "headers": headers.raw}, receive_ticket, send)


class _InMemory(MultiPartParser):
    spool_max_size = 0  # Never roll over to a file.


async def _receive(request: Request) -> tuple[str, bytes] | str:
    """The file, or why it was refused."""
    size = int(request.headers.get("content-length") or st.get_option("server.maxUploadSize") << 20)
    budget = server_budget()
    claim = Claim(2 * size, budget.need(size)) if size > _SMALL else Claim(0)
    stream = request.stream()
    try:
        while not await asyncio.to_thread(budget.reserve, claim):
            await asyncio.sleep(0.2)
        return await _parse(request.headers, _at_most(size, stream))
    except (MarkovError, MultiPartException) as error:
        async for _ in stream:  # A browser reads no answer until it has sent everything.
            pass
        return str(error)
    finally:
        budget.release(claim)


async def _parse(headers: Headers, stream: AsyncGenerator[bytes, None]) -> tuple[str, bytes]:
    form = await _InMemory(headers, stream, max_files=1).parse()
    try:
        for file in form.values():
            if isinstance(file, UploadFile):
                return file.filename or "The file", await file.read()
        raise MarkovError("That upload held no file.")
    finally:
        await form.close()


async def _at_most(size: int, stream: AsyncGenerator[bytes, None]) -> AsyncGenerator[bytes, None]:
    async for chunk in stream:
        if (size := size - len(chunk)) < 0:
            raise MarkovError("That file is too large to upload.")
        yield chunk
