"""Run several Markov Lab processes behind Caddy, and start again any that ends.

Set MARKOV_LAB_PASSWORD to ask every visitor for it, with the user name "class".
"""

import argparse
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from markov_core.addresses import is_loopback, path_prefix
from markov_core.cli.serve import LEAST_MEGABYTES, check_memory, free_port
from markov_core.errors import MarkovError, whole_number


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="the public address, such as https://example.edu/markov")
    parser.add_argument("--processes", type=int, help="default: one a core, as memory allows")
    parser.add_argument(
        "--memory",
        type=int,
        metavar="MB",
        default=psutil.virtual_memory().total * 3 // 4_000_000,
        help="for all the processes together (default: three quarters of the machine's)",
    )
    parser.add_argument(
        "--port", type=int, help="serve plain HTTP on this loopback port, for a proxy of your own"
    )
    try:
        host(parser.parse_args())
    except MarkovError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        pass


def host(options: argparse.Namespace) -> None:
    if not shutil.which("caddy"):
        raise MarkovError("Caddy is not on PATH. On Debian or Ubuntu, run: sudo apt install caddy")
    processes = how_many(options.processes, options.memory)
    settings = site(options.url, options.port) | access(options.url)
    check_unused(options.url, options.port)
    ports: set[int] = set()
    while len(ports) < processes:
        ports.add(free_port("127.0.0.1", 0))
    settings["PROCESSES"] = " ".join(f"127.0.0.1:{port}" for port in ports)
    lab = [sys.executable, "-m", "markov_core.cli", "--no-browser", "--url", options.url]
    lab += ["--jobs", "1", "--memory", str(options.memory // processes), "--port"]
    caddy = ["caddy", "run", "--config", str(Path(__file__).with_name("Caddyfile"))]
    print(f"Markov Lab is starting at {options.url} (Ctrl+C stops it).", flush=True)
    if settings["ACCESS"] == "open":
        print("It has no password. To ask for one, set MARKOV_LAB_PASSWORD.", flush=True)
    else:
        print('Visitors sign in as "class", with your password.', flush=True)
    supervise(caddy, settings, [[*lab, str(port)] for port in ports])


def how_many(processes: int | None, megabytes: int) -> int:
    if processes is None:
        processes = max(min(max(os.cpu_count() or 1, 2), megabytes // LEAST_MEGABYTES), 1)
    check_memory(megabytes, whole_number(processes, "--processes", 1))
    return processes


def check_unused(url: str, port: int | None) -> None:
    """One Caddy shares its port with another, so an open site could answer for a locked one.

    The port is called rather than bound, since only Caddy may be allowed to bind it.
    """
    public = urlsplit(url)
    port = port or public.port or {"http": 80, "https": 443}[public.scheme]
    with socket.socket() as probe:
        probe.settimeout(2)
        if probe.connect_ex(("127.0.0.1", whole_number(port, "--port", 1, 65535))) == 0:
            raise MarkovError(
                f"Port {port} is in use. If Markov Lab is already running, stop it first; if "
                "Caddy's own service is, run: sudo systemctl disable --now caddy. To keep another "
                "web server there, put it in front and give a free port with --port."
            )


def site(url: str, port: int | None) -> dict[str, str]:
    prefix, public = path_prefix(url), urlsplit(url)
    return {
        "SITE": f"http://:{port}" if port else f"{public.scheme}://{public.netloc}",
        "PREFIX": prefix,
        "BIND": "bind 127.0.0.1" if port or is_loopback(url) else "",
        # Only the usual port for HTTPS takes over port 80 as well.
        "REDIRECTS": "auto_https disable_redirects" if public.port else "",
    }


def access(url: str) -> dict[str, str]:
    password = os.environ.pop("MARKOV_LAB_PASSWORD", None)
    if password is None:
        return {"ACCESS": "open"}
    if not password.strip():
        raise MarkovError("MARKOV_LAB_PASSWORD is blank. Give it a password, or unset it.")
    if url.startswith("http:") and not is_loopback(url):
        raise MarkovError("Over http, anyone on the network could read the password. Use https.")
    hashed = subprocess.check_output(["caddy", "hash-password"], input=f"{password}\n", text=True)
    return {"ACCESS": "password", "PASSWORD_HASH": hashed.strip()}


def supervise(caddy: list[str], settings: dict[str, str], commands: list[list[str]]) -> None:
    def start(command: list[str]) -> subprocess.Popen[bytes]:
        # One process a core, so its linear algebra should not spread over the others.
        environment = os.environ | {"OMP_NUM_THREADS": "1"}
        return subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)

    # Caddy would outlive a closed terminal. Under nohup, that signal stays ignored.
    for name in ("SIGTERM", "SIGHUP"):
        if (stop := getattr(signal, name, None)) and signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, signal.default_int_handler)
    labs = [start(command) for command in commands]
    proxy = subprocess.Popen(caddy, env=os.environ | settings)
    try:
        while proxy.poll() is None:
            time.sleep(1)
            for at, lab in enumerate(labs):
                if lab.poll() is not None:
                    print(f"A process ended with code {lab.returncode}; restarting.", flush=True)
                    labs[at] = start(commands[at])
        raise MarkovError("Caddy has stopped. Its reason is above.")
    finally:
        for process in (proxy, *labs):
            process.terminate()
        for process in (proxy, *labs):
            process.wait()


if __name__ == "__main__":
    main()
