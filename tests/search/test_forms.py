"""A claim in exp and log is proved in whichever form it is written, and no near miss is."""

import pytest
from support import prove

from metricfair_sym.kernel.terms import make, num
from metricfair_sym.terms.evaluate import exact

pytestmark = pytest.mark.slow


def asinh(x):
    return f"log({x} + sqrt(({x})^2 + 1))"


def acosh(x):
    return f"log({x} + sqrt(({x})^2 - 1))"


LOSS = "eps*sqrt(2*k*log(1/delta))"
PRIVATE = f"0 < eps <= 1 and k >= 1 and 0 < delta <= 1/3 and 2*{LOSS} <= 1"
COSH_OF_SUM = "x*y + sqrt((x^2 - 1)*(y^2 - 1))"

# Each has what is assumed, a claim with a gap, what makes it true, and what makes it false.
IDENTITIES = {
    "half_sums": ("", "cosh(u) - cosh(v) = 2*sinh((u + v)/2)*sinh(({})/2)", "u - v", "v - u"),
    "double_asinh": ("", f"2*{asinh('x')} = {asinh('2*{0}*sqrt(1 + x^2)')}", "x", "abs(x)"),
    "acosh_of_two": (
        "x >= 1 and y >= 1",
        f"{acosh('x')} {{}} {acosh('y')} = {acosh(COSH_OF_SUM)}",
        "+",
        "-",
    ),
}
IMPLICIT = {
    "square_root": ("x > 0 and y >= 0 and y*y = 1 + x^2", "log(x + y) < {}", "x", "x/2"),
    "negative_root": ("x > 0 and y < 0 and y^2 - x^2 = 1", "log(x - y) {} x", "<", ">"),
    "logarithm": ("x > 0 and exp(y) = 1 + x", "{}*x/(2 + x) < y", "2", "2.1"),
}
ABSTRACTED = {
    "composition": (PRIVATE, f"{LOSS} + k*eps*(exp(eps) - 1) <= {{}}*{LOSS}", "2", "1.1"),
    "composition_by_its_total": (
        "0 < e < 1 and k >= 1 and 0 < delta <= 1/4 and eps = e/(3*sqrt(2*k*log(1/delta)))",
        f"{LOSS} + k*eps*(exp(eps) - 1) <= e/{{}}",
        "2",
        "3",
    ),
    "either_side": ("a > 0 and b > 0", "{}*a*log(1 + b) <= sinh(a*b)", "1", "1.01"),
    "order": (
        "a >= b >= c > 0 and {}",
        "(a - b)*a^t + (b - c)*b^t >= (a - c)*c^t",
        "t > 0",
        "t < 0",
    ),
}
CLAIMS = IDENTITIES | IMPLICIT | ABSTRACTED


def stated(name, *, true):
    assumption, claim, right, wrong = CLAIMS[name]
    return [each.format(right if true else wrong) for each in (claim, assumption) if each]


@pytest.mark.parametrize("name", CLAIMS)
def test_a_true_claim_is_proved(name):
    assert prove(*stated(name, true=True)).verdict == "proved"


@pytest.mark.parametrize("name", CLAIMS)
def test_a_near_miss_is_refuted(name):
    assert prove(*stated(name, true=False)).verdict == "refuted"


@pytest.mark.parametrize(
    ("name", "method"), [("half_sums", "normal form"), ("composition", "abstraction")]
)
def test_the_method_is_named(name, method):
    assert prove(*stated(name, true=True)).found_by == method


def test_a_high_power_of_an_irrational_is_not_multiplied_out():
    base = make("add", num(1), make("sqrt", num(2)))
    assert exact(make("pow", base, num(20_000))) is None
    assert exact(make("pow", num(2), num(1000))) == 2**1000
