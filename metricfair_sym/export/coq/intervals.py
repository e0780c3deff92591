"""Proof terms for the rule `interval`. The kernel's enclosures are hints, which Coq checks."""

from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

from ...errors import InputError
from ...kernel.intervals import Enclosures, Interval
from ...kernel.limits import Rejected
from ...kernel.rules import interval
from ...kernel.terms import Term, make, num
from .logic import Hypotheses
from .script import Script, app, coq_fraction, coq_list, integer, nested

MAX_EXPONENT = 5_000

_PLAIN = {"neg": "BNeg", "abs": "BAbs", "min": "BMin", "max": "BMax"}


def _exact(value: Decimal) -> Fraction:
    if value and abs(value.adjusted()) > MAX_EXPONENT:
        raise InputError(
            f"the export to Coq takes enclosures from 1e-{MAX_EXPONENT} to 1e{MAX_EXPONENT} in "
            f"size, and this certificate has one near {value:.0e}"
        )
    return Fraction(value)


def _pair(ends: Sequence[Fraction]) -> str:
    return f"({coq_fraction(ends[0])}, {coq_fraction(ends[1])})"


class _Boxes:
    """Terms as the prelude's `boxed`."""

    def __init__(self, digits: int, ranges: Sequence[tuple[Term, Term, Term]]) -> None:
        self.digits = digits
        self.enclosures = Enclosures(digits, {t: (low.data, high.data) for t, low, high in ranges})
        self.given = {term: position for position, (term, _, _) in enumerate(ranges)}

    def _hint(self, term: Term) -> str:
        return _pair([_exact(end) for end in self.enclosures.of(term)])

    def _effort(self, exponent: Interval, slack: Fraction) -> str:
        """The bits and squarings that give exp here to a relative error below `slack`."""
        size = int(max(abs(_exact(end)) for end in exponent)) + 1
        squarings = int(size**2 * 10 ** (self.digits + 1) / slack).bit_length()
        return f"({2 * squarings + 2 * size + 4}%positive, {squarings}%N)"

    def _log(self, argument: Term) -> str:
        # An error in a logarithm near 0 must be small beside that logarithm.
        log = make("log", argument)
        ends = self.enclosures.of(log)
        slack = min([Fraction(1), *[abs(_exact(end)) for end in ends if end]])
        return f"{self._effort(ends, slack)} {self._hint(log)}"

    def _exp(self, exponent: Term, term: Term) -> str:
        hint = self._hint(term)
        return f"{self._effort(self.enclosures.of(exponent), Fraction(1))} {hint}"

    def box(self, term: Term) -> str:
        if term in self.given:
            return f"(BGiven {self.given[term]})"
        if term.op == "num":
            return f"(BNum {coq_fraction(term.data)})"
        args, first, last = [self.box(arg) for arg in term.args], term.args[0], term.args[-1]
        match term.op:
            case "exp":
                return app("BExp", self._exp(first, term), *args)
            case "log":
                return app("BLog", self._log(first), *args)
            case "sqrt":
                return app("BSqrt", self._hint(term), *args)
            case "pow" if last.op == "num" and last.data.denominator == 1:
                size = abs(last.data)
                halves = [num(size >> shift) for shift in range(size.bit_length() - 1)]
                hints = coq_list([self._hint(make("pow", first, each)) for each in halves])
                return app("BWholePower", hints, args[0], integer(last.data))
            case "pow":
                exponent = make("mul", last, make("log", first))
                return app("BPower", self._log(first), self._exp(exponent, term), *args)
            case "add" | "sub" | "mul" | "div":
                join = "BAdd" if term.op in ("add", "sub") else "BMul"
                undo = {"sub": ["BNeg"], "div": ["BInv"]}.get(term.op, [])
                return app("BWiden", self._hint(term), app(join, args[0], app(*undo, args[1])))
        return app(_PLAIN[term.op], *args)


def _fewest_digits(claim: Term, digits: int, ranges: Sequence[tuple[Term, Term, Term]]) -> int:
    """Coq's time grows with the cube of the digits, and a certificate often has some to spare."""
    fewer = 2
    while fewer < digits:
        with suppress(Rejected):
            interval(claim, fewer, ranges)
            return fewer
        fewer += fewer // 2
    return digits


def enclosed(
    script: Script,
    claim: Term,
    digits: int,
    ranges: Sequence[tuple[Term, Term, Term]],
    known: Hypotheses,
) -> str:
    """The claim, where each term is known to be in its range."""
    boxes = _Boxes(_fewest_digits(claim, digits, ranges), ranges)
    strict = "true" if claim.op == "lt" else "false"
    ends = coq_list([_pair([low.data, high.data]) for _, low, high in ranges])
    sides = f"{strict} {ends} {boxes.box(claim.args[0])} {boxes.box(claim.args[1])}"
    check = script.lemma("intervals", f": ordered {sides} = true", "by_computation")
    bounds = [
        app("conj", known[make("le", low, term)], known[make("le", term, high)])
        for term, low, high in ranges
    ]
    atoms = coq_list([script.term(term) for term, _, _ in ranges])
    return app("interval _ _ _ _", check, atoms, nested("conj", [*bounds, "I"]))
