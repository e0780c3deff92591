"""Identities between fractions, by clearing their denominators one at a time."""

from __future__ import annotations

from ...kernel.logic import negate
from ...kernel.polynomials import Polynomial, Ring, combine, multiply, power
from ...kernel.rules import Step
from ...kernel.terms import ONE, ZERO, Term, make
from ...tactics.arithmetic import Row, Summand, arithmetic, linear, trichotomy
from ...tactics.steps import axiom
from ...terms.exponents import exponential_powers
from ...terms.polynomials import UNIT, atoms_of, coefficients, pseudo_divide, scaled
from ...terms.quotients import product_term
from ..core.context import Context
from .region import Region, SignProver, algebraic, sign_goal


class _Clearing:
    """The first polynomial is always `scale*left` plus the multiples of equations in `used`."""

    def __init__(self, ring: Ring, polynomial: Polynomial) -> None:
        self.ring, self.left, self.scale = ring, polynomial, UNIT
        self.used: list[tuple[Term, Polynomial]] = []
        self.divisors: list[Term] = []
        self.products: list[Term] = []  # the equations between exponentials
        self.radicands: list[Term] = []

    def _atoms(self, op: str) -> list[Term]:
        return [a for a in map(self.ring.atoms.__getitem__, atoms_of(self.left)) if a.op == op]

    def clear(self) -> None:
        while inverses := self._atoms("div"):
            atom = max(inverses, key=lambda each: each.depth)
            divisor, inverse = self.ring.polynomial(atom.args[1]), self.ring.polynomial(atom)
            one = make("mul", atom.args[1], atom)
            multiple, cleared, times = pseudo_divide(
                self.left, self.ring.difference(ONE, one), self.ring.atom(atom), divisor
            )
            # Undo the factor `divisor^times`, as 1 - one^times = (1 - one)*(1 + one + ...).
            series = combine((1, power(self.ring.polynomial(one), n)) for n in range(times))
            undo = power(inverse, times)
            multiple = combine([(1, multiply(undo, multiple)), (1, multiply(series, self.left))])
            self.used.append((make("eq", one, ONE), multiply(self.scale, multiple)))
            self.divisors.append(atom.args[1])
            self.left, self.scale = cleared, multiply(self.scale, undo)

    def split_exponentials(self) -> None:
        ring = self.ring
        for atom, powers in exponential_powers(ring, self._atoms("exp")).items():
            if powers != {ring.atom(atom): 1}:
                value = product_term(ring, [({(a,): 1}, n) for a, n in powers.items()])
                multiple, self.left, _ = pseudo_divide(
                    self.left, ring.difference(atom, value), ring.atom(atom)
                )
                self.products.append(make("eq", value, atom))
                self.used.append((self.products[-1], multiply(self.scale, multiple)))

    def square_roots(self) -> None:
        """Put its argument for the square of each root, from the outermost."""
        ring = self.ring
        while squared := [
            a for a in self._atoms("sqrt") if coefficients(self.left, ring.atom(a))[2:]
        ]:
            root = max(squared, key=lambda each: each.depth)
            sides = make("mul", root, root), root.args[0]
            multiple, self.left, _ = pseudo_divide(
                self.left, ring.difference(*sides[::-1]), ring.atom(root)
            )
            self.used.append((make("eq", *sides), multiply(self.scale, multiple)))
            self.radicands.append(root.args[0])
            self.clear()


def _cleared(ring: Ring, equation: Term) -> _Clearing:
    clearing = _Clearing(ring, ring.difference(*equation.args[::-1]))
    clearing.clear()
    clearing.split_exponentials()
    clearing.clear()
    clearing.square_roots()
    return clearing


def remainder(ring: Ring, equation: Term) -> Polynomial:
    """What is left of the gap of an equation once it is cleared. It is empty for an identity."""
    return _cleared(ring, equation).left


def _nonzero(context: Context, term: Term, positive: SignProver) -> Step | None:
    zero = make("eq", term, ZERO)
    if step := algebraic(context.aside(), negate(zero), 0):
        return step
    sign = Region(context, term).sign(term)
    if sign is None:
        return algebraic(context, negate(zero))
    signed = term if sign == 1 else make("neg", term)
    step = positive(context, signed, True)
    return step and context.conclude(negate(zero), step, linear(sign_goal(signed, True), zero))


def by_clearing(context: Context, equation: Term, positive: SignProver) -> Step | None:
    ring, (a, b) = Ring(), equation.args
    clearing = _cleared(ring, equation)
    if clearing.left:
        return algebraic(context, equation)
    steps: list[Step | None] = [trichotomy(a, b)]
    for sign, pair in (-1, (a, b)), (1, (b, a)):
        used = [Summand(1, (Row.of(ring, e),), scaled(times, sign)) for e, times in clearing.used]
        steps.append(arithmetic(ring, [Summand(1, (Row.of(ring, make("lt", *pair)),)), *used]))
    steps += [algebraic(context.only([]), each) for each in clearing.products]
    for inside in clearing.radicands:
        steps += [axiom("sqrt", inside), positive(context, inside, False)]
    for divisor in clearing.divisors:
        steps += [axiom("inverse", divisor), _nonzero(context, divisor, positive)]
        if steps[-1] is None:
            return None
    return context.conclude(equation, *steps)
