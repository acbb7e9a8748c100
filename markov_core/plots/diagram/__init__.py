"""The transition diagram: what it shows, where its parts go, and its Plotly and SVG forms."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__, submod_attrs={"figure": ["graph_diagram"]}
)
