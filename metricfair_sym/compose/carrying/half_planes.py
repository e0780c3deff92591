"""A lemma that a gate's pair lies in some half-planes, from few edges of its inputs' polygons.

A half-plane of the output is a form that is affine in each input's pair. It is nonnegative on a
triangle of the first input if it is so at the three corners, which leaves forms in one input fewer.
A form is the list of its coefficients: a third for the first input's `u`, a third for its `v`, and
a third for neither, each of which is a form in the other inputs.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import gcd, lcm

from ...kernel.logic import negate
from ...kernel.rules import Step
from ...kernel.terms import ONE, ZERO, Term, make, num, var
from ...tactics.steps import rule
from ...terms.nests import nested
from ..proving.derivation import OutOfReach
from ..proving.side_conditions import Setting
from .geometry import (
    ClippedSquare,
    Line,
    Point,
    RationalPolygon,
    Vector,
    cross,
    dot,
    opposite,
    primitive,
    whole,
)
from .parts import coefficients, filled

Form = Vector
_Summand = tuple[int, Sequence[Term]]  # a weight, and the facts whose product it multiplies


def _sum(products: Iterable[tuple[Term, Term]], rest: Term) -> Term:
    terms = [make("mul", factor, each) for factor, each in products if factor is not ZERO]
    terms += [] if terms and rest is ZERO else [rest]
    return nested("add", terms)


def half_plane(line: Line, u: Term, v: Term) -> Term:
    """Spelled so that the mirror image of the line gives the same term at `v` and `u`."""
    products = [(num(line[0]), u), (num(line[1]), v)]
    return make("le", ZERO, _sum(products[:: 1 if line[0] <= line[1] else -1], num(line[2])))


def _thirds(form: Form) -> tuple[Form, Form, Form]:
    size = len(form) // 3
    return form[:size], form[size : 2 * size], form[2 * size :]


def _at(form: Form, point: Point) -> Form:
    x, y, w = point
    return tuple([a * x + b * y + c * w for a, b, c in zip(*_thirds(form), strict=True)])


def _contradiction(summands: Iterable[_Summand]) -> Step:
    facts: dict[Term, int] = {}
    rows = [
        (num(weight), ONE, [facts.setdefault(each, len(facts)) for each in factors])
        for weight, factors in summands
        if weight
    ]
    return rule("arithmetic", list(facts), rows)


class _Input:
    """`used` has the half-planes that the lemma assumes of it."""

    def __init__(self, index: int, polygon: RationalPolygon) -> None:
        self.polygon, self.pair = polygon, (var(f"a{index}"), var(f"b{index}"))
        self.used: dict[Line, Term] = {}
        self.region = self.square()

    def square(self) -> ClippedSquare:
        return ClippedSquare(self.polygon.low, self.polygon.high)

    def edge_against(self, point: Point) -> Line:
        """The edge that cuts it off by most, or one that is already used if that will do."""
        for edges in self.used, self.polygon.edges:
            if depths := {e: d for e in edges if (d := dot(e, point)) < 0}:
                return min(depths, key=lambda e: (depths[e] << 256) // (abs(e[0]) + abs(e[1])))
        raise OutOfReach("a corner lies outside its polygon")


class GateLemma:
    def __init__(self, setting: Setting, gate: Term, polygons: Sequence[RationalPolygon]) -> None:
        self.setting, self.gate, self.proof = setting, gate, setting.proof()
        self.inputs = [_Input(*each) for each in enumerate(polygons)]
        # The last input costs two edges for each form, however many corners it has.
        self._order = tuple(sorted(range(len(polygons)), key=lambda i: len(polygons[i].corners)))
        self._first = {3 ** (len(polygons) - n): self.inputs[i] for n, i in enumerate(self._order)}
        self._terms: dict[Form, Term] = {}

    def state(self, lines: Iterable[Line]) -> Term:
        """The statement, once proved. Its variables are the inputs' pairs, in order."""
        u, v = [filled(self.gate, [each.pair[at] for each in self.inputs]) for at in (0, 1)]
        goals = []
        for line in lines:
            goals.append(goal := half_plane(line, u, v))
            weight, fact = self._proved(self._form(line))
            self.proof.add(_contradiction([(1, [negate(goal)]), (weight, [fact])]), goal)
        variables = [x for each in self.inputs for x in each.pair]
        assumed = [fact for each in self.inputs for fact in each.used.values()]
        statement = self.setting.statement(make("and", *goals), variables, assumed)
        if statement not in self.setting.resources.citable.own:
            self.proof.theorem("gate", statement)
        return statement

    def _form(self, line: Line) -> Form:
        form = [0] * 3 ** len(self.inputs)
        form[-1] = line[2]
        for monomial, value in coefficients(self.gate, self._order).items():
            for side in 0, 1:
                place = sum((side if has else 2) * 3**n for n, has in enumerate(monomial[::-1]))
                form[place] += line[side] * value
        return tuple(form)

    def _term(self, form: Form) -> Term:
        if len(form) == 1 or not any(form):
            return num(form[0])
        if form not in self._terms:
            pair = self._first[len(form)].pair
            if len(form) == 3:
                self._terms[form] = half_plane(form, *pair).args[1]
            else:
                a, b, rest = map(self._term, _thirds(form))
                self._terms[form] = _sum(zip((a, b), pair, strict=True), rest)
        return self._terms[form]

    def _holds(self, form: Form) -> bool:
        """Whether it is nonnegative on the polygons."""
        corners = self._first[len(form)].polygon.corners
        if len(form) == 3:
            a, b, c = form[0], form[1], -form[2] * corners[0][2]
            return all(a * x + b * y >= c for x, y, _ in corners)
        return all(self._holds(_at(form, each)) for each in corners)

    def _assumed(self, source: _Input, line: Line) -> Term:
        if line not in source.used:
            source.used[line] = half_plane(line, *source.pair)
            self.proof.add(None, source.used[line])
        return source.used[line]

    def _proved(self, form: Form) -> tuple[int, Term]:
        """The fact that it is nonnegative, and the factor that was taken out of it."""
        weight, form = gcd(*form), primitive(form)
        while len(form) > 1 and not any(form[: len(form) // 3 * 2]):
            form = _thirds(form)[2]
        goal = make("le", ZERO, self._term(form))
        if goal not in self.proof:
            self.setting.resources.tick()
            self._conclude(goal, self._refutation(form, negate(goal)))
        return weight, goal

    def _conclude(self, goal: Term, steps: list[Step]) -> None:
        if steps[1:]:
            known = {each: None for s in steps for each in s.clause if negate(each) in self.proof}
            steps = [rule("logic", (*known, goal), steps)]
        self.proof.add(steps[0], goal)

    def _refutation(self, form: Form, denial: Term) -> list[Step]:
        if not any(form[:-1]):
            return [_contradiction([(1, [denial]), (form[-1], [])])]
        source, (a, b, _) = self._first[len(form)], _thirds(form)
        if source.polygon.low == source.polygon.high:
            return self._at_point(source, form, denial)
        if not (any(a) and any(b)):
            return [self._on_interval(source, form, denial)]
        if source.polygon.flat:
            return self._on_diagonal(source, form, denial)
        if len(form) == 3:
            return [self._by_two_edges(source, form, denial)]
        return self._by_triangles(source, form, denial)

    def _by_sign(
        self, source: _Input, line: Line, factor: Form, rest: Form, denial: Term
    ) -> list[Step]:
        """Where the line is zero on the input, and a multiple of the form is `line*factor + rest`.

        That multiple is the size of the line's largest coefficient of `u` or `v`.
        """
        weight, fact = self._proved(rest)
        sign = make("le", ZERO, self._term(factor))
        common = [(max(abs(line[0]), abs(line[1])), [denial]), (weight, [fact])]
        return [
            _contradiction([*common, (1, [self._assumed(source, side), case])])
            for side, case in ((line, sign), (opposite(line), negate(sign)))
        ]

    def _on_diagonal(self, source: _Input, form: Form, denial: Term) -> list[Step]:
        a, b, c = _thirds(form)
        rest = (*[0] * len(a), *map(sum, zip(a, b, strict=True)), *c)
        return self._by_sign(source, (1, -1, 0), a, rest, denial)

    def _at_point(self, source: _Input, form: Form, denial: Term) -> list[Step]:
        (a, b, c), (n, m) = _thirds(form), source.polygon.low.as_integer_ratio()
        line, factor = ((m, 0, -n), a) if any(a) else ((0, m, -n), b)
        kept = [m * each for each in b] if any(a) else a
        rest = (*[0] * len(a), *kept, *[n * x + m * y for x, y in zip(factor, c, strict=True)])
        return self._by_sign(source, line, factor, rest, denial)

    def _mixture(self, denial: Term, form: Form, ends: list[tuple[Point, Line, Term]]) -> Step:
        """Each end has the half-plane, as a line and as a fact, that is zero at the other ends."""
        heights = [dot(line, point) for point, line, _ in ends]
        total = lcm(*heights)
        summands: list[_Summand] = [(total, [denial])]
        for (point, _, side), height in zip(ends, heights, strict=True):
            weight, fact = self._proved(_at(form, point))
            summands.append((weight * total // height, [side, fact]))
        return _contradiction(summands)

    def _on_interval(self, source: _Input, form: Form, denial: Term) -> Step:
        """Where the form has only one of `u` and `v`."""
        square, has_u = source.square(), any(_thirds(form)[0])
        low, high = [whole(each, each, 1) for each in (source.polygon.low, source.polygon.high)]
        above, below = [square.lines[at] for at in ((3, 1) if has_u else (0, 2))]
        ends = (high, above), (low, below)
        return self._mixture(denial, form, [(p, e, self._assumed(source, e)) for p, e in ends])

    def _by_two_edges(self, source: _Input, form: Form, denial: Term) -> Step:
        region = source.region
        while True:
            lines, size = region.lines, len(region.lines)
            turns = [line[0] * form[1] - line[1] * form[0] for line in lines]
            at = next(i for i in range(size) if turns[i] >= 0 > turns[(i + 1) % size])
            if dot(form, region.corners[at]) >= 0:
                break
            region.cut(source.edge_against(region.corners[at]))
        first, second = lines[at], lines[(at + 1) % size]
        total = first[0] * second[1] - first[1] * second[0]
        weights = [(-turns[(at + 1) % size], first), (turns[at], second)]
        spare = total * form[2] - sum(weight * line[2] for weight, line in weights)
        edges = [(weight, [self._assumed(source, line)]) for weight, line in weights if weight]
        return _contradiction([(total, [denial]), (spare, []), *edges])

    def _by_triangles(self, source: _Input, form: Form, denial: Term) -> list[Step]:
        region, passed = source.square(), set[Point]()
        while untried := [each for each in region.corners if each not in passed]:
            if self._holds(_at(form, untried[0])):
                passed.add(untried[0])
            else:
                region.cut(source.edge_against(untried[0]))
        corners, steps = region.corners, []
        edges = [(line, self._assumed(source, line)) for line in region.lines]
        before = edges[1]
        for at in range(2, len(corners)):
            diagonal = cross(corners[0], corners[at])
            beyond = half_plane(diagonal, *source.pair)
            after = edges[0] if at == len(corners) - 1 else (opposite(diagonal), negate(beyond))
            ends = [(corners[0], *edges[at]), (corners[at - 1], *after), (corners[at], *before)]
            steps.append(self._mixture(denial, form, ends))
            before = diagonal, beyond
        return steps
