"""The scripts that draw figures and play films in a browser, with or without a server."""

import json
import re
from html import escape
from pathlib import Path
from typing import Any

import plotly
import plotly.graph_objects as go
import plotly.io as pio

from markov_core.plots.diagram.film import Film, picture
from markov_core.plots.diagram.geometry import Scene

FOLDER = Path(__file__).parent
PLOTLY_SCRIPT = Path(plotly.__file__).parent / "package_data" / "plotly.min.js"

_IN_ORDER = ("dom", "lights", "bars", "canvas", "figure", "player", "embedded")
_MODULE_SYNTAX = re.compile(r"^(import .*|export )", re.MULTILINE)


def head() -> str:
    """The styles and scripts that a self-contained page needs, once, for the elements below."""
    style = "".join(map(_read, sorted(FOLDER.glob("*.css"))))
    script = "".join(_MODULE_SYNTAX.sub("", _read(FOLDER / f"{name}.js")) for name in _IN_ORDER)
    library = f"<script>{_read(PLOTLY_SCRIPT)}</script>"
    return f'<style>{style}</style>{library}<script type="module">{script}</script>'


def figure_json(figure: go.Figure) -> str:
    return str(pio.to_json(figure, validate=False))


def figure_html(figure: go.Figure, alt: str) -> str:
    """An element that shows a live figure. `alt` says what it shows."""
    return _element("figure", {"figure": figure_json(figure), "alt": alt})


def player_html(scene: Scene, film: Film, alt: str, step: int = 0, height: int = 330) -> str:
    """An element that plays a film on a diagram, opening at `step`."""
    reels = {"picture": json.dumps(picture(scene)), "film": json.dumps(film)}
    return _element("player", {**reels, "alt": alt, "step": step, "height": height})


def _element(kind: str, data: dict[str, Any]) -> str:
    return f'<div data-{kind}="{escape(json.dumps(data))}"></div>'


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
