"""Reading a table of rules: its variables, and each rule's when, go to, chance and for each."""

import ast
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.family.expressions import (
    Expression,
    parse_expression,
    reading,
    single_letters,
    syntax,
    tree_of,
)
from markov_core.labels import is_list

MAX_VARIABLES = 3
MAX_RULES = 60
MAX_STATES = 4_000_000


class Span(NamedTuple):
    """A name that takes each whole number from `least` to `most`."""

    name: str
    least: Expression
    most: Expression


class Listed(NamedTuple):
    """Names that take each of these values together: a column of values for each name."""

    columns: Mapping[str, tuple[Expression, ...]]


class Rule(NamedTuple):
    when: Expression
    go_to: tuple[Expression, ...]
    chance: Expression
    loops: tuple[Span | Listed, ...]

    @property
    def own_names(self) -> list[str]:
        return _names_of(self.loops)

    @property
    def counts(self) -> Iterator[Expression]:
        """The expressions that must come to whole numbers, or that make up its lists."""
        yield from self.go_to
        for loop in self.loops:
            for part in [loop[1:]] if isinstance(loop, Span) else loop.columns.values():
                yield from part


@dataclass(frozen=True)
class Rules:
    variables: tuple[Span, ...]
    rules: tuple[Rule, ...]
    where: Expression
    weights: bool
    rates: bool
    max_states: int

    @classmethod
    def read(
        cls,
        variables: Mapping[str, object],
        rules: Sequence[Sequence[object]],
        where: object,
        weights: bool,
        rates: bool,
        max_states: int,
    ) -> Self:
        if not isinstance(variables, Mapping) or not 1 <= len(variables) <= MAX_VARIABLES:
            raise MarkovError("Give one to three variables, each with a range such as 0..N.")
        rules = list(rules) if is_list(rules) else [rules]
        if len(rules) > MAX_RULES:
            raise MarkovError(f"There are {len(rules):,} rules, and the limit is {MAX_RULES}.")
        for number, rule in enumerate(rules, 1):
            if not is_list(rule) or len(rule) not in (3, 4):
                raise MarkovError(f"Rule {number} needs three parts: when, go to and chance.")
        texts = [where, *variables.values(), *(part for rule in rules for part in rule)]
        # With these names known, `dx` stays one name although `d` and `x` are letters.
        named = [*variables, *(name for rule in rules for name in _loop_names(rule))]
        letters = single_letters(texts) | set(named)
        spans = tuple(_variable(name, span, letters) for name, span in variables.items())
        read = tuple(_rule(rule, at, spans, letters) for at, rule in enumerate(rules, 1))
        names = {span.name for span in spans}
        if len(names) < len(spans) or any(names & {*a.letters, *b.letters} for _, a, b in spans):
            raise MarkovError(
                "Each variable needs its own name, and a range that uses no variable. "
                "To leave states out, give a condition such as x + y ≤ N."
            )
        kept = _condition(where, "The states", letters)
        return cls(spans, read, kept, weights, rates, max_states)

    def letters_of(self) -> Iterator[tuple[str, str]]:
        """Each use of a letter, with its part: "size", "structure" or "chance"."""
        variables = [span.name for span in self.variables]
        uses = [(name, "size") for _, *ends in self.variables for e in ends for name in e.letters]
        uses += [(name, "structure") for name in self.where.letters]
        for rule in self.rules:
            found = [(name, "structure") for name in rule.when.letters]
            found += [(name, "size") for part in rule.counts for name in part.letters]
            found += [(name, "chance") for name in rule.chance.letters]
            found += [(name, "structure") for name in sorted(rule.chance.opaque_letters)]
            uses += [use for use in found if use[0] not in rule.own_names]
        return (use for use in uses if use[0] not in variables)


def _condition(text: object, place: str, letters: Collection[str]) -> Expression:
    """A blank one always holds."""
    return parse_expression(str(text).strip() or "1" if text is not None else "1", place, letters)


