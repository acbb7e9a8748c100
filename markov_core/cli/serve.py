"""`markov-lab`: start the dashboard."""

import argparse
import os
import socket
import subprocess
import sys
from pathlib import Path

import psutil

from markov_core.errors import MarkovError

_USUAL_PORTS = range(8501, 8600)
_EVERY_INTERFACE = ("0.0.0.0", "::")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="default: the first free one from 8501")
    parser.add_argument(
        "--host", default="127.0.0.1", help="0.0.0.0 lets a class connect (default: 127.0.0.1)"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    port = free_port(options.host, options.port)
    print(greeting(options.host, port), flush=True)
    # -P keeps the current folder off the import path, where a `pages` of its own would hide ours.
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(_script())]
    command += [f"--server.address={options.host}", f"--server.port={port}"]
    # Streamlit's own welcome would ask an outside host for this machine's public address.
    command += ["--logger.hideWelcomeMessage=true"]
    command += ["--server.headless=true"] if options.no_browser else []
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)


def free_port(host: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in _USUAL_PORTS if wanted is None else [wanted]:
        try:
            with socket.create_server((host, port), family=family) as probe:
                return int(probe.getsockname()[1])
        except (OSError, OverflowError) as error:
            reason = error
    raise MarkovError(f"Cannot listen on {host}, port {port}: {reason}. Change --port or --host.")


def greeting(host: str, port: int) -> str:
    if host not in _EVERY_INTERFACE:
        address = f"[{host}]" if ":" in host else host
        return f"Markov Lab is at http://{address}:{port} (Ctrl+C stops it)."
    students = " or ".join(f"http://{address}:{port}" for address in network_addresses())
    invitation = f"Students open {students}" if students else "This machine is on no network."
    return f"{greeting('127.0.0.1', port)}\n{invitation}"


def network_addresses() -> list[str]:
    """This machine's addresses on its networks, read from its interfaces."""
    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    return [
        found.address
        for name, addresses in psutil.net_if_addrs().items()
        for found in addresses
        if name in up
        and found.family == socket.AF_INET
        and not found.address.startswith(("127.", "169.254."))
    ]


def _script() -> Path:
    """A wheel carries the dashboard inside the package; a checkout has it beside the package."""
    package = Path(__file__).parents[1]
    installed = package / "_dashboard" / "dashboard.py"
    return installed if installed.exists() else package.parent / "dashboard.py"
