"""Expressions as data: text is parsed once into a tree of allowed operations, and is never run.

Python's parser settles precedence. It sees only signs and placeholders, never the user's text.
"""

import ast
import math
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import pairwise
from typing import Any, NamedTuple

from markov_core.caching import cached_property
from markov_core.errors import MarkovError, listing, quoted
from markov_core.family import arithmetic as do
from markov_core.family.tokens import Token, tokens
from markov_core.probabilities import parse_number, read_typed

MAX_LENGTH = 500
MAX_DEPTH = 100

_SIGNS: dict[type, do.Operation] = {
    ast.Add: do.ADD, ast.Sub: do.SUBTRACT, ast.Mult: do.MULTIPLY, ast.Div: do.DIVIDE,
    ast.Pow: do.POWER, ast.FloorDiv: do.QUOTIENT, ast.Mod: do.REMAINDER,
    ast.Eq: do.EQUAL, ast.NotEq: do.UNEQUAL, ast.Lt: do.LESS, ast.LtE: do.AT_MOST,
    ast.Gt: do.MORE, ast.GtE: do.AT_LEAST, ast.And: do.BOTH, ast.Or: do.EITHER,
}  # fmt: skip
_UNREADABLE = "Write it like 0.25, 1/3, 25% or 1 - p, and check its brackets and signs."


class Call(NamedTuple):
    function: Callable[..., Any]
    arguments: tuple["Tree", ...]


Tree = Call | str | int | Fraction
"""An operation, a letter or a number."""


@dataclass(frozen=True)
class Expression:
    text: str
    tree: Tree

    @cached_property
    def letters(self) -> tuple[str, ...]:
        """In the order in which they first appear."""
        return tuple(dict.fromkeys(part for part in _parts(self.tree) if isinstance(part, str)))

    @cached_property
    def opaque_letters(self) -> frozenset[str]:
        """Those in an exponent, a comparison or a function, which a formula cannot keep."""
        return frozenset(_opaque(self.tree))

    @cached_property
    def cost(self) -> int:
        """The number of its operations, letters and numbers."""
        return sum(1 for _ in _parts(self.tree))

    def evaluate(self, values: Mapping[str, Any]) -> Any:
        """Its value for numbers, arrays or formulas; NaN where it has none."""
        return _evaluate(self.tree, values)

    def value(self, values: Mapping[str, object] | None = None) -> Fraction | float:
        """Its value at these letters: a fraction, unless a function such as `exp` gives a float."""
        given = values or {}
        if missing := [letter for letter in self.letters if letter not in given]:
            raise MarkovError(f"{quoted(self.text)} needs a value for {listing(missing)}.")
        found = self.evaluate({letter: letter_value(given[letter]) for letter in self.letters})
        if not math.isfinite(do.as_floats(found)):
            raise MarkovError(f"{quoted(self.text)} divides by zero, is too large or has no value.")
        return found if isinstance(found, float) else Fraction(found)


def parse_expression(text: object, place: str = "", letters: Collection[str] = ()) -> Expression:
    """Read a number, or arithmetic on numbers and letters.

    Args:
        text: It may hold `+ - * / ^ // %`, comparisons, `and`, `or`, `not`, `x in {1, 3}`,
            `x in 1..N`, `a if test else b`, the functions `min`, `max`, `abs`, `comb`, `floor`,
            `ceil`, `xor`, `sqrt`, `exp`, `log`, `k!`, and `jump(x, {4: 14})`: x, unless x is
            listed. Values side by side multiply. Empty text is 0.
        place: Opens an error's message.
        letters: Known letters. A word made of them, such as `pq`, is their product.

    >>> parse_expression("2p(1 − p) + 25%").value({"p": "0,5"})
    Fraction(3, 4)
    >>> parse_expression("λ/(λ+μ)").letters
    ('λ', 'μ')
    """
    if not isinstance(text, str):
        return Expression(str(number := parse_number(text, place)), number)
    with reading(text, place):
        return _parsed(text, frozenset(letters))


@lru_cache(maxsize=4096)
def _parsed(text: str, letters: frozenset[str]) -> Expression:
    # In a table of accounts (0.5) is negative, but not here.
    if "(" not in text:
        with suppress(MarkovError):
            return Expression(text, read_typed(text).value)
    return Expression(text, tree_of(syntax(text, False, letters)))


def single_letters(texts: Iterable[object]) -> frozenset[str]:
    """The names of one character that stand by themselves anywhere in these texts."""
    joined = re.sub("[⁰¹²³⁴-⁹]", " ", " ".join(text for text in texts if isinstance(text, str)))
    joined = unicodedata.normalize("NFKC", joined)
    return frozenset(re.findall(r"(?<![^\W\d])(?![eE][-+]?\d)[^\W\d_](?!\w)", joined))


@contextmanager
def reading(text: str, place: str) -> Iterator[None]:
    """Say which text an error is about, and where it stands."""
    try:
        yield
    except MarkovError as error:
        opening = f"{place}: " if place else ""
        raise MarkovError(f"{opening}{quoted(text)} cannot be read. {error}") from None


def letter_value(value: object, place: str = "") -> Fraction:
    """A value given to a letter. A float such as 1/3 or 0.1 + 0.2 is the fraction beside it."""
    if isinstance(value, str):
        value = parse_expression(value, place).value()
    number = parse_number(value, place)
    if isinstance(value, float):
        simple = number.limit_denominator(10**6)
        return simple if abs(simple - number) <= 4 * math.ulp(value) else number
    return number


