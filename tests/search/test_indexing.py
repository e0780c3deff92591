"""Claims that are written out in like terms, proved as claims about any number of them."""

import pytest

import metricfair_sym as mf
from metricfair_sym.kernel.meaning import sequent
from metricfair_sym.kernel.printing import show
from metricfair_sym.search.indexing.columns import columns_of
from metricfair_sym.terms.literals import flatten


def written(term, join=" + ", count=12):
    return "(" + join.join(term.replace("#", str(n)) for n in range(1, count + 1)) + ")"


def each(fact, count=12):
    return written(fact, " and ", count)


def columns(claim, *assume):
    stated = sequent(mf.prove(claim, assume=assume, timeout=0.001).lemma.statement)
    found = columns_of(stated.claim, flatten(stated.hypotheses))
    return sorted(" ".join(map(show, column)) for column in found)


@pytest.mark.allows("timeout")
@pytest.mark.parametrize(
    ("claim", "assume", "expected"),
    [
        ("p*x + q*y + r*z <= k", [], ["p q r", "x y z"]),
        ("k*a + k*b + k*c <= 1", [], ["a b c"]),
        ("-a*log(a) - b*log(b) - c*log(c) <= 2", [], ["a b c"]),
        ("x1 + x2 + x3 + y1 + y2 + y3 <= 1", [], ["x1 x2 x3", "y1 y2 y3"]),
        ("a*b*c <= max(x, y, z)", [], ["a b c", "x y z"]),
        ("a + b + c <= 1", ["x*a + y*b + z*c = 1"], ["a b c", "x y z"]),
        ("a + b <= 1", ["x + y + z = 1"], []),
        ("a + a + a <= 1", [], []),
    ],
)
def test_the_columns_are_read_off_like_terms(claim, assume, expected):
    assert columns(claim, *assume) == expected


X, EXPS = written("x#"), written("exp(x#)")
DISTRIBUTIONS = [each("p# > 0 and q# > 0"), f"{written('p#')} = 1", f"{written('q#')} = 1"]
DIVERGENCE = written("p#*log(p#/q#)")
FAIR = ["K >= 1", each("0 <= p# <= 1 and 0 <= q# <= 1 and p# <= K*q#", 4)]
OR_P, OR_Q = [f"(1 - {written(f'(1 - {name}#)', '*', 4)})" for name in "pq"]
DEVIATIONS = written(f"(x# - {written('x#', count=8)}/8)^2", count=8)
# Assumptions, a true claim, and a false one beside it.
NEIGHBOURS = {
    "the count": ([], f"{EXPS} >= 12*exp({X}/12)", f"{EXPS} >= 13*exp({X}/12)"),
    "a power of the count": (
        [],
        f"{X}^4 <= 1728*{written('x#^4')}",
        f"{X}^4 <= 1727*{written('x#^4')}",
    ),
    "two columns": (DISTRIBUTIONS, f"{DIVERGENCE} >= 0", f"{DIVERGENCE} > 0"),
    "roots": (
        DISTRIBUTIONS,
        f"{written('sqrt(p#*q#)')} <= 1",
        f"{written('sqrt(p#*q#)')} >= 1",
    ),
    "a maximum": (
        [],
        f"log({EXPS}) >= max{written('x#', ', ')}",
        f"log({EXPS}) <= max{written('x#', ', ')}",
    ),
    "products": (FAIR, f"{OR_P} <= K*{OR_Q}", f"{OR_P} <= {OR_Q}"),
    "a sum within the terms": (
        [],
        f"{DEVIATIONS} <= {written('(x# - m)^2', count=8)}",
        f"{DEVIATIONS} < {written('(x# - m)^2', count=8)}",
    ),
    "other terms among them": (
        [],
        f"{written('exp(x#) + c', count=11)} + exp(x12) - 12*exp({X}/12) >= 11*c",
        f"{written('exp(x#) + c', count=11)} + exp(x12) - 12*exp({X}/12) >= 12*c",
    ),
    "letters for names": (
        ["x > 0 and y > 0 and z > 0", "p >= 0 and q >= 0 and r >= 0", "p + q + r = 1"],
        "x^p*y^q*z^r <= p*x + q*y + r*z",
        "x^p*y^q*z^r <= p*y + q*x + r*z",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize(("assume", "true", "false"), NEIGHBOURS.values(), ids=NEIGHBOURS)
def test_a_claim_is_proved_for_any_length_and_its_neighbour_refuted(assume, true, false):
    result = mf.prove(true, assume=assume, timeout=60)
    assert (result.verdict, result.found_by) == ("proved", "indexing")
    assert mf.prove(false, assume=assume, timeout=60).verdict == "refuted"


@pytest.mark.slow
def test_a_fact_that_one_row_lacks_is_not_taken_for_all():
    claim = f"{written('(1 - x#)', '*')} >= 1 - {X}"
    assert mf.prove(claim, assume=[each("0 <= x# <= 1")], timeout=60).verdict == "proved"
    assert mf.prove(claim, assume=[each("0 <= x# <= 1", 11)], timeout=60).verdict == "refuted"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("assumption", "claim"),
    [
        ("n >= 1", "P <= (S/n)^n"),
        ("n >= 1 and S = n", "P <= 1"),
    ],
)
def test_the_means_of_terms_that_may_be_zero(assumption, claim, tmp_path):
    path = tmp_path / "means.proof"
    path.write_text(
        f"""lemma means
          fix n : nat, x : 1..n -> real
          let P = prod(i in 1..n: x(i))
          let S = sum(i in 1..n: x(i))
          assume forall i in 1..n: x(i) >= 0
          assume {assumption}
          show {claim}
        """
    )
    assert [each.verdict for each in mf.check(path, timeout=60).results] == ["proved"]
