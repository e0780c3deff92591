"""Z3's search for a point. exp and log are unknowns with some of their properties, so a model is
only a hint; but if Z3 finds that there is none, there is none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil, floor
from typing import Any

from ...kernel.polynomials import Polynomial, Ring
from ...kernel.terms import ZERO, Number, Term, lam, make, num, var
from ...tactics import smt
from ...terms.polynomials import term_of
from ...terms.recognition import quadratic_root
from ..core.context import Context
from ..core.encoding import Encoding
from ..core.sampling import SIMPLE
from ..logic.theory import Theory

_RESOURCES = (150_000, 1_500_000, 6_000_000, 20_000_000)
_MAX_PINNED, _MAX_PINNING = 40, 2_000  # atoms, and their number times that of all atoms


class _Problem:
    def __init__(self, context: Context, formula: Term) -> None:
        self.context, self.z3 = context, context.search.z3
        self.theory = Theory(context.only([]).assume(formula))
        self.theory.finish()
        self.ring = self.theory.ring
        self.encoding = Encoding(self.z3, self.ring, linear=False)
        clauses = [(formula,), *[each.clause for each in (*self.theory.hard, *self.theory.soft)]]
        for parts in clauses:
            self.encoding.say(f"(assert {self.encoding.clause(parts)})")
        self.encoding.send()
        whole = any(each.op == "whole" for each in self.encoding.names)
        self.commands = (
            ["(check-sat)"] if whole else ["(check-sat-using qfnra-nlsat)", "(check-sat)"]
        )

    def check(self, resources: int) -> str:
        answer = "unknown"
        for command in self.commands:
            answer = self.z3.limited(command, resources, self.context.search.deadline)
            if answer in ("sat", "unsat"):
                self.commands.sort(key=lambda each: each != command)
                break
        return answer

    def values(self, atoms: Sequence[Term]) -> dict[Term, Any]:
        names = {atom: self.encoding.unknowns.get((self.ring.atom(atom),)) for atom in atoms}
        known = {atom: name for atom, name in names.items() if name}
        return dict(zip(known, self.z3.values(list(known.values())), strict=True))

    def shrunk(self, atoms: Sequence[Term], model: dict[Term, Any]) -> dict[Term, Any]:
        """Pin each atom in turn to the simplest value that still leaves a model."""
        most = min(_MAX_PINNED, _MAX_PINNING // (len(atoms) or 1))
        for atom in [each for each in atoms if each in model][:most]:
            now = smt.rational(model[atom])
            simpler = SIMPLE[: SIMPLE.index(now)] if now in SIMPLE else SIMPLE
            for value in [*[v for v in simpler if v > 0 or atom.op != "exp"], now]:
                self.context.search.tick()
                if value is None:
                    break
                pin = f"(assert (= {self.encoding.value(atom)} {smt.number(value)}))"
                with self.z3.scope():
                    self.z3.run(pin)
                    commands, self.commands = self.commands, self.commands[:1]
                    holds = value is now or self.check(_RESOURCES[0] // 4) == "sat"
                    model = self.values(list(model)) if holds and value is not now else model
                    self.commands = commands
                if holds:
                    self.z3.run(pin)
                    break
        return model


def z3_points(
    context: Context, formula: Term, variables: Sequence[Term]
) -> Iterator[dict[Term, Term]]:
    """Points near Z3's model. If it finds that there is none, `search.impossible` says so."""
    with context.search.z3.scope():
        problem = _Problem(context, formula)
        answer = problem.check(_RESOURCES[context.effort])
        if answer == "unsat":
            context.search.impossible.add(formula)
        if answer != "sat":
            return
        # A variable may be read off its exponential.
        powers: dict[Term, tuple[Term, Number]] = {}
        for atom in problem.theory.terms:
            exponent = problem.ring.polynomial(atom.args[0]) if atom.op == "exp" else {}
            for monomial, c in exponent.items() if len(exponent) == 1 else ():
                if len(monomial) == 1 and problem.ring.atoms[monomial[0]] in variables:
                    powers.setdefault(problem.ring.atoms[monomial[0]], (atom, c))
        atoms = [*[atom for atom, _ in powers.values()], *[v for v in variables if v not in powers]]
        model = problem.shrunk(atoms, problem.values([*atoms, *powers]))
    for digits in 0, 3, 12:
        point = {each: _value(model[each], digits) if each in model else ZERO for each in variables}
        logs = {x: _logarithm(_value(model[atom], digits), c) for x, (atom, c) in powers.items()}
        yield from [point | logs, point] if logs else [point]
        if not any(each.op == "zero" for each in point.values()):
            break


def _logarithm(value: Term, factor: Fraction | int) -> Term:
    if value.op == "num" and 0 < value.data < 1:
        value, factor = num(Fraction(1, value.data)), -factor
    ring = Ring()
    scaled = ring.polynomial(make("div", make("log", value), num(factor)))
    return ZERO if value is num(1) else term_of(ring, scaled)


def _value(value: Any, digits: int) -> Term:
    """A value of a model as a term. An algebraic number is bracketed to at least so many digits."""
    if (exact := smt.rational(value)) is not None:
        return num(exact)
    ring, x = Ring(), var("#x")
    polynomial: Polynomial = ring.polynomial(_polynomial(value[1], x))
    by_degree = {len(monomial): int(c) for monomial, c in polynomial.items()}
    if max(by_degree) == 2:
        return quadratic_root(*[by_degree.get(n, 0) for n in (2, 1, 0)], larger=value[2] == "2")
    import sympy

    exact_form = sympy.Poly.from_dict({(n,): c for n, c in by_degree.items()}, sympy.Symbol("x"))
    while True:
        scale = 10**digits
        low, high = exact_form.intervals(eps=sympy.Rational(1, 1000 * scale))[int(value[2]) - 1][0]
        ends = Fraction(floor(low * scale), scale), Fraction(ceil(high * scale), scale)
        if exact_form.count_roots(*[sympy.Rational(e.numerator, e.denominator) for e in ends]) == 1:
            return make("zero", *map(num, ends), lam(x, term_of(ring, polynomial)))
        digits += 1


def _polynomial(parsed: Any, x: Term) -> Term:
    if parsed == "x" or (value := smt.rational(parsed)) is not None:
        return x if parsed == "x" else num(value or 0)
    op, *parts = parsed
    total = _polynomial(parts[0], x)
    for part in parts[1:]:
        total = make(
            {"+": "add", "*": "mul", "^": "pow", "-": "sub"}[op], total, _polynomial(part, x)
        )
    return make("neg", total) if parts[1:] == [] and op == "-" else total
