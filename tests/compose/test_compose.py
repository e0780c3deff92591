"""`compose` against an enumeration of corners, and against Z3.

A formula here is a name, or a tuple of an operator and its arguments.
"""

import math
from fractions import Fraction
from itertools import combinations, product

import mpmath
import pytest
import sympy
import z3
from hypothesis import given, settings
from hypothesis import strategies as st
from support import PATIENCE, python

import metricfair_sym as mf

NOTIONS = ["additive", "multiplicative", "two-sided"]
HALF = Fraction(1, 2)
# An additive distance, or what `exp` of another exceeds 1 by.
SIZES = st.sampled_from([Fraction(each) for each in "1/10 1/4 1/2 2/3 1 3/2 0".split()])
RANGES = st.sampled_from([(0, 1), (HALF, 1), (HALF, HALF), (Fraction(1, 4), HALF), (0, HALF)])
quick = settings(max_examples=20, derandomize=True, deadline=None, database=None)
in_each_notion = pytest.mark.parametrize("notion", NOTIONS)


def formulas(names):
    def gates(inner):
        gate = st.sampled_from(["and", "or", "and", "or", "xor", 0, 1, 2, 3])
        parts = st.lists(inner, min_size=2, max_size=3)
        return st.builds(lambda op, args: (op, *args), gate, parts)

    leaves = st.sampled_from([*names * 4, *[("not", name) for name in names], "true", "false"])
    inner = leaves | gates(leaves)
    return gates(inner | st.tuples(st.just("not"), gates(leaves)))


def text(formula):
    if isinstance(formula, str):
        return formula
    op, parts = formula[0], [text(each) for each in formula[1:]]
    if op in ("and", "or"):
        return "(" + f" {op} ".join(parts) + ")"
    return f"{op if op in ('not', 'xor') else 'atleast'}(" + (
        ", ".join(parts if op in ("not", "xor") else [str(op), *parts]) + ")"
    )


def names_of(formula):
    if isinstance(formula, str):
        return [] if formula in ("true", "false") else [formula]
    return sorted({name for part in formula[1:] for name in names_of(part)})


def accepts(formula, draws):
    if isinstance(formula, str):
        return draws.get(formula, formula == "true")
    op, count = formula[0], sum(accepts(part, draws) for part in formula[1:])
    if op in ("not", "xor"):
        return count % 2 == (op == "xor")
    return count >= {"and": len(formula) - 1, "or": 1}.get(op, op)


def chances(formula, pairs):
    """The probability of acceptance at u and at v."""
    sides = [0, 0]
    for bits in product([False, True], repeat=len(pairs)):
        if accepts(formula, dict(zip(pairs, bits, strict=True))):
            for side in (0, 1):
                draws = zip(pairs.values(), bits, strict=True)
                sides[side] += math.prod(p[side] if bit else 1 - p[side] for p, bit in draws)
    return sides


def walls(notion, size, low=0, high=1):
    """Each `(a, b, c)` says `a*u + b*v <= c`."""
    ratio = 1 + size
    found = [(1, -1, size)] if notion == "additive" else [(1, -ratio, 0)]
    found += [(-1, ratio, size)] * (notion == "two-sided")
    found += [(1, 0, high), (-1, 0, -low)]
    return found + [(b, a, c) for a, b, c in found]


def corners(sides):
    points = {
        (Fraction(c * e - b * f, a * e - b * d), Fraction(a * f - c * d, a * e - b * d))
        for (a, b, c), (d, e, f) in combinations(sides, 2)
        if a * e != b * d
    }
    return [(u, v) for u, v in points if all(a * u + b * v <= c for a, b, c in sides)]


def needed(notion, u, v, tiny=0):
    """The size of the least distance at which two probabilities are fair."""
    if notion == "additive":
        return abs(u - v)
    pairs = [sorted(each) for each in [(u, v), (1 - u, 1 - v)][: 1 + (notion == "two-sided")]]
    return max(0 if b <= tiny else math.inf if a <= tiny else b / a - 1 for a, b in pairs)


def worst(formula, notion, polygons):
    choices = product(*map(corners, polygons.values()))
    each = (dict(zip(polygons, choice, strict=True)) for choice in choices)
    return max(needed(notion, *chances(formula, pairs)) for pairs in each)


def distance(notion, size):
    if size == math.inf:
        return sympy.oo
    return sympy.Rational(size) if notion == "additive" else sympy.log(sympy.Rational(1 + size))


def close(found, expected):
    return found == expected or abs(sympy.N(found, 50) - sympy.N(expected, 50)) < 1e-30


def compose(formula, notion, sizes=None, **options):
    distances = {name: distance(notion, size) for name, size in (sizes or {}).items()}
    return mf.compose(
        text(formula), notion=notion, distances=distances, timeout=PATIENCE, **options
    )


def attained(formula, notion, polygons, witness):
    """The distance that a witness needs, once it is seen to be fair."""
    with mpmath.workdps(60):
        pairs = {
            name: [mpmath.mpf(sympy.N(witness[name][side], 60)) for side in "uv"]
            for name in polygons
        }
        for name, (u, v) in pairs.items():
            assert all(a * u + b * v - c < 1e-40 for a, b, c in polygons[name])
        size = sympy.sympify(needed(notion, *chances(formula, pairs), tiny=1e-40))
    return size if notion == "additive" else sympy.log(1 + size)


def assert_certified(result):
    result.save_certificate("composition.json")
    verification = mf.verify("composition.json")
    assert verification.valid
    assert result.statement in [each.statement for each in verification.results]


