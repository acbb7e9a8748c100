"""Rewards as they are typed: columns of amounts on states and moves, each with its discount."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Annotated, Any, NamedTuple, Self

from msgspec import Meta

from markov_core.amounts import parse_amount
from markov_core.chain.transitions import Transitions
from markov_core.document.chain_model import ChainModel
from markov_core.document.settings import Renaming, Settings, State
from markov_core.errors import MarkovError, Undecided, quoted
from markov_core.family.arithmetic import is_formula
from markov_core.family.expressions import parse_expression
from markov_core.probabilities import format_exact, parse_number
from markov_core.views.letters.state_formulas import in_each_state

MAX_COLUMNS = 6
ELSEWHERE = "Blank cells"
"""The label of `RewardColumn.otherwise`."""

Values = Mapping[str, Any]
"""Of the letters: fractions, or formulas."""

_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)+")


class Amounts(NamedTuple):
    """A column's numbers, as the arguments of `expected_rewards`."""

    states: dict[str, Any]
    moves: dict[tuple[str, str], Any]
    discount: Any


@dataclass(frozen=True)
class RewardColumn:
    name: Annotated[str, Meta(max_length=100)] = "Reward"
    states: dict[State, str] = field(default_factory=dict)
    moves: dict[State, dict[State, str]] = field(default_factory=dict)
    discount: str = "1"
    """A factor or, with a % sign, a rate of interest."""
    identity: Annotated[int, Meta(ge=0, le=10**6)] = 0
    """By which a scenario's column is matched with this one, whatever they are named."""
    otherwise: str = ""
    """What a state with a blank cell pays. It may be a formula of the state."""

    def amounts(self, model: ChainModel, letters: Values) -> Amounts:
        """The cells, which may hold arithmetic such as 2756 + 2278, and the chain's letters."""
        states = {
            state: _amount(text, f"{self.name} for {quoted(state)}", letters)
            for state, text in self.states.items()
            if text.strip()
        }
        if self.otherwise.strip():
            place = f"{ELSEWHERE} of {self.name}"
            rest = [state for state in model.chain.states if state not in states]
            states |= in_each_state(model, _plain(self.otherwise, place), place, letters, rest)
        moves = {
            (source, target): _amount(
                text, f"{self.name} for {quoted(source)} to {quoted(target)}", letters
            )
            for source, row in self.moves.items()
            for target, text in row.items()
        }
        return Amounts(states, moves, self._factor(letters))

    def _factor(self, letters: Values) -> Any:
        value = _amount(self.discount.strip() or "1", f"The discount of {self.name}", letters)
        if "%" in self.discount and value >= 0:
            return 1 / (1 + value)
        if not 0 <= value <= 1:
            raise MarkovError(
                f"The discount of {self.name} is {quoted(self.discount)}. Give a factor from 0 to "
                "1, or a rate such as 6%."
            )
        return value

    def retyped(self, change: Callable[[str], str]) -> Self:
        def each(cells: dict[str, str]) -> dict[str, str]:
            return {state: change(text) for state, text in cells.items()}

        moves = {source: each(row) for source, row in self.moves.items()}
        texts: Any = {name: change(getattr(self, name)) for name in ("discount", "otherwise")}
        return replace(self, states=each(self.states), moves=moves, **texts)


class WorthSettings(Settings, key="analyse.worth"):
    columns: Annotated[tuple[RewardColumn, ...], Meta(max_length=MAX_COLUMNS)] = ()
    """By default one, in which the first state pays 1."""
    horizon: Annotated[float, Meta(ge=0, le=1e9)] = 10
    endless: bool = False
    half_cycle: bool = False

    def columns_of(self, chain: Transitions) -> tuple[RewardColumn, ...]:
        return self.columns or (RewardColumn(states={chain.states[0]: "1"}),)

    def followed(self, renaming: Renaming) -> Self:
        return super().followed(renaming) if renaming else type(self)()

    def with_reading(self, reading: int) -> Self:
        """With every amount such as 1,200 written beyond doubt, as this option of `Undecided`."""

        def settled(found: re.Match[str]) -> str:
            try:
                parse_amount(found[0])
            except Undecided as doubt:
                return str(doubt.options[reading]["text"])
            except MarkovError:
                pass
            return found[0]

        columns = (one.retyped(lambda text: _NUMBER.sub(settled, text)) for one in self.columns)
        return replace(self, columns=tuple(columns))


def _plain(text: str, place: str) -> str:
    """With no thousands separators."""
    try:
        return _NUMBER.sub(lambda found: format_exact(parse_amount(found[0], place)), text)
    except Undecided as doubt:
        raise Undecided(doubt.question, [{"reading": 0}, {"reading": 1}], doubt.labels) from None


def _amount(text: str, place: str, letters: Values) -> Any:
    plain = _plain(text, place)
    with suppress(MarkovError):
        return parse_number(plain)
    with suppress(MarkovError):
        expression = parse_expression(plain, place, letters)
        if any(is_formula(letters.get(name, 0)) for name in expression.letters):
            return expression.evaluate(letters)
        return Fraction(expression.value(letters))
    return parse_amount(text, place)
