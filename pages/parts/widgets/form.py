"""Controls that are tied to the document: one at a time, or for the fields of some settings."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice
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
UNLABELLED: dict[str, Any] = {"label_visibility": "collapsed"}
"""Options for a control whose label is only for screen readers."""

Choices = Mapping[Any, str] | Sequence[Any]
"""Values, or each value's label."""
Store = Callable[[Any], object]


def button(
    label: str, do: Callable[..., object], *arguments: object, icon: str = "", **options: Any
) -> None:
    """A click calls `do(*arguments)`. `icon` names a Material symbol."""
    symbol = f":material/{icon}:" if icon else None
    st.button(label, icon=symbol, on_click=action(do), args=arguments, **options)


def select(
    label: str,
    choices: Choices,
    value: object,
    store: Store,
    key: str,
    widget: Any = None,
    **options: Any,
) -> None:
    """A select box, or another of Streamlit's lists. One with a `placeholder` can be cleared.

    Only a select box shows users' text as it is.
    """
    if isinstance(choices, Mapping):
        options["format_func"] = choices.__getitem__
    if "placeholder" in options or widget is st.radio:
        options["index"] = None
    listed = list(islice(choices, MOST_LISTED_STATES))
    bound = bind(key, value if value in listed else None, store)
    (widget or st.selectbox)(label, listed, **bound, **options)


def tabs(label: str, labels: Mapping[Any, str], value: object, store: Store, key: str) -> None:
    """A row of our own names for what the page can show."""
    value = value if value in labels else next(iter(labels))
    workspace().shown.views.append(labels[value])
    look = {"required": True, "wrap": True, **UNLABELLED}
    select(label, labels, value, store, key, st.segmented_control, **look)


def choose_states(
    label: str, chosen: Sequence[str], store: Store, key: str, **options: Any
) -> None:
    """Any states of the present chain."""
    bound = bind(key, list(chosen), lambda states: store(tuple(map(_known, states))))
    st.multiselect(label, **state_options(chosen), **bound, **options)


def state_options(chosen: Sequence[str]) -> dict[str, Any]:
    """For a list of the present chain's states."""
    states = workspace().chain.states
    listed = list(dict.fromkeys([*states[:MOST_LISTED_STATES], *chosen]))
    return {"options": listed, "accept_new_options": len(states) > MOST_LISTED_STATES}


def _known(state: str) -> str:
    workspace().chain.position(state)
    return state


class Form(Generic[Part]):
    """Each method draws a control for the field `name`, and passes `options` on to Streamlit.

    The field's type gives its choices and limits. Where a field leaves its value to the answer,
    as with None, give the one in force as `shown`.
    """

    def __init__(self, kind: type[Part]) -> None:
        self.kind = kind

    @property
    def settings(self) -> Part:
        return workspace()[self.kind]

    def choices(self, name: str) -> tuple[Any, ...]:
        return get_args(self._hint(name))

    def change(self, **values: Any) -> None:
        workspace().change(self.kind, **values)

    def setter(self, **values: Any) -> Callable[[], None]:
        """What a button does."""
        return action(lambda: self.change(**values))

    def bind(
        self, name: str, shown: object = None, stored: Store = lambda value: value
    ) -> dict[str, Any]:
        """Options for any widget. `stored` turns what is entered into the field's value."""
        value, store, key = self._field(name, shown)
        return bind(key, value, lambda entered: store(stored(entered)))

    def bind_entry(self, name: str, entry: str, shown: object) -> dict[str, Any]:
        """The same for one entry of a field that is a mapping."""
        _, store, key = self._field(name)
        return bind(
            f"{key}.{entry}", shown, lambda new: store(getattr(self.settings, name) | {entry: new})
        )

    def views(self, labels: Mapping[Any, str], name: str = "view", label: str = "View") -> None:
        tabs(label, labels, *self._field(name))

    def select(
        self,
        name: str,
        label: str,
        choices: Choices | None = None,
        shown: object = None,
        **options: Any,
    ) -> None:
        choices = self.choices(name) if choices is None else choices
        select(label, choices, *self._field(name, shown), **options)

    def several(
        self, name: str, label: str, choices: Sequence[Any], shown: object = None, **options: Any
    ) -> None:
        listed = choices[:MOST_LISTED_STATES]
        chosen = [each for each in self._field(name, shown)[0] if each in listed]
        st.multiselect(label, listed, **self.bind(name, chosen, tuple), **options)

    def toggle(self, name: str, label: str, shown: bool | None = None, **options: Any) -> None:
        st.toggle(label, **self.bind(name, shown), **options)

    def text(self, name: str, label: str, shown: str | None = None, **options: Any) -> None:
        """One line, or several if given a `height`."""
        widget: Any = st.text_area if "height" in options else st.text_input
        widget(label, max_chars=self._limits(name).max_length, **self.bind(name, shown), **options)

    def number(
        self,
        name: str,
        label: str,
        shown: float | None = None,
        step: float = 1,
        also: Callable[[Any], dict[str, Any]] = lambda _: {},
        **options: Any,
    ) -> None:
        """Clearing it restores the default. `also` gives the fields that change with it."""
        limits, (value, _, key) = self._limits(name), self._field(name, shown)

        def store(number: float | None) -> None:
            if number is None:
                number = getattr(self.kind, name)
            elif isinstance(limits, inspect.IntType):
                number = whole_number(number, label, limits.ge or 0, limits.le)
            self.change(**{name: number} | also(number))

        # Floats throughout, since a field of whole numbers would turn 0.25 into 0 without a word.
        value, least, most = (x if x is None else float(x) for x in (value, limits.ge, limits.le))
        bound = bind(key, value, store)
        st.number_input(label, least, most, None, float(step), "%.16g", **bound, **options)

    def seed(self) -> None:
        self.number("seed", "Seed", width=130)

    def slider(
        self,
        name: str,
        label: str,
        step: float = 1,
        shown: float | None = None,
        last: int | None = None,
        **options: Any,
    ) -> None:
        """Live, between the field's limits. If it ends at a `last` value, that is kept as None."""
        limits, (value, _, key) = self._limits(name), self._field(name, shown)

        def store(number: float, gesture: str) -> None:
            workspace().change(self.kind, gesture, **{name: None if number == last else number})

        live_slider(label, value, limits.ge, last or limits.le, step, key, store, **options)

    def state(self, name: str, label: str, shown: str | None = None, **options: Any) -> None:
        """One state of the present chain."""
        value = self._field(name, shown)[0]
        bound = self.bind(name, value, lambda state: state and _known(state))
        st.selectbox(label, **state_options([value] if value else []), **bound, **options)

    def states(
        self, name: str, label: str, shown: Sequence[str] | None = None, **options: Any
    ) -> None:
        choose_states(label, *self._field(name, shown), **options)

    def _field(self, name: str, shown: object = None) -> tuple[Any, Store, str]:
        """Its value, how to store another, and its control's key."""
        value = getattr(self.settings, name) if shown is None else shown
        key = f"{getattr(self.kind, 'key', 'model')}.{name}"
        return value, lambda new: self.change(**{name: new}), key

    def _hint(self, name: str) -> Any:
        kind: type = self.kind
        return hints(kind)[name]

    def _limits(self, name: str) -> Any:
        found = inspect.type_info(self._hint(name))
        return found.types[0] if isinstance(found, inspect.UnionType) else found
