"""The earth-mover distance against Z3's exact optimum, and the audit against brute force."""

import json
import math
import random
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import combinations, permutations, product

import pytest
import z3
from hypothesis import given, settings
from hypothesis import strategies as st
from support import python

import metricfair_sym
from metricfair_sym.errors import InputError
from metricfair_sym.groups import certificate, prices, simplex, space, unfair
from metricfair_sym.groups import float_plan as guess
from metricfair_sym.groups.certificate import certificate_text
from metricfair_sym.groups.lipschitz import audit, logarithms
from metricfair_sym.groups.space import Space
from metricfair_sym.groups.transport import transport
from metricfair_sym.notions import NOTIONS

seeded = settings(max_examples=120, derandomize=True, deadline=None)
SMALL = ["0", "1", "2", "3", "0.5", "1/3"]
AWKWARD = ["0.3", "0.30000000000000004", "0.1", "1e-30", "1e400", "1000000000000000000", "2/7"]
POOLS = st.sampled_from([SMALL, SMALL + AWKWARD[:3], SMALL + AWKWARD])
SCORES = ["0.5", "0.25", "1/3", "0.3", "0.30000000000000004", "0.5000000000000000000001"]


@st.composite
def features(draw):
    """A space, and its distances worked out apart from it."""
    count, width = draw(st.integers(2, 8)), draw(st.integers(1, 3))
    numbers = st.sampled_from([*draw(POOLS), "-2.5"])
    columns = [[draw(numbers) for _ in range(count)] for _ in range(width)]
    weights = [Fraction(draw(st.sampled_from(["1", "0", "5/3", "0.01"]))) for _ in range(width)]
    metric, scaled = draw(st.sampled_from(["l1", "linf"])), draw(st.booleans())
    axes = []
    for column, weight in zip(columns, weights, strict=True):
        values = [Fraction(text) for text in column]
        axes.append([weight * x / ((scaled and (max(values) - min(values))) or 1) for x in values])
    norm = sum if metric == "l1" else max
    d = [[norm(abs(x[i] - x[j]) for x in axes) for j in range(count)] for i in range(count)]
    return Space.of_features(columns, weights, metric, scaled), d


@st.composite
def matrices(draw):
    count, numbers = draw(st.integers(2, 6)), st.sampled_from(draw(POOLS))
    entries = [[draw(numbers) for _ in range(count)] for _ in range(count)]
    return Space.of_matrix(entries), [[Fraction(text) for text in row] for row in entries]


def as_matrix(case):
    return Space.of_matrix([[str(x) for x in row] for row in case[1]]), case[1]


metrics = features() | features().map(as_matrix)


def groups(data, d):
    cut = data.draw(st.integers(1, len(d) - 1))
    return list(range(cut)), list(range(cut, data.draw(st.integers(cut + 1, len(d)))))


def optimum(d, a, b):
    flow = {pair: z3.Real(f"f{pair}") for pair in product(a, b)}
    solver = z3.Optimize()
    solver.add([amount >= 0 for amount in flow.values()])
    solver.add([z3.Sum([flow[i, j] for j in b]) * len(a) == 1 for i in a])
    solver.add([z3.Sum([flow[i, j] for i in a]) * len(b) == 1 for j in b])
    cost = z3.Sum([z3.RealVal(str(d[i][j])) * amount for (i, j), amount in flow.items()])
    solver.minimize(cost)
    assert solver.check() == z3.sat
    return solver.model().eval(cost).as_fraction()


@seeded
@given(metrics | matrices(), st.data())
def test_the_distance_is_the_exact_optimum_and_is_certified(case, data):
    points, d = case
    a, b = groups(data, d)
    found = transport(points, a, b)
    assert found.distance == optimum(d, a, b)
    [entry] = json.loads(certificate_text([("pair", found)]))["transports"]
    assert Fraction(entry["distance"]) == found.distance


@seeded
@given(metrics, st.data())
def test_the_potential_is_lipschitz_on_every_row_and_attains_the_distance(case, data):
    points, d = case
    a, b = groups(data, d)
    found = transport(points, a, b)
    f = found.potential(range(len(d)))
    for i, j in product(range(len(d)), repeat=2):
        assert f[i] - f[j] <= d[i][j] == points.distance(i, j)
    assert sum(f[i] for i in a) / len(a) - sum(f[j] for j in b) / len(b) == found.distance


