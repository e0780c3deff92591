"""A formula in floating point, at many points at once."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeAlias

from ..deferred import numpy
from ..kernel.limits import require_time
from ..kernel.logic import negate
from ..kernel.terms import Term, apply, var
from .literals import unfolded

Array: TypeAlias = Any

_TOLERANCE = 1e-13
_ROUNDING = 4e-16
_OPERATIONS = {  # by their names in NumPy
    "add": "add",
    "sub": "subtract",
    "mul": "multiply",
    "div": "divide",
    "neg": "negative",
    "pow": "power",
    "exp": "exp",
    "log": "log",
    "sqrt": "sqrt",
    "abs": "abs",
    "min": "minimum",
    "max": "maximum",
}


class Floats:
    """The values of terms, given an array of values for each variable.

    If `wary`, a strict inequality must hold by more than rounding could account for.
    """

    def __init__(self, points: Mapping[Term, Array], *, wary: bool = False) -> None:
        self._values, self._wary = dict(points), wary
        self._magnitudes: dict[Term, Array] = {}
        self._margins: dict[Term, Array] = {}

    def value(self, term: Term) -> Array:
        if term not in self._values:
            require_time()
            with numpy.errstate(all="ignore"):
                self._values[term] = self._value(term)
        return self._values[term]

    def _value(self, term: Term) -> Array:
        if term.op == "num":
            return numpy.float64(max(min(term.data, 1e308), -1e308))
        if term.op == "if":
            return numpy.where(self.margin(term.args[0]) >= 0, *map(self.value, term.args[1:]))
        if term.op == "zero":
            return self._zero(term)
        if term.op not in _OPERATIONS:
            return numpy.float64("nan")
        return getattr(numpy, _OPERATIONS[term.op])(*[self.value(arg) for arg in term.args])

    def magnitude(self, term: Term) -> Array:
        """How large the numbers are that a value is worked out from, which scales its error."""
        if term not in self._magnitudes:
            with numpy.errstate(all="ignore"):
                self._magnitudes[term] = self._magnitude(term)
        return self._magnitudes[term]

    def _magnitude(self, term: Term) -> Array:
        size = abs(self.value(term))
        if term.op not in _OPERATIONS:
            return size
        parts = [self.magnitude(arg) for arg in term.args]
        if term.op in ("mul", "div"):
            other = abs(self.value(term.args[1]))
            spread = parts[0] * other + abs(self.value(term.args[0])) * parts[1]
            return spread / other**2 if term.op == "div" else spread
        if term.op in ("log", "pow", "sqrt"):
            relative = parts[0] / (abs(self.value(term.args[0])) + 1e-300)
            return size + relative * (1 if term.op == "log" else size)
        return size * (1 + parts[0]) if term.op == "exp" else sum(parts)

    def _zero(self, term: Term) -> Array:
        x, ends = var("#x"), [self.value(end) for end in term.args[:2]]
        body = apply(term.args[2], x)
        for _ in range(8):
            grid = numpy.linspace(ends[0], ends[1], 257)
            values = Floats({x: grid}).value(body) + 0 * grid
            first = int(numpy.argmax(values[:-1] * values[1:] <= 0))
            ends = [grid[first], grid[first + 1]]
        return ends[0]

    def margin(self, formula: Term) -> Array:
        """At least 0 where a literal seems to hold, and lower the further it is from holding."""
        if formula not in self._margins:
            with numpy.errstate(all="ignore"):
                found = self._margin(formula)
                self._margins[formula] = numpy.where(numpy.isnan(found), -numpy.inf, found)
        return self._margins[formula]

    def _noise(self, comparison: Term) -> Array:
        return _ROUNDING * sum(self.magnitude(side) for side in comparison.args) + 1e-300

    def lead(self, formula: Term) -> Array:
        """A margin that is relative however small the sides are, and low where rounding hides it.

        Climbing it does not end on the many points at which both sides vanish.
        """
        if formula.op != "lt":
            return self.margin(formula)
        left, right = map(self.value, formula.args)
        with numpy.errstate(all="ignore"):
            noise = self._noise(formula)
            found = (right - left - noise) / (abs(left) + abs(right) + noise)
            return numpy.where(numpy.isnan(found), -numpy.inf, found)

    def _margin(self, formula: Term) -> Array:
        atom = formula.args[0] if formula.op == "not" else formula
        if atom.op in ("and", "or", "implies"):
            least: Array = numpy.float64("inf")
            for parts in unfolded(formula):
                most: Array = -numpy.float64("inf")
                for part in parts:
                    most = numpy.maximum(most, self.margin(part))
                least = numpy.minimum(least, most)
            return least
        if atom.op not in ("le", "lt", "eq", "whole"):
            return self.margin(negate(atom)) if atom.op == "not" else numpy.float64("nan")
        left = self.value(atom.args[0])
        right = numpy.round(left) if atom.op == "whole" else self.value(atom.args[1])
        size = numpy.abs(left) + numpy.abs(right) + 1e-3
        gap = (right - left) / size
        if atom.op == "lt" and self._wary:
            return (right - left - self._noise(atom)) / size
        if atom.op in ("le", "lt"):
            return gap + (_TOLERANCE if atom.op == "le" else -_TOLERANCE)
        if formula.op == "not":
            return numpy.abs(gap) - _TOLERANCE
        # A side may cancel, as x^2 - 2 does at its root, and keep the error of its parts.
        spread = sum(self.magnitude(side) for side in atom.args)
        return _TOLERANCE * numpy.fmax(1, spread / size) - numpy.abs(gap)


def value_of_constant(constant: Term) -> float:
    return float(Floats({}).value(constant))
