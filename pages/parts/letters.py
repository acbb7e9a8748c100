"""A live slider for each letter of the chain, on every page that shows it."""

from functools import partial

from markov_core.document.document import Document
from markov_core.document.letters import values_in_words
from markov_core.views.display import DiagramSettings
from markov_core.views.letters.sweep import SweepSettings
from pages.parts.stage.grid import text_grid
from pages.parts.stage.sheet import Sheet
from pages.parts.stage.slider import live_slider
from pages.parts.state.workspace import apply, workspace
from pages.parts.widgets.display import horizontal, menu, note, notice, problem
from pages.parts.widgets.form import Form

_SLIDER_WIDTH = 232


def letter_sliders(beside_editor: bool = False, sweeps: bool = False) -> None:
    """An editor names its own faults, and has room to say what each letter means."""
    model = workspace().model
    if not model.letters:
        return
    with horizontal(key="letters"):
        for name, letter in model.letters.items():
            label = f"{name} · {letter.meaning}" if beside_editor and letter.meaning else name
            live_slider(
                label,
                float(letter.number),
                *letter.span,
                f"letter {name}",
                partial(_slide, name),
                inline=label == name,
                help=letter.meaning or None,
                width=_SLIDER_WIDTH,
            )
        menu("Ranges", "letter ranges", 400, _ranges, type="tertiary")
        if sweeps:
            form = Form(SweepSettings)
            form.toggle("on", "Sweep", help="Plot a number of this answer against a letter.")
            workspace().shown.sweeping = form.settings.on
    if beside_editor and (new := [name for name, each in model.letters.items() if each.is_new]):
        notice(
            "**New letter{}**: {}. If that is a slip of the keyboard, Undo takes it back.",
            "s" * (len(new) > 1),
            values_in_words(model.letters, new),
        )
    if model.faults and (model.fault or not beside_editor) and not (beside_editor and model.rules):
        problem(model.faults[0])


def _slide(name: str, value: float, gesture: str) -> None:
    work = workspace()
    if letter := work.model.letters.get(name):
        work.commit(work.document.set_letters({name: letter.at(value)}), gesture)


def _ranges() -> None:
    letters = workspace().model.letters
    cells = tuple((letter.least, letter.most, letter.step) for letter in letters.values())
    sheet = Sheet(tuple(letters), ("From", "To", "Step"), cells)
    text_grid(sheet, "letter range table", _store_ranges, "The range of each letter")
    note("A slider takes only whole numbers if its range and step are whole.")
    Form(DiagramSettings).toggle("values", "Values on the arrows, not letters")


def _store_ranges(sheet: Sheet) -> None:
    rows = zip(workspace().model.letters.items(), sheet.cells, strict=False)
    apply(Document.set_letters, {name: letter.ranged(*cells) for (name, letter), cells in rows})
