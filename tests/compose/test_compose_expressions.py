"""Distances that are expressions in some symbols."""

import pytest

import metricfair_sym as mf


def compose(formula, a, b, notion="multiplicative", **options):
    return mf.compose(formula, notion=notion, distances={"A": a, "B": b}, **options)


@pytest.mark.parametrize(
    ("formula", "notion", "a", "b", "bound"),
    [
        ("A & B", "multiplicative", "log(k)", "eps", "log(k) + eps"),
        ("A | B", "multiplicative", "log(k)", "eps", "max(log(k), eps)"),
        ("A & B", "multiplicative", "eps - 5", "log(k)", "eps - 5 + log(k)"),
        ("A | B", "multiplicative", "log(k)", "2*log(k)", "2*log(k)"),
        ("A | B", "multiplicative", "eps + t", "eps", "eps + t"),
        ("A | B", "two-sided", "log(1 + t)", "sqrt(k)", "log(1 + t) + sqrt(k)"),
        ("A & B", "two-sided", "log(2) + eps", "eps", "2*eps + log(2)"),
        ("A & B", "additive", "eps - 5", "log(k)", "1 - (1 - (eps - 5))*(1 - log(k))"),
        ("A & B", "additive", "2*eps", "eps/2", "5/2*eps - eps^2"),
        ("A & ~B", "multiplicative", "log(k)", "log(m)", "inf"),
    ],
)
def test_the_bound_is_that_of_symbols(formula, notion, a, b, bound):
    result = compose(formula, a, b, notion)
    assert (result.verdict, result.tight, result.to_json()["bound"]) == ("proved", True, bound)


def test_the_certificate_is_about_the_distances_as_given(command):
    arguments = ["--distance", "A=log(k)", "--distance", "B=eps", "--certificate", "c.json"]
    found = command("compose", "A & B", "--notion", "multiplicative", *arguments, "--json").json
    assert "mult_pair(A_u, A_v, log(k))" in found["statement"]
    assert found["witness"]["A"] == {"u": "1", "v": "exp(-log(k))"}
    assert command("verify", "c.json").code == 0


@pytest.mark.parametrize(
    ("claim", "verdict"), [("log(k) + 2*eps", "proved"), ("max(log(k), eps)", "refuted")]
)
def test_a_claim_is_decided(claim, verdict):
    assert compose("A & B", "log(k)", "eps", claim=claim).verdict == verdict


def test_deltas_are_those_of_symbols():
    found = compose("A & B", "log(k)", "eps", deltas={"A": "s", "B": "t"}).to_json()
    assert (found["bound"], found["delta"]) == ("log(k) + eps", "s + t - s*t")


def test_a_distance_that_is_always_smaller_is_not_depended_on():
    assert compose("A | B", "log(2) + eps", "eps").depends_on == ["A"]


@pytest.mark.parametrize(
    ("formula", "notion"),
    [
        ("A & B & C & D & E & F & G & H & I | J", "additive"),
        ("A & B | A & C | D & E & F & G | H & I & J", "two-sided"),
    ],
)
def test_a_witness_that_is_too_long_to_list_exists(formula, notion):
    result = compose(formula, "log(k)", "eps - 5", notion)
    assert (result.verdict, result.tight, result.cases) == ("proved", True, [])
