"""How a document refers to an uploaded file, whose rows it never holds."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from hashlib import sha256
from typing import Self

from markov_core.document.chain_model import ChainModel


@dataclass(frozen=True)
class Upload:
    name: str
    digest: str
    """Of the bytes, so that the same file is known when it is uploaded again."""

    @classmethod
    def of(cls, name: str, content: bytes) -> Self:
        return cls(name, sha256(content).hexdigest()[:16])


def uploads_in(value: object) -> Iterator[Upload]:
    """Every upload that these settings name."""
    if isinstance(value, Upload):
        yield value
    elif isinstance(value, Mapping | tuple):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from uploads_in(part)
    elif is_dataclass(value) and not isinstance(value, ChainModel):
        yield from uploads_in(tuple(getattr(value, field.name) for field in fields(value)))
