"""Long folds with numeric ends, and claims written out in many unknowns."""

from fractions import Fraction

import pytest

import metricfair_sym as mf
from metricfair_sym.cli import main
from metricfair_sym.kernel.limits import allowance
from metricfair_sym.kernel.terms import ONE, lam, make, num, var
from metricfair_sym.terms.evaluate import MAX_TERMS, Evaluator, exact


def written(term, join=" + ", count=14):
    return "(" + join.join(term.replace("#", str(n)) for n in range(1, count + 1)) + ")"


X, SQUARES, PRODUCT = written("x#"), written("x#^2"), written("x#", "*")
# An assumption, a true claim, and a false one beside it.
NEIGHBOURS = [
    ("", "sum(i in 1..200: 1) = 200", "sum(i in 1..200: 1) = 199"),
    ("", "sum(i in -40..759: i) = 287600", "sum(i in -40..759: i) < 287600"),
    ("", "sum(i in 1..301: 1/i) < 6.286", "sum(i in 1..301: 1/i) < 6.285"),
    ("", "sum(i in 1..100: (-1)^(i + 1)/i) < log(2)", "sum(i in 1..101: (-1)^(i + 1)/i) < log(2)"),
    ("", "sum(i in 1..200: (1/2)^i) < 1", "sum(i in 1..200: (1/2)^i) = 1"),
    ("", "sum(i in 1..99: sqrt(i + 1) - sqrt(i)) = 9", "sum(i in 1..99: sqrt(i)) > 662"),
    ("", "sum(i in 1..150: if i <= 80 then 2 else 1) = 230", "sum(i in 1..150: min(i, 2)) = 300"),
    (
        "",
        "sum(i in 1..100: if whole(i/2) then i else 0) = 2550",
        "sum(i in 1..100: if whole(i/3) then 1 else 0) = 34",
    ),
    (written("x# >= 0", " and ") + f" and {X} = 14", f"{PRODUCT} <= 1", f"{PRODUCT} < 1"),
    ("", "prod(i in 1..99: 1 + 1/i) = 100", "prod(i in 1..99: 1 + 1/i) > 100"),
    ("", "max(i in 1..400: i*(91 - i)) = 2070", "max(i in 1..400: i*(91 - i)) > 2070"),
    ("", "min(i in 1..400: i + 1000/i) > 63", "min(i in 1..400: i + 1000/i) > 63.25"),
    ("", "sum(i in 1..20, j in 1..20: i*j) = 44100", "sum(i in 1..20, j in 1..i: 1) = 200"),
    ("x > 0", "sum(i in 1..99: x*sqrt(i)) < 662*x", "sum(i in 1..99: x*sqrt(i)) < 661*x"),
    ("s = sum(i in 1..99: 1/i)", "s < 5.2", "s < 5.1"),
    ("", f"{X}^2 <= 14*{SQUARES}", f"{X}^2 <= 13.9*{SQUARES}"),
    (
        "",
        f"{written('x#*y#')}^2 <= {SQUARES}*{written('y#^2')}",
        f"{written('x#*y#')}^2 >= {SQUARES}*{written('y#^2')}",
    ),
    ("", f"{X} <= sqrt(14)*sqrt({SQUARES})", f"{X} <= sqrt(13)*sqrt({SQUARES})"),
    ("", f"{written('#*x#')}^2 <= 1015*{SQUARES}", f"{written('#*x#')}^2 <= 1014*{SQUARES}"),
    (
        written("x# > 0", " and "),
        f"{X}*{written('#^2/x#')} >= 105^2",
        f"{X}*{written('#^2/x#')} >= 2*105^2",
    ),
    (
        "",
        f"{written('#*x#*y#')} <= sqrt({written('#*x#^2')})*sqrt({written('#*y#^2')})",
        f"{written('#*x#*y#')} <= sqrt({SQUARES})*sqrt({written('#*y#^2')})",
    ),
    (
        written("x# >= 0", " and ", 8),
        f"{written('x#', '*', 8)} <= ({written('x#', count=8)}/8)^8",
        f"{written('x#', '*', 8)} <= ({written('x#', count=8)}/9)^8",
    ),
    (f"{X} = 1", f"{SQUARES} >= 1/14", f"{SQUARES} > 1/14"),
    (f"{X} = 0", f"{written('exp(x#)')} >= 14", f"{written('exp(x#)')} >= 14.01"),
    ("", f"abs({X}) <= {written('abs(x#)')}", f"abs({X}) >= {written('abs(x#)')}"),
    (written("x# >= 0", " and "), f"{X}/14 >= {PRODUCT}^(1/14)", f"{X}/15 >= {PRODUCT}^(1/14)"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("assumption", "true", "false"), NEIGHBOURS, ids=range(len(NEIGHBOURS)))
def test_a_claim_is_proved_and_its_neighbour_refuted(assumption, true, false):
    assume = [assumption] if assumption else []
    assert mf.prove(true, assume=assume, timeout=60).verdict == "proved"
    assert mf.prove(false, assume=assume, timeout=60).verdict == "refuted"


def harmonic(count):
    i = var("i")
    return make("sum", ONE, num(count), lam(i, make("div", ONE, i)))


@pytest.mark.parametrize("count", [1, 16, 17, 18, 24, 25, 64, 73, 301, 700, 701, 721])
def test_every_term_is_counted_once(count):
    with allowance():
        value = exact(Evaluator().simplified(harmonic(count)))
    assert value == sum(Fraction(1, i) for i in range(1, count + 1))


def test_a_fold_past_the_limit_is_left_as_it_is():
    assert Evaluator().rewrite(harmonic(MAX_TERMS + 2)) is None


@pytest.mark.slow
def test_a_long_value_is_shown_as_a_decimal(capsys):
    main(["prove", "sum(i in 1..1000: 1/i) < 2"])
    assert "is about 7.48547086055" in capsys.readouterr().out
