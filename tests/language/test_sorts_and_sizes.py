"""Sorts with parameters, sizes left out, and sums under a condition."""

import pytest

import metricfair_sym as mf
from metricfair_sym.kernel.printing import show
from metricfair_sym.language.claims import ClaimReader
from metricfair_sym.language.modules import Loader
from metricfair_sym.language.source import Source

DEFINITIONS = """
def below(c x : real) = x < c
def big(c x : real) = log(x) > c
def simplex(n : nat, p : 1..n -> real) = (forall i in 1..n: p(i) >= 0) and sum(i in 1..n: p(i)) = 1
def inside(n : nat, p : simplex(n)) = forall i in 1..n: p(i) > 0
def under(n : nat, q p : 1..n -> real) = forall i in 1..n: p(i) <= q(i)
def mass(n : nat, p : simplex(n)) = sum(i in 1..n: p(i))
def gap(n : nat, p q : 1..n -> real) = sum(i in 1..n: abs(p(i) - q(i)))
def twice(n : nat, p : 1..n -> real) = 2*p
def tail(n : nat, p : 1..n + 1 -> real) = fun i in 1..n: p(i + 1)
def hits(n m : nat, f : 1..n -> 1..m) = n/m
def member(n : nat, A : 1..n -> individual, u : individual) = exists i in 1..n: A(i) = u
"""
FIXED = """lemma a
fix n m : nat, p q : simplex(n), r : simplex(m), K : 1..n -> simplex(m), s : nat -> real
fix longer : 1..n + 1 -> real, other : 1..1 + n -> real, z : 0..n -> real
fix f : 1..n -> 1..m, A : 1..m -> individual
"""


def last(text):
    return Loader().read(Source("mine", DEFINITIONS + text)).results[-1]


def claim(text):
    return last(f"{FIXED} show {text}").statement.args[2]


def test_the_kernel_has_the_statement_in_full():
    stated = last("""import "probability" lemma post_processing
      fix n m : nat, p q : dist(n), K : 1..n -> dist(m), eps delta : real
      assume dp(p, q, eps, delta)
      show dp(push(p, K), push(q, K), eps, delta)""")
    in_full = last("""import "probability" lemma post_processing
      fix n m : nat, p q : 1..n -> real, K : 1..n -> 1..m -> real, eps delta : real
      assume dist(n, p) assume dist(n, q) assume forall i in 1..n: dist(m, K(i))
      assume dp(n, p, q, eps, delta)
      show dp(m, push(n, m, p, K), push(n, m, q, K), eps, delta)""")
    assert stated.statement is in_full.statement


@pytest.mark.parametrize(
    ("short", "full"),
    [
        ("gap(p, s) = 0", "gap(n, p, s) = 0"),
        ("gap(longer, other) = 0", "gap(n + 1, longer, other) = 0"),
        ("gap(tail(longer), p) = 0", "gap(n, tail(n, longer), p) = 0"),
        ("mass(twice(2, p)) = 0", "mass(2, twice(2, p)) = 0"),
        ("twice(p, 1) = twice(p)(1)", "twice(n, p, 1) = twice(n, p)(1)"),
        ("hits(f) = 0", "hits(n, m, f) = 0"),
        ("forall u: member(A, u)", "forall u in individual: member(m, A, u)"),
        ("forall w in under(r): mass(w) = 1", "forall w in under(m, r): mass(m, w) = 1"),
        ("(p : simplex(m))", "simplex(m, p)"),
        ("forall n: mass(p) = n", "forall n': mass(n, p) = n'"),
        ("forall i: (K : 1..n -> simplex(i))", "forall i: forall i' in 1..n: simplex(i, K(i'))"),
    ],
)
def test_reads_as(short, full):
    assert claim(short) is claim(full)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gap(p, r) = 0", r"`p` makes `n` equal to `n`, but `r` has `1..m` in place of `1..n`"),
        ("mass(p + r) = 0", "the sizes disagree"),
        ("mass(z) = 0", r"`z` has `0..n` in place of `1..n`"),
        ("mass(s) = 0", r"do not settle `n`; in full this is `mass\(n, p\)`"),
        ("mass(fun i: if i <= n then p(i) else 0) = 0", "do not settle `n`"),
        ("mass(tail(p)) = 0", "do not settle `n`"),
        ("hits(n, f) = 0", "takes no such argument|needs 3 arguments"),
        ("gap(n, p) = 0", "needs 3 arguments: n, p, q; or, without the sizes, p, q"),
        ("gap(p, w) = 0", "`w` is not declared"),
        ("forall w in simplex: true", r"`simplex\(n\)`"),
        ("forall w in simplex(n, p): true", r"is written `simplex\(n\)`"),
        ("forall w in mass(n): true", "is not a sort"),
        ("forall g in below(1) -> real: true", "cannot stand before `->`"),
        ("sum(i in below(3): i) = 0", "a range such as"),
        ("max(i in 1..n if i > 1: p(i)) = 0", "only `sum` and `prod` take a condition"),
        ("forall x in below(1): true proof fix x : below(2) qed", r"not each `real` with `below"),
        ("forall x in below(1): true proof fix x : real qed", "not each `real`"),
    ],
)
def test_refused(text, cause):
    with pytest.raises(mf.InputError, match=cause):
        claim(text)


