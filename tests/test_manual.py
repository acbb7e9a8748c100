"""The manual's links resolve, and its reference covers every public name."""

import inspect
import re
from functools import cache
from urllib.parse import urlsplit

import pytest
from markdown_it import MarkdownIt

import markov_core as mc
from docs.reference import members, reference
from tests.harness import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
parse = MarkdownIt().enable("table").parse


def targets(text):
    inline = [child for token in parse(text) for child in token.children or ()]
    found = [token.attrGet("href") or token.attrGet("src") for token in inline]
    return [urlsplit(target) for target in found if target and not urlsplit(target).scheme]


def anchors(text):
    """As GitHub makes them from the headings."""
    tokens = parse(text)
    headings = [tokens[at + 1] for at, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", each.content.lower()).replace(" ", "-") for each in headings}


def broken_links(page):
    broken = []
    for target in targets(page.read_text(encoding="utf-8")):
        path = page.parent / target.path if target.path else page
        if not path.exists() or (
            target.fragment and target.fragment not in anchors_of(path.resolve())
        ):
            broken.append(target.geturl())
    return broken


@cache
def anchors_of(page):
    return anchors(page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    assert broken_links(page) == []


def test_broken_links_are_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# What is `it`?\n\n[a](#what-is-it) [b](page.md#other) ![c](gone.png)")
    assert broken_links(page) == ["page.md#other", "gone.png"]


def test_every_picture_is_shown():
    shown = {
        (page.parent / target.path).resolve()
        for page in PAGES
        for target in targets(page.read_text(encoding="utf-8"))
    }
    assert [each.name for each in ROOT.glob("docs/images/*") if each.resolve() not in shown] == []


def test_the_reference_follows_the_docstrings():
    is_current = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8") == reference()
    assert is_current, "Run `make reference`, and commit the page."


def test_the_reference_has_every_public_name():
    assert {name.lower() for name in mc.__all__} <= anchors(reference())


def test_every_public_name_has_a_docstring():
    public = {name: getattr(mc, name) for name in mc.__all__}
    for name, kind in list(public.items()):
        if inspect.isclass(kind):
            public |= {f"{name}.{each}": member for each, member in members(kind).items()}
    assert [name for name, thing in public.items() if not inspect.getdoc(thing)] == []
