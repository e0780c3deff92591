"""The side conditions of lemmas: comparisons of numbers, and of polynomials in the distances."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

from ...errors import InputError
from ...kernel.limits import Rejected, allowance
from ...kernel.logic import literal, negate
from ...kernel.meaning import scope_of, sequent
from ...kernel.polynomials import Polynomial, Ring, combine, multiply, power, value_of
from ...kernel.printing import show
from ...kernel.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Number,
    Term,
    lam,
    make,
    num,
    substitute,
    subterms,
    var,
)
from ...tactics.arithmetic import Row, Summand, arithmetic, trichotomy
from ...tactics.steps import axiom, generalized, rewriting, rule
from ...terms.evaluate import PRECISIONS, Evaluator
from ...terms.exponents import in_powers_of
from ...terms.literals import body_at
from ...terms.named import declared, statement
from ...terms.parts import context_of, swap
from ...terms.polynomials import UNIT, atoms_of, scaled
from .derivation import Derivation, OutOfReach, Resources
from .enclosing import Constants, as_product
from .identities import Reduction

_WORK = 3_000_000  # for one comparison
_SEARCH_SECONDS = 3
HOLE = var("#hole")

Extent = tuple[Number, Number | None]


class Setting:
    """The symbols in the distances, what is assumed of them, and bounds on terms in them."""

    def __init__(
        self, symbols: Sequence[Term], assumptions: Sequence[Term], seconds: float
    ) -> None:
        self.symbols, self.assumptions, self.resources = symbols, assumptions, Resources(seconds)
        self.boxes: dict[Term, Extent] = dict.fromkeys(symbols, (0, None))
        self.reasons: dict[Term, tuple[str, tuple[Term, ...]]] = {}  # lemmas that give boxes

    def statement(
        self, claim: Term, variables: Sequence[Term] = (), assumptions: Sequence[Term] = ()
    ) -> Term:
        declarations = declared([*self.symbols, *variables])
        return statement(declarations, [*self.assumptions, *assumptions], claim)

    def possible_values(self) -> dict[Term, Term]:
        """Values of the symbols that meet the assumptions. With none, any bound would hold."""
        small = dict.fromkeys(self.symbols, num(Fraction(1, 1024)))
        if Evaluator().truth(substitute(make("and", *self.assumptions), small)):
            return small
        found = self.resources.search(self.statement(FALSE), _SEARCH_SECONDS).theorem
        if found is None or found.verdict != "refuted":
            raise InputError(
                "no positive values of the symbols were found at which each distance is "
                "positive (and at most 1, if additive)"
            )
        return dict(zip(self.symbols, found.model.values, strict=True))

    def add_growth(self, growth: Term, distance: Term) -> None:
        """The exponential of a symbolic distance is above 1, which spares many a search."""
        if growth is make("exp", distance) and growth not in self.boxes:
            self.boxes[growth], self.reasons[growth] = (1, None), ("growth", (distance,))

    def meanings(self, written: Mapping[Term, Term]) -> dict[Term, Term]:
        """The core form of each of these terms in the symbols."""
        scope = scope_of(self.statement(TRUE).args[0])
        return {key: scope.meaning(each).value for key, each in written.items()}

    def proof(self, variables: Sequence[Term] = (), assumptions: Sequence[Term] = ()) -> Proof:
        return Proof(self, sequent(self.statement(TRUE, variables, assumptions)).hypotheses)


def _contains(nest: Term, term: Term) -> bool:
    pending = [nest]
    for each in pending:
        pending += each.args if each.op == "max" and each.depth > term.depth else ()
    return term in pending


class Proof(Derivation):
    """A derivation that proves the side conditions of the lemmas it uses.

    It tries intervals, case splits on `max` and `abs`, and Handelman certificates (positive sums
    of products of gaps to known bounds). Only what these leave goes to the general search.
    """

    def __init__(self, setting: Setting, hypotheses: Sequence[Term]) -> None:
        super().__init__(setting.resources, hypotheses)
        self.setting = setting
        self._failed: set[Term] = set()
        self._constants = Constants(self)

    def need(self, formula: Term) -> None:
        if formula in self:
            return
        if formula.op == "and":
            for part in formula.args:
                self.need(literal(part))
            self.join(formula)
        elif formula.op == "implies":
            self.need(literal(formula.args[1]))
            self.join(formula)
        elif formula.op == "forall":  # as where `log(k)` must have a value under a quantifier
            value = var(f"#any{formula.depth}", formula.args[0].data)
            self.add(generalized(self.step(body_at(formula, value)), formula, value), formula)
        elif not self.holds(formula):
            self._search(formula)

    def _search(self, formula: Term) -> None:
        if not {each for each in subterms(formula) if each.op == "var"} <= {*self.setting.symbols}:
            raise OutOfReach("the parts of its proof do not fit together")
        stated = self.setting.statement(formula)
        if stated not in self.resources.citable.own:
            self.resources.tick()
            if self.resources.search(stated, _SEARCH_SECONDS).verdict != "proved":
                raise OutOfReach(f"no proof was found that {show(formula)[:200]}")
        self.take(rule("lemma", stated, self.setting.symbols))

    def transport(self, formula: Term, simple: Term, original: Term) -> None:
        """From the formula with `simple` in its hole, and their equation, to `original` there."""
        if simple is not original:
            self.take(rule("replace", lam(HOLE, formula), simple, original))

    def holds(self, formula: Term) -> bool:
        """Whether the quick methods establish it."""
        if formula in self or formula in self._failed:
            return formula in self
        self.resources.tick()
        with suppress(Rejected), allowance(_WORK):
            self._attempt(formula)
        if formula not in self:
            self._failed.add(formula)
        return formula in self

    def _attempt(self, formula: Term) -> None:
        if formula.op == "or":
            for part in formula.args:
                if self.holds(part):
                    return self.derive(formula, [], [part])
        elif formula.op == "not" and formula.args[0].op == "eq":
            low, high = formula.args[0].args
            for less in make("lt", high, low), make("lt", low, high):
                if self.holds(less):
                    sign = ONE if less.args[0] is high else num(-1)
                    summands = (ONE, ONE, (0,)), (ONE, sign, (1,))
                    return self.add(rule("arithmetic", (less, formula.args[0]), summands), formula)
        elif formula.op in ("le", "eq") and formula.args[0] is formula.args[1]:
            self.use("itself", formula.args[0])
        elif formula.op == "eq":
            self._equation(formula)
        elif formula.op in ("le", "lt"):
            self._inequality(formula)
        return None

    def _equation(self, formula: Term) -> None:
        left, right = formula.args
        if right.op == "max" and left in right.args:
            first = left is right.args[0]
            if self.holds(make("le", right.args[first], left)):
                self.use("max_is_first" if first else "max_is_second", *right.args)
            return
        with suppress(Rejected):
            self.take(rule("identity", left, right))
            return
        if self.holds(make("le", left, right)) and self.holds(make("le", right, left)):
            self.add(trichotomy(left, right), formula)

    def _inequality(self, formula: Term) -> None:
        left, right = formula.args
        weak = formula.op == "le"
        closed = not formula.mask and not left.op == right.op == "num"
        if closed and self._constants.compare(formula) is not None:
            return
        summed = weak and left is ZERO and right.op == "add"
        if summed and False not in [self.holds(make("le", ZERO, each)) for each in right.args]:
            self.use("sum_of_distances", *right.args)
        elif weak and (
            uppers := [arg for arg in right.args if right.op == "max" and _contains(arg, left)]
        ):
            self._below_max(formula, uppers)
        else:
            searched = [left] if weak and right.op == "max" else [left, right]
            pieces = [part for part in subterms(*searched) if part.op in ("abs", "max")]
            if pieces:
                self._by_cases(formula, pieces[0])
            elif len(searched) == 1:
                self._below_max(formula, right.args)
            elif not (self._by_algebra(formula) or (closed and weak and self._by_logs(formula))):
                self._by_intervals(formula, PRECISIONS[1:])

    def _by_logs(self, formula: Term) -> bool:
        found = as_product(*formula.args)
        if found and self._by_algebra(found[2]):
            self.use("order_by_products", *formula.args, *found[:2])
        return formula in self

    def _below_max(self, formula: Term, uppers: Sequence[Term]) -> None:
        left, right = formula.args
        for upper in uppers:
            if self.holds(fact := make("le", left, upper)):
                self.derive(formula, [], [fact, self.use("below_max", *right.args, left)])
                return

    def _by_intervals(self, formula: Term, precisions: Sequence[int]) -> bool:
        for digits in () if formula.mask else precisions:
            with suppress(Rejected):
                self.take(rule("interval", formula, digits, ()))
                return True
        return False

    def _by_cases(self, formula: Term, piece: Term) -> None:
        if piece.op == "abs":
            defined = self.take(axiom("abs", *piece.args)).args[1]
            if self.holds(swap(formula, piece, defined)):
                self.derive(
                    formula, rewriting(formula, piece, defined), [make("eq", piece, defined)]
                )
            return
        decided = [each for each in piece.args if self.holds(make("eq", each, piece))][:1]
        cases = decided or piece.args
        for each in cases:
            if not self.holds(swap(formula, piece, each)):
                return
        steps = [rule("replace", context_of(formula, piece), each, piece) for each in cases]
        self.derive(formula, steps, [] if decided else [self.use("max_is_one_of", *piece.args)])

    def _by_algebra(self, formula: Term) -> bool:
        ring = Ring()
        denial, gap = Row.of(ring, negate(formula)), ring.difference(*formula.args[::-1])
        for summands in self._certificates(ring, denial, gap):
            with suppress(Rejected):
                self.add(arithmetic(ring, summands), formula)
                return True
        return False

    def _certificates(self, ring: Ring, denial: Row, gap: Polynomial) -> Iterator[list[Summand]]:
        if (products := self._on_box(ring, gap)) is not None:
            yield [Summand(1, (denial,)), *products]
        reduction = Reduction(self, ring)
        denominators = reduction.denominators(gap)
        reduced = reduction.cleared(gap, denominators)
        if reduction.multipliers:
            yield from self._with_equations(reduction, denial, denominators, reduced)
        boxes = self.setting.boxes.items()
        growths = [term for term, box in boxes if term.mask and term.op == "exp" and box[0] == 1]
        if growths:
            lifts, product = in_powers_of(ring, reduced, growths)
            reduction, factors = Reduction(self, ring), [*denominators, *lifts]
            left = reduction.cleared(gap, factors)
            reduction.cleared(combine([(1, left), (-1, product)]), [])
            yield from self._with_equations(reduction, denial, factors, product)

    def _with_equations(
        self, reduction: Reduction, denial: Row, factors: list[Term], value: Polynomial
    ) -> Iterator[list[Summand]]:
        """For a gap whose product with some positive factors was reduced to `value`."""
        ring, positive = reduction.ring, [make("lt", ZERO, each) for each in factors]
        products = self._on_box(ring, value)
        if products is not None and False not in [self.holds(each) for each in positive]:
            equations = [
                Summand(1, (Row.of(ring, equation),), combine([(1, multiplier)]))
                for equation, multiplier in reduction.multipliers.items()
            ]
            rows = denial, *[Row.of(ring, each) for each in positive]
            yield [Summand(1, rows), *products, *equations]

    def _on_box(self, ring: Ring, value: Polynomial) -> list[Summand] | None:
        """A polynomial as a positive sum of products of its unknowns' gaps to their bounds."""
        if (number := value_of(value)) is not None:
            return [Summand(number, ())] if number >= 0 else None
        sides: dict[int, tuple[Term, Term]] = {}
        for atom in atoms_of(value):
            term = ring.atoms[atom]
            box = self.setting.boxes.get(term) or ((0, None) if term.op == "exp" else None)
            if box is None:
                return None
            above, below = -2 * atom - 1, -2 * atom - 2  # atoms that no term has
            sides[above], sides[below] = (num(box[0]), term), (term, num(box[1] or 0))
            value = _rebased(value, atom, box, {(above,): 1}, {(below,): 1})
        if min(value.values()) < 0:
            return None
        rows = {side: Row.of(ring, self._bound(*sides[side])) for side in atoms_of(value)}
        return [Summand(c, tuple(rows[side] for side in m)) for m, c in value.items()]

    def _bound(self, low: Term, high: Term) -> Term:
        """One side of a box, strictly where that is known."""
        strict, weak = make("lt", low, high), make("le", low, high)
        if reason := self.setting.reasons.get(high if low.op == "num" else low):
            self.use(reason[0], *reason[1])
        if low is ZERO and high.op == "exp":
            self.use("exp_positive", high.args[0])
        if (
            strict not in self
            and weak not in self
            and not self._by_intervals(strict, PRECISIONS[:1])
        ):
            self._search(strict if low is ZERO else weak)
        return strict if strict in self else weak


def _rebased(
    value: Polynomial, atom: int, box: Extent, above: Polynomial, below: Polynomial
) -> Polynomial:
    """With one unknown written in its distances `above` its lower bound and `below` its upper."""
    low, high = box
    if high is None:
        one, unknown = UNIT, combine([(low, UNIT), (1, above)])
    else:
        one = scaled(above | below, 1 / Fraction(high - low))
        unknown = combine([(low, one), (1, above)])
    slices: dict[int, Polynomial] = {}
    for monomial, coefficient in value.items():
        rest = tuple([each for each in monomial if each != atom])
        slices.setdefault(len(monomial) - len(rest), {})[rest] = coefficient
    top = max(slices)
    return combine(
        (1, multiply(part, multiply(power(unknown, n), power(one, top - n))))
        for n, part in slices.items()
    )