@seeded
@given(metrics | matrices())
def test_the_faults_of_a_matrix(case):
    points, d = case
    rows = range(len(d))
    offences = {
        "diagonal": [(i,) for i in rows if d[i][i]],
        "symmetry": [(i, j) for i in rows for j in rows if d[i][j] != d[j][i]],
        "triangle": [
            (i, j, k) for i, j, k in product(rows, repeat=3) if d[i][k] > d[i][j] + d[j][k]
        ],
    }
    assert dict(points.faults()) == {kind: each[0] for kind, each in offences.items() if each}


def needed(notion, p, q, distance):
    """The factor on the distance that one ordered pair needs."""
    if notion == "two-sided":
        return max(needed("multiplicative", *x, distance) for x in [(p, q), (1 - p, 1 - q)])
    if p == q or (p < q and notion == "multiplicative"):
        return 0
    if distance == 0 or (q == 0 and notion == "multiplicative"):
        return math.inf
    if notion == "additive":
        return abs(p - q) / distance
    with localcontext(prec=80):
        return Fraction((Decimal((p / q).numerator) / (p / q).denominator).ln()) / distance


@pytest.mark.slow
@settings(seeded, max_examples=400)
@given(
    metrics | matrices(), st.sampled_from(["additive", "multiplicative", "two-sided"]), st.data()
)
def test_the_audit_agrees_with_brute_force(case, notion, data):
    points, d = case
    rows = data.draw(st.permutations(range(len(d))))[data.draw(st.integers(0, 1)) :]
    pool = st.sampled_from(data.draw(st.sampled_from([SCORES, SCORES[3:5], [*SCORES, "0", "1"]])))
    scores = {row: data.draw(pool) for row in rows}
    need = {
        (i, j): needed(notion, Fraction(scores[i]), Fraction(scores[j]), d[i][j])
        for i, j in permutations(rows, 2)
    }
    worst = max(need.values(), default=0)
    found = audit(points, rows, list(scores.values()), NOTIONS[notion])
    assert found.fair == (worst <= 1)
    assert found.scaling == (worst if notion == "additive" else pytest.approx(float(worst), 1e-8))
    if worst:
        attained = max(need[found.pair], need[found.pair[::-1]])
        assert attained >= worst * Fraction(10**8 - 1, 10**8)


def assert_counted_as_by_brute_force(points, distance, scores, notion):
    need = {
        frozenset(pair): max(
            needed(notion, Fraction(scores[i]), Fraction(scores[j]), distance(i, j))
            for i, j in permutations(pair)
        )
        for pair in combinations(scores, 2)
    }
    broken = sorted((each for each in need.values() if each > 1), reverse=True)
    found = unfair.unfair_pairs(points, list(scores), list(scores.values()), NOTIONS[notion], 4)
    assert (found.unfair, found.total) == (len(broken), len(need))
    listed = {frozenset(each.pair): each.scaling for each in found.worst}
    close = (lambda x: x) if notion == "additive" else (lambda x: pytest.approx(float(x), 1e-12))
    assert list(listed.values()) == [close(each) for each in broken[:4]]
    assert all(scaling == close(need[pair]) for pair, scaling in listed.items())


@pytest.mark.slow
@settings(seeded, max_examples=400)
@given(metrics | matrices(), st.sampled_from(list(NOTIONS)), st.sampled_from([1, 2, 99]), st.data())
def test_the_unfair_pairs_agree_with_brute_force(case, notion, tile, data):
    points, d = case
    rows = data.draw(st.permutations(range(len(d))))[data.draw(st.integers(0, 1)) :]
    pool = st.sampled_from(data.draw(st.sampled_from([SCORES, SCORES[3:5], [*SCORES, "0", "1"]])))
    scores = {row: data.draw(pool) for row in rows}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(unfair, "_TILE", tile)
        assert_counted_as_by_brute_force(points, lambda i, j: d[i][j], scores, notion)


