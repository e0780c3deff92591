"""A guess at the optimum as a formula in the parameters. It is for the kernel to confirm.

Samples of the parameters say which candidate wins where. This runs in a process of its own, since
nothing else stops SymPy.
"""

from __future__ import annotations

import faulthandler
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations, islice, product
from typing import Any, NamedTuple

import numpy
import sympy

from .candidates import UNSOLVED, Constraint, FormulaCandidate, candidates, conjunctions, zeros

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_SIMPLE = [0, 1, -1, 2, -2, 0.5, -0.5, 3, -3, 4, 0.25]
_DRAWS = 6000
_ROUNDING = 1e-9
_MAX_TESTS = 80
_MAX_WITNESSES = 3


class Optimisation(NamedTuple):
    """`allowed` is assumed of the parameters and the name; `failure` holds at a counterexample."""

    name: Any
    parameters: list[Any]
    variables: list[Any]
    allowed: Any
    failure: Any
    sides: list[int]
    seconds: float


class Branch(NamedTuple):
    """The value where the test is the first that holds, and points that may fail beyond it.

    There are no points if the assumptions themselves allow nothing beyond it.
    """

    test: Any
    value: Any
    witnesses: list[list[Any]]


class Proposal(NamedTuple):
    """Outside `domain` no point seems to meet the assumptions. Without cases, `remark` says why."""

    cases: Sequence[Branch] = ()
    side: int = 0
    domain: Any = sympy.true
    remark: str = ""


class _Samples:
    """Values of the parameters that the assumptions allow, the simple ones first."""

    def __init__(self, problem: Optimisation) -> None:
        self.parameters, count = problem.parameters, len(problem.parameters)
        random, shape = numpy.random.default_rng(0), (_DRAWS, count)
        drawn = random.choice([1, 1, -1], shape) * numpy.exp(random.normal(0, 1.7, shape))
        parts = [e for e in sympy.And.make_args(problem.allowed) if not e.has(problem.name)]
        typed = [float(n) for n in sympy.Tuple(*parts).atoms(sympy.Rational)]
        drawn += random.choice([0] * (len(typed) + 1) + typed, shape)
        simple = product(dict.fromkeys([*_SIMPLE, *typed]), repeat=count)
        self.rows = numpy.vstack([[*islice(simple, _DRAWS)], drawn])
        self.values = cache(self._values)
        self.rows = self.rows[self.values(sympy.And(*parts)) > 0]
        self.values.cache_clear()

    def _values(self, expression: Any) -> Any:
        return self.at(expression, {})

    def at(self, expression: Any, others: dict[Any, Any]) -> Any:
        function = sympy.lambdify(
            [*self.parameters, *others], expression, "numpy", dummify=True, docstring_limit=0
        )
        return numpy.real(function(*self.rows.T, *others.values())) + numpy.zeros(len(self.rows))

    def passing(self, test: Any) -> Any:
        gap = self.values(test.lhs - test.rhs) * (1 if ">" in test.rel_op else -1)
        return gap >= 0 if "=" in test.rel_op else gap > 0

    def scores(self, candidate: FormulaCandidate, side: int) -> Any:
        """Greater is further from the side that fails, and NaN is out of the running."""
        scores = -side * self.values(candidate.value)
        for gap, strict in candidate.constraints:
            met = self.values(gap) > (_ROUNDING if strict else -_ROUNDING)
            scores = numpy.where(met, scores, numpy.nan)
        for move in candidate.moves[-1:]:
            if not move.to.is_infinite:
                scores = scores + 0 * self.values(move.to)
        return scores

    def text(self, among: Any) -> str:
        row = self.rows[among][0]
        return ", ".join(f"{p} = {v:g}" for p, v in zip(self.parameters, row, strict=True))


def _tests(found: Sequence[FormulaCandidate], parameters: Sequence[Any]) -> list[Any]:
    """Comparisons at which the winner may change, the simplest first."""
    gaps = [gap for each in found for gap, _ in each.constraints]
    gaps += [a - b for a, b in combinations(dict.fromkeys(each.value for each in found), 2)]
    pairs = [(each, sympy.S.Zero) for each in parameters]
    for gap in dict.fromkeys(each for each in gaps if not each.has(sympy.oo, -sympy.oo)):
        for factor in (gap, *sympy.Mul.make_args(sympy.factor(gap))):
            base = factor.as_base_exp()[0]
            if len(names := base.free_symbols) == 1:
                pairs += [(*names, zero) for zero in zeros(base, *names)]
            terms = sympy.Add.make_args(base)
            negative = sympy.Add(*[each for each in terms if each.could_extract_minus_sign()])
            pairs += [(base - negative, -negative)] if names else []
    ordered = sorted(dict.fromkeys(pairs), key=lambda pair: sympy.count_ops(pair))
    relations = "<=", ">=", "<", ">"
    return [sympy.Rel(*p, op, evaluate=False) for p in ordered[:_MAX_TESTS] for op in relations]


