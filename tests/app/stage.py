"""Seeing and working the stage's components without a browser."""

import json
from itertools import count

_NUMBERS = count(1)


def parts(app, kind):
    """The data of each component of one kind, such as "figure", "grid" or "slider", by key."""
    return {
        _key(element): json.loads(element.proto.json)
        for element in app.get("bidi_component")
        if element.proto.component_name == kind
    }


def figures(app):
    """Every figure on the page, in order, as a dictionary with "data" and "layout"."""
    shown = [json.loads(element.proto.json or "{}") for element in app.get("bidi_component")]
    return [json.loads(data["figure"]) for data in shown if "figure" in data]


def send(app, key, **edit):
    """Run the page after an edit, as a component's script would send it."""
    number = next(_NUMBERS)
    post = {"sender": "test", "edits": [{"gesture": str(number), **edit, "number": number}]}
    return set_state(app, key, json.dumps({"post": post}))


def set_state(app, key, text):
    (element,) = (each for each in app.get("bidi_component") if _key(each) == key)
    states = app._tree.get_widget_states()
    states.widgets.add(id=element.proto.id, json_value=text)
    return app._run(states)


def slide(app, key, value):
    return send(app, key, value=value)


def type_in(app, key, row, column, text):
    """Type into a grid. Row -1 and column -1 hold the names."""
    return send(app, key, place=[row, column], text=text)


def _key(element):
    return element.proto.id.split("-", 2)[2]


def enter(app, control, label):
    """Choose an option of any of Streamlit's own lists by its label, as a browser sends it."""
    states = app._tree.get_widget_states()
    state = next(each for each in states.widgets if each.id == control.id)
    if control.type in ("selectbox", "radio"):
        state.string_value = label
    else:
        kept = list(state.string_array_value.data) if control.type == "multiselect" else []
        state.string_array_value.data[:] = [*kept, label]
    return app._run(states)
