"""The versioned JSON around everything that is saved."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from markov_core.errors import MarkovError, quoted

FORMAT = "markov-lab"
VERSION = 2

_BEFORE_JSON = b" \t\r\n\0\xef\xbb\xbf\xfe\xff"
"""White space, and the byte-order marks that an editor may add."""


def dump(kind: str, body: Mapping[str, Any]) -> str:
    """JSON with one field a line."""
    fields = {"format": FORMAT, "version": VERSION, "kind": kind, **body}
    lines = (
        f"{json.dumps(name)}:{json.dumps(value, ensure_ascii=False, separators=(',', ':'))}"
        for name, value in fields.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def load(data: bytes | str, kind: str, *earlier_kinds: str) -> dict[str, Any]:
    """The fields of a saved `kind`, in any version so far. Read them inside `reading`."""
    opening = data[:100].encode(errors="replace") if isinstance(data, str) else data[:100]
    if not opening.lstrip(_BEFORE_JSON).startswith((b"{", b"[")):
        raise MarkovError(
            f"This is not a saved {kind}, which is a JSON file from Markov Lab. If it holds "
            "observations, open it on Fit or Hidden states; a matrix opens under Import on Build."
        )
    try:
        fields = json.loads(data)
        json.dumps(fields, ensure_ascii=False).encode()  # Half a surrogate pair cannot be shown.
    except (ValueError, RecursionError) as error:
        line = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise MarkovError(f"The saved {kind} is damaged{line}. Get a fresh copy.") from None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise MarkovError(f"This JSON is not a {kind} saved by Markov Lab. Choose another file.")
    version = fields.get("version")
    if isinstance(version, int) and version > VERSION:
        raise MarkovError(
            f"This {kind} is in format version {quoted(version)}, and this Markov Lab reads "
            f"version {VERSION}. Upgrade Markov Lab to open it."
        )
    if version not in range(1, VERSION + 1):
        raise MarkovError(f"The saved {kind} has no valid format version. Get a fresh copy.")
    if fields.get("kind") not in (kind, *earlier_kinds):
        raise MarkovError(
            f"This file holds a {quoted(fields.get('kind'))}, not a {kind}. "
            "Open it on the page that saved it."
        )
    return fields


@contextmanager
def reading(kind: str) -> Iterator[None]:
    """Turn a field that is missing or of the wrong shape into a clear error."""
    try:
        yield
    except MarkovError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
        raise MarkovError(
            f"The saved {kind} is damaged: a field is missing or wrong. Get a fresh copy."
        ) from None
