"""A statement and its counterexample as SymPy objects."""

from __future__ import annotations

from math import inf
from typing import Any

import sympy

from ..kernel.limits import allowance
from ..kernel.terms import TRUE, Term
from ..language.binders import Family, Individuals, replaceable
from ..language.notation import Notation
from ..language.to_sympy import SympyWriter, membership, symbol_for
from ..terms.named import declared, name_of
from .counterexample import Counterexample


def _unsimplified(formulas: list[Term], statement: Term, notation: Notation) -> list[Any]:
    writer = SympyWriter(notation.symbols, statement.args[0].args, evaluate=False)
    with allowance(inf):
        return [notation.written[e] if e in notation.written else writer.write(e) for e in formulas]


def claim_of(statement: Term, notation: Notation) -> Any:
    return _unsimplified([statement.args[2]], statement, notation)[0]


def assumptions_of(statement: Term, notation: Notation) -> list[Any]:
    """What the sorts say, and then what is assumed."""
    with allowance(inf):
        sorts = [membership(*each.args) for each in statement.args[0].args]
    formulas = [*[each for each in sorts if each is not TRUE], *statement.args[1].args]
    return _unsimplified(formulas, statement, notation)


def symbols_of(statement: Term, notation: Notation) -> dict[str, Any]:
    made = {name_of(each): symbol_for(each.args[0]) for each in statement.args[0].args}
    return {name: notation.symbols.get(name, symbol) for name, symbol in made.items()}


def values_of(failure: Counterexample, notation: Notation) -> dict[Any, Any]:
    """The individuals are numbered from 1, so that SymPy can tell them apart."""
    numbers = {e.data[0]: sympy.Integer(n) for n, e in enumerate(failure.individuals, start=1)}
    writer, values = SympyWriter(numbers, declared(failure.individuals), dummies=True), {}
    with allowance(inf):
        for name, symbol in symbols_of(failure.statement, notation).items():
            value = writer.write(failure.values[name])
            is_family = isinstance(symbol, sympy.IndexedBase)
            values[replaceable(symbol)] = Family(value) if is_family else value
    formulas = [claim_of(failure.statement, notation), *assumptions_of(failure.statement, notation)]
    if any(each.has(Individuals) for each in formulas):
        values[Individuals] = sympy.FiniteSet(*numbers.values())
    return values
