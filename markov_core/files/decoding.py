"""Bytes to text."""

import chardet

from markov_core.errors import MarkovError, quoted


def detect_encoding(data: bytes) -> str:
    """The encoding of the whole of `data`. A picture or other binary file is refused."""
    found = chardet.detect(data, max_bytes=max(len(data), 1), prefer_superset=True)
    if found["encoding"] is None:
        raise MarkovError(
            f"The file is not text: from line 1 it holds binary data ({found['mime_type']}). "
            "Save it as CSV or plain text."
        )
    return found["encoding"].lower()


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, without a byte-order mark, and the encoding that it was read in.

    >>> decode("Él está aquí".encode("utf-16"))
    ('Él está aquí', 'utf-16')
    """
    encoding = encoding or detect_encoding(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise MarkovError(
            f"Line {line:,} is not {encoding} text. Choose another encoding, or save it as UTF-8."
        ) from None
    except (LookupError, ValueError):
        raise MarkovError(
            f"{quoted(encoding)} is not an encoding. Try utf-8, utf-16 or windows-1252."
        ) from None
