"""A snapshot packed into text that fits in a link, so that the server stores nothing."""

import base64
import zlib

from markov_core.document.snapshot import Snapshot, snapshot_from_json, snapshot_to_json
from markov_core.errors import MarkovError

LINK_PARAMETER = "chain"
MAX_LINK_LENGTH = 8_000
MAX_PACKED_ENTRIES = 100_000
"""A chain with more non-zero entries is not packed at all."""
_MOST_UNPACKED_BYTES = 20_000_000


def pack(snapshot: Snapshot) -> str | None:
    """The snapshot in URL-safe letters, or None if it is too large."""
    if snapshot.chain.sparse.nnz > MAX_PACKED_ENTRIES:
        return None
    data = snapshot_to_json(snapshot).encode()
    if len(data) > _MOST_UNPACKED_BYTES:
        return None
    return base64.urlsafe_b64encode(zlib.compress(data)).decode().rstrip("=")


def unpack(packed: str) -> Snapshot:
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(base64.urlsafe_b64decode(packed + "=="), _MOST_UNPACKED_BYTES)
    except (ValueError, zlib.error):
        data = b""
    if not inflater.eof:
        raise MarkovError("This link is damaged or cut short. Ask for the whole link again.")
    return snapshot_from_json(data)


def link_to(snapshot: Snapshot, page_url: str) -> str | None:
    """A link that opens the snapshot on that page, or None if it would be too long."""
    packed = pack(snapshot)
    link = f"{page_url}?{LINK_PARAMETER}={packed}"
    return link if packed and len(link) <= MAX_LINK_LENGTH else None


def snapshot_of_link(parameter: str) -> Snapshot:
    """The snapshot in a link's `chain` parameter."""
    if len(parameter) > MAX_LINK_LENGTH:
        raise MarkovError(
            f"This link is longer than {MAX_LINK_LENGTH:,} characters. Ask for the chain as a file."
        )
    return unpack(parameter)
