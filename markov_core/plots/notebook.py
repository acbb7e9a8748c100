"""How a model shows itself in a notebook: a heading, its tables and its diagram."""

from base64 import b64encode
from collections.abc import Mapping
from html import escape
from typing import Any

import pandas as pd

from markov_core.chain.transitions import Transitions
from markov_core.errors import counted
from markov_core.linalg.matrices import dense
from markov_core.plots.diagram.svg import diagram_svg
from markov_core.probabilities import format_number

MOST_SHOWN_STATES = 12


def summary_html(title: str, tables: Mapping[str, pd.DataFrame], drawn: Transitions) -> str:
    """HTML for `_repr_html_`, in which all names are escaped. `tables` are by their captions."""
    # As an image, so that the notebook's styles and mathematics leave the names in it alone.
    picture = b64encode(diagram_svg(drawn).encode()).decode()
    style: Any = {"float_format": format_number, "max_rows": 20, "max_cols": MOST_SHOWN_STATES}
    parts = [
        f"<div><small>{escape(caption)}</small>{table.to_html(**style)}</div>"
        for caption, table in tables.items()
    ]
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><b>{escape(title)}</b>'
        '<div style="display:flex;flex-wrap:wrap;gap:2em;align-items:center">'
        f'{"".join(parts)}<img alt="Transition diagram" style="max-height:320px" '
        f'src="data:image/svg+xml;base64,{picture}"></div></div>'
    )


def matrix_corner(chain: Transitions) -> dict[str, pd.DataFrame]:
    """The matrix, or its first rows and columns, under a caption that says which."""
    shown = min(len(chain), MOST_SHOWN_STATES)
    names, cut = chain.index[:shown], f", the first {shown} states" * (shown < len(chain))
    return {
        f"From row to column{cut}": pd.DataFrame(dense(chain.matrix[:shown, :shown]), names, names)
    }


def chain_html(chain: Transitions) -> str:
    title = f"{type(chain).__name__} with {counted(len(chain), 'state')}"
    return summary_html(title, matrix_corner(chain), chain)
