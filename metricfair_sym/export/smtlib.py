"""The arithmetic of a certificate as SMT-LIB problems, each of which is unsatisfiable."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count

from ..checking.store import Evidence
from ..kernel.logic import negate
from ..kernel.polynomials import Ring, value_of
from ..kernel.printing import numeral, show
from ..kernel.rules import Step, steps_of
from ..kernel.terms import ONE, REAL, Number, Term, make

_SIGNS = {"add": "+", "sub": "-", "neg": "-", "mul": "*", "le": "<=", "lt": "<", "eq": "="}
_MAX_INLINE = 80  # characters, past which a part is given a name
_MAX_REMARK = 200
_HEADER = """\
; The `arithmetic` and `identity` steps of a certificate. Each problem denies one step, and is
; unsatisfiable. Whatever is not a polynomial is an unknown, as it is for the kernel.
"""


def _remark(text: str) -> str:
    """A comment that no line break or other character can end."""
    return "; " + ascii(text[:_MAX_REMARK])[1:-1]


def _number(value: Number) -> str:
    top, bottom = f"{numeral(abs(value.numerator))}.0", f"{numeral(value.denominator)}.0"
    size = top if value.denominator == 1 else f"(/ {top} {bottom})"
    return size if value >= 0 else f"(- {size})"


class _Problem:
    """Its terms keep their shape, so that the solver does the expanding."""

    def __init__(self) -> None:
        self.ring, self.lines = Ring(), list[str]()
        self._texts: dict[Term, str] = {}
        self._unknowns: set[int] = set()

    def text(self, term: Term) -> str:
        if term not in self._texts:
            text = self._spelled(term)
            self._texts[term] = self._named(text) if term.type == REAL else text
        return self._texts[term]

    def _named(self, text: str) -> str:
        if len(text) <= _MAX_INLINE:
            return text
        self.lines.append(f"(define-fun t{len(self.lines)} () Real {text})")
        return f"t{len(self.lines) - 1}"

    def _spelled(self, term: Term) -> str:
        op, args = term.op, term.args
        if op == "num":
            return _number(term.data)
        if op in _SIGNS or op == "not":
            return f"({_SIGNS.get(op, op)} {' '.join([self.text(arg) for arg in args])})"
        if op == "div":
            return f"(* {self.text(args[0])} {self._inverse(args[1])})"
        power = value_of(self.ring.polynomial(args[1])) if op == "pow" else None
        if power is None or power.denominator != 1:
            return self._unknown(term)
        base, text = self._inverse(args[0]) if power < 0 else self.text(args[0]), "1.0"
        for digit in bin(abs(power.numerator))[2:]:
            factors = [text] * 2 * (text != "1.0") + [base] * int(digit)
            text = self._named(f"(* {' '.join(factors)})") if factors[1:] else [*factors, text][0]
        return text

    def _inverse(self, term: Term) -> str:
        value = value_of(self.ring.polynomial(term))
        return f"(/ 1.0 {_number(value)})" if value else self._unknown(make("div", ONE, term))

    def _unknown(self, term: Term) -> str:
        atom = self.ring.atom(term)
        if atom not in self._unknowns:
            self._unknowns.add(atom)
            about = show(term) if term.depth < 12 else f"a long {term.op}"
            self.lines.append(f"(declare-const x{atom} Real) {_remark(about)}")
        return f"x{atom}"


def _is_obligation(step: Step) -> bool:
    return step.rule == "arithmetic" or (step.rule == "identity" and step.args[0].type == REAL)


def _problems(evidence: Sequence[Evidence]) -> Iterator[str]:
    seen, numbers = set[frozenset[Term]](), count(1)
    for theorem, _, _ in evidence:
        for position, step in enumerate(steps_of(theorem.proof)):
            if _is_obligation(step) and frozenset(step.clause) not in seen:
                seen.add(frozenset(step.clause))
                problem = _Problem()
                denials = [f"(assert {problem.text(negate(each))})" for each in step.clause]
                title = _remark(f"{next(numbers)}: step {position} ({step.rule}) of {theorem.name}")
                head = title, "(set-logic QF_NRA)", "(set-info :status unsat)"
                yield "\n".join([*head, *problem.lines, *denials, "(check-sat)", "(reset)", ""])


def to_smtlib(evidence: Sequence[Evidence]) -> str:
    return "\n".join([_HEADER, *_problems(evidence)])