def _name(node: ast.expr) -> str:
    if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
        raise MarkovError("A name is a letter or a word, such as x.")
    return node.value


def _variable(name: object, span: object, letters: Collection[str]) -> Span:
    with reading(str(name), "A variable’s name"):
        name = _name(syntax(str(name), True, ()))
    if isinstance(span, range) and span.step == 1:
        span = span.start, span.stop - 1
    text = "..".join(map(str, span)) if isinstance(span, tuple) else str(span)
    with reading(text, f"The range of {quoted(name)}"):
        match syntax(text, True, letters):
            case ast.BinOp(least, ast.BitOr(), most):
                return Span(name, Expression(text, tree_of(least)), Expression(text, tree_of(most)))
        raise MarkovError("Write it like 0..10 or 1..N.")


def _several(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
        return node.values
    return node.elts if isinstance(node, ast.Tuple) else [node]


def _names_of(loops: Sequence[Span | Listed]) -> list[str]:
    return [
        name for loop in loops for name in (loop[:1] if isinstance(loop, Span) else loop.columns)
    ]


def _loop_text(rule: Sequence[object]) -> str:
    return str(rule[3] or "").strip() if len(rule) > 3 else ""


def _loop_names(rule: Sequence[object]) -> list[str]:
    try:
        return _names_of(_loops(_loop_text(rule), ()))
    except MarkovError:
        return []  # It is refused later, with its place.


def _loops(text: str, letters: Collection[str]) -> tuple[Span | Listed, ...]:
    loops: list[Span | Listed] = []
    for node in _several(syntax(text, True, letters)) if text else ():
        match node:
            case ast.Compare(name, [ast.In()], [ast.BinOp(least, ast.BitOr(), most)]):
                ends = (Expression(text, tree_of(end)) for end in (least, most))
                loops.append(Span(_name(name), *ends))
            case ast.Compare(names, [ast.In()], [ast.Set(items) | ast.Tuple(items)]) if items:
                rows = [[Expression(text, tree_of(e)) for e in _several(item)] for item in items]
                heads = [_name(name) for name in _several(names)]
                if any(len(row) != len(heads) for row in rows):
                    raise MarkovError(f"Each item needs {counted(len(heads), 'value')}.")
                loops.append(Listed(dict(zip(heads, zip(*rows, strict=True), strict=True))))
            case _:
                raise MarkovError("Write it like d in 1..6, or d in {1, 2, 5}.")
    if len(loops) > MAX_VARIABLES:
        raise MarkovError(f"A rule can range over {MAX_VARIABLES} lists at most.")
    return tuple(loops)


def _rule(
    parts: Sequence[object], number: int, variables: Sequence[Span], letters: Collection[str]
) -> Rule:
    place, names = f"Rule {number}", [span.name for span in variables]
    with reading(_loop_text(parts), f"{place}, for each"):
        loops = _loops(_loop_text(parts), letters)
    text = ", ".join(map(str, parts[1])) if isinstance(parts[1], tuple) else str(parts[1])
    if not text.strip() or not str(parts[2]).strip():
        raise MarkovError(f"{place} needs a state to go to, and a chance or a rate.")
    with reading(text, f"{place}, go to"):
        go_to = tuple(Expression(text, tree_of(e)) for e in _several(syntax(text, True, letters)))
    if len(go_to) != len(names):
        raise MarkovError(
            f"{place} goes to {quoted(text)}. Give {counted(len(names), 'value')}, for "
            f"{listing(names)}{', with commas between' if names[1:] else ''}."
        )
    when = _condition(parts[0], f"{place}, when", letters)
    rule = Rule(when, go_to, parse_expression(parts[2], f"{place}, chance", letters), loops)
    if len({*names, *rule.own_names}) < len(names) + len(rule.own_names):
        raise MarkovError(f"{place} ranges over a name that is in use. Choose another, such as d.")
    return rule