@pytest.mark.slow
@pytest.mark.parametrize("notion", NOTIONS)
@pytest.mark.parametrize(("metric", "steps"), [("l1", 5), ("linf", 1000)])
def test_unfair_pairs_among_ties_and_repeated_rows(monkeypatch, notion, metric, steps):
    monkeypatch.setattr(unfair, "_TILE", 4)
    draw = random.Random(0)
    columns = [[f"{draw.randrange(steps)}/{2 * steps}" for _ in range(70)] for _ in range(2)]
    points = Space.of_features(columns, [Fraction(1)] * 2, metric, False)
    scores = {row: f"{draw.randrange(1, 10)}/10" for row in range(70)}
    assert_counted_as_by_brute_force(points, points.distance, scores, notion)


def test_a_count_past_the_limit_of_work_is_left_out(monkeypatch):
    monkeypatch.setattr(unfair, "MAX_COUNTING_WORK", 3)
    points = Space.of_features([["0", "0.1", "0.2"]], [Fraction(1)], "l1", False)
    assert unfair.unfair_pairs(points, range(3), ["0", "1", "0"], NOTIONS["additive"]) is None


@pytest.mark.parametrize(("side", "count"), [(-1, 1), (1, 0)])
def test_a_count_takes_more_digits_when_it_must(side, count):
    with localcontext(prec=70):
        distance = str(Decimal(2).ln() + side * Decimal("1e-60"))
    points = Space.of_features([["0", distance]], [Fraction(1)], "l1", False)
    found = unfair.unfair_pairs(points, [0, 1], ["1", "0.5"], NOTIONS["multiplicative"])
    assert found.unfair == len(found.worst) == count


@pytest.mark.parametrize(("last", "fair"), [("7", False), ("8", True)])
def test_a_ratio_that_floats_cannot_tell_from_e(last, fair):
    points = Space.of_features([["0", "1"]], [Fraction(1)], "l1", False)
    scores = ["1", f"0.36787944117144232159552377016146086{last}"]
    found = audit(points, [0, 1], scores, NOTIONS["multiplicative"])
    assert (found.fair, found.scaling <= 1, found.pair) == (fair, fair, (0, 1))


def cloud(count, number, metric="l1"):
    draw = random.Random(count)
    columns = [[repr(number(draw)) for _ in range(count)] for _ in range(3)]
    return Space.of_features(columns, [Fraction(1)] * 3, metric, True)


@pytest.mark.parametrize("notion", ["additive", "multiplicative"])
def test_the_audit_finds_the_worst_pair_across_blocks(notion):
    points, draw = cloud(500, random.Random.random), random.Random(0)
    scores = [str(Fraction(1, 4) + points.distance(0, row) / 100) for row in range(500)]
    scores[draw.randrange(500)] = "0.9"
    odd = scores.index("0.9")
    need = [
        needed(notion, Fraction("0.9"), Fraction(scores[j]), points.distance(odd, j))
        for j in range(500)
    ]
    assert audit(points, range(500), scores, NOTIONS[notion]).pair == (odd, need.index(max(need)))


@pytest.mark.parametrize("metric", ["l1", "linf"])
@pytest.mark.parametrize(
    "number",
    [
        random.Random.random,
        lambda draw: draw.randrange(6),
        lambda draw: draw.randrange(9) * 0.1,  # ties that only the 17th digit breaks
        lambda draw: draw.random() * 10.0 ** draw.choice([0, 0, 20]),
    ],
)
def test_each_solver_leads_to_the_same_certified_distance(monkeypatch, number, metric):
    points, distances = cloud(160, number, metric), set()
    for few, arcs in (999, 8), (0, 8), (0, 1):
        monkeypatch.setattr(guess, "_FEW_POINTS", few)
        monkeypatch.setattr(guess, "_ARCS_PER_POINT", arcs)
        found = transport(points, range(80), range(80, 160))
        certificate_text([("pair", found)])
        distances.add(found.distance)
    assert len(distances) == 1


