"""The tight bound of a composition: the methods, from the cheapest."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import chain
from math import inf

from ..checking.clock import GRACE, Countdown, require_timeout
from ..kernel.limits import Rejected, allowance
from ..kernel.terms import TRUE, ZERO, Term
from ..terms.parts import as_written
from .bounds.closed_forms import Gaps, Ratios
from .claims import decide_claimed_bound
from .model.pipeline import Pipeline
from .model.result import Case, Composition
from .opinion import confirm
from .proving.derivation import OutOfReach
from .proving.distances import MAX_CASES
from .proving.problem import MAX_UNFOLDED, TOO_MANY_DRAWS, PipelineProblem
from .proving.restating import restate
from .proving.side_conditions import Proof
from .proving.simplifying import require_short, simplify
from .proving.stand_ins import StandIns
from .proving.support import supporting
from .tightness.gatewise import reached
from .tightness.selection import selected
from .tightness.witnesses import attained, cases_of, delta_attained, unbounded

_MAX_LISTED = 8  # classifiers for which a symbolic witness is listed, if another proof would do
_MAX_LISTED_PAIRS = 200  # in all the cases of a witness, likewise
_MAX_CORNERS = 12  # classifiers, past which corners give no exact answer
_FEW_DRAWS = 4  # shared ones, which are always tried
_HELD_SHARE, _MAX_HELD = 1 / 10, 1  # of the timeout, and in seconds, for a quick bound if all fails
_GATE_RATE, _EXACT_RATE = 5000, 800  # unfolded uses of names that a second is enough for


class _Search:
    """Tries the methods in turn until one gives a bound that is shown to be tight."""

    def __init__(self, pipeline: Pipeline, seconds: float) -> None:
        self.seconds, self._end = seconds, time.monotonic() + seconds
        self.problem, self.result = PipelineProblem(pipeline, seconds), Composition(pipeline)
        self.problem.setting.resources.deadline = self._end - min(_HELD_SHARE * seconds, _MAX_HELD)
        self.result.setting = self.problem.setting.statement(TRUE)

    def run(self) -> Composition:
        result, causes = self.result, list[str]()
        result.possible = self.problem.setting.possible_values()
        for method in self._methods():
            try:
                with self.problem.setting.resources.in_time():
                    method()
            except (OutOfReach, Rejected) as error:
                # Corners are the last resort, so their limit is no cause where a formula is known.
                if method != self._by_corners or not (causes and self._has_closed_form):
                    causes.append(str(error))
            if result.tight or result.attained is not None:
                with suppress(OutOfReach), self.problem.setting.resources.in_time():
                    simplify(result, self.problem.setting)
                result.verdict, result.theorem = "proved", result.theorems[0]
                return result
        if not result.theorems:
            self._loosely()
        known = "the bound holds, but is not known to be tight"
        if not result.theorems:
            known = "no finite bound is known"
        last = causes[-1:] if self._has_closed_form else causes[-2:]
        result.message = f"{known}: {'; '.join(dict.fromkeys([*self._obstacles(), *last]))}"
        result.theorem = result.theorems[0] if result.theorems else None
        return result

    def _loosely(self) -> None:
        from .bounds.loose import loose_bound
        from .carrying.draws import with_local_draws

        if self.problem.unfolded > MAX_UNFOLDED:
            self.problem = with_local_draws(self.problem)
        problem, result = self.problem, self.result
        if found := loose_bound(problem, max(0, self._end - time.monotonic()) + GRACE):
            value, theorem = found
            result.theorems, result.found_by, result.cases = [theorem], "gates", []
            result.distance = problem.target or value
            result.delta_term = problem.target and value
            result.depends_on = [
                name
                for name in problem.names
                if problem.distances[name] is not ZERO or problem.deltas[name] is not ZERO
            ]

    @property
    def _has_closed_form(self) -> bool:
        problem = self.problem
        plain = not (problem.ranged or problem.pipeline.mixed or problem.pipeline.relaxed)
        return plain and problem.monotone and not problem.notion.on_gaps

    def _methods(self) -> Iterator[Callable[[], None]]:
        stand_ins = StandIns(self.problem)
        general = [lambda: self._by_stand_ins(stand_ins)] if stand_ins.symbols else []
        if general and stand_ins.preferred:
            return chain(general, self._direct_methods())
        return chain(self._direct_methods(), general)

    def _direct_methods(self) -> Iterator[Callable[[], None]]:
        problem = self.problem
        polygons = [] if problem.setting.symbols else [self._by_polygons]
        if problem.pipeline.mixed or problem.pipeline.relaxed:
            yield self._by_corners
            yield from polygons
            return
        # Gates would follow every outcome of the shared draws, for a bound that is seldom tight.
        early = (
            len(problem.names) <= (3 if problem.setting.symbols else 6)
            and not problem.simple
            and (problem.notion.on_gaps or not problem.monotone)
        )
        if early:
            yield self._by_corners
        # With many shared draws the gates are slow, and exact only for the ratios of AND and OR.
        many = len(problem.names) > _MAX_CORNERS and problem.repeated[_FEW_DRAWS:]
        if many and not self._has_closed_form:
            yield from polygons
            polygons = []
        if not problem.ranged and (problem.simple or problem.monotone):
            yield self._by_gates
        if not (problem.notion.survives_negation or problem.ranged or problem.monotone):
            yield self._by_reversal
        if not (problem.ranged or problem.simple or problem.monotone):
            yield self._by_gates
        if problem.repeated and not problem.notion.on_gaps and not problem.ranged:
            yield lambda: self._by_gates(exact=True)
        if not early:
            yield self._by_corners
        yield from polygons
        if problem.ranged and problem.setting.symbols and not self.result.distance:
            yield self._by_gates

    def _obstacles(self) -> Iterator[str]:
        problem = self.problem
        if problem.pipeline.mixed or problem.pipeline.relaxed:
            yield "mixed notions and deltas leave no closed form"
        elif problem.ranged:
            yield "a range leaves no closed form"
        elif problem.repeated:
            listed = ", ".join(problem.repeated[:8])
            listed += f" and {len(problem.repeated) - 8:,} more" if problem.repeated[8:] else ""
            yield f"{listed} {'repeat' if problem.repeated[1:] else 'repeats'}"
        elif not (problem.simple or self._has_closed_form):
            yield "there is no closed form for its `xor`, `atleast` or constants"

    def _bounded(self, distance: Term, proof: Proof, method: str) -> None:
        require_short(distance)
        theorem = proof.theorem("bound", self.problem.statement(distance))
        self.result.distance, self.result.theorems = distance, [theorem]
        self.result.found_by = method

    def _by_stand_ins(self, stand_ins: StandIns) -> None:
        """They leave half the time to the distances as they are, which may have fewer symbols."""
        result, resources = self.result, self.problem.setting.resources
        resources.tick()
        found = _Search(stand_ins.pipeline(), (resources.deadline - time.monotonic()) / 2).run()
        if found.tight:
            stand_ins.put_back(found, result)
            if result.distance and len(self.problem.names) <= _MAX_LISTED:
                self._without_spares(result.delta_term or result.distance)

    def _by_gates(self, *, exact: bool = False) -> None:
        problem, result, proof = self.problem, self.result, self.problem.proof()
        affordable = self.seconds * (_EXACT_RATE if exact else _GATE_RATE)
        if problem.repeated[_FEW_DRAWS:] and affordable < problem.unfolded <= MAX_UNFOLDED:
            raise OutOfReach(f"{TOO_MANY_DRAWS}, which needs a longer timeout")
        walk = (
            Gaps(problem, proof) if problem.notion.on_gaps else Ratios(problem, proof, exact=exact)
        )
        bound = walk.bound()
        self._bounded(bound.distance, proof, "gates")
        names = problem.named_in(bound.distance)
        if len(names) < len(problem.names):
            names |= supporting(bound.support, bound.distance, problem.setting)
        self._depends_on(names)
        if problem.ranged:
            return
        size, on_gaps = len(problem.names), problem.notion.on_gaps
        count = max(len(each.cases) for each in bound[1:3] if each) if bound.distance.mask else 1
        if bound.distance.mask and size > _MAX_LISTED and problem.simple:
            cases, witness = list[Case](), reached(problem, bound.distance)
        elif count > MAX_CASES and on_gaps:
            raise OutOfReach("its additive witness has too many cases")
        elif count > 1 and count * size > _MAX_LISTED_PAIRS and not on_gaps:
            cases, witness = [], selected(problem, bound.distance)
        else:
            cases = cases_of(problem, proof, bound)
            if not problem.simple:
                from .tightness.screening import screen_witness

                screen_witness(problem, cases)
            witness = attained(problem, bound.distance, cases, factored=problem.simple)
        result.theorems.append(witness)
        result.cases, result.tight = cases, True
        if problem.repeated and not exact and size <= _MAX_LISTED:
            self._without_spares(bound.distance)

    def _depends_on(self, names: Collection[str]) -> None:
        self.result.depends_on = [name for name in self.problem.names if name in names]

    def _without_spares(self, distance: Term) -> None:
        """Leave out a classifier that a repeated name, or a related distance, makes needless."""
        from .bounds.corners import Corners
        from .bounds.ties import attaining

        problem = self.problem
        with suppress(OutOfReach, Rejected):
            if names := attaining(Corners(problem, problem.proof())):
                self._depends_on(names | problem.named_in(distance))

    def _by_reversal(self) -> None:
        from .bounds.monotone import Reversals

        reversals = Reversals(self.problem)
        if pairs := reversals.witness(self.problem.setting.proof()):
            self._unbounded(self.problem, case := Case(None, pairs), "reversal")
            self._depends_on({*case.moving, *reversals.names()})

    def _unbounded(self, problem: PipelineProblem, case: Case, method: str) -> None:
        result = self.result
        result.found_by = method
        result.theorems = [unbounded(problem, case.pairs)]
        result.distance, result.infinite, result.tight, result.cases = None, True, True, [case]
        if problem.pipeline.mixed or method == "polygons":
            result.message = (
                "at the witness the composition has an outcome that is possible at u but not "
                "at v, and no factor bounds that ratio"
            )
            return
        result.message = (
            f"if {' and '.join(case.moving)} accepts v surely and u less often, the "
            "composition can accept u but never v, and no factor bounds that ratio"
        )

    def _by_polygons(self) -> None:
        from .carrying.answer import carried
        from .carrying.draws import with_local_draws

        result, earlier = self.result, self.result.theorems
        problem = with_local_draws(self.problem)
        found = carried(problem)
        try:
            if found.inner == inf:
                self._unbounded(problem, Case(None, found.pairs), "polygons")
                self._depends_on(found.depends_on)
            else:
                found.record(result)
        finally:
            if result.theorems is not earlier:
                self.problem = problem  # a claim is stated as the bound is

    def _by_corners(self) -> None:
        """They leave half the time to polygons, where those are sure to be quick."""
        from .carrying.answer import splits_finely

        resources = self.problem.setting.resources
        deadline = resources.deadline
        if len(self.problem.names) <= _MAX_CORNERS and splits_finely(self.problem):
            resources.deadline = (time.monotonic() + deadline) / 2
        try:
            self._enumerate_corners()
        finally:
            resources.deadline = deadline

    def _enumerate_corners(self) -> None:
        from .bounds.corners import Corners
        from .bounds.ties import attaining

        problem, result, proof = self.problem, self.result, self.problem.proof()
        corners = Corners(problem, proof)
        distance = corners.worst()
        if distance is None:
            self._unbounded(problem, corners.cases[0], "corners")
            self._depends_on(attaining(corners, infinite=True))
            return
        if problem.target:
            witness = delta_attained(problem, problem.target, distance, corners.cases)
            corners.certify(distance)
            result.theorems = [proof.theorem("bound", problem.statement(problem.target, distance))]
            result.distance, result.delta_term = problem.target, distance
        else:
            witness = attained(problem, distance, corners.cases)
            if distance is not result.distance:
                corners.certify(distance)
                self._bounded(distance, proof, "corners")
        result.theorems.append(witness)
        result.cases, result.tight, result.found_by = corners.cases, True, "corners"
        self._depends_on(attaining(corners).union(*[case.moving for case in corners.cases]))


def _at_the_plain_bound(pipeline: Pipeline, timeout: float) -> Composition:
    """The least delta at the distance that the pipeline would need if it had no deltas."""
    exact = {name: each._replace(delta=ZERO) for name, each in pipeline.classifiers.items()}
    plain = _Search(pipeline._replace(classifiers=exact), timeout).run()
    if plain.distance is None:
        plain.pipeline = pipeline
        advice = "this is without the deltas; choose a distance with `--at` to get its least delta"
        plain.message = f"{plain.message}; {advice}" if plain.message else advice
        return plain
    result = _Search(pipeline._replace(at=as_written(plain.distance)), timeout).run()
    if plain.verdict != "proved":
        doubt = "the distance is not known to be the tight bound without deltas"
        result.verdict = "unknown"
        result.message = "; ".join(filter(None, [result.message, doubt]))
    return result


def decide(pipeline: Pipeline, timeout: float) -> Composition:
    require_timeout(timeout)
    end = time.monotonic() + timeout
    with allowance(float("inf")):
        if pipeline.asks_delta and pipeline.at is None:
            result = _at_the_plain_bound(pipeline, timeout)
        else:
            search = _Search(pipeline, timeout)
            result = search.run()
        if pipeline.claim is not None:
            decide_claimed_bound(
                search.problem, result, lambda each: _Search(each, timeout).run(), timeout
            )
    with Countdown(max(0, end - time.monotonic())).enforced():
        confirm(result)
    with allowance(float("inf")):
        restate(result)
    return result
