"""A report: answers as one HTML file that needs no server and no network."""

import json
import re
import zlib
from base64 import b64encode
from collections.abc import Sequence
from functools import cache, partial, singledispatch
from typing import Any, NamedTuple

import jinja2
from latex2mathml.converter import convert
from markupsafe import Markup, escape

from markov_core.document.chain_model import ChainModel
from markov_core.errors import MarkovError
from markov_core.files.export.latex_names import names_set_aside
from markov_core.plots import web
from markov_core.plots.diagram.figure import scene_figure
from markov_core.plots.diagram.geometry import scene_of
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Columns, Diagram, Figure, File, Formula, Later, Table
from markov_core.views.letters.entries import labelled_graph
from markov_core.views.player import Player
from markov_core.views.sentences import Problem, Text

MAX_REPORTED_ROWS = 60
"""A longer table is cut short. Its CSV holds up to `MAX_CSV_CELLS`."""
MAX_CSV_CELLS = 200_000

_FIXED_SPACE = "\N{NO-BREAK SPACE}"


class Section(NamedTuple):
    heading: str
    body: Markup
    provenance: Markup
    """What the answer was made from."""


def section(heading: str, answer: Answer, model: ChainModel | None = None) -> Section:
    """One answer, with everything in it worked out. `model` gives the states their places."""
    parts = {
        name: _blocks(getattr(answer, name), model)
        for name in ("remarks", "picture", "beside", "below")
    }
    working = _blocks([Later(answer.working)] if answer.working else (), model)
    body = _macros().answer(heading, _element(answer.sentence, model), working=working, **parts)
    provenance = answer.provenance or (_matrix(model) if model else ())
    return Section(heading, body, _blocks(provenance, model))


def packed(part: Section) -> bytes:
    """Small enough for a browser's tab to keep a whole report."""
    return zlib.compress(json.dumps(part).encode())


def unpacked(content: bytes) -> Section:
    heading, body, provenance = json.loads(zlib.decompress(content))
    return Section(heading, Markup(body), Markup(provenance))


def _matrix(model: ChainModel) -> Blocks:
    chain = model.chain
    if len(chain) > MAX_REPORTED_ROWS:
        return [Text("**{}** has {} states.", model.title, len(chain))]
    return [
        Text("**{}**, with a row for each state that is left:", model.title),
        Table(chain.to_frame, "The matrix", rows=""),
    ]


def report_html(title: str, sections: Sequence[Section]) -> str:
    sources = dict.fromkeys(each.provenance for each in sections if each.provenance)
    return str(_macros().report(title, sections, list(sources), Markup(web.head())))


@cache
def _macros() -> Any:
    loader = jinja2.PackageLoader("markov_core.views", ".")
    return jinja2.Environment(loader=loader, autoescape=True).get_template("report.html").module


def _blocks(blocks: Blocks, model: ChainModel | None) -> Markup:
    return Markup("\n").join(_element(block, model) for block in blocks)


@singledispatch
def _element(block: Any, model: ChainModel | None) -> Markup:
    raise TypeError(f"A report cannot hold a {type(block).__name__}.")


@_element.register
def _text(block: Text, model: ChainModel | None) -> Markup:
    return Markup(block.element)


@_element.register
def _formula(block: Formula, model: ChainModel | None) -> Markup:
    """As MathML, which browsers typeset. The converter mangles names, so they go round it."""
    latex, names = names_set_aside(block.latex, r"\text{{{}}}")
    latex = latex.replace(r"\begin{aligned}", r"\begin{array}{rl}").replace("{aligned}", "{array}")

    def put_back(text: re.Match[str]) -> str:
        return f"<mtext>{escape(names[int(text[1])].replace(' ', _FIXED_SPACE))}</mtext>"

    return Markup(re.sub("<mtext>([0-9]+)</mtext>", put_back, convert(latex, display="block")))


@_element.register
def _figure(block: Figure, model: ChainModel | None) -> Markup:
    return Markup(web.figure_html(block.figure, block.alt))


def _places(block: Diagram | Player, model: ChainModel | None) -> Any:
    shared = model and model.chain.states == block.chain.states
    return block.places or (model.places if model and shared else None)


@_element.register
def _diagram(block: Diagram, model: ChainModel | None) -> Markup:
    scene = scene_of(labelled_graph(block.chain, model, **block.options), _places(block, model))
    figure = Figure(partial(scene_figure, scene), "Transition diagram", block.height)
    return _blocks([figure, Text("{}", scene.graph.hidden)], model)


@_element.register
def _player(block: Player, model: ChainModel | None) -> Markup:
    scene = scene_of(labelled_graph(block.chain, model, among=block.cast), _places(block, model))
    return Markup(web.player_html(scene, block.make(scene.graph.positions), block.alt, block.step))


@_element.register
def _table(block: Table, model: ChainModel | None) -> Markup:
    csv = b64encode(block.csv()).decode() if block.frame.size <= MAX_CSV_CELLS else None
    return Markup(_macros().table(block, block.printed.head(MAX_REPORTED_ROWS), csv))


@_element.register
def _columns(block: Columns, model: ChainModel | None) -> Markup:
    return Markup(_macros().columns([_blocks(part, model) for part in block.parts]))


@_element.register
def _later(block: Later, model: ChainModel | None) -> Markup:
    """What the page would have waited to be asked for is left out."""
    try:
        return _blocks(() if block.waits else block.blocks, model)
    except MarkovError as error:
        return _blocks([Problem("{}", error)], model)


@_element.register
def _file(block: File, model: ChainModel | None) -> Markup:
    return Markup()
