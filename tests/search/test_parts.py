"""Claims made of smaller ones are split, or get new variables, and their false neighbours fail."""

from fractions import Fraction
from math import inf

import pytest
from support import PATIENCE

import metricfair_sym as mf
from metricfair_sym.kernel.terms import make, num, var
from metricfair_sym.search.core.links import groups_of, linked
from metricfair_sym.search.core.screen import infimum, seems_false, seems_true
from metricfair_sym.search.parts.shares import shared_out
from metricfair_sym.terms.pieces import factors, summands

POSITIVE = [f"{x} > 0" for x in "abcxyz"]
PAIRS = "(a + b)*(x + y)*(1/a + 9/b)*(1/x + 4/y)"
ROOTS = "(sqrt(a) + sqrt(b) + sqrt(c))*(x + y + z)"
SEQUENCES = "forall p q in 1..n -> real: sum(i in 1..n: p(i))^2*sum(i in 1..n: q(i))^2 <= "
SQUARES = "sum(i in 1..n: p(i)^2)*sum(i in 1..n: q(i)^2)"
MANY = [f"x{n}" for n in range(30)]

# A claim with a place for a part, a part that makes it true, one that makes it false, and facts.
CLAIMS = {
    "unequal_shares": (PAIRS + " >= {}", "144", "145", POSITIVE),
    "strict_with_room": (PAIRS + " > {}", "143", "144", POSITIVE),
    "strict_in_one_part": (
        "(a^2 + b^2 + {})*(x^2 + y^2)*(c^4 + z^4) > 8*a*b*x*y*c^2*z^2", "1", "0", POSITIVE,
    ),
    "irrational_shares": (
        ROOTS + " <= {}", "3*sqrt(2)", "1", [*POSITIVE, "a + b + c = 1", "x^2 + y^2 + z^2 = 2"],
    ),
    "quotient": ("(a + b)^2*(x + 2*y)^3/(a*b*x*y^2) >= {}", "108", "109", POSITIVE),
    "under_a_root": ("sqrt((a^2 + b^2)*(x^4 + y^4)) >= {}*sqrt(a*b)*x*y", "2", "2.1", POSITIVE),
    "factors_of_either_sign": (
        "(3*a + 4*b)*(5*x - 12*y) <= {}", "65", "64", ["a^2 + b^2 = 1", "x^2 + y^2 = 1"],
    ),
    "against_zero": ("(a^2 + b^2 - {}*a*b)*(x^4 + y^4 - x*y^3 - y*x^3) >= 0", "2", "3", []),
    "any_length": (SEQUENCES + "{}*" + SQUARES, "n^2", "n", ["whole(n)", "n >= 1"]),
    "facts_given_together": (
        "forall p q in 1..n -> real: (forall i in 1..n: p(i) > 0 and q(i) > 0) -> sum(i in 1..n: "
        "p(i))*sum(i in 1..n: 1/p(i))*sum(i in 1..n: q(i))*sum(i in 1..n: 1/q(i)) >= {}*n^4",
        "1", "2", ["whole(n)", "n >= 1"],
    ),
    "sign_from_a_total": (
        "forall p q in 1..n -> real: (forall i in 1..n: 3*p(i) <= sum(j in 1..n: p(j))) and "
        "(forall i in 1..n: q(i) >= 0) -> sum(i in 1..n: p(i))*sum(i in 1..n: 2*q(i)) <= "
        "{}*sum(i in 1..n: abs(p(i)))*sum(i in 1..n: q(i)^2 + 1)",
        "1", "1/100", ["whole(n)", "n >= 4"],
    ),
    "moved_constant": ("2*" + PAIRS + " - {} >= 1", "287", "400", POSITIVE),
    "common_variable": (
        "c*(a^2 + b^2) + c*(x^3 + y^3 + z^3) >= 2*a*b*c + {}*c*x*y*z", "3", "4", POSITIVE,
    ),
    "two_inductions": (
        "2^n*3^m >= (n + 1)*({}*m + 1)", "2", "3", ["whole(n)", "n >= 0", "whole(m)", "m >= 0"],
    ),
    "many_summands": (
        " + ".join(f"{x} + {(n % 3 + 1) ** 2}/{x}" for n, x in enumerate(MANY)) + " >= {}",
        "120", "1000", [f"{x} > 0" for x in MANY],
    ),
    "many_factors": (
        "*".join(f"({x} + 1/{x})" for x in MANY[:8]) + " >= {}",
        "256", "257", [f"{x} > 0" for x in MANY[:8]],
    ),
    "least_of_two": (
        "min((a + b)^2, x^3 + y^3 + z^3) >= min(4*a*b, {}*x*y*z)", "3", "4", POSITIVE,
    ),
    "under_a_logarithm": (f"log({PAIRS})" + " >= log({})", "144", "145", POSITIVE),
    "parts_that_repeat": (
        "(a^2 + 1)^5 + (b^2 + 1)^5 >= {}*(a^2 + 1)^3*(b^2 + 1)^2 + (b^2 + 1)^3*(a^2 + 1)^2",
        "1", "1.1", [],
    ),
    "reciprocals": ("1/a^5 + 1/b^5 + 3/c^5 >= {}/(a*b*c^3)", "5", "6", POSITIVE),
    "products": ("(a*x)^3 + (b*y)^3 + (c*z)^3 >= {}*a*b*c*x*y*z", "3", "4", POSITIVE),
    "logarithms": (
        "log(a)^2 + log(b)^2 + log(a*b*c^3)^2 >= {}", "36/17", "30", [*POSITIVE, "a*b*c = exp(2)"],
    ),
    "whole_expression": (
        "prod(j in 1..n^2: j) >= {}*n^4", "1", "2", ["whole(n)", "n >= 0", "n^2 >= 4"],
    ),
}  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize("name", CLAIMS)
def test_a_claim_is_proved_and_its_false_neighbour_is_refuted(name):
    claim, true, false, facts = CLAIMS[name]
    assert mf.prove(claim.format(true), assume=facts, timeout=PATIENCE).verdict == "proved"
    assert mf.prove(claim.format(false), assume=facts, timeout=PATIENCE).verdict == "refuted"


