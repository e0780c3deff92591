"""Claims with several roots: each is proved by fitted weights, and a sharper one never is."""

import time

import numpy
import pytest
from support import PATIENCE, prove

from metricfair_sym.kernel.limits import Rejected
from metricfair_sym.kernel.terms import ONE, ZERO, make, num, var
from metricfair_sym.search import prover
from metricfair_sym.search.core.context import Context, Search
from metricfair_sym.search.radicals.deduction import Deduction
from metricfair_sym.search.radicals.divisors import PowersOfSums
from metricfair_sym.search.radicals.means import Triple, holder
from metricfair_sym.search.radicals.method import by_weights
from metricfair_sym.search.radicals.relaxation import within_gap
from metricfair_sym.search.radicals.sampled import SampledClaim
from metricfair_sym.search.radicals.summands import summands_of
from metricfair_sym.search.radicals.weights import Fit, Orbit
from metricfair_sym.search.schedule import SCHEDULE
from metricfair_sym.tactics.smt import Z3
from metricfair_sym.terms.formulas import gap_of
from metricfair_sym.terms.nests import nested
from metricfair_sym.terms.pieces import sum_of

POSITIVE = "a > 0; b > 0; c > 0"


def cyclic(term):
    turns = [str.maketrans("abc", order) for order in ("abc", "bca", "cab")]
    return " + ".join(term.translate(each) for each in turns)


# A claim with a gap in it, what makes it true, what makes it false, and its assumptions.
CLAIMS = {
    "large side": (cyclic("a/sqrt(a^2 + 15*b*c)") + " >= {}", "3/4", "0.7501", POSITIVE),
    "irrational bound": (cyclic("sqrt(a/(a + b))") + " <= {}/sqrt(2)", "3", "2.999", POSITIVE),
    "strict": (cyclic("sqrt(a/(b + c))") + " > {}", "2", "2.01", POSITIVE),
    "cube roots": (cyclic("(2*a/(b + c))^(2/3)") + " >= {}", "3", "3.001", POSITIVE),
    "fixed product": (
        cyclic("a/sqrt(7 + b + c)") + " >= {}",
        "1",
        "1.001",
        f"{POSITIVE}; a*b*c = 1",
    ),
    "both sides": (
        cyclic("sqrt(a^4 + a^2*b^2 + b^4)") + " >= " + cyclic("a*sqrt({0}*a^2 + b*c)"),
        "2",
        "2.001",
        POSITIVE,
    ),
    "within a divisor": (
        cyclic("a/(a + sqrt((a + b)*(a + c)))") + " <= {}",
        "1",
        "0.999",
        POSITIVE,
    ),
    "factor of either sign": (
        cyclic("(a^2 - {0}*b*c)*sqrt(b + c)") + " >= 0",
        "1",
        "1.001",
        POSITIVE,
    ),
    "no symmetry": (
        "sqrt(a + b) + 2*sqrt(b + c) + 3*sqrt(c + a + 5*b) + sqrt(a) <= sqrt({}*(3*a + 7*b + 2*c))",
        "15",
        "12",
        POSITIVE,
    ),
    "a root that vanishes": (
        cyclic("sqrt(2*a + b*c)") + " >= {} + " + cyclic("sqrt(a*b)"),
        "2",
        "2.001",
        f"{POSITIVE}; a + b + c = 2",
    ),
    "variables of either sign": (
        cyclic("sqrt(a^2 + (4 - b)^2)") + " >= {}*sqrt(2)",
        "6",
        "6.001",
        "a < 100",
    ),
    "a root within a root": (
        cyclic("sqrt(2*a + sqrt(b*c))") + " <= sqrt({}*(a + b + c))",
        "9",
        "8.99",
        POSITIVE,
    ),
    "a power of a sum": (
        cyclic("1/(a + b + 2*sqrt(a + c))^3") + " <= {}*(a + b + c)/((a + b)*(b + c)*(c + a))",
        "2/27",
        "0.074",
        POSITIVE,
    ),
    "equality at a zero": (
        cyclic("sqrt(a^2 + b*c)") + " <= {}*(a + b + c)",
        "3/2",
        "1.499",
        "a >= 0; b >= 0; c >= 0",
    ),
}


def result(name, position):
    claim, *values, assumptions = CLAIMS[name]
    return prove(claim.format(values[position]), *assumptions.split(";"))


