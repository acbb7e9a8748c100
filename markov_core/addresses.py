"""Where a server can be reached from."""

import ipaddress
import re
import socket
from urllib.parse import urlsplit

from markov_core.errors import MarkovError, quoted

PUBLIC_URL = "MARKOV_LAB_URL"
"""The environment variable that holds the address that links should carry."""

_ADDRESS = re.compile(
    r"https?://(?:[\w.-]+|\[[\da-fA-F:.]+\])(?::(?P<port>\d+))?(?P<path>(?:/[\w.~-]+)*)/?", re.ASCII
)


def path_prefix(url: str) -> str:
    """The path of a public address, with no final slash.

    >>> path_prefix("https://example.edu/maths/markov/"), path_prefix("http://example.edu:8080")
    ('/maths/markov', '')
    """
    found = _ADDRESS.fullmatch(url)
    if not found or not 0 < int(found["port"] or 80) < 2**16:
        raise MarkovError(f"{quoted(url)} is not an address such as https://example.edu/markov.")
    return found["path"]


def is_loopback(url: str) -> bool:
    """Whether an address leads only to the machine on which it is opened.

    >>> [is_loopback(f"http://{host}:8501") for host in ("localhost", "[::1]", "192.0.2.7")]
    [True, True, False]
    """
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def network_addresses() -> list[str]:
    """This machine's addresses on its networks, read from its interfaces."""
    import psutil

    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    return [
        found.address
        for name, addresses in psutil.net_if_addrs().items()
        for found in addresses
        if name in up
        and found.family == socket.AF_INET
        and not found.address.startswith(("127.", "169.254."))
    ]
