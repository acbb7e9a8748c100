"""Where a file's bytes come from: a path, an upload, pasted text or a DataFrame."""

import io
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from markov_core.errors import MarkovError, quoted


@dataclass(frozen=True, eq=False)
class Source:
    """`Source(name, data)` is an upload; see also `Source.of` and `Source.pasted`."""

    name: str
    content: bytes | Path = field(repr=False)
    encoding: str | None = None
    """Set where it is known, as for pasted text."""
    frame: pd.DataFrame | None = field(default=None, repr=False)

    @classmethod
    def pasted(cls, text: str, name: str = "Pasted text") -> "Source":
        return cls(name, text.encode(errors="replace"), "utf-8")

    @classmethod
    def of(cls, file: object) -> "Source":
        """A path, bytes, an open file, a DataFrame or a `Source`. A path is never an address."""
        if isinstance(file, Source):
            return file
        if isinstance(file, pd.DataFrame | pd.Series):
            return cls("The table", b"", frame=pd.DataFrame(file))
        if isinstance(file, str | os.PathLike):
            return cls(Path(file).name, Path(file))
        if isinstance(file, bytes | bytearray):
            return cls("The file", bytes(file))
        if not hasattr(file, "read"):
            raise MarkovError(f"{quoted(file)} is not a file. Give a path, bytes or an open file.")
        name, content = Path(str(getattr(file, "name", "The file"))).name, file.read()
        return cls.pasted(content, name) if isinstance(content, str) else cls(name, content)

    def open(self) -> BinaryIO:
        """The bytes, as a stream that can be read again."""
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        try:
            stream = self.content.open("rb")
        except (OSError, ValueError) as error:
            reason = str(getattr(error, "strerror", error)).lower()
            raise MarkovError(
                f"{quoted(self.name)} cannot be opened: {reason}. Check the path."
            ) from None
        if not stream.seekable():
            with stream:
                raise MarkovError(f"{quoted(self.name)} is a pipe. Save it as a file first.")
        return stream

    def read(self, size: int = -1) -> bytes:
        """All the bytes, or the first `size`."""
        with self.open() as stream:
            return stream.read(size)
