"""A bound depends on each member of a minimal set of classifiers that attains it."""

import random
from fractions import Fraction
from itertools import combinations, product

import pytest
from support import PATIENCE

from metricfair_sym import compose


def depends_on(formula, notion, **distances):
    result = compose(formula, notion=notion, distances=distances, timeout=PATIENCE)
    assert result.tight
    return "".join(sorted(result.depends_on))


@pytest.mark.parametrize("notion", ["additive", "multiplicative", "two-sided"])
def test_a_vote_of_equals_depends_on_all(notion):
    equal = dict.fromkeys("ABCDE", "1/10")
    assert depends_on("atleast(3, A, B, C, D, E)", notion, **equal) == "ABCDE"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("formula", "notion", "distances", "expected"),
    [
        ("atleast(2, A, B, C)", "additive", "eps eps eps", "ABC"),
        ("atleast(2, A, B, C)", "additive", "0.1 0.1 0.1000000000000001", "ABC"),
        ("atleast(2, A, B, C)", "additive", "0.1 0.1000000000000001 0.1000000000000001", "BC"),
        ("atleast(2, A, B, C)", "additive", "0 0 0", ""),
        ("A | B | C", "multiplicative", "eps x eps", "ABC"),
        ("A | B | C", "multiplicative", "0.1 x 0.1", "ABC"),
        ("A | B | C", "multiplicative", "0.1 x 0.2", "BC"),
        ("A | B | C", "multiplicative", "eps x 2*eps", "BC"),
        ("(A & B) | C", "multiplicative", "x y 1e-12", "ABC"),
        ("(A & B) | A | C", "multiplicative", "1 2 3", "C"),
        ("A & B", "additive", "1 0.1", "A"),
        ("A & B", "additive", "1 2", "AB"),
        ("A & B", "additive", "0 x", "B"),
        ("xor(A, B) & C", "multiplicative", "1 2 3", "AB"),
    ],
)
def test_ties_and_classifiers_that_are_outdone(formula, notion, distances, expected):
    given = dict(zip("ABC", distances.split(), strict=False))
    assert depends_on(formula, notion, **given) == expected


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["", " & true", " & (G | H)"])
def test_an_infinite_bound_depends_on_each_classifier_that_can_reverse_it(ending):
    formula = f"~A & xor(B, C) & ~(D | ~E) & ~F & G & H{ending}"
    assert depends_on(formula, "multiplicative", F=0) == "ABCD"


def random_formula(rng, depth):
    """Its text, and its truth as a function of the outcomes."""
    if not depth or rng.random() < 0.2:
        name = rng.choice("ABCD")
        return name, lambda outcomes: outcomes[name]
    form, size, rule = rng.choice(
        [
            *[("({} & {})", 2, all), ("({} | {})", 2, any)] * 3,
            ("~{}", 1, lambda votes: not votes[0]),
            ("xor({}, {})", 2, lambda votes: sum(votes) == 1),
            ("atleast(2, {}, {}, {})", 3, lambda votes: sum(votes) >= 2),
        ]
    )
    texts, truths = zip(*[random_formula(rng, depth - 1) for _ in range(size)], strict=True)
    return form.format(*texts), lambda outcomes: rule([each(outcomes) for each in truths])


def moving_corners(notion, size):
    """`size` is the distance if additive, and otherwise the factor."""
    half = {
        "additive": [(size, 0), (1, 1 - size)],
        "multiplicative": [(1, 1 / size)],
        "two-sided": [(size / (1 + size), 1 / (1 + size))],
    }[notion]
    return {*half, *[(b, a) for a, b in half]}


def by_brute_force(truth, notion, sizes):
    names = list(sizes)
    accepted = [
        outcome
        for outcome in product((0, 1), repeat=len(names))
        if truth(dict(zip(names, outcome, strict=True)))
    ]

    def chance(chances):
        total = 0
        for outcome in accepted:
            weight = Fraction(1)
            for bit, p in zip(outcome, chances, strict=True):
                weight *= p if bit else 1 - p
            total += weight
        return total

    def score(points):
        u, v = [chance([each[side] for each in points]) for side in (0, 1)]
        sides = [(u, v), (1 - u, 1 - v)][: 1 + (notion == "two-sided")]
        ratios = [a / b if b else float("inf") if a else 1 for a, b in sides]
        return u - v if notion == "additive" else max(ratios)

    worst = {}
    for count in range(len(names) + 1):
        for moving in combinations(names, count):
            choices = [
                moving_corners(notion, sizes[name]) if name in moving else [(0, 0), (1, 1)]
                for name in names
            ]
            worst[frozenset(moving)] = max(map(score, product(*choices)))
    attain = [each for each in worst if worst[each] == max(worst.values())]
    minimal = [each for each in attain if not any(other < each for other in attain)]
    return "".join(sorted(set().union(*minimal)))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(30))
def test_it_agrees_with_brute_force(seed):
    rng = random.Random(seed)
    notion = ["additive", "multiplicative", "two-sided"][seed % 3]
    text, truth = random_formula(rng, 2)
    pool = ["1/4", "1/4", "1/2", "1"] if notion == "additive" else ["2", "2", "4"]
    sizes = {name: Fraction(rng.choice(pool)) for name in "ABCD" if name in text}
    written = {n: str(x) if notion == "additive" else f"log({x})" for n, x in sizes.items()}
    assert depends_on(text, notion, **written) == by_brute_force(truth, notion, sizes)
