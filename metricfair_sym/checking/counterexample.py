"""A counterexample that the kernel has accepted, worked out for a reader."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice, product
from math import ceil, floor, isfinite
from typing import Any

from ..kernel.limits import Rejected, allowance
from ..kernel.logic import negate
from ..kernel.meaning import scope_of, sequent
from ..kernel.polynomials import Ring
from ..kernel.printing import show
from ..kernel.terms import (
    BOOL,
    INDIVIDUAL,
    REAL,
    ZERO,
    Term,
    Type,
    apply,
    bits,
    make,
    num,
    substitute,
    subterms,
    transform,
)
from ..kernel.theorems import Model, Theorem, plain_sort
from ..language.refinements import NEVER
from ..terms.abbreviations import abbreviated
from ..terms.constants import estimate
from ..terms.evaluate import PRECISIONS, Evaluator, enclosure, exact, is_long, tidied
from ..terms.literals import body_at, quantifier, unfolded
from ..terms.named import declared, free_variables, name_of, replace
from ..terms.parts import as_written
from ..terms.polynomials import atoms_of, magnitude, pseudo_divide, term_of
from ..terms.recursion import Calls

_MAX_BITS = 256  # of the exact value of a long fold, past which a decimal is shown
_MAX_ROWS = 60
_MAX_INDICES = 8  # a longer range is shown as its exceptions and a default


def _reduced(constant: Term) -> Term:
    """Lower each power of an algebraic number by the equation that defines it."""
    ring = Ring()
    value = ring.polynomial(constant)
    for atom in atoms_of(value):
        root = ring.atoms[atom]
        if root.op == "sqrt":
            equation = ring.difference(make("mul", root, root), root.args[0])
        elif root.op == "zero":
            equation = ring.polynomial(apply(root.args[2], root))
        else:
            continue
        if atoms_of(equation) == [atom]:
            value = pseudo_divide(value, equation, atom).remainder
    return term_of(ring, value)


def _about(constant: Term) -> str:
    """A decimal to go beside a number that is not written as a fraction."""
    if constant.op == "num" or constant.type != REAL:
        return ""
    value = estimate(constant, [40])
    if not isinstance(value, float):
        return f" (about {value:.12g})"
    return f" (about {value:.6g})" if isfinite(value) else ""


def _with_decimal(value: Term) -> str:
    return show(as_written(value)) + _about(value)


def _has_recursion(*terms: Term) -> bool:
    """Whether they have one that is not written as a call, and so would tell a reader nothing."""
    return any(part.op == "recursion" for part in subterms(*terms))


def _is_formula(type_: Type) -> bool:
    return type_ == BOOL if isinstance(type_, str) else _is_formula(type_[1])


def _above_the_diagonal(cells: dict[Any, Term], individuals: Sequence[Term]) -> dict[Any, Term]:
    """Of a table that is symmetric and zero on the diagonal, as a metric is, each pair once."""
    for (*family, u, v), value in cells.items():
        if value is not (ZERO if u is v else cells.get((*family, v, u))):
            return cells
    return {k: v for k, v in cells.items() if individuals.index(k[-2]) < individuals.index(k[-1])}


class Valuation:
    """A value for each variable of a statement, and what its parts then come to."""

    def __init__(self, statement: Term, model: Model) -> None:
        self.statement, self.individuals = statement, model.individuals
        names = [name_of(each) for each in statement.args[0].args]
        self.values = dict(zip(names, model.values, strict=True))
        self._evaluator = Evaluator(self.individuals)

    @cached_property
    def point(self) -> dict[Term, Term]:
        """Each variable's value, as a core term."""
        scope = scope_of(make("fix", *declared(self.individuals)))
        variables = sequent(self.statement).variables
        return {
            x: scope.meaning(v).value for x, v in zip(variables, self.values.values(), strict=True)
        }

    def _worked_out(self, closed: Term) -> Term:
        simplified = self._evaluator.simplified(closed)
        if closed.type == REAL:
            with suppress(Rejected):
                return _reduced(tidied(simplified))
        return simplified

    def truth(self, formula: Term) -> bool | None:
        return self._evaluator.truth(substitute(formula, self.point))

    def _culprits(self, false: Term) -> list[Term]:
        """The comparisons whose failure makes a literal false."""
        if quantifier(false):
            values = self._evaluator.domain(substitute(false, self.point)) or ()
            parts = [body_at(false, each) for each in values]
        elif clauses := unfolded(false):
            clauses = [tuple(p for p in each if p is not NEVER) or each for each in clauses]
            parts = [
                each[-1] for each in clauses if each and self.truth(make("or", *each)) is not True
            ]
        else:
            return [false]
        failing = sorted(parts, key=lambda part: self.truth(part) is not False)
        return self._culprits(failing[0]) if failing and self.truth(failing[0]) is not True else []

    def _of_long_fold(self, side: Term) -> str | None:
        """A decimal for a side with a long fold, unless its exact value is short enough to read."""
        closed = substitute(side, self.point)
        if side.type != REAL or not any(map(is_long, subterms(closed))):
            return None
        written = self._evaluator.simplified(closed)
        curved = any(each.op in ("sqrt", "exp", "log") for each in subterms(written))
        value = None if curved else exact(written)
        if value is not None and bits(value) <= _MAX_BITS:
            return None
        ends = enclosure(written, PRECISIONS[0])
        return f"{ends[0]:.12g}" if ends else None

    def explained(self, false: Term, words: str) -> list[str]:
        """The comparison that makes a formula false, after these words, and then its sides."""
        lines = []
        with allowance(), suppress(Rejected):
            worded = Calls(*self.statement.args, individuals=self.individuals).within
            for culprit in self._culprits(negate(negate(false))):
                atom = culprit.args[0] if culprit.op == "not" else culprit
                if not _has_recursion(worded(culprit)):
                    lines.append(f"{words} {show(worded(culprit))}")
                for side in () if worded(atom).op == "defined" else dict.fromkeys(atom.args):
                    if decimal := self._of_long_fold(side):
                        lines.append(f"{show(worded(side), 1)} is about {decimal}")
                        continue
                    term, value = worded(side), self._at_point(side)
                    if show(term) != show(as_written(value)) and not _has_recursion(term, value):
                        lines.append(f"{show(term, 1)} = {_with_decimal(value)}")
        return lines

    def _at_point(self, term: Term) -> Term:
        return self._worked_out(substitute(term, self.point))

    def abbreviating(self, lets: Mapping[str, Term]) -> Valuation:
        """The same point, with a variable for each name that the claim gives to a part of it."""
        declarations, assumptions, claim = self.statement.args
        taken = {*self.values, *(each.data[0] for each in self.individuals)}
        lets = {name: value for name, value in lets.items() if name not in taken}
        claim = abbreviated(claim, lets)
        used = [part for part in subterms(claim) if part.op == "var" and part.data[0] in lets]
        given = dict(zip(sequent(self.statement).variables, self.values.values(), strict=True))
        values = *given.values(), *(replace(lets[each.data[0]], given) for each in used)
        declarations = make(declarations.op, *declarations.args, *declared(used))
        stated = make("statement", declarations, assumptions, claim)
        return Valuation(stated, Model(self.individuals, values))


