"""Going through every view of a page, and working every control on it."""

from tests.app import stage
from tests.app.driver import checked, sentences, work

_NOT_SETTINGS = ("screen.", "display.")
_KINDS = ("selectbox", "multiselect", "radio", "toggle", "checkbox", "number_input", "slider")
_KINDS += ("text_input", "text_area", "button_group")


def _controls(app, *kinds):
    found = (control for kind in kinds for control in app.get(kind))
    return {each.key: each for each in found if each.key and not each.key.startswith(_NOT_SETTINGS)}


def views(app, spared=(), depth=0):
    """The app on each of its views in turn, through rows of views within views."""
    groups = _controls(app, "button_group")
    switches = [each for key, each in groups.items() if not key.startswith(spared)]
    if depth >= len(switches):
        yield app
        return
    key, before = switches[depth].key, work(app).document
    for label in switches[depth].options:
        if key not in _controls(app, "button_group"):  # The last view below it took it away.
            work(app).commit(before)
            app.run()
        stage.enter(app, _controls(app, "button_group")[key], label)
        yield from views(app, spared, depth + 1)


def change_every_setting(app, done, spared=()):
    """Give each control another value, and count them. A value that is refused is taken back.

    A control that several views share is changed on the first. `done` collects their keys.
    Those whose keys begin with one of `spared` are left alone.
    """
    kept = 0
    kinds = [kind for kind in _KINDS if kind != "button_group"]
    for key in [*_controls(app, *kinds), *stage.parts(app, "slider")]:
        if key in done or key.startswith(spared):
            continue
        done.add(key)
        before = work(app).document
        if control := _controls(app, *kinds).get(key):
            _change(app, control)
        elif slider := stage.parts(app, "slider").get(key):
            up = slider["value"] + slider["step"] <= slider["most"]
            stage.slide(app, key, slider["value"] + slider["step"] * (1 if up else -1))
        if sentences(checked(app), "problem") or not sentences(app, "answer"):
            work(app).commit(before)
            app.run()
        kept += work(app).document != before
    return kept


def _change(app, control):
    kind, value = control.type, control.value
    if control.disabled:
        return
    if kind in ("toggle", "checkbox"):
        control.set_value(not value).run()
    elif isinstance(value, tuple):
        control.set_value((value[0], value[1] - control.step)).run()
    elif kind in ("number_input", "slider"):
        number = (control.min if value is None else value) + control.step
        fits = control.max is None or number <= control.max
        control.set_value(number if fits else value - control.step).run()
    elif kind in ("text_input", "text_area"):
        control.set_value(f"{value or ''}1").run()
    elif others := [label for label in control.options if label not in _shown(control)]:
        stage.enter(app, control, others[-1])


def _shown(control):
    values = control.value if isinstance(control.value, list) else [control.value]
    return [control.format_func(value) for value in values if value is not None]


def on_show(app):
    """All that a visitor can see: words, formulas, figures, tables, and what the controls hold."""
    return {
        "words": sentences(app),
        "formulas": [each.value for each in app.get("latex")],
        "figures": stage.figures(app),
        "tables": [table.value.to_dict() for table in app.dataframe],
        "controls": {key: each.value for key, each in _controls(app, *_KINDS).items()},
        "sliders": {key: each["value"] for key, each in stage.parts(app, "slider").items()},
    }
