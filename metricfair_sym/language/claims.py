"""A claim on its own, as `prove` takes it: every name is a real number."""

from __future__ import annotations

import re
import sys
from collections import ChainMap
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real

from ..errors import InputError, Place
from ..kernel.limits import Rejected, allowance
from ..kernel.meaning import sequent
from ..kernel.terms import BOOL, REAL, Term, Type, make, num, var
from ..terms.named import statement
from .constants import Reading
from .expressions import Expressions
from .modules import library
from .plan import Fact, Lemma, Module, Premises
from .source import Source
from .spelling import Spellings

_SHORT_NUMERAL = re.compile(
    r"[0-9]{1,99}(/[1-9][0-9]{0,99}|(\.[0-9]{1,99})?([eE][-+]?[0-9]{1,3})?)"
)


class ClaimReader:
    """Reads text and SymPy expressions that share their names."""

    def __init__(self) -> None:
        self.variables: dict[str, Term] = {}
        self.implied: list[Term] = []  # what the SymPy symbols assume of themselves
        self.symbols: dict[str, object] = {}
        self.doubtful: list[Term] = []  # variables that may have been meant as constants
        self._spellings = Spellings()

    def read(self, given: object, role: str, type_: Type = BOOL) -> Term:
        with allowance():
            if isinstance(given, str):
                source = Source(f"<{role}>", given)
                reader = Expressions(source, ChainMap(), self.variables)
                return reader.typed(source.parse("claim", self._spellings).children[0], type_)
            if "sympy" not in sys.modules or not isinstance(given, sys.modules["sympy"].Basic):
                hint = "; SymPy's `==` compares at once, so use `Eq`" if type(given) is bool else ""
                kind = type(given).__name__
                raise InputError(f"the {role} must be text or a SymPy expression, not {kind}{hint}")
            from .symbolic import from_sympy

            term = from_sympy(given, type_, self.variables, self.symbols, self.implied)
            for symbol in self.symbols.values():
                if cause := self._spellings.add(str(symbol).lstrip("\\")):
                    raise InputError(cause)
            return term

    def real(self, given: object, role: str) -> Term:
        """A real term, which may also be a Python number. A float is the decimal that was typed."""
        if isinstance(given, bool):
            raise InputError(f"the {role} must be a number, not {given}")
        if isinstance(given, Rational):
            return num(Fraction(int(given.numerator), int(given.denominator)))
        if isinstance(given, Real | Decimal):
            given = str(given)
            if not Decimal(given).is_finite():
                raise InputError(f"the {role} must be a finite number, not {given}")
        if isinstance(given, str) and _SHORT_NUMERAL.fullmatch(given.strip()):
            return num(Fraction(given))  # the parser is slow to build
        return self.read(given, role, REAL)

    def assumptions(self, given: object) -> list[Term]:
        many = isinstance(given, list | tuple) or hasattr(given, "__next__")
        each: Sequence[object] = list(given) if many else [given]  # type: ignore[call-overload]
        return [self.read(part, f"assumption {n}") for n, part in enumerate(each, start=1)]

    def statement(
        self, claim: object, assume: object, declared: Sequence[Term] = ()
    ) -> tuple[list[Term], Term]:
        """The assumptions and the claim, with Euler's number where `e` stands for it."""
        assumptions, claimed = self.assumptions(assume), self.read(claim, "claim")
        with allowance():
            reading = self.reading(assumptions, [claimed], declared)
            return [reading.settled(each) for each in assumptions], reading.settled(claimed)

    def reading(
        self, assumptions: Sequence[Term], claims: Sequence[Term], declared: Sequence[Term] = ()
    ) -> Reading:
        """A SymPy symbol is a variable whatever its name. So is `pᵢ`, which reads as `pi`."""
        others = [n for n in self.variables if n in self.symbols or self._spellings.rival(n)]
        reading = Reading(assumptions, claims, [*declared, *map(var, others)])
        self.doubtful = reading.doubtful
        if reading.euler:
            self.variables.pop("e", None)
        return reading

    def result(self, name: str, assumptions: Sequence[Term], claim: Term) -> Lemma:
        place = Place("<claim>", 1, 1, "")
        declarations = [make("declare", v, make(REAL)) for _, v in sorted(self.variables.items())]
        assumed = list(dict.fromkeys([*self.implied, *assumptions]))
        stated = statement(declarations, assumed, claim)
        try:
            with allowance():
                sequent(stated)
        except Rejected as error:
            raise InputError(str(error)) from None
        scope = Premises(
            tuple(declarations), tuple(Fact(each, place, None, True) for each in assumed)
        )
        return Lemma(name, stated, place, Module(), scope, library=library().lemmas)