@pytest.mark.parametrize("metric", ["l1", "linf"])
@pytest.mark.parametrize("stretch", [1, 1_000])
def test_the_guess_leaves_no_exact_pivot_to_do(monkeypatch, metric, stretch):
    draw = random.Random(0)
    columns = [[str(draw.randrange(1_000 * by)) for _ in range(400)] for by in (1, stretch, 1)]
    points = Space.of_features(columns, [Fraction(1)] * 3, metric, False)
    monkeypatch.setattr(
        simplex.SpanningTree, "_pivot", lambda *_: pytest.fail("a pivot was needed")
    )
    certificate_text([("pair", transport(points, range(171), range(171, 400)))])


@pytest.mark.slow
@pytest.mark.parametrize("metric", ["l1", "linf"])
def test_sparse_samples_and_poor_prices_lead_to_the_same_distance(monkeypatch, metric):
    points, a, b = cloud(300, random.Random.random, metric), range(50), range(50, 300)
    distance = transport(points, a, b).distance
    for name, value in ("_DENSE", 0), ("_COARSE", 20), ("_SAMPLED_PER_POINT", 1):
        monkeypatch.setattr(prices, name, value)
        assert transport(points, a, b).distance == distance


def test_a_certificate_past_the_limit_is_refused_before_any_solving(monkeypatch, tmp_path):
    table = tmp_path / "people.csv"
    table.write_text("g,s,x,y\na,0,0,0\na,0,1,2\nb,1,2,1\nb,1,3,3\n")
    monkeypatch.setattr(certificate, "MAX_TRANSPORT_WORK", 7)
    monkeypatch.setattr(simplex.SpanningTree, "optimize", lambda *_: pytest.fail("it was solved"))
    with pytest.raises(InputError, match="4 pairs of distinct points times 2 features"):
        metricfair_sym.groups(
            table, group="g", score="s", features="x,y", certificate=tmp_path / "out.json"
        )


def test_the_certificate_does_not_show_the_order_of_the_rows():
    columns = [["3", "1", "1", "0.5", "7"], ["0", "2", "2", "4", "1"]]
    forward, backward = (
        Space.of_features([c[::step] for c in columns], [Fraction(2)] * 2, "l1", False)
        for step in (1, -1)
    )
    text = certificate_text([("pair", transport(forward, [0, 1, 2], [3, 4]))])
    assert text == certificate_text([("pair", transport(backward, [2, 3, 4], [0, 1]))])
    assert [point[3] for point in json.loads(text)["transports"][0]["points"]] == [
        ["1/2", "4"],
        ["1", "2"],
        ["3", "0"],
        ["7", "1"],
    ]


def test_repeated_rows_load_neither_pot_nor_scipy():
    script = """
import sys
from metricfair_sym.groups.transport import Space, transport
columns = [[str(row % m) for row in range(2000)] for m in (5, 7, 11)]
transport(Space.of_features(columns, [1] * 3, "l1", False), range(900), range(900, 2000))
print(*sys.modules)
"""
    assert {"ot", "scipy", "highspy"} & set(python("-c", script).stdout.split()) == {"highspy"}


def test_input_past_a_limit_is_refused():
    column = [str(row) for row in range(26_000)]
    points = Space.of_features([column, column], [Fraction(1)] * 2, "l1", False)
    with pytest.raises(InputError, match="169,000,000 pairs of distinct points"):
        transport(points, range(13_000), range(13_000, 26_000))
    with pytest.raises(InputError, match="the limit is"):
        Space.of_matrix([["0"]] * (space.MAX_MATRIX_ROWS + 1))
    with pytest.raises(InputError, match="common denominator"):
        Space.of_features([[f"1/{row}" for row in column[1:13_000]]], [Fraction(1)], "l1", False)


def test_a_negative_distance_is_a_fault_and_is_refused():
    points = Space.of_matrix([["0", "-1"], ["-1", "0"]])
    assert points.faults()[0] == ("negative", (0, 1))
    with pytest.raises(InputError, match="negative"):
        transport(points, [0], [1])


@seeded
@given(st.integers(1, 10**6) | st.integers(1, 10**400), st.sampled_from([13, 22, 60, 200]))
def test_a_logarithm_is_within_its_stated_error(value, digits):
    with localcontext(prec=300):
        assert abs(logarithms([value], digits)[0] - Decimal(value).ln().scaleb(digits)) < 3 * digits
