"""Closing in on the value at which a claim stops holding.

Floating point says where to look. Each end of the bracket is a verdict of the kernel at that one
value, so nothing that is reported depends on the claim being monotone in the name.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

import numpy

from ..checking.results import FAILED, Result
from ..errors import InputError
from ..kernel.limits import allowance, time_limit
from ..kernel.terms import ZERO, Term, num, substitute, subterms
from ..kernel.theorems import Model
from ..language.claims import ClaimReader
from ..search.counterexamples.equations import Valuation
from ..search.counterexamples.points import point_near
from ..search.counterexamples.threshold import Survey, Threshold
from ..terms.evaluate import exact
from ..terms.parts import as_written
from ..terms.precise import seems_at
from ..terms.recognition import approximate, closed_forms, recognised, simplest_between
from .optimality import no_value, nothing_beyond
from .question import Question
from .result import DIRECTIONS, Best, End

_PROBES = [Fraction(each) for each in "0 1 -1 10 -10 1/10 1000 -1000 1e6 -1e6 1e12 -1e12".split()]
_ERRORS = (1e-12, 1e-9, 1e-7, 1e-5, 2e-4)
_MAX_UNDECIDED = 4
_NEAR = 10  # times the size of the constant
_ROOT_DIGITS = 1e-12  # the size of a `root` is known too roughly to measure a narrower bracket


class Trial(NamedTuple):
    size: Fraction
    value: Term
    result: Result

    @property
    def end(self) -> End:
        return End(as_written(self.value), self.size, self.result)


class Bracket:
    """`side` is -1 if the claim is to fail below the bracket, 1 if above, and 0 if not known."""

    def __init__(self, question: Question, side: int, width: Fraction) -> None:
        self.question, self.side, self.width = question, side, width
        self.trials: dict[Term, Trial] = {}
        self.edge: Threshold | None = None
        self.notes: list[str] = []

    def run(self) -> Best:
        with self.question.in_time():
            if (settled := self._search()) is not None:
                return settled
        return self._conclusion()

    def _search(self) -> Best | None:
        question = self.question
        survey = Survey(question.name, question.allowed, question.failures[0])
        sides = survey.sides()
        if not self.side and sides:
            self.side = sides[0]
            self.notes += ["it also seems to have a greatest value"] * (len(sides) == 2)
        if self.side in sides:
            self.edge = survey.edge(self.side)
            self._from_estimate(self.edge.value)
        if not self._ends() and (settled := self._explore(survey)) is not None:
            return settled
        self._narrow()
        return None

    # Verdicts at single values

    def _try(self, value: Term, share: float = 1) -> str:
        question, size = self.question, approximate(value)
        if question.seconds <= 0 or not seems_at(question.allowed, {question.name: size}):
            return "skipped"
        if self.width < _ROOT_DIGITS * abs(size) and any(t.op == "zero" for t in subterms(value)):
            return "skipped"
        if value not in self.trials:
            asked, model = question.at(as_written(value)), self._hint(value)
            result = question.ask("at_value", asked, share, model)
            if model and result.verdict != "refuted":
                result = question.ask("at_value", asked, share)
            self.trials[value] = Trial(size, value, result)
        return self.trials[value].result.verdict

    def _hint(self, value: Term) -> Model | None:
        question = self.question
        failure = substitute(question.failures[0], {question.name: value})
        point = point_near(failure, self.edge.point) if self.edge else None
        if point is None:
            return None
        return Model((), tuple(as_written(point.get(x, ZERO)) for x in question.others))

    def _with(self, *verdicts: str) -> list[Trial]:
        """From the side on which the claim is to fail."""
        found = [each for each in self.trials.values() if each.result.verdict in verdicts]
        return sorted(found, key=lambda each: -self.side * each.size)

    def _ends(self) -> tuple[Trial, Trial] | None:
        """The furthest value that is proved, and the nearest beyond it that fails."""
        for holding in (self._with("proved") or self._with("vacuous"))[:1]:
            beyond = [e for e in self._with(*FAILED) if self.side * (e.size - holding.size) > 0]
            return (holding, beyond[-1]) if beyond else None
        return None

    def _step(self, size: Fraction, sign: int, length: Fraction) -> Term:
        """A simple fraction at a little less than this distance."""
        ends = sorted(size + sign * length * share for share in (Fraction(3, 4), Fraction(19, 20)))
        return num(simplest_between(*ends))

    def _around(self, value: Term) -> bool:
        """Try a value and its neighbour, and say whether the claim changes between them."""
        verdict, size = self._try(value), approximate(value)
        if verdict == "proved":
            return self._try(self._step(size, self.side, self.width)) in FAILED
        if verdict in FAILED:
            return self._try(self._step(size, -self.side, self.width)) == "proved"
        # It may be just the tight value that is hard to prove.
        inner, outer = [self._step(size, k * self.side, self.width / 2) for k in (-1, 1)]
        return self._try(outer, 0.3) in FAILED and self._try(inner, 0.7) == "proved"

    # The search

    def _from_estimate(self, estimate: float) -> None:
        size = Fraction(estimate)
        decimal = Fraction(f"{estimate:.9g}")  # as a constant in the claim may have been typed
        typed = [num(decimal)] * (abs(decimal - size) < 1e-13 * abs(size))
        for value in list(dict.fromkeys([*typed, *recognised(estimate, _ERRORS)]))[:2]:
            may_hold = self.side * (approximate(value) - size) < 1e-9 * (1 + abs(estimate))
            if may_hold and self._around(value):
                return
        self._try(self._step(size, self.side, self.width / 3))
        length, share = self.width / 2, 1.0
        while not self._with("proved") and length < 1 + abs(size) and self.question.seconds > 0:
            self._try(self._step(size, -self.side, length), share)
            length, share = 100 * length, 0.4

    def _explore(self, survey: Survey) -> Best | None:
        """Find a value of each kind, unless the verdict is the same for all."""
        question = self.question
        seen = [Fraction(each).limit_denominator(10**9) for each in survey.holding]
        if len(seen) == len(survey.values):
            general = question.ask("every_value", question.general.statement, 0.5)
            if general.verdict == "vacuous":
                return self._best("vacuous", general.message, limit=general.theorem)
            if general.verdict == "proved":
                allowed = " that the assumptions allow" if question.own else ""
                return self._best(
                    "unbounded", f"it holds for every value{allowed}", limit=general.theorem
                )
            if general.failure:
                self._try(general.failure.point[question.name])
        for size in [*seen[len(seen) // 2 :][:1], *_PROBES]:
            self._try(num(size), 0.2)
            holding, failing = self._with("proved"), self._with(*FAILED)
            if holding and failing and not self.side:
                self.side = -1 if min(e.size for e in failing) < holding[0].size else 1
            if self._ends() and holding:
                return None
        if self._with("proved") or not self._with(*FAILED):
            return None
        return self._never()

    def _never(self) -> Best | None:
        trials = sorted(self._with(*FAILED), key=lambda each: -abs(each.size))
        ways = zip(FAILED, self.question.failures, strict=False)
        for verdict, failure in reversed(list(ways)):
            own = [each for each in trials if each.result.verdict == verdict]
            near = [e.result.failure.point for e in own[:2] + own[-1:] if e.result.failure]
            if theorem := no_value(self.question, failure, near):
                message = (
                    f"it {'fails' if verdict == 'refuted' else 'is undefined'} for every value"
                )
                return self._best(verdict, message, failing=own[-1].end, limit=theorem)
        return None

    def _narrow(self) -> None:
        tried, unmoved = set[Term](), list[Trial]()
        while (ends := self._ends()) and self.question.seconds > 0:
            low, high = sorted(each.size for each in ends)
            if high - low <= self.width:
                # The simplest value in the bracket may be the best one.
                self._try([*closed_forms(low, high), num(simplest_between(low, high))][0], 0.5)
                return
            open_ = [e.size for e in self._with("unknown", "uncertified") if low < e.size < high]
            if len(open_) >= _MAX_UNDECIDED:
                return
            cuts = sorted([low, high, *open_])
            a, b = max(pairwise(cuts), key=lambda pair: pair[1] - pair[0])
            middle = num(simplest_between((2 * a + b) / 3, (a + 2 * b) / 3))
            if middle in tried:
                return
            tried.add(middle)
            self._try(middle, 0.4)
            # An end that stays while the other closes in is likely to be the constant itself.
            stays = [end for end in ends if end in (self._ends() or ())]
            unmoved = [*unmoved, *stays] if stays == unmoved[-1:] else stays
            if len(unmoved) == 4 and high - low > 2 * self.width:
                self._around(unmoved[0].value)

    # The result

    def _best(self, verdict: Any, message: str, **found: Any) -> Best:
        message = "; ".join(filter(None, [message, *self.notes]))
        with time_limit(None):
            return Best.of(self.question, verdict, self.side, message, **found)

    def _near(self, failing: Trial) -> Iterator[Valuation]:
        if self.edge:
            yield {x: num(Fraction(value)) for x, value in self.edge.point.items()}
        if failing.result.failure:
            yield failing.result.failure.point

    def _conclusion(self) -> Best:
        ends = self._ends()
        if ends is None or ends[0].result.verdict == "vacuous":
            return self._unsettled()
        holding, failing = ends
        if abs(holding.size - failing.size) > self.width:
            near = {"holding": self._informative(holding), "failing": self._informative(failing)}
            return self._best("unknown", f"the bracket is wider than asked{self._stuck()}", **near)
        found = {"holding": holding.end, "failing": failing.end}
        limit = None
        with self.question.in_time():
            limit = nothing_beyond(self.question, holding.value, self.side, [*self._near(failing)])
        message = "" if limit else "only the bracket is certified"
        return self._best("proved", message, limit=limit, **found)

    def _stuck(self) -> str:
        open_ = self._with("unknown", "uncertified")
        if open_:
            return f"; at {open_[0].end.text}, {open_[0].result.message}"
        return " (the time ran out)" if self.question.seconds <= 0 else ""

    def _unsettled(self) -> Best:
        holding, failing = self._with("proved"), self._with(*FAILED)
        if holding and self.side:
            start = min(holding, key=lambda each: abs(each.size)).end
            with self.question.in_time():
                onward = self.question.ask("onward", self.question.beyond(start.value, self.side))
                if onward.verdict == "proved":
                    way = "below" if self.side < 0 else "above"
                    message = f"it holds for every value {way} {start.text}"
                    return self._best("unbounded", message, limit=onward.theorem)
        if holding:
            beyond = {-1: "smaller ", 1: "greater ", 0: ""}[self.side]
            message = f"no {beyond}value was found at which it fails{self._stuck()}"
            return self._best("unknown", message, holding=self._informative(holding[0]))
        message = f"no value was found at which it is proved{self._stuck()}"
        return self._best("unknown", message, failing=self._informative(*failing[-1:]))

    def _informative(self, trial: Trial | None = None) -> End | None:
        """An end says something near the constant, and not where a far probe happened to fall."""
        sizes = [each.size for each in self._ends() or ()]
        guess = Fraction(self.edge.value) if self.edge else min(sizes, key=abs, default=Fraction(0))
        near = trial is not None and abs(trial.size - guess) <= _NEAR * (1 + abs(guess))
        return trial.end if trial and near else None


def find_best(question: Question, direction: str | None, width: object) -> Best:
    sides = {None: 0} | {word: side for side, word in DIRECTIONS.items()}
    if direction not in list(sides):
        raise InputError(f'the direction is "least" or "greatest", not {direction!r}')
    with allowance(float("inf")), numpy.errstate(all="ignore"):
        size = exact(ClaimReader().real(width, "width"))
        if size is None or not Fraction(1, 10**30) <= size <= 10**30:
            raise InputError(
                f"the width is a fraction or a decimal from 1e-30 to 1e30, not {width}"
            )
        if question.parameters:
            from .formula import best_formula  # SymPy is slow to load

            with question.in_time():
                return best_formula(question, sides[direction])
            return Best.of(question, "unknown", sides[direction], "the time ran out")
        return Bracket(question, sides[direction], Fraction(size)).run()