def _separating(samples: _Samples, tests: list[Any], good: Any, left: Any) -> tuple[Any, Any]:
    """The test, or pair of tests, that takes the most samples of those left, all of them good."""
    if good[left].all():
        return sympy.true, left
    distinct: dict[int, Any] = {}  # the simplest test for each set of samples, with a bit for each
    for test in tests:
        if numpy.isfinite(samples.values(test.lhs - test.rhs)[left]).all():
            distinct.setdefault(_bits(samples.passing(test) & left), test)
    options = {bits: [test] for bits, test in distinct.items()}
    for a, b in combinations(distinct, 2):
        options.setdefault(a & b, [distinct[a], distinct[b]])
    bad = _bits(~good)
    if most := max((each for each in options if not each & bad), key=int.bit_count, default=0):
        passed = numpy.all([left, *map(samples.passing, options[most])], axis=0)
        return sympy.And(*options[most]), passed
    return sympy.false, left & False


def _bits(mask: Any) -> int:
    return int.from_bytes(numpy.packbits(mask).tobytes(), "big")


def _points(problem: Optimisation, candidate: FormulaCandidate, side: int) -> Iterator[list[Any]]:
    """The candidate's point, or points that tend to it as the name tends to its value."""
    distance = side * (problem.name - candidate.value)
    size = 1 + sum(each**2 for each in problem.parameters)
    scales = [sympy.S.One, *problem.parameters, size, 4 * size**2]
    for scale, reach in product(scales, [sympy.S.One, *problem.parameters, 1 / size]):
        small, point = reach * distance / (distance + scale), dict[Any, Any]()
        for x, to, way in reversed(candidate.moves):
            point[x] = -way / small if to.is_infinite else to.subs(point) + way * small
        yield [point.get(x, sympy.S.Zero) for x in problem.variables]
    # Where the name bounds a variable, the point may have to move with it.
    for x, case in product(problem.variables, conjunctions(problem.failure)):
        for edge in [zero for gap, _ in case if gap.has(problem.name) for zero in zeros(gap, x)]:
            yield [(edge if y == x else y).subs(point) for y in problem.variables]


def _witnesses(
    problem: Optimisation,
    samples: _Samples,
    tied: Sequence[FormulaCandidate],
    side: int,
    among: Any,
) -> list[list[Any]]:
    """Those that seem to fail on all of these samples come first."""

    def misses(point: tuple[Any, ...]) -> int:
        total = 0
        for distance in 1e-4, 0.1, 1, 100:
            known = {problem.name: samples.values(tied[0].value) + side * distance}
            at = {x: samples.at(v, known) for x, v in zip(problem.variables, point, strict=True)}
            total += (samples.at(problem.failure, known | at)[among] == 0).sum()
        return total

    points = dict.fromkeys(tuple(p) for each in tied[:4] for p in _points(problem, each, side))
    return [list(each) for each in sorted(points, key=misses)[:_MAX_WITNESSES]]


def _tidied(value: Any, samples: _Samples, among: Any) -> Any:
    """The shortest form, without an `abs` whose sign these samples settle."""
    value = _shortest(value)
    for kink in sympy.ordered(value.atoms(sympy.Abs)):
        for branch in kink.args[0], -kink.args[0]:
            known = branch.free_symbols <= {*samples.parameters}
            if known and (samples.values(branch)[among] >= 0).all():
                value = value.xreplace({kink: branch})
    return _shortest(value)


@cache
def _shortest(value: Any) -> Any:
    forms = [sympy.expand(value), sympy.factor(value), value]
    with suppress(*UNSOLVED):
        forms.append(sympy.simplify(value))
    return min(forms, key=sympy.count_ops)


