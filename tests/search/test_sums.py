"""Claims about sums of any length are proved by a bound on each term, with no hints."""

import pytest

NAMES = """fix n m : nat, p q : 1..n -> prob, x y : 1..n -> real, K : 1..n -> 1..m -> prob
  fix c t : real"""
WEIGHTS = "sum(i in 1..n: p(i)) = 1"
PAIR = f"{WEIGHTS} and sum(i in 1..n: q(i)) = 1 and (forall i in 1..n: p(i) > 0 and q(i) > 0)"
ROWS = "(forall i in 1..n: sum(j in 1..m: K(i, j)) = 1)"
MEAN = "sum(j in 1..n: p(j)*x(j))"
PUSHED = "sum(i in 1..n: p(i)*K(i, j))", "sum(i in 1..n: q(i)*K(i, j))"

TRUE = {
    "sum_as_a_constant": (WEIGHTS, f"sum(i in 1..n: p(i)*(x(i) - {MEAN})) = 0"),
    "sum_as_a_divisor": ("n >= 1", "sum(i in 1..n: exp(x(i))/sum(j in 1..n: exp(x(j)))) = 1"),
    "exchange": (f"{WEIGHTS} and {ROWS}", f"sum(j in 1..m: {PUSHED[0]}) = 1"),
    "tangent": (
        PAIR,
        f"{MEAN} <= sum(i in 1..n: p(i)*log(p(i)/q(i))) + log(sum(i in 1..n: q(i)*exp(x(i))))",
    ),
    "two_indices": (
        "forall i in 1..n: x(i) > 0",
        "n^2 <= sum(i in 1..n: x(i))*sum(i in 1..n: 1/x(i))",
    ),
    "divisor_that_may_vanish": (
        "n >= 0",
        """sqrt(sum(i in 1..n: (x(i) + y(i))^2))
          <= sqrt(sum(i in 1..n: x(i)^2)) + sqrt(sum(i in 1..n: y(i)^2))""",
    ),
    "chord": (
        f"{WEIGHTS} and {MEAN} = 0 and (forall i in 1..n: abs(x(i)) <= 1)",
        "sum(i in 1..n: p(i)*exp(t*x(i))) <= exp(t^2/2)",
    ),
    "columns": (
        f"{ROWS} and sum(i in 1..n: max(0, p(i) - exp(t)*q(i))) <= c",
        f"sum(j in 1..m: max(0, {PUSHED[0]} - exp(t)*{PUSHED[1]})) <= c",
    ),
    "positive_by_its_weights": (f"{WEIGHTS} and (forall i in 1..n: x(i) > 0)", f"{MEAN} > 0"),
    "strict": (f"{WEIGHTS} and (forall i in 1..n: x(i) < c)", f"{MEAN} < c"),
    "tangent_at_the_mean": (
        "n >= 2 and c = sum(i in 1..n: x(i)) and (forall i in 1..n: x(i) > 0)",
        "sum(i in 1..n: x(i)/(c - x(i))) >= n/(n - 1)",
    ),
    "tangent_at_a_given_mean": (
        "n >= 2 and sum(i in 1..n: x(i)) = 1 and (forall i in 1..n: x(i) > 0)",
        "sum(i in 1..n: x(i)/(3 - x(i))) >= n/(3*n - 1)",
    ),
    "tangent_at_a_mean_of_squares": (
        "n >= 1 and c = sum(i in 1..n: x(i)^2) and c > 0",
        "sum(i in 1..n: x(i)^4/(c + x(i)^2)) >= c/(n + 1)",
    ),
    "induction_on_a_square": ("t >= 0", "(1 + 2*t)^(n^2) >= 1 + 2*t*n^2"),
    "induction_on_a_square_in_a_higher_power": ("n^2 >= 6", "prod(j in 1..n^2: j) >= 5*n^4"),
    "maximum": (WEIGHTS, f"{MEAN} <= max(i in 1..n: x(i))"),
}
FALSE = {
    "no_total": ("n >= 1", f"exp({MEAN}) <= sum(i in 1..n: p(i)*exp(x(i)))"),
    "no_rows": ("n >= 1", f"sum(j in 1..m: {PUSHED[0]}) <= sum(i in 1..n: p(i))"),
    "beyond_the_tangent": (
        "n >= 2 and c = sum(i in 1..n: x(i)) and (forall i in 1..n: x(i) > 0)",
        "sum(i in 1..n: x(i)/(c - x(i))) > n/(n - 1)",
    ),
    "only_term": (
        "c = sum(i in 1..n: x(i)) and (forall i in 1..n: x(i) > 0)",
        "forall i in 1..n: x(i) < c",
    ),
    "empty_range": ("forall i in 1..n: x(i) > 0", "sum(i in 1..n: x(i)) > 0"),
}


def lemma(assumption, claim):
    return f"lemma claim\n  {NAMES}\n  assume {assumption}\n  show {claim}\n"


@pytest.mark.slow
@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_proved(name, command, write):
    (result,) = command("check", "--no-save", "--json", write(lemma(*TRUE[name]))).json["results"]
    assert result["verdict"] == "proved"


@pytest.mark.slow
@pytest.mark.parametrize("name", FALSE)
def test_a_claim_without_its_assumption_is_refuted(name, command, write):
    (result,) = command("check", "--no-save", "--json", write(lemma(*FALSE[name]))).json["results"]
    assert result["verdict"] == "refuted"
