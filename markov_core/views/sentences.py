"""Sentences in which users' text stays text.

A template is our own words, in which `**` marks bold. Each `{}` is filled with one value, which is
never read as markup unless it is a `Text` itself. Never build a template from users' text.
"""

import html
import re
from collections.abc import Sequence
from numbers import Integral
from typing import ClassVar

_BOLD = re.compile(r"\*\*(.+?)\*\*")


class Text:
    """Running text, or a phrase inside another.

    >>> Text("From {} it takes {} steps.", "<b>", Text("**{}**", 1200)).markup
    'From &lt;b&gt; it takes <b>1,200</b> steps.'
    """

    tag: ClassVar[str] = "p class='plain'"

    def __init__(self, template: str, *values: object) -> None:
        self.template = template
        self.values = [f"{v:,}" if isinstance(v, Integral) else v for v in values]

    def __str__(self) -> str:
        return _BOLD.sub(r"\1", self.template).format(*map(str, self.values))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"

    @property
    def markup(self) -> str:
        values = (v.markup if isinstance(v, Text) else html.escape(str(v)) for v in self.values)
        return _BOLD.sub(r"<b>\1</b>", html.escape(self.template)).format(*values)

    @property
    def element(self) -> str:
        return f"<{self.tag}>{self.markup}</{self.tag.split()[0]}>"


def joined(parts: Sequence[object], between: str = ", ", last: str | None = None) -> Text:
    """One phrase made of several.

    >>> joined(["a", Text("**b**"), "c"], last=" and ").markup
    'a, <b>b</b> and c'
    """
    *others, final = ["{}"] * len(parts) or [""]
    template = between.join(others) + (last or between) + final if others else final
    return Text(template, *parts)


class Sentence(Text):
    """An answer in plain words, its number in bold."""

    tag = "p class='answer'"


class Note(Text):
    """Small print."""

    tag = "p class='note'"


class Notice(Text):
    """Something to know before trusting the result."""

    tag = "p class='notice' role='status'"


class Problem(Text):
    """Bad input: a `MarkovError` or a sentence like one."""

    tag = "p class='problem' role='alert'"


class Heading(Text):
    tag = "h2 class='heading'"


class Working(Text):
    """Arithmetic written out, with its line breaks."""

    tag = "p class='working'"
