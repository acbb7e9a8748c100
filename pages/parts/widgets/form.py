"""Controls for the fields of one kind of settings. Their types give the options and limits."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, get_args

import streamlit as st
from msgspec import inspect

from markov_core.document.settings import hints
from markov_core.errors import whole_number
from pages.parts.stage.slider import live_slider
from pages.parts.state.binder import action, bind
from pages.parts.state.workspace import Part, workspace

MOST_LISTED_STATES = 5_000
"""A list offers this many states; the rest can be typed in."""


class Form(Generic[Part]):
    """Each method draws a control for the field `name`, and passes `options` on to Streamlit.

    Where a field leaves its value to the answer, as with None, give the one in force as `shown`.
    """

    def __init__(self, kind: type[Part]) -> None:
        self.kind = kind

    @property
    def settings(self) -> Part:
        return workspace()[self.kind]

    def bind(
        self, name: str, shown: object = None, stored: Callable[[Any], object] = lambda value: value
    ) -> dict[str, Any]:
        """Options for any widget. `stored` turns what is entered into the field's value."""
        return bind(
            self._key(name),
            self._value(name) if shown is None else shown,
            lambda value: workspace().change(self.kind, **{name: stored(value)}),
        )

    def bind_entry(self, name: str, entry: str, shown: object) -> dict[str, Any]:
        """The same for one entry of a field that is a mapping."""

        def store(value: object) -> None:
            workspace().change(self.kind, None, **{name: {**self._value(name), entry: value}})

        return bind(f"{self._key(name)}.{entry}", shown, store)

    def setter(self, **values: object) -> Callable[[], None]:
        """A button's `on_click`."""
        return action(lambda: workspace().change(self.kind, **values))

    def views(
        self, labels: Mapping[Any, str], name: str = "view", label: str = "View", **options: Any
    ) -> None:
        """A row of our own names, by value, for what the page can show."""
        value = self._value(name) if self._value(name) in labels else next(iter(labels))
        workspace().shown.views.append(labels[value])
        st.segmented_control(
            label,
            list(labels),
            format_func=labels.__getitem__,
            required=True,
            wrap=True,
            label_visibility="collapsed",
            **self.bind(name, value),
            **options,
        )

    def select(
        self,
        name: str,
        label: str,
        choices: Mapping[Any, str] | Sequence[Any] | None = None,
        shown: object = None,
        **options: Any,
    ) -> None:
        """The choices may be users' text, and by default are those of the field's `Literal`."""
        choices = get_args(self._hint(name)) if choices is None else choices
        value = self._value(name) if shown is None else shown
        if isinstance(choices, Mapping):
            options["format_func"] = choices.__getitem__
        bound = self.bind(name)
        st.session_state[bound["key"]] = value if value in choices else None
        st.selectbox(label, list(choices), **bound, **options)

    def toggle(self, name: str, label: str, **options: Any) -> None:
        st.toggle(label, **self.bind(name), **options)

    def text(self, name: str, label: str, shown: str | None = None, **options: Any) -> None:
        """One line, or several if given a `height`."""
        widget: Any = st.text_area if "height" in options else st.text_input
        widget(label, **self.bind(name, shown), **options)

    def number(
        self,
        name: str,
        label: str,
        shown: float | None = None,
        step: float = 1,
        also: str = "",
        **options: Any,
    ) -> None:
        """Clearing it restores the default. The field `also`, if named, gets the same number."""
        limits = self._limits(name)
        least, most = limits.ge, limits.le

        def store(value: float | None) -> None:
            if value is None:
                value = getattr(self.kind, name)
            elif isinstance(limits, inspect.IntType):
                value = whole_number(value, label, least or 0, most)
            workspace().change(self.kind, **{name: value, also or name: value})

        value = self._value(name) if shown is None else shown
        bound = bind(self._key(name), None if value is None else float(value), store)
        # Floats throughout, since a field of whole numbers would turn 0.25 into 0 without a word.
        span = [None if limit is None else float(limit) for limit in (least, most)]
        st.number_input(label, span[0], span[1], None, float(step), "%.16g", **bound, **options)

    def slider(self, name: str, label: str, step: float, **options: Any) -> None:
        """Live, between the field's limits. One drag is one step of Undo."""

        def store(value: float, gesture: str) -> None:
            workspace().change(self.kind, gesture, **{name: value})

        limits, key = self._limits(name), self._key(name)
        live_slider(label, self._value(name), limits.ge, limits.le, step, key, store, **options)

    def state(self, name: str, label: str, shown: str | None = None, **options: Any) -> None:
        """One state of the present chain."""
        value = shown or self._value(name)
        bound = self.bind(name, value, lambda state: state and _known(state))
        st.selectbox(label, **state_options([value] if value else []), **bound, **options)

    def states(
        self, name: str, label: str, shown: Sequence[str] | None = None, **options: Any
    ) -> None:
        """Any states of the present chain."""
        value = list(self._value(name) or () if shown is None else shown)
        bound = self.bind(name, value, lambda states: tuple(map(_known, states)))
        st.multiselect(label, **state_options(value), **bound, **options)

    def _key(self, name: str) -> str:
        return f"{getattr(self.kind, 'key', 'model')}.{name}"

    def _value(self, name: str) -> Any:
        return getattr(self.settings, name)

    def _hint(self, name: str) -> Any:
        kind: type = self.kind
        return hints(kind)[name]

    def _limits(self, name: str) -> Any:
        found = inspect.type_info(self._hint(name))
        return found.types[0] if isinstance(found, inspect.UnionType) else found


def state_options(chosen: Sequence[str]) -> dict[str, Any]:
    """For a list of the present chain's states."""
    states = workspace().chain.states
    listed = list(dict.fromkeys([*states[:MOST_LISTED_STATES], *chosen]))
    return {"options": listed, "accept_new_options": len(states) > MOST_LISTED_STATES}


def _known(state: str) -> str:
    workspace().chain.position(state)
    return state
