"""Other expressions of the same sign as a given one, whose derivatives are simpler."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...kernel.logic import negate
from ...kernel.polynomials import Polynomial, Ring, multiply
from ...kernel.rules import Step
from ...kernel.terms import ONE, ZERO, Term, make, num, occurs, subterms
from ...tactics.arithmetic import Row, Summand, linear, refutation
from ...tactics.steps import axiom, conclusion_of
from ...terms.literals import flatten
from ...terms.nests import nested
from ...terms.polynomials import atoms_of, coefficients, content, expanded, scaled, term_of
from ...terms.quotients import cancelled
from ...terms.slopes import slope
from ..core.context import Context
from .clearing import by_clearing
from .region import CURVED, Region, SignProver, algebraic, sign_goal


class Form(NamedTuple):
    """An expression, and how a proof of its sign gives one for the first."""

    term: Term
    back: Callable[[Step], Step | None]
    simpler: bool = False  # it has lost an exponential or a root
    divisors: tuple[Term, ...] = ()  # what must be positive for it to have the same sign


def as_is(term: Term) -> Form:
    return Form(term, lambda step: step)


def _exponential(term: Term, x: Term) -> bool:
    """Whether differentiating its curved parts brings down no `x`."""
    curved = [t for t in subterms(term) if t.op in CURVED and occurs(x, t)]
    return all(t.op == "exp" and not occurs(x, expanded(slope(t.args[0], x))) for t in curved)


class Forms:
    """Rewrites a factor into expressions of the same sign, each with a proof that leads back."""

    def __init__(
        self, context: Context, ring: Ring, factor: Polynomial, strict: bool, positive: SignProver
    ) -> None:
        self.context, self.ring, self.factor = context, ring, factor
        self.strict, self.positive = strict, positive
        self.term = term_of(ring, factor)
        self.goal = sign_goal(self.term, strict)
        self.lemma = f"sign_by_logs_{'strict' if strict else 'weak'}"

    def of(self, x: Term, region: Region) -> Iterator[Form]:
        ring = self.ring
        for number in atoms_of(self.factor) if self.lemma in self.context.search.library else ():
            atom, parts = ring.atoms[number], coefficients(self.factor, number)
            lead = term_of(ring, parts[-1])
            if not occurs(x, atom) or not (sign := region.sign(lead)):
                continue
            size = term_of(ring, scaled(parts[-1], sign))
            if atom.op == "log" or (atom is x and len(parts) == 2 and _exponential(self.term, x)):
                if occurs(x, lead):
                    yield self._isolated(atom, parts, size)
            elif not any(parts[1:-1]) and region.sign(term_of(ring, parts[0])) == -sign:
                other = term_of(ring, scaled(parts[0], -sign))
                if atom.op == "exp":
                    exponent = expanded(make("mul", num(len(parts) - 1), atom.args[0]))
                    yield self._logarithms(sign, size, exponent, other)
                elif atom.op == "sqrt" and len(parts) == 2:
                    yield self._squared(sign, size, atom, other)
        yield as_is(self.term)

    def exponentiated(self) -> Iterator[Form]:
        """`exp(term) - 1`, which has a value at an edge where the logarithms have none."""
        ring, context = self.ring, self.context
        logs = {m: c for m, c in self.factor.items() if any(ring.atoms[n].op == "log" for n in m)}
        if len(logs) < 2 or any(len(monomial) > 1 for monomial in logs):
            return
        exponent = term_of(ring, scaled(self.factor, 1 / content(logs.values())))
        form = make("sub", make("exp", exponent), ONE)

        def back(step: Step) -> Step | None:
            op, name = ("le", "exp_monotone") if self.strict else ("lt", "exp_strict")
            lemmas = [
                *context.search.lemma(name, exponent, ZERO),
                *context.search.lemma("exp_zero"),
            ]
            lower, one = make(op, make("exp", exponent), make("exp", ZERO)), make("exp", ZERO)
            links = (
                linear(lower, make("eq", one, ONE), sign_goal(form, self.strict)),
                linear(negate(self.goal), negate(make(op, exponent, ZERO))),
            )
            return context.conclude(self.goal, step, *lemmas, *links)

        yield Form(form, back)

    def _isolated(self, atom: Term, parts: list[Polynomial], size: Term) -> Form:
        """Divided by the positive coefficient of the highest power of an atom."""
        shares = [cancelled(make("div", term_of(self.ring, part), size)) for part in parts]
        powers = [make("pow", atom, num(n)) if n else ONE for n in range(len(parts))]
        products = [make("mul", *pair) for pair in zip(powers, shares, strict=True)]
        isolated = nested("add", products)

        def back(step: Step) -> Step | None:
            ring, scale = Ring(), sign_goal(size, True)
            equation = make("eq", self.term, make("mul", size, isolated))
            formulas = negate(self.goal), sign_goal(isolated, self.strict), scale, equation
            denial, own, positive, same = [Row.of(ring, each) for each in formulas]
            summands = [Summand(1, (denial,)), Summand(1, (own, positive)), Summand(-1, (same,))]
            known = (
                self.positive(self.context, size, True),
                by_clearing(self.context.assume(scale), equation, self.positive),
            )
            return self.context.conclude(self.goal, step, refutation(ring, summands), *known)

        return Form(isolated, back, divisors=(size,))

    def _logarithms(self, sign: int, size: Term, exponent: Term, other: Term) -> Form:
        """For `sign*(size*exp(exponent) - other)`, the logarithms of the two parts."""
        context = self.context
        logs = make("sub", make("add", exponent, make("log", size)), make("log", other))

        def back(step: Step) -> Step | None:
            (used,) = context.search.lemma(self.lemma, size, exponent, other)
            positives = [self.positive(context, each, True) for each in (size, other)]
            implication = flatten(used.clause[-1:])[-2:][sign < 0]
            last = algebraic(context.only([implication.args[1]]), self.goal, 0)
            return context.conclude(self.goal, step, used, last, *positives)

        return Form(logs if sign > 0 else make("neg", logs), back, True, (size, other))

    def _squared(self, sign: int, size: Term, root: Term, other: Term) -> Form:
        """For `sign*(size*root - other)`, the squares of the two parts."""
        context, (inside,) = self.context, root.args
        squares = [make("mul", make("mul", size, size), inside), make("mul", other, other)]
        form = expanded(make("sub", *squares[::sign]))

        def back(step: Step) -> Step | None:
            ring, meaning = Ring(), axiom("sqrt", inside)
            larger = [size, root] if sign > 0 else [other]
            denial, own = [
                Row.of(ring, each) for each in (negate(self.goal), sign_goal(form, self.strict))
            ]
            signs = [Row.of(ring, sign_goal(each, False)) for each in larger]
            square = Row.of(ring, conclusion_of(meaning))
            weight = multiply(ring.polynomial(size), ring.polynomial(size))
            summands = [
                Summand(1, (denial, denial)),
                Summand(2, (denial, *signs)),
                Summand(1, (own,)),
                Summand(-sign, (square,), weight),
            ]
            known = [self.positive(context, each, False) for each in (larger[0], inside)]
            return context.conclude(self.goal, step, refutation(ring, summands), meaning, *known)

        return Form(form, back, simpler=True)
