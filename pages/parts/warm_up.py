"""Getting the server, the kernels and the pages ready, before a visitor asks for them."""

import asyncio
import contextlib
import gc
import importlib
import os
import pkgutil
import subprocess
import sys
import threading
from collections.abc import AsyncIterator
from pathlib import Path

import psutil

import markov_core

FIRST_PAGE_IMPORTED = threading.Event()

_SECONDS_FOR_THE_FIRST_PAGE = 3


@contextlib.asynccontextmanager
async def warming_up(_: object) -> AsyncIterator[None]:
    # The first page's imports run while the browser is loading Streamlit's own scripts.
    threading.Thread(target=_import_the_first_page, daemon=True).start()
    task = asyncio.create_task(_warm_up())
    if os.environ.get("MARKOV_LAB_WARM_UP") == "0":  # Tests compile only what they use.
        task.cancel()
    try:
        yield
    finally:
        task.cancel()


def _import_the_first_page() -> None:
    # Searching the libraries' own objects for garbage would slow this, and stall visitors later.
    gc.disable()
    try:
        importlib.import_module("pages.parts.shell")
    finally:
        gc.freeze()
        gc.enable()
        FIRST_PAGE_IMPORTED.set()


async def _warm_up() -> None:
    await asyncio.sleep(_SECONDS_FOR_THE_FIRST_PAGE)
    await asyncio.to_thread(_import_every_page)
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
    threading.Thread(target=_load_the_kernels, daemon=True).start()


def _import_every_page() -> None:
    for name in (__package__, "markov_core.views", "markov_core.plots", "markov_core.family"):
        for module in pkgutil.walk_packages(importlib.import_module(name).__path__, f"{name}."):
            importlib.import_module(module.name)


def _load_the_kernels() -> None:
    from markov_core.examples.rehearsal import rehearse

    rehearse()
