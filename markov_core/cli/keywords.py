"""From the command's flags to the library's keywords, and back."""

import argparse
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import fields
from typing import Any

from markov_core.errors import MarkovError
from markov_core.files.choices import Choices
from markov_core.labels import labels
from markov_core.probabilities import parse_number


def reading_keywords(options: argparse.Namespace) -> dict[str, Any]:
    keywords = {choice.name: getattr(options, choice.name) for choice in fields(Choices)}
    for name in ("state", "subject", "time", "time_order", "state_order"):
        if keywords[name] and len(keywords[name]) == 1:
            keywords[name] = keywords[name][0]
    if options.where is not None:
        if any(len(words) == 1 for words in options.where):
            raise MarkovError("--where needs a column and a value, as in --where Status START.")
        keywords["where"] = {words[0]: words[1:] for words in options.where if words}
    keywords["recode"] = options.recode and dict(options.recode)
    keywords["bins"] = options.quantiles if options.bins is None else _bins(options.bins)
    return keywords


def _bins(words: list[str]) -> Any:
    if words in (["change"], ["none"]):
        return words[0]
    # A comma parts the edges here: read as a decimal mark, "100,200" would be one edge.
    edges = [edge for word in words for edge in word.split(",") if edge]
    return [float(parse_number(edge, "--bins")) for edge in edges]


def as_flags(keywords: Mapping[str, Any]) -> str:
    """Keywords as they are typed in a shell.

    >>> as_flags({"subject": ["firm", "rated by"], "bins": 5, "where": {"Status": "START"}})
    "--subject firm --subject 'rated by' --quantiles 5 --where Status START"
    """
    return shlex.join(word for name, value in keywords.items() for word in _words(name, value))


def _words(name: str, value: Any) -> Iterator[str]:
    flag = (
        "--quantiles"
        if name == "bins" and isinstance(value, int)
        else "--" + name.replace("_", "-")
    )
    if value is True:
        yield flag
    elif isinstance(value, Mapping):
        yield from [flag] * (not value)
        for key, cells in value.items():
            yield from (flag, key, *labels(cells))
    elif name in ("state", "subject", "time") or isinstance(value, str):
        for word in labels(value):
            yield from [f"{flag}={word}"] if word.startswith("-") else (flag, word)
    else:
        yield from (flag, *labels(value))
