"""The definitions of `import "probability"`, at values worked out by hand."""

import pytest

TABLES = """
import "probability"

def coin(t : real) = fun i in 1..2: if i = 1 then t else 1 - t
def outcome = fun i in 1..2: i
def noise = fun i in 1..2: fun j in 1..2: if i = j then 3/4 else 1/4
"""

TRUE = [
    "dist(2, coin(0)) and not dist(2, coin(2)) and not dist(2, outcome)",
    "uniform(4)(3) = 1/4",
    "event(coin(1)) and not event(coin(1/2))",
    "Pr(coin(1/3), coin(0)) = 2/3",
    "expectation(coin(1/3), outcome) = 5/3",
    "variance(coin(1/3), outcome) = 2/9",
    "markov_kernel(noise)",
    "push(coin(1/3), noise)(1) = 5/12",
    "product(coin(1/3), coin(1/4))(1, 2) = 1/4",
    "joint(coin(1/3), noise)(2, 1) = 1/6 and joint_dist(joint(coin(1/3), noise))",
    "abs_continuous(coin(0), coin(1/2)) and not abs_continuous(coin(1/2), coin(0))",
    "entropy(coin(0)) = 0",
    "entropy(coin(1/2)) = log(2)",
    "tv(coin(1/4), coin(1)) = 3/4",
    "kl(coin(0), coin(1/2)) = log(2)",
    "kl(coin(0), coin(0)) = 0",
    "chi_square(coin(1/2), coin(1/4)) = 1/3",
    "chi_square(coin(0), coin(0)) = 0",
    "hellinger(coin(0), coin(1)) = 1",
    "hellinger_squared(coin(9/25), coin(1)) = 2/5",
    "renyi(coin(1/2), coin(1/4), 2) = log(4/3)",
    "renyi(coin(0), coin(0), 2) = 0",
    "renyi(coin(1/4), coin(1), 1/2) = log(4)",
    "hockey_stick(coin(3/4), coin(1/4), log(2)) = 1/4",
    "pure_dp(coin(0), coin(1/2), log(2)) and not pure_dp(coin(1/2), coin(0), log(2))",
    "dp(coin(3/4), coin(1/4), log(2), 1/4) and not dp(coin(3/4), coin(1/4), log(2), 1/5)",
    "joint_dp(joint(coin(1), noise), joint(coin(1/2), noise), 0, 1/2)",
    "not joint_dp(joint(coin(1), noise), joint(coin(1/2), noise), 0, 2/5)",
]

WITHOUT_A_VALUE = [
    "kl(coin(1/2), coin(0))",
    "chi_square(coin(1/2), coin(0))",
    "renyi(coin(1/2), coin(0), 2)",
    "renyi(coin(1), coin(0), 1/2)",
    "renyi(coin(1/2), coin(1/4), 1)",
]


def verdict(check, claim):
    return check(f"{TABLES}\nlemma claim\n  show {claim}\n")["claim"].verdict


@pytest.mark.slow
@pytest.mark.parametrize("claim", TRUE)
def test_a_definition_has_its_textbook_value(check, claim):
    assert verdict(check, claim) == "proved"


@pytest.mark.parametrize("term", WITHOUT_A_VALUE)
def test_a_claim_about_a_divergence_with_no_value_is_undefined(check, term):
    assert verdict(check, f"{term} >= 0") == "undefined"
