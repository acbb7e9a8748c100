"""Bytes to text."""

import sys

import chardet

from markov_core.errors import MarkovError, quoted

COMMON_ENCODINGS = (
    "utf-8", "utf-16", "windows-1252", "windows-1250", "windows-1251", "mac-roman", "shift_jis",
    "gb18030",
)  # fmt: skip


def detect_encoding(data: bytes) -> str:
    """The encoding of a whole file. A picture or other binary file is refused."""
    # With any lower limit, chardet's compiled code copies the data twice.
    found = chardet.detect(data, max_bytes=sys.maxsize, prefer_superset=False)
    if found["encoding"] is None:
        raise MarkovError(
            f"The file is not text: from line 1 it holds binary data ({found['mime_type']}). "
            "Save it as CSV or plain text."
        )
    return found["encoding"].lower().replace("ascii", "utf-8")


def decode(data: bytes, encoding: str | None = None, first_line: int = 1) -> tuple[str, str]:
    """The text, without a byte-order mark, and the encoding that it was read in.

    >>> decode("Él está aquí".encode("utf-16"))
    ('Él está aquí', 'utf-16')
    """
    encoding = encoding or detect_encoding(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + first_line
        raise MarkovError(
            f"Line {line:,} is not {encoding} text. Choose another encoding, or save it as UTF-8."
        ) from None
    except (LookupError, ValueError):
        raise MarkovError(
            f"{quoted(encoding)} is not an encoding. Try utf-8, utf-16 or windows-1252."
        ) from None
