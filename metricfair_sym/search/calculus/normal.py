"""A normal form for exp, log and powers, in which equal quantities are the same atom.

A power becomes an exponential, a logarithm is split over the factors of its argument, and exp and
log cancel. Each rewrite comes with its proof.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import ONE, ZERO, Term, make, num, subterms
from ...tactics.arithmetic import equation_from
from ...tactics.propositional import Known
from ...tactics.steps import axiom, conclusion_of, rewriting
from ...terms.evaluate import Evaluator, exact
from ...terms.exponents import whole_logs
from ...terms.factoring import Factors
from ...terms.nests import nested
from ...terms.parts import swap
from ...terms.polynomials import expanded, magnitude, scaled, term_of
from ...terms.quotients import cancelled, product_term, quotient_of
from ..core.context import Context
from ..core.logarithms import LOGARITHMS
from ..logic.equality import congruence
from .clearing import by_clearing
from .region import Region, SignProver, algebraic, is_real_power

_MAX_REWRITES = 40
_PRIMES = (2, 3, 5, 7)


class _Rewrite(NamedTuple):
    """`old` is `new`, by some steps whose premises say that terms are positive."""

    old: Term
    new: Term
    steps: list[Known | None]
    positives: tuple[Term, ...] = ()


def _with_argument(context: Context, atom: Term, argument: Term, positive: SignProver) -> _Rewrite:
    new, old = make(atom.op, argument), atom.args[0]
    same = by_clearing(context, make("eq", old, argument), positive)
    return _Rewrite(atom, new, [same, congruence(atom, new)])


def _factored(region: Region, argument: Term) -> Term | None:
    """A product of positive factors that equals the argument, unless it is a single one."""
    if (value := exact(argument)) is not None:
        if value.denominator > 1:
            return make("div", num(value.numerator), num(value.denominator))
        prime = next((p for p in _PRIMES if p < value < 10**4 and value % p == 0), None)
        return make("mul", num(prime), num(value // prime)) if prime else None
    ring = Ring()
    constant, above, below = quotient_of(ring, argument)

    def product(factors: Factors, size: int) -> Term | None:
        signs = [region.sign(term_of(ring, each)) for each, _ in factors]
        signed = [(scaled(f, s), n) for (f, n), s in zip(factors, signs, strict=True) if s]
        parts = [product_term(ring, [each]) for each in signed] + [num(size)] * (size > 1)
        return nested("mul", parts or [ONE]) if all(signs) else None

    top = product(above, magnitude(constant).numerator)
    bottom = product(below, constant.denominator)
    if top is None or bottom is None:
        return None
    if bottom is not ONE:
        return make("div", top, bottom)
    simpler = top.op in LOGARITHMS or top is ONE or _size(top) < _size(expanded(argument))
    return top if simpler and top is not argument else None


def _size(term: Term) -> int:
    return len(list(subterms(term)))


def _logarithm(
    context: Context, region: Region, atom: Term, positive: SignProver
) -> Iterator[_Rewrite]:
    inside = atom.args[0]
    op, args = inside.op, inside.args
    if op == "num" and inside.data.denominator > 1:
        op, args = "div", (num(inside.data.numerator), num(inside.data.denominator))
    for step in context.search.lemma(LOGARITHMS.get(op, ""), *args):
        positives = {"exp": (), "pow": args[:1]}.get(op, args)
        if all(region.sign(each) == 1 for each in positives):
            yield _Rewrite(atom, conclusion_of(step).args[1], [step], positives)
    if product := _factored(region, inside):
        yield _with_argument(context, atom, product, positive)


def _exponential(context: Context, atom: Term, halves: bool) -> Iterator[_Rewrite]:
    inside, ring = atom.args[0], Ring()
    if inside.op == "log":
        yield _Rewrite(atom, inside.args[0], [axiom("exp_of_log", *inside.args)], inside.args)
    logs = whole_logs(ring, exponent := ring.polynomial(inside))
    for log, times in whole_logs(ring, scaled(exponent, 2)).items() if halves else ():
        if times % 2 and ring.difference(inside, half := make("div", log, num(2))):
            logs[half] = times
    for log, times in logs.items():
        if abs(times) <= 6:
            rest = expanded(make("sub" if times > 0 else "add", inside, log))
            new = make("mul" if times > 0 else "div", make("exp", rest), make("exp", log))
            same = make("eq", atom, new)
            if times > 0:
                step = axiom("exp_of_sum", rest, log)
                yield _Rewrite(atom, new, [step, *equation_from(same, *step.clause)])
            else:
                yield _Rewrite(atom, new, [algebraic(context.only([]), same)])


def _root(context: Context, atom: Term, positive: SignProver) -> Iterator[_Rewrite]:
    """An exponential factor leaves a square root."""
    ring = Ring()
    constant, above, below = quotient_of(ring, atom.args[0])
    for factor, power in [*above, *[(each, -n) for each, n in below]]:
        if (part := term_of(ring, factor)).op == "exp":
            half = make("exp", expanded(make("mul", num(Fraction(power, 2)), part.args[0])))
            sides = [product_term(ring, [f for f in s if f[0] != factor]) for s in (above, below)]
            rest = expanded(make("mul", num(constant), make("div", *sides)))
            inside = make("mul", rest, make("pow", half, num(2)))
            steps = context.search.lemma("root_of_scaled", atom.args[0], rest, half)
            same = by_clearing(context, make("eq", atom.args[0], inside), positive)
            new = make("mul", make("sqrt", rest), half)
            yield _Rewrite(atom, new, [same, *steps], (rest, half))


def _rewrites(
    context: Context, region: Region, term: Term, positive: SignProver, halves: bool
) -> Iterator[_Rewrite]:
    if found := Evaluator().rewrite(term):
        same = make("eq", found.old, found.new)
        yield _Rewrite(found.old, found.new, [algebraic(context.only([]), same)])
    for atom in subterms(term):
        inside = atom.args[0] if atom.args else ZERO
        if is_real_power(atom):
            if region.sign(inside) == 1:
                step = axiom("power_of_positive", *atom.args)
                yield _Rewrite(atom, step.clause[-1].args[1], [step], (inside,))
        elif atom.op == "log":
            yield from _logarithm(context, region, atom, positive)
        elif atom.op == "exp":
            yield from _exponential(context, atom, halves)
        elif atom.op == "sqrt" and any(each.op == "exp" for each in subterms(inside)):
            yield from _root(context, atom, positive)
        if atom.op in ("exp", "sqrt") and any(t.op == "div" and t.mask for t in subterms(inside)):
            shorter = expanded(cancelled(inside))
            if _size(shorter) < _size(expanded(inside)):
                yield _with_argument(context, atom, shorter, positive)


def normalized(
    context: Context, region: Region, goal: Term, positive: SignProver, *, halves: bool = False
) -> tuple[Term, list[Step]]:
    """The goal in normal form, and steps by which that gives the goal.

    With `halves`, half a logarithm also leaves an exponential, as a factor `exp(log(u)/2)`.
    """
    steps: list[Step] = []
    refused: set[tuple[Term, Term]] = set()
    for _ in range(_MAX_REWRITES):
        context.search.tick()
        rewrites = _rewrites(context, region, goal, positive, halves)
        found = next((each for each in rewrites if each[:2] not in refused), None)
        if found is None:
            break
        old, new = found.old, found.new
        premises = [positive(context, each, True) for each in found.positives]
        same = context.conclude(make("eq", old, new), *found.steps, *premises)
        simpler = swap(goal, old, new)
        step = context.assume(simpler).conclude(goal, same, *rewriting(goal, old, new))
        if step is None:
            refused.add((old, new))
        else:
            goal, steps = simpler, [*steps, step]
    return goal, steps