def _on_side(problem: Optimisation, samples: _Samples, side: int) -> Proposal:
    limits = [e for e in sympy.And.make_args(problem.allowed) if e.has(problem.name)]
    found = [*candidates(problem.failure, problem.name, problem.variables, side)]
    edges = [each for limit in limits for each in candidates(~limit, problem.name, [], side)]
    found = sorted(
        dict.fromkeys(edges + found), key=lambda e: sum(abs(move.side) for move in e.moves)
    )
    scores = {each: samples.scores(each, side) for each in found}
    scores = {each: row for each, row in scores.items() if (row > -numpy.inf).any()}
    if not scores:
        return Proposal()
    # A limit such as that of `a/x` says nothing of `a = 0`, which is then solved apart.
    for each in problem.parameters:
        if (numpy.isnan([*scores.values()]).all(axis=0) & (samples.values(each) == 0)).any():
            for one in candidates(
                problem.failure.subs(each, 0), problem.name, problem.variables, side
            ):
                there = one._replace(constraints=(*one.constraints, Constraint(-abs(each))))
                scores[there] = samples.scores(there, side)
    top = numpy.fmax.reduce([*scores.values()])
    if (top == numpy.inf).any():
        return Proposal(remark=f"no value seems to do at {samples.text(top == numpy.inf)}")
    left, tests = numpy.isfinite(top), _tests([*scores], problem.parameters)
    domain, inside = _separating(samples, tests, left, left | True)
    if (inside != left).any():
        return Proposal(remark=f"no candidate was found at {samples.text(~left)}")
    wins = {e: numpy.isclose(row, top, _ROUNDING, _ROUNDING) for e, row in scores.items()}
    wins = {each: row for each, row in wins.items() if row.any()}
    cases = []
    while left.any():
        options = [(each, *_separating(samples, tests, row, left)) for each, row in wins.items()]
        # A single comparison reads better than two, and leaves the middle of a range for last.
        winner, test, taken = max(
            options, key=lambda o: (o[2].any(), not isinstance(o[1], sympy.And), o[2].sum())
        )
        if not taken.any():
            return Proposal(remark="its cases could not be told apart")
        tied = [winner, *[each for each in wins if each != winner and wins[each][taken].all()]]
        points = [] if winner in edges else _witnesses(problem, samples, tied, side, taken)
        points = [[_tidied(each, samples, taken) for each in point] for point in points]
        cases.append(Branch(test, _tidied(winner.value, samples, taken), points))
        left = left & ~taken
    for value in [each.value for each in cases]:  # the cases may differ in their points alone
        if numpy.isclose(-side * samples.values(value), top, _ROUNDING, _ROUNDING)[inside].all():
            return Proposal([each._replace(value=value) for each in cases], side, domain)
    return Proposal(cases, side, domain)


def _signed(problem: Optimisation, samples: _Samples) -> dict[Any, Any]:
    """Symbols that know the signs of the parameters, which SymPy needs for limits and roots."""
    signs = {"positive": numpy.greater, "negative": numpy.less, "nonnegative": numpy.greater_equal}
    return {
        each: sympy.Symbol(
            each.name, real=True, **{s: True for s, has in signs.items() if has(column, 0).all()}
        )
        for each, column in zip(problem.parameters, samples.rows.T, strict=True)
    }


def propose(problem: Optimisation) -> Proposal:
    samples = _Samples(problem)
    if not len(samples.rows):
        return Proposal(remark="no values of the parameters were found that the assumptions allow")
    signed = _signed(problem, samples)
    samples.parameters = [*signed.values()]
    allowed, failure = problem.allowed.xreplace(signed), problem.failure.xreplace(signed)
    problem = problem._replace(parameters=samples.parameters, allowed=allowed, failure=failure)
    failed = []
    for side in problem.sides:
        if (proposal := _on_side(problem, samples, side)).cases:
            return proposal
        failed.append(proposal)
    return max(failed, key=lambda each: bool(each.remark))


def serve() -> None:
    problem = pickle.load(sys.stdin.buffer)
    faulthandler.dump_traceback_later(problem.seconds + 1, exit=True)  # if the caller is gone
    with numpy.errstate(all="ignore"):
        pickle.dump(propose(problem), sys.stdout.buffer)


def propose_in_time(problem: Optimisation) -> Proposal:
    command = [sys.executable, "-c", _START, *filter(None, sys.path)]
    errors = None if os.environ.get("METRICFAIR_DEBUG") else subprocess.DEVNULL
    try:
        run = subprocess.run(
            command,
            input=pickle.dumps(problem),
            stdout=subprocess.PIPE,
            stderr=errors,
            timeout=problem.seconds,
        )
    except subprocess.TimeoutExpired:
        return Proposal(remark="the time ran out")
    proposal: Proposal = Proposal() if run.returncode else pickle.loads(run.stdout)
    return proposal
