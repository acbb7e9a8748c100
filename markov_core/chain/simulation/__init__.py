"""Drawing from a chain, and counting what was drawn."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__, submod_attrs={"standard_errors": ["count_pattern", "count_visits"]}
)