class Counterexample(Valuation):
    """The model of a refuted or undefined statement, as text, a table, JSON or SymPy values."""

    def __init__(self, theorem: Theorem, lets: Mapping[str, Term] | None = None) -> None:
        super().__init__(theorem.statement, theorem.model)
        self.theorem, self._lets = theorem, lets or {}

    def texts(self) -> dict[str, str]:
        with allowance():
            return {show(variable): self._text(variable) for variable in self.point}

    def _text(self, variable: Term) -> str:
        value = self.values[variable.data[0]]
        with allowance(), suppress(Rejected):
            value = transform(value, lambda part, _: self._shorter(part))
        return show(value)

    def _shorter(self, part: Term) -> Term | None:
        """Arithmetic on constants as what it comes to, if that is shorter. None looks inside."""
        if part.op not in ("add", "sub", "mul", "div", "neg") or free_variables(part):
            return part if part.op == "definition" else None
        value, defined = scope_of(make("fix")).meaning(part)
        value = self._worked_out(value)
        if _has_recursion(value) or self.truth(defined) is not True:
            return part
        return min(part, as_written(value), key=lambda each: len(show(each)))

    def as_sympy(self) -> dict[str, Any]:
        from ..language.to_sympy import to_sympy

        with allowance():
            return {name: to_sympy(value) for name, value in self.values.items()}

    def to_json(self) -> dict[str, Any]:
        individuals = [show(each) for each in self.individuals]
        return {"counterexample": self.texts(), "individuals": individuals, "sides": self.sides}

    @cached_property
    def table(self) -> list[tuple[str, str]]:
        """Each number, and each function at the individuals and indices that matter."""
        with allowance():
            return [row for variable in self.point for row in self._rows(variable)]

    @property
    def telling_rows(self) -> list[tuple[str, str]]:
        """The table without the rows that give an individual its own name."""
        return [(name, value) for name, value in self.table if name != value]

    def _rows(self, variable: Term) -> Iterator[tuple[str, str]]:
        value, type_ = self.point[variable], variable.type
        domains: list[Sequence[Term | None]] = []
        tests = [part for part in subterms(value) if part.op == "eq" and part.args[0].type == REAL]
        listed = sorted(
            {t.args[1] for t in tests if not t.args[1].loose}, key=lambda t: exact(t) or 0
        )
        ranges = self._ranges(variable)
        while not isinstance(type_, str):
            indices = ranges.get(len(domains), [*listed, None])
            domains.append(self.individuals if type_[0] == INDIVIDUAL else indices)
            type_ = type_[1]
        bare = [part for part in subterms(value) if any(arg.op == "bound" for arg in part.args)]
        endless = any(None in each for each in domains)
        if not domains or (endless and any(part.op != "eq" for part in bare)) or not all(domains):
            yield show(variable), self._text(variable)
            return
        other = num(1 + max([magnitude(exact(each) or 0) for each in listed], default=0) // 1)
        cells = {
            key: self._worked_out(apply(value, *[each or other for each in key]))
            for key in islice(product(*domains), _MAX_ROWS)
        }
        if domains[-2:] == [self.individuals] * 2 and self.individuals[1:]:
            cells = _above_the_diagonal(cells, self.individuals)
        for key, at in cells.items():
            words = [show(each) if each else "other" if listed else "any" for each in key]
            yield f"{show(variable)}({', '.join(words)})", show(as_written(at))

    def _ranges(self, variable: Term) -> dict[int, Sequence[Term | None]]:
        """The indices at each argument of a function whose sort is a short range."""
        declarations = self.statement.args[0]
        scope, found, position = scope_of(declarations), dict[int, Sequence[Term | None]](), 0
        sort = next(each.args[1] for each in declarations.args if each.args[0] is variable)
        while sort.op == "arrow":
            if sort.args[0].op == "range":
                ends = [substitute(scope.meaning(e).value, self.point) for e in sort.args[0].args]
                low, high = [exact(self._evaluator.simplified(end)) for end in ends]
                if low is not None and high is not None and high - low < _MAX_INDICES:
                    found[position] = [num(n) for n in range(ceil(low), floor(high) + 1)]
            sort, position = sort.args[1], position + 1
        return found

    @cached_property
    def sides(self) -> list[str]:
        """The comparison that fails, or the condition for a value, with both sides evaluated."""
        shown: Valuation = self
        with allowance(), suppress(Rejected):
            kept = {name: value for name, value in self._lets.items() if self._keeps(value)}
            shown = self.abbreviating(kept) if kept else self
        stated = sequent(shown.statement)
        if self.theorem.verdict == "undefined":
            return shown.explained(stated.defined, "it needs")
        return shown.explained(stated.claim, "it says")

    def _keeps(self, let: Term) -> bool:
        """A name must not hide the comparison that fails, or the part that has no value."""
        with suppress(Rejected):  # it speaks of variables that the statement leaves out
            scope = scope_of(self.statement.args[0])
            total = scope.total(scope.meaning(let), plain_sort(let.type))
            has_value = self.theorem.verdict != "undefined" or self.truth(total) is True
            return has_value and not _is_formula(let.type)
        return False

    @property
    def brief(self) -> str:
        """The values on one line or, where a part has no value, only the reason."""
        if self.theorem.verdict == "undefined" and self.sides:
            return (
                f"no value where {', '.join(self.sides[1:])}" if self.sides[1:] else self.sides[0]
            )
        values = ", ".join(f"{name} = {value}" for name, value in self.telling_rows)
        people = ", ".join(each.data[0] for each in self.individuals)
        return values or (f"the individuals are {people}" if people else "its negation is proved")

    def value(self, written: Term) -> str:
        """What a term in the statement's names comes to."""
        with allowance():
            meant = scope_of(self.statement.args[0]).meaning(written).value
            return _with_decimal(self._at_point(meant))