@pytest.mark.slow
def test_two_negative_sides_are_not_multiplied():
    claim = "(a - 1 - a^2)*(x - 1 - x^2) <= (a^2 + b^2)*(x^2 + y^2)"
    assert mf.prove(claim, timeout=PATIENCE).verdict == "refuted"


@pytest.mark.slow
def test_a_sheet_counts_the_work_for_each_part(check):
    (result,) = check("""allow products 1
        exercise two fix x y : real show 0 = 0 proof have x^2 + y^2 + 2 - 2*x - 2*y >= 0 qed""")
    assert "2 products" in result.steps[0].message


x, y, z = map(var, "xyz")


def test_a_term_is_read_as_weighted_pieces():
    half = make("div", make("sub", x, make("mul", num(3), y)), num(2))
    assert list(summands(half)) == [(x, Fraction(1, 2)), (y, Fraction(-3, 2))]
    root = make("sqrt", make("div", x, y))
    assert list(factors(root, lambda _: True)) == [(x, Fraction(1, 2)), (y, Fraction(-1, 2))]
    assert list(factors(root, lambda _: False)) == [(root, 1)]


def test_a_chain_of_links_makes_one_group():
    assert groups_of([[x], [y], [z, x]]) == {x: {x, z}, y: {y}, z: {x, z}}


def test_a_constant_is_shared_out_in_simple_numbers():
    most = {"a": 9.0000000001, "b": 4.0000000002}
    assert shared_out(36, "ab", most, [], product=True) == [num(9), num(4)]
    assert shared_out(22, "aba", most, [], product=False) == [num(9), num(4), num(9)]
    assert shared_out(37, "ab", most, [], product=True) is None


def test_floats_find_an_infimum_and_screen_a_claim():
    facts, term = (make("lt", num(0), x),), make("add", x, make("div", num(2), x))
    assert infimum(facts, term) == pytest.approx(8**0.5, rel=1e-9)
    assert seems_true(facts, make("le", num(2), term))
    assert not seems_true(facts, make("le", num(3), term))
    assert not seems_true([*facts, make("lt", x, num(0))], make("le", num(2), term))


def test_a_claim_seems_false_only_at_a_point_that_meets_the_facts():
    positive, term = make("lt", num(0), x), make("add", x, make("div", num(1), x))
    assert seems_false([positive], make("le", num(3), term))
    assert not seems_false([positive], make("le", num(2), term))
    assert not seems_false([positive, make("lt", x, num(0))], make("le", num(3), term))


def test_facts_are_linked_through_others():
    far, near, apart = make("le", y, z), make("le", x, y), make("le", var("w"), num(1))
    assert linked([far, apart, near], [x]) == [far, near]


def test_a_polynomial_of_low_degree_is_left_to_the_products():
    result = mf.prove("x*y + 3*y^2 + 3 <= x*y + 4*y^2 + 4", timeout=PATIENCE)
    assert (result.verdict, result.found_by) == ("proved", "products (HiGHS)")


def test_a_total_far_below_the_infima_leaves_each_share_below_its_own():
    most = {"a": -0.125, "b": 2.5}
    for total in -1e12, -inf:
        assert shared_out(total, "ab", most, [], product=False) == [num(-1), num(0)]


@pytest.mark.slow
@pytest.mark.parametrize(
    "claim",
    [
        "a^4 + b^4 - a*b + x^4 + y^4 - x*y >= -exp(1000)",
        "a^4 + b^4 - a*b + x^4 + y^4 - x*y >= -10^12",
        "a^4 + b^4 - a*b + x^4 + y^4 - x*y >= -10^400",
        "(a^2 + b^2 + 1)*(x^4 + y^4 + 1)*exp(1001) >= (a^2 + b^2)*(x^4 + y^4)*exp(1000)",
    ],
)
def test_a_constant_may_dwarf_the_parts(claim):
    assert mf.prove(claim, timeout=PATIENCE).verdict == "proved"


@pytest.mark.slow
def test_a_sum_that_shares_its_parts_is_not_written_out(check):
    doubled = "twice(" * 40 + "x^2 + y^2" + ")" * 40
    (result,) = check(f"""def twice(u) = u + u
        lemma shared fix x y z w : real show {doubled} + z^4 + w^4 >= 2*z^2*w^2""")
    assert result.verdict == "proved"


@pytest.mark.slow
def test_a_new_variable_may_stand_for_entries_of_a_sequence():
    u, v, w = "(p(1)^2 + p(2))", "(x + y + z)", "(z + 2*y + 3*x)"
    claim = f"forall p in 1..2 -> real: {u}^2 + {u}^4 + {v}^4 + {w}^4 + 1 >= 4*{u}*{v}*{w}"
    assert mf.prove(claim, timeout=PATIENCE).verdict == "proved"
