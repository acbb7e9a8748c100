"""The triangle of distributions, with a start that can be dragged."""

from markov_core.plots.chain.triangle import percentages_at
from markov_core.plots.web import figure_json
from markov_core.views.blocks import Triangle
from pages.parts.stage.component import Edit, mount
from pages.parts.state.workspace import workspace


def show_triangle(block: Triangle, key: str) -> None:
    def dragged(edit: Edit) -> None:
        work, (x, y) = workspace(), edit["spot"]
        shares = zip(work.chain.states, percentages_at(x, -y), strict=False)
        start = {state: f"{percent / 100:g}" for state, percent in shares}
        work.put(work.model.started(start), gesture=edit["gesture"])

    mount("triangle", key, {"figure": figure_json(block.figure), "alt": block.alt}, dragged)
