"""Files and links of earlier format versions, rewritten in the present one."""

from typing import Any

from markov_core.document.chain_model import LONGEST_TITLE


def document_of_chain(fields: dict[str, Any]) -> dict[str, Any]:
    """Version 1 saved one chain, and no settings."""
    model: dict[str, Any] = {name: fields[name] for name in ("seed", "places") if name in fields}
    start = fields.get("start", str(fields["states"][0]))
    if not isinstance(start, str):
        start = {name: str(share) for name, share in start.items()}
    if typed := fields.get("typed"):
        states = list(map(str, typed["states"]))
        cells = [list(map(str, row)) for row in typed["cells"]]
        model["draft"] = {"rows": states, "columns": states, "cells": cells}
    model |= {
        "chain": {"states": fields["states"], "matrix": fields["matrix"]},
        "title": str(fields.get("title", "Saved chain"))[:LONGEST_TITLE],
        "start": start,
        "by_columns": fields.get("by_columns") is True,
    }
    return {"page": "chain", "model": model, "settings": {}}