def test_a_premise_that_is_written_out_is_left_for_suppose():
    proof = last("lemma a show forall x: below(1, x) -> x < 2 proof fix x hole qed").proof
    assert show(next(proof.claims()).fact.formula) == "below(1, x) -> x < 2"


def test_a_citation_may_leave_out_the_sizes():
    cited = "lemma b fix k : nat, v w : simplex(k) show true "
    proof = last(f"{cited} {FIXED} show true proof have true by b(K(1)), b(n, p) qed").proof
    step = next(each for each in proof.claims() if each.by)
    assert [list(map(show, each.arguments)) for each in step.by] == [["m", "K(1)"], ["n", "p"]]


def test_sizes_follow_an_induction():
    steps = "induction n base have mass(p) = 1 step have mass(p) = 1"
    proof = last(f"lemma a fix n : nat, p : simplex(n) show true proof {steps} qed").proof
    written = [show(each.fact.formula) for each in proof.claims() if each.kind == "have"]
    assert written == ["mass(0, p) = 1", "mass(n + 1, p) = 1"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("fix n m : nat, K : 1..n -> simplex(m), i : 1..n show mass(K(i)) = 1", "proved"),
        ("fix n : nat, p : 1..n -> real show mass(p) = mass(p)", "undefined"),
        ("let f(x : below(2)) = x show f(1) = 1", "proved"),
        ("let f(x : below(2)) = x show f(3) = 3", "undefined"),
        ("show (fun x in below(2): x)(3) = 3", "undefined"),
        ("fix n : nat, p : inside(n) show (p : simplex(n))", "proved"),
        ("show forall x in big(0): x > 1", "proved"),
        ("show forall x in big(1/0): false", "undefined"),
        ("show forall x in below(1/0): true", "undefined"),
        ("show exists x in below(0): x > 0", "refuted"),
        ("show sum(i in 1..3, j in 1..3 if i != j: 1/(i - j)^2) = 9/2", "proved"),
        ("show prod(i in 0..3 if i > 0: i) = 6", "proved"),
        ("fix x : below(1) assume h: x > 0 show true proof have x^2 < 1 by h qed", "proved"),
        ("show forall x y in below(1): x + y < 2 proof fix x y : below(1) qed", "proved"),
        ("fix c : real show exists x y in below(c): x < y proof take c - 2, c - 1 qed", "proved"),
        ("show exists x in below(0): x < 2 proof take 1 qed", "flawed"),
        ("show true proof obtain x in below(0) with h: x > -1 have x^2 < 1 by h qed", "proved"),
        ("fix n : nat, x : below(n) show x < n + 1 proof induction n qed", "proved"),
        ("fix x y : below(1) show max(x, y) < 1 proof wlog x <= y swapping x y qed", "proved"),
        (
            "fix n : nat, p q : simplex(n) show gap(p, q) = 0 expect refuted counterexample "
            "let n = 2 let p(i : 1..n) = 1/2 let q(i : 1..n) = i - 1",
            "refuted",
        ),
    ],
)
def test_verdict(check, text, verdict):
    assert check(f"{DEFINITIONS} lemma a {text}")["a"].verdict == verdict


@pytest.mark.slow
def test_values_are_held_to_the_sort(check):
    text = "lemma a fix x : below(0) show x < -1 expect refuted counterexample let x = 1"
    result = check(DEFINITIONS + text)["a"]
    assert result.verdict != "refuted"
    assert "below(0, x)" in result.message


@pytest.mark.slow
def test_a_missing_value_names_the_condition_of_the_sort(check):
    result = check(DEFINITIONS + "lemma a let f(x : below(2)) = x show f(3) = 3")["a"]
    assert result.failure.sides[0] == "it needs 3 < 2"


@pytest.mark.slow
def test_a_sort_that_is_given_adds_no_condition(check):
    text = "lemma a fix n : nat, p : inside(n) assume mass(p) > 0 show n >= 0"
    assert check(DEFINITIONS + text)["a"].conditions == []


def test_a_claim_has_the_sorts_of_the_library():
    short, full = [
        ClaimReader(functions=True).read(f"forall n in nat, p q in dist(n): {each} <= 1", "claim")
        for each in ("tv(p, q)", "tv(n, p, q)")
    ]
    assert short is full
