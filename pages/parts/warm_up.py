"""Getting the server, the kernels and the pages ready, before a visitor asks for them."""

import asyncio
import contextlib
import importlib
import os
import pkgutil
import socket
import subprocess
import sys
import threading
from collections.abc import AsyncIterator
from pathlib import Path

import psutil

import markov_core

_SECONDS_FOR_THE_FIRST_PAGE = 3


@contextlib.asynccontextmanager
async def warming_up(_: object) -> AsyncIterator[None]:
    with contextlib.suppress(psutil.Error, OSError):
        _send_without_delay()
    task = asyncio.create_task(_warm_up())
    if os.environ.get("MARKOV_LAB_WARM_UP") == "0":  # Tests compile only what they use.
        task.cancel()
    try:
        yield
    finally:
        task.cancel()


def _send_without_delay() -> None:
    """Streamlit's socket leaves Nagle's algorithm on, which holds each rerun's end for 40 ms."""
    for found in psutil.Process().net_connections("tcp"):
        if found.status == psutil.CONN_LISTEN and found.fd >= 0:  # Windows gives no descriptor.
            with socket.fromfd(found.fd, found.family, found.type) as listener:
                listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


async def _warm_up() -> None:
    await asyncio.sleep(_SECONDS_FOR_THE_FIRST_PAGE)
    # Compiling holds the GIL for a minute, so another process does it and fills the cache on disk.
    command = [sys.executable, "-m", "markov_core.examples.rehearsal"]
    compiler = psutil.Popen(
        command, cwd=Path(markov_core.__path__[0]).parent, stderr=subprocess.DEVNULL
    )
    try:
        compiler.nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
        while compiler.poll() is None:
            await asyncio.sleep(0.1)
    finally:
        with contextlib.suppress(psutil.NoSuchProcess):
            compiler.kill()
    threading.Thread(target=_load, daemon=True).start()


def _load() -> None:
    from markov_core.examples.rehearsal import rehearse

    for module in pkgutil.walk_packages([str(Path(__file__).parent)], f"{__package__}."):
        importlib.import_module(module.name)
    rehearse()
