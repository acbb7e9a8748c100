"""A slider that reports while it is held."""

from collections.abc import Callable, Sequence

from markov_core.errors import MarkovError
from markov_core.probabilities import parse_number
from pages.parts.stage.component import Edit, Width, mount


def live_slider(
    label: str,
    value: float,
    least: float,
    most: float,
    step: float,
    key: str,
    on_change: Callable[[float, str], None],
    *,
    names: Sequence[str] = (),
    inline: bool = False,
    help: str | None = None,
    width: Width = "stretch",
) -> None:
    """Show `value`, and call `on_change(value, gesture)` as it is dragged or typed.

    `gesture` is the same throughout one drag. Values are whole numbers if `least` and `step` are
    of type `int`. The label is literal text, and stands beside the slider if `inline`.
    With `names`, a value is a place among them, and its name is shown and cannot be typed.
    """
    whole = isinstance(least, int) and isinstance(step, int)

    def changed(edit: Edit) -> None:
        number = float(parse_number(edit["text"]) if "text" in edit else edit["value"])
        if not least <= number <= most or (whole and not number.is_integer()):
            raise MarkovError(f"Type a {'whole ' * whole}number from {least:g} to {most:g}.")
        on_change(int(number) if whole else number, edit["gesture"])

    scale = {"value": float(value), "least": least, "most": most, "step": step}
    look = {"label": label, "names": names, "inline": inline, "help": help}
    mount("slider", key, scale | look, changed, width)