@pytest.mark.slow
@pytest.mark.parametrize("name", CLAIMS)
def test_weights_are_found(name):
    found = result(name, 0)
    assert (found.verdict, found.found_by) == ("proved", "weights (NumPy)")


@pytest.mark.slow
@pytest.mark.parametrize("name", CLAIMS)
def test_a_sharper_claim_is_refuted(name):
    assert result(name, 1).verdict == "refuted"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("max(a/b, max(b/c, c/a)) + sqrt(3*a*b*c/(a^3 + b^3 + c^3)) >= 3/2", "proved"),
        ("min(sqrt(a + b), min(sqrt(b + c), sqrt(c + a))) <= sqrt(2/3*(a + b + c))", "proved"),
        ("max(sqrt(a + b), max(sqrt(b + c), sqrt(c + a))) <= sqrt(2/3*(a + b + c))", "refuted"),
    ],
)
def test_an_extreme_is_compared_with_the_mean(claim, verdict):
    assert prove(claim, *POSITIVE.split(";")).verdict == verdict


x, y, z = LETTERS = var("x"), var("y"), var("z")
SIGNS = [make("lt", ZERO, each) for each in LETTERS]


@pytest.fixture
def context():
    search = Search({}, time.monotonic() + PATIENCE, Z3(), prover.prove, SCHEDULE)
    yield Context(search).assume(*SIGNS)
    search.z3.close()
    search.adviser.close()


def test_a_false_claim_is_declined(context):
    roots = make("add", make("sqrt", x), make("sqrt", y))
    assert by_weights(context, make("le", roots, make("sqrt", make("add", x, y)))) is None


@pytest.mark.slow
def test_sides_that_agree_wherever_the_facts_hold_are_not_apart(context):
    goal = make("lt", make("sqrt", x), make("sqrt", y))
    assert by_weights(context.assume(make("eq", x, y)), goal) is None


def test_z3_takes_an_endless_deadline(context):
    assert context.search.z3.check([], 1000, float("inf")) == "sat"


def test_holder_needs_terms_that_match(context):
    with pytest.raises(Rejected):
        holder(Deduction(context), 2, [Triple(make("sqrt", x), ONE, y), Triple(y, y, y)])


def test_a_symmetry_must_keep_the_facts():
    summands = [(make("sqrt", each), 1) for each in LETTERS]
    assert len(SampledClaim(summands, SIGNS).symmetries) == 6
    assert len(SampledClaim(summands, [*SIGNS, make("le", x, num(1))]).symmetries) == 2


@pytest.mark.slow
def test_an_equation_between_constants_may_be_among_the_facts():
    claim = cyclic("sqrt(a/(b + c))") + " > 2"
    assert prove(claim, *POSITIVE.split(";"), "sqrt(4) = 2").verdict == "proved"


def test_a_sum_that_vanishes_at_the_tightest_point_is_not_bounded_by_its_parts(context):
    roots = [make("sqrt", each) for each in LETTERS]
    power = make("pow", sum_of(zip(roots, (1, -2, 1), strict=True)), num(4))
    mean = make("mul", num(2), make("sqrt", make("mul", x, y)))
    goal = make("le", mean, nested("add", [power, x, y]))
    sampled = SampledClaim(summands_of(gap_of(goal)), SIGNS)
    with numpy.errstate(all="ignore"):
        assert list(PowersOfSums(context, goal, sampled).fits()) == []


def test_a_radical_with_no_value_in_floats_is_an_orbit_of_its_own():
    sampled = SampledClaim([(make("sqrt", each), 1) for each in LETTERS], SIGNS)
    lost, kept = make("sqrt", make("neg", x)), make("sqrt", y)
    assert [*Orbit(sampled, lost, [lost, kept]).members] == [lost]


def test_fits_are_joined_without_trying_every_choice():
    def fit(*shares):
        return Fit({}, numpy.array(shares))

    left, right, wide = fit(0.7, 0.2), fit(0.2, 0.7), fit(0.9, 0.9)
    first, second = within_gap([[wide, left, right], [left, right]])
    assert first is left and second is right
    assert within_gap([[left], []]) is None
    assert within_gap([[wide] * 40] * 9) is None
    assert within_gap([[fit(0.21, 0.02), fit(0.02, 0.21)] * 20] * 9) is None