def syntax(text: str, several: bool, letters: Collection[str]) -> ast.expr:
    """Python's tree for the text, with each letter and number in a `Constant`."""
    if len(text) > MAX_LENGTH:
        raise MarkovError(f"It is longer than {MAX_LENGTH} characters.")
    found = tokens(text, several, letters)
    source = (f"_{at}" if token.kind != "sign" else token.text for at, token in enumerate(found))
    try:
        node = ast.parse(" ".join(source), mode="eval").body
    except (SyntaxError, RecursionError, MemoryError):
        raise MarkovError(_UNREADABLE) from None
    _check_depth([node])
    restored: ast.expr = _Restore(found).visit(node)
    return restored


def _check_depth(nodes: list[ast.AST]) -> None:
    for _ in range(MAX_DEPTH):
        if not (nodes := [child for node in nodes for child in ast.iter_child_nodes(node)]):
            return
    raise MarkovError(f"It is nested more than {MAX_DEPTH} deep.")


class _Restore(ast.NodeTransformer):
    def __init__(self, found: list[Token]) -> None:
        self.found = found

    def visit_Name(self, node: ast.Name) -> ast.expr:
        kind, text = self.found[int(node.id[1:])]
        value: Any = read_typed(text).value if kind == "number" else text
        return ast.Name(text) if kind == "function" else ast.Constant(value)


def tree_of(node: ast.expr | None) -> Tree:
    """The list of allowed syntax: whatever has no case here is refused."""
    match node:
        case ast.Constant(value):
            leaf: Any = value
            return int(leaf) if isinstance(leaf, Fraction) and leaf.denominator == 1 else leaf
        case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
            return _call(_SIGNS[type(sign)], left, right)
        case ast.UnaryOp(ast.Not(), operand):
            return _call(do.NOT, operand)
        case ast.UnaryOp(sign, operand):
            return Call(do.MULTIPLY, (-1 if isinstance(sign, ast.USub) else 1, tree_of(operand)))
        case ast.BoolOp(sign, parts):
            return _joined(_SIGNS[type(sign)], map(tree_of, parts))
        case ast.Compare(left, signs, rights):
            pairs = zip(signs, pairwise([left, *rights]), strict=True)
            return _joined(do.BOTH, (_comparison(sign, *pair) for sign, pair in pairs))
        case ast.IfExp(test, chosen, other):
            return _call(do.choose, test, chosen, other)
        case ast.Call(ast.Name(name), arguments, []):
            return _function(name, arguments)
        case ast.Tuple():
            raise MarkovError("A comma belongs in a function, such as comb(n, k) or min(x, 2).")
    raise MarkovError(_UNREADABLE)


def _call(function: Callable[..., Any], *nodes: ast.expr | None) -> Call:
    return Call(function, tuple(map(tree_of, nodes)))


def _joined(operation: do.Operation, trees: Iterable[Tree]) -> Tree:
    parts = tuple(trees)
    return Call(lambda *values: reduce(operation, values), parts) if parts[1:] else parts[0]


def _comparison(sign: ast.cmpop, left: ast.expr, right: ast.expr) -> Tree:
    if not _is_flat(left):
        raise MarkovError("Join comparisons with “and” or “or”, and do not nest them.")
    match sign, right:
        case ast.NotIn(), _:
            return Call(do.NOT, (_comparison(ast.In(), left, right),))
        case ast.In(), ast.BinOp(least, ast.BitOr(), most):
            return _call(do.within, left, least, most)
        case ast.In(), ast.Set(members) | ast.Tuple(members):
            return _call(do.among, left, *members)
        case ast.In(), _:
            raise MarkovError("After “in”, write a range such as 1..6 or a list such as {1, 3}.")
    return _call(_SIGNS[type(sign)], left, right)


def _is_flat(node: ast.expr) -> bool:
    """The middle of a < b < c is used twice, so nesting there would double the work each time."""
    return not any(isinstance(part, ast.Compare) and part.ops[1:] for part in ast.walk(node))


def _function(name: str, arguments: list[ast.expr]) -> Tree:
    match name, arguments:
        case "jump", [value, ast.Dict(keys, values)]:
            return _call(do.jump, value, *keys, *values)
        case "jump", _:
            raise MarkovError("Write jump(x, {4: 14, 16: 6}).")
        case "min" | "max", [_, _, *_]:
            return _joined(do.FUNCTIONS[name], map(tree_of, arguments))
    if len(arguments) != (count := do.FUNCTIONS[name].arguments):
        raise MarkovError(f"{name} takes {'one value' if count == 1 else 'two values'}.")
    return _call(do.FUNCTIONS[name], *arguments)


def _evaluate(tree: Tree, values: Mapping[str, Any]) -> Any:
    if isinstance(tree, Call):
        return tree.function(*[_evaluate(argument, values) for argument in tree.arguments])
    return values[tree] if isinstance(tree, str) else tree


def _parts(tree: Tree) -> Iterator[Tree]:
    yield tree
    if isinstance(tree, Call):
        for argument in tree.arguments:
            yield from _parts(argument)


def _opaque(tree: Tree) -> Iterator[str]:
    if isinstance(tree, Call):
        for at, argument in enumerate(tree.arguments):
            if (
                tree.function in (do.ADD, do.SUBTRACT, do.MULTIPLY, do.DIVIDE)
                or (tree.function is do.POWER and at == 0)
                or (tree.function is do.choose and at > 0)
            ):
                yield from _opaque(argument)
            else:
                yield from (part for part in _parts(argument) if isinstance(part, str))