@pytest.mark.slow
@in_each_notion
@pytest.mark.parametrize("ranged", [False, True])
@quick
@given(formula=formulas("ABC"), data=st.data())
def test_numeric_bounds(notion, ranged, formula, data):
    sizes = {name: data.draw(SIZES) for name in names_of(formula)}
    ranges = {name: data.draw(RANGES) for name in sizes if ranged}
    polygons = {name: walls(notion, sizes[name], *ranges.get(name, ())) for name in sizes}
    result = compose(formula, notion, sizes, ranges=ranges)
    expected = distance(notion, worst(formula, notion, polygons))
    assert (result.verdict, result.tight) == ("proved", True), result.message
    assert close(result.bound, expected)
    assert close(attained(formula, notion, polygons, result.witness), expected)
    assert_certified(result)


@pytest.mark.slow
@in_each_notion
@quick
@given(formula=formulas("ABC"), data=st.data())
def test_symbolic_bounds(notion, formula, data):
    result = compose(formula, notion)
    assert result.verdict == "proved", result.message
    sizes = {name: data.draw(SIZES.filter(lambda s: 0 < s <= 1)) for name in names_of(formula)}
    values = {s: distance(notion, sizes[s.name[2:]]) for s in result.bound.free_symbols}
    expected = worst(formula, notion, {name: walls(notion, s) for name, s in sizes.items()})
    assert close(result.bound.xreplace(values), distance(notion, expected))
    assert_certified(result)


@pytest.mark.slow
@in_each_notion
@quick
@given(formula=formulas("AB"), claimed=SIZES, data=st.data())
def test_claims_agree_with_z3(notion, formula, claimed, data):
    sizes = {name: data.draw(SIZES) for name in names_of(formula)}
    polygons = {name: walls(notion, size) for name, size in sizes.items()}
    pairs = {name: z3.Reals(f"{name}_u {name}_v") for name in sizes}

    def inside(sides, u, v):
        exact = [[z3.RealVal(str(each)) for each in side] for side in sides]
        return z3.And([a * u + b * v <= c for a, b, c in exact])

    solver = z3.SolverFor("QF_NRA")
    solver.add([inside(polygons[name], *pairs[name]) for name in sizes])
    solver.add(z3.Not(inside(walls(notion, claimed), *chances(formula, pairs))))
    claim = distance(notion, claimed)
    result = compose(formula, notion, sizes, claim=claim)
    assert result.verdict == {"sat": "refuted", "unsat": "proved"}[str(solver.check())]
    if result.verdict == "refuted":
        assert attained(formula, notion, polygons, result.witness) > claim + 1e-9
    else:
        assert result.claim_is_tight == (claimed == worst(formula, notion, polygons))
    assert_certified(result)


def test_and_adds_and_or_takes_the_maximum(command):
    outcome = command("compose", "(A & B) | C", "--notion", "multiplicative", "--json")
    assert (outcome.code, outcome.json["bound"]) == (0, "max(d_A + d_B, d_C)")
    assert (outcome.json["bound_float"], outcome.json["depends_on"]) == (None, ["A", "B", "C"])


def test_the_maximum_does_not_bound_an_additive_and(command):
    arguments = "compose", "A & B", "--notion", "additive", "--claim", "max(d_A, d_B)"
    assert "the claim max(d_A, d_B) is refuted" in command(*arguments).out
    outcome = command(*arguments, "--json")
    assert (outcome.code, outcome.json["verdict"]) == (1, "refuted")
    a, b = [{k: Fraction(x) for k, x in outcome.json["witness"][name].items()} for name in "AB"]
    limit = max(Fraction(outcome.json["counterexample"][name]) for name in ("d_A", "d_B"))
    gaps = [abs(each["u"] - each["v"]) for each in (a, b)]
    assert max(gaps) <= limit < abs(a["u"] * b["u"] - a["v"] * b["v"])


def test_a_majority_with_mixed_distances(command):
    distances = "--distance A=0.1 --distance B=log(2) --distance C=1/4".split()
    outcome = command(
        "compose", "atleast(2, A, B, C)", "--notion", "two-sided", *distances, "--json"
    )
    assert (outcome.code, outcome.json["bound_float"]) == (0, pytest.approx(math.log(2) + 0.25))


def test_a_coin_between_two_tasks_from_files(command, write):
    write("(T & A) |  # heads\n(~T & B)\n", "pipeline.txt")
    write("name,distance\nA,0.1\nB,0.3\n", "distances.csv")
    files = "--file pipeline.txt --distances distances.csv --certificate coin.json".split()
    outcome = command("compose", *files, "--notion", "additive", "--range", "T=1/2")
    assert outcome.code == 0
    assert "additive bound: 1/5 (0.2)" in outcome.out
    assert command("verify", "coin.json").code == 0


def test_a_negation_has_no_multiplicative_bound(command):
    found = command("compose", "~A", "--notion", "multiplicative", "--json").json
    assert (found["verdict"], found["bound"], found["bound_float"]) == ("proved", "inf", None)
    assert list(found["witness"]["A"].values()).count("1") == 1


def test_the_bound_is_in_the_users_symbols():
    x, y = sympy.symbols("x y", positive=True)
    result = mf.compose("A & B", notion="additive", distances={"A": x, "B": y}, timeout=PATIENCE)
    assert result.bound.subs({x: HALF, y: HALF}) == Fraction(3, 4)


@pytest.mark.slow
def test_json_needs_no_sympy():
    script = (
        "import sys, metricfair_sym as mf\n"
        "print(mf.compose('A & B', notion='additive').to_json()['verdict'], 'sympy' in sys.modules)"
    )
    assert python("-c", script).stdout.split() == ["proved", "False"]


@pytest.mark.parametrize("distance", ["-x", "2 + x", "x - x"])
def test_a_distance_that_is_never_in_range_is_an_error(distance):
    with pytest.raises(mf.InputError, match="each distance is positive"):
        mf.compose("A & B", notion="additive", distances={"A": distance})
