"""A page packed into text that fits in a link, so that the server stores nothing."""

import base64
import zlib

from markov_core.document.document import Excerpt
from markov_core.document.saved import KindOfKey, from_json, to_json
from markov_core.errors import MarkovError

LINK_PARAMETER = "chain"
MAX_LINK_LENGTH = 8_000
"""Longer addresses fail on real networks. It also bounds what a link can inflate to, at 6 MB."""
MAX_PACKED_ENTRIES = 100_000
"""A chain with more non-zero entries is not packed at all."""


def link_to(excerpt: Excerpt, page_url: str) -> str | None:
    """A link that opens the excerpt on that page, or None if it would be too long."""
    if excerpt.model and excerpt.model.packed_entries > MAX_PACKED_ENTRIES:
        return None
    data = to_json(excerpt).encode()
    packed = base64.urlsafe_b64encode(zlib.compress(data)).decode().rstrip("=")
    link = f"{page_url}?{LINK_PARAMETER}={packed}"
    return link if len(link) <= MAX_LINK_LENGTH else None


def excerpt_of_link(parameter: str, kind_of: KindOfKey) -> Excerpt:
    """What a link's `chain` parameter holds."""
    if len(parameter) > MAX_LINK_LENGTH:
        raise MarkovError(
            f"This link is longer than {MAX_LINK_LENGTH:,} characters. Ask for a file instead."
        )
    try:
        data = zlib.decompress(base64.urlsafe_b64decode(parameter + "=="))
    except (ValueError, zlib.error):
        raise MarkovError(
            "This link is damaged or cut short. Ask for the whole link again."
        ) from None
    return from_json(data, kind_of)
