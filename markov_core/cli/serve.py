"""`markov-lab`: start the dashboard."""

import argparse
import ctypes
import errno
import importlib
import os
import platform
import socket
import sys
from pathlib import Path

from markov_core.addresses import PUBLIC_URL, network_addresses, path_prefix
from markov_core.errors import MarkovError, whole_number

LEAST_MEGABYTES = 750
"""A process holds about 450 MB before any visitor comes, and needs room for their jobs."""
_USUAL_PORTS = range(8501, 8600)
_M_ARENA_MAX = -8
_EVERY_INTERFACE = ("0.0.0.0", "::")
_REASONS: dict[int | None, str] = {
    errno.EADDRINUSE: "it is in use, perhaps by Markov Lab in another terminal",
    errno.EACCES: "this user is not allowed that port",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="default: the first free one from 8501")
    parser.add_argument(
        "--host", default="127.0.0.1", help="0.0.0.0 lets a class connect (default: 127.0.0.1)"
    )
    parser.add_argument(
        "--url", help="the public address behind a proxy, such as https://example.edu/markov"
    )
    parser.add_argument(
        "--memory", type=int, metavar="MB", help="the most to use (default: half of the machine's)"
    )
    parser.add_argument(
        "--jobs", type=int, help="heavy jobs that run at once (default: one fewer than the cores)"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    prefix = path_prefix(options.url) if options.url else ""
    if options.jobs is not None:
        whole_number(options.jobs, "--jobs", 1)
    if options.memory is not None:
        check_memory(options.memory)
    port = free_port(options.host, options.port)
    print(greeting(options.host, port, prefix), flush=True)
    chosen = {
        "STREAMLIT_SERVER_ADDRESS": options.host,
        "STREAMLIT_SERVER_PORT": port,
        "STREAMLIT_SERVER_BASE_URL_PATH": prefix,
        PUBLIC_URL: options.url or _class_address(options.host, port),
        "MARKOV_LAB_MEMORY": options.memory,
        "MARKOV_LAB_JOBS": options.jobs,
    }
    os.environ.update({name: str(value) for name, value in chosen.items() if value})
    _serve(
        options.host, port, "" if options.no_browser else _own_address(options.host, port) + prefix
    )


def check_memory(megabytes: int, processes: int = 1) -> None:
    """With too little, the server would start and then refuse every heavy job."""
    if megabytes < LEAST_MEGABYTES * processes:
        raise MarkovError(
            f"--memory is in MB, and {megabytes:,} is too little: each process needs "
            f"{LEAST_MEGABYTES}. Give at least {LEAST_MEGABYTES * processes}."
        )


def _share_one_heap() -> None:
    """glibc would keep up to 64 MB of freed arrays for each thread, and every rerun is a thread."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _serve(host: str, port: int, to_open: str) -> None:
    """With Uvicorn itself: the socket of `streamlit run` holds each rerun's end for 40 ms."""
    import threading
    import time
    import webbrowser

    import uvicorn

    _share_one_heap()
    sys.path.insert(0, str(_folder()))
    app = importlib.import_module("dashboard").app
    config = uvicorn.Config(
        app,
        host=host,
        port=port,
        log_level="warning",
        ws_max_size=25 << 20,  # The most that Streamlit takes from a browser.
        ws_ping_timeout=120,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    server = uvicorn.Server(config)

    def open_when_up() -> None:
        while not server.started:
            time.sleep(0.02)
        webbrowser.open(to_open)

    # With no screen, Python would start a text browser in this terminal.
    has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
    if to_open and has_screen:
        threading.Thread(target=open_when_up, daemon=True).start()
    try:
        server.run()
    except KeyboardInterrupt:
        os._exit(0)  # A visitor's job may still be running, and has nothing to save.


def free_port(host: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in _USUAL_PORTS if wanted is None else [whole_number(wanted, "--port", 0, 65535)]:
        try:
            with socket.create_server((host, port), family=family) as probe:
                return int(probe.getsockname()[1])
        except OSError as error:
            reason = _REASONS.get(error.errno, "that is not an address of this machine")
    raise MarkovError(f"Cannot listen on {host}, port {port}: {reason}. Change --port or --host.")


def greeting(host: str, port: int, prefix: str = "") -> str:
    own = f"Markov Lab is at {_own_address(host, port)}{prefix} (Ctrl+C stops it)."
    if host not in _EVERY_INTERFACE:
        return own
    students = " or ".join(f"http://{address}:{port}{prefix}" for address in network_addresses())
    return f"{own}\n" + (
        f"Students open {students}" if students else "This machine is on no network."
    )


def _own_address(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _class_address(host: str, port: int) -> str:
    """Blank unless there is just one: of several networks, only the user knows the class's."""
    addresses = network_addresses() if host == "0.0.0.0" else []
    return f"http://{addresses[0]}:{port}" if len(addresses) == 1 else ""


def _folder() -> Path:
    """A wheel carries the dashboard inside the package; a checkout has it beside the package."""
    package = Path(__file__).parents[1]
    installed = package / "_dashboard"
    return installed if installed.exists() else package.parent
