"""A claim on its own, as `prove` takes it: its names need no declaration."""

from __future__ import annotations

import re
import sys
from collections import ChainMap
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from numbers import Rational, Real
from typing import TYPE_CHECKING

from ..errors import InputError, Place
from ..kernel.limits import Rejected, allowance
from ..kernel.meaning import sequent
from ..kernel.printing import show
from ..kernel.terms import BOOL, REAL, Term, Type, num, var
from ..terms.named import declared, statement
from .claim_text import ClaimText
from .constants import Reading
from .expressions import Expressions
from .modules import library
from .notation import Notation
from .plan import Block, Claim, Fact, Lemma, Module, Premises
from .source import Source
from .spelling import Spellings

if TYPE_CHECKING:
    from .from_sympy import SymPyReader

_SHORT_NUMERAL = re.compile(
    r"[0-9]{1,99}(/[1-9][0-9]{0,99}|(\.[0-9]{1,99})?([eE][-+]?[0-9]{1,3})?)"
)


def listed(given: object) -> list[object]:
    """Several formulas, or one, as a list."""
    many = isinstance(given, list | tuple) or hasattr(given, "__next__")
    return list(given) if many else [given]  # type: ignore[call-overload]


def _is_sympy(given: object) -> bool:
    return "sympy" in sys.modules and isinstance(given, sys.modules["sympy"].Basic)


class ClaimReader:
    """Reads text and SymPy expressions that share their names.

    Each name is a real number, unless `functions` is true. Given a list as `taken`, it adds to it
    what the ranges of SymPy's sums and products must meet, and the statement assumes that.
    """

    def __init__(self, *, functions: bool = False, taken: list[Term] | None = None) -> None:
        self.functions, self.taken = functions, taken
        self.variables: dict[str, Term] = {}
        self.implied: list[Term] = []  # what the SymPy symbols assume of themselves
        self.notation = Notation()
        self.symbols = self.notation.symbols
        self.doubtful: list[Term] = []  # variables that may have been meant as constants
        self._spellings = Spellings()
        self._step_texts: list[str | None] = []

    @cached_property
    def _sympy(self) -> SymPyReader:
        from .from_sympy import SymPyReader

        return SymPyReader(self.variables, self.notation, self.implied, self.functions)

    def read(self, given: object, role: str, type_: Type = BOOL, *, step: bool = False) -> Term:
        """A `step` adds no condition to the statement."""
        with allowance():
            if isinstance(given, str):
                source = Source(f"<{role}>", given)
                known = {name: v for name, v in self.variables.items() if v.type != REAL}
                kind = ClaimText if self.functions else Expressions
                reader = kind(source, ChainMap(known), self.variables)
                return reader.typed(source.parse("claim", self._spellings).children[0], type_)
            if not _is_sympy(given):
                hint = "; SymPy's `==` compares at once, so use `Eq`" if type(given) is bool else ""
                name = type(given).__name__
                raise InputError(f"the {role} must be text or a SymPy expression, not {name}{hint}")
            try:
                term = self._sympy.read(given, type_, None if step else self.taken)
            except InputError as error:
                raise InputError(f"{role}: {error.cause}" if step else error.cause) from None
            for symbol in self.symbols.values():
                if cause := self._spellings.add(str(symbol.name).lstrip("\\")):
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
        return [self.read(part, f"assumption {n}") for n, part in enumerate(listed(given), start=1)]

    def statement(
        self, claim: object, assume: object, declared: Sequence[Term] = ()
    ) -> tuple[list[Term], Term]:
        """The assumptions and the claim, with Euler's number where `e` stands for it."""
        assumptions, (claimed,) = self.argument(claim, assume, (), declared)
        return assumptions, claimed

    def argument(
        self, claim: object, assume: object, steps: object, declared: Sequence[Term] = ()
    ) -> tuple[list[Term], list[Term]]:
        """The assumptions, and the claim followed by the steps towards it."""
        assume, steps = listed(assume), listed(steps)
        if expressions := list(filter(_is_sympy, [*assume, claim, *steps])):
            self._sympy.survey(expressions)
        assumptions, claimed = self.assumptions(assume), self.read(claim, "claim")
        stated = [self.read(each, f"step {n}", step=True) for n, each in enumerate(steps, start=1)]
        self._step_texts = [each if isinstance(each, str) else None for each in steps]
        with allowance():
            reading = self.reading(assumptions, [claimed], declared, stated)
            settled = reading.settled
            return list(map(settled, assumptions)), list(map(settled, [claimed, *stated]))

    def reading(
        self,
        assumptions: Sequence[Term],
        claims: Sequence[Term],
        declared: Sequence[Term] = (),
        steps: Sequence[Term] = (),
    ) -> Reading:
        """A SymPy symbol is a variable whatever its name. So is `pᵢ`, which reads as `pi`."""
        others = [n for n in self.variables if n in self.symbols or self._spellings.rival(n)]
        variables = [*declared, *map(var, others)]
        reading = Reading(assumptions, claims, variables)
        if steps:
            reading.extend(Reading(assumptions, [*claims, *steps], variables))
        self.doubtful = reading.doubtful
        if reading.euler:
            self.variables.pop("e", None)
        return reading

    def result(self, name: str, assumptions: Sequence[Term], claim: Term, *steps: Term) -> Lemma:
        place = Place("<claim>", 1, 1, "")
        declarations = declared(v for _, v in sorted(self.variables.items()))
        assumed = list(dict.fromkeys([*self.implied, *(self.taken or ()), *assumptions]))
        try:
            with allowance():
                for each in claim, *steps:
                    sequent(statement(declarations, assumed, each))
        except Rejected as error:
            raise InputError(str(error)) from None
        scope = Premises(
            tuple(declarations), tuple(Fact(each, place, None, True) for each in assumed)
        )
        stated = statement(declarations, assumed, claim)
        proof = self._proof(scope, claim, steps) if steps else None
        return Lemma(name, stated, place, Module(), scope, proof=proof, library=library().lemmas)

    def _proof(self, scope: Premises, claim: Term, steps: Sequence[Term]) -> Block:
        """Each step is a `have` on a line of its own, and the claim closes on the line after."""
        body: list[Claim | Block] = []
        known = scope
        for line, (step, text) in enumerate(zip(steps, self._step_texts, strict=True), start=1):
            with allowance():
                fact = Fact(step, Place("<steps>", line, 1, text or show(step)))
            body.append(Claim(fact, "have", known))
            known = known.plus(fact)
        end = Place("<steps>", len(steps) + 1, 1, "qed")
        body.append(Claim(Fact(claim, end), "qed", known))
        return Block(Fact(claim, end), scope, scope, (), (), body)
