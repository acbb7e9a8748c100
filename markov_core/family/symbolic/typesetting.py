"""Formulas for reading: factored SymPy expressions, their LaTeX and their plain text."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import sympy
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from markov_core.family.symbolic.rational_functions import Field, Polynomial, RationalFunction

_TERMS_A_LINE = 5


class _RisingPowers:
    """Prints 1 - p + q, where SymPy would print -p + q + 1."""

    def _as_ordered_terms(self, total: Any, order: Any = None) -> list[Any]:
        terms = sorted(total.args, key=_rank)
        opening = next((term for term in terms if not term.could_extract_minus_sign()), terms[0])
        return [opening, *(term for term in terms if term is not opening)]


def _rank(term: Any) -> tuple[float, list[tuple[str, float]]]:
    powers = [
        (base.name, -float(count)) if base.is_Symbol and count.is_Number else ("~", -1e3)
        for base, count in term.as_powers_dict().items()
        if (base**count).free_symbols
    ]
    return -sum(count for _, count in powers), sorted(powers)


class _Latex(_RisingPowers, LatexPrinter):  # type: ignore[misc]
    def _print_Mul(self, product: Any) -> Any:
        """A term that changes with time stands after its coefficient, not over the bar."""
        timed = [part for part in product.args if part.is_Function or _has_letter_exponent(part)]
        if not timed or len(timed) == len(product.args):
            return super()._print_Mul(product)
        weight = sympy.Mul(*(part for part in product.args if part not in timed))
        sign, weight = ("- ", -weight) if product.could_extract_minus_sign() else ("", weight)
        size = "" if weight == 1 else self._print(weight)
        size = rf"\left({size}\right)" if weight.is_Add else size
        return f"{sign}{size} {' '.join(map(self._print, timed))}"


def _has_letter_exponent(part: Any) -> bool:
    return bool(part.is_Pow and part.exp.free_symbols)


class _Text(_RisingPowers, StrPrinter):  # type: ignore[misc]
    pass


def to_sympy(value: Any) -> Any:
    """A formula or an exact number as a factored expression; a table of them, entry by entry."""
    if isinstance(value, pd.Series | pd.DataFrame):
        return value.astype(object).map(to_sympy)
    if isinstance(value, sympy.Basic):
        return value
    if isinstance(value, float):
        return sympy.oo if math.isinf(value) else sympy.Float(value)
    if not isinstance(value, RationalFunction):
        return sympy.Rational(value.numerator, value.denominator)
    (top, above), (bottom, below) = (factored(value.field, p) for p in (value.top, value.bottom))
    powers = [base**count for base, count in above] + [base**-count for base, count in below]
    number, rest = sympy.Rational(top, bottom), sympy.Mul(*powers)
    # SymPy would multiply a lone sum out.
    return sympy.Mul(number, rest, evaluate=False) if rest.is_Add and number != 1 else number * rest


def factored(field: Field, polynomial: Polynomial) -> tuple[int, list[tuple[Any, int]]]:
    """A whole number and powers of expressions, each of which opens with a positive term."""
    field.check(polynomial)
    symbols = [sympy.Symbol(letter) for letter in field.letters]
    content, factors = polynomial.factor()
    number, powers = int(content), []
    for factor, count in factors:
        terms = list(factor.terms())
        sign = 1 if min(terms, key=lambda term: (sum(term[0]), term[0][::-1]))[1] > 0 else -1
        number *= sign ** int(count)
        base = sympy.Add(*(_term(sign * int(c), p, symbols) for p, c in terms))
        powers.append((base, int(count)))
    return number, powers


def _term(coefficient: int, powers: Sequence[int], symbols: Sequence[Any]) -> Any:
    parts = (symbol ** int(power) for symbol, power in zip(symbols, powers, strict=False) if power)
    return sympy.Mul(coefficient, *parts)


def as_latex(formula: Any) -> str:
    r"""Its LaTeX.

    >>> rate, service = sympy.symbols("λ service")
    >>> print(as_latex(1 - rate / service))
    1 - \frac{\lambda}{\mathit{service}}
    """
    names = {symbol: letter_latex(symbol.name) for symbol in formula.free_symbols}
    printer = _Latex({"symbol_names": names, "mat_str": "pmatrix", "mat_delim": ""})
    return str(printer.doprint(formula)).replace("\\\\", "\\\\[6pt]")


def aligned(lines: Mapping[str, Any], most_terms: int) -> str | None:
    """Formulas, by the LaTeX of their names, one under another; None if they are too long to read.

    A long polynomial is given a name, and is written out once, over several lines.
    """
    sums = (
        part for formula in lines.values() for part in sorted(formula.atoms(sympy.Add), key=str)
    )
    long = [s for s in dict.fromkeys(sums) if len(s.args) > _TERMS_A_LINE and s.is_polynomial()]
    if sum(len(total.args) for total in long) > most_terms:
        return None
    taken = {symbol.name[0] for formula in lines.values() for symbol in formula.free_symbols}
    stem = next(name for name in "ZYWVUABCDEFGHJKLMORSTXIQPNΩ" if name not in taken)
    names = {s: sympy.Symbol(f"{stem}{at if long[1:] else ''}") for at, s in enumerate(long, 1)}
    rows = [f"{name} &= {as_latex(formula.xreplace(names))}" for name, formula in lines.items()]
    for total, name in names.items():
        terms = re.split(r" (?=[-+] )", as_latex(total))
        parts = (
            " ".join(terms[at : at + _TERMS_A_LINE]) for at in range(0, len(terms), _TERMS_A_LINE)
        )
        rows.append(f"{as_latex(name)} &= " + r" \\ &\quad ".join(parts))
    return "\\begin{aligned}\n" + " \\\\[6pt]\n".join(rows) + "\n\\end{aligned}"


def letter_latex(name: str) -> str:
    stem = name.rstrip("0123456789")
    head, _, foot = stem.partition("_") if "_" in stem else (stem, "", "")
    foot = (foot + name[len(stem) :]).replace("_", r"\_")
    described = unicodedata.name(head[0], "").split()
    if len(head) == 1 and described[:1] == ["GREEK"]:
        greek = described[-1].replace("LAMDA", "LAMBDA")
        head = greek.lower() if "SMALL" in described else greek.capitalize()
    spelled = str(sympy.latex(sympy.Symbol(head)))
    if not (spelled[0] == "\\" and spelled[1:] == head) and (len(head) > 1 or not head.isascii()):
        spelled = rf"\mathit{{{head}}}"
    return f"{spelled}_{{{foot}}}" if foot else spelled


def as_text(formula: Any) -> str:
    """As one would type it."""
    return str(_Text().doprint(formula)).replace("**", "^")
