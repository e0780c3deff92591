"""Text means what it shows, or is refused with the cause."""

import sys
import unicodedata
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from oracle import quickly
from support import PATIENCE, prove

import metricfair_sym as mf
from metricfair_sym.kernel.meaning import NAME
from metricfair_sym.kernel.terms import make, num, var
from metricfair_sym.language.claims import ClaimReader
from metricfair_sym.language.modules import Loader
from metricfair_sym.language.source import Source
from metricfair_sym.language.spelling import plain_name


def read(claim, *assume):
    return ClaimReader().statement(claim, assume)[1]


def claim_of(text):
    return Loader().read(Source("mine", text)).results[-1].statement.args[2]


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("2ⁿ⁺¹ = 2ⁿ", "2^(n + 1) = 2^n"),
        ("2ⁿ ⁺ ¹ > 0", "2^(n + 1) > 0"),
        ("aᵇ = ab", "a^b = ab"),
        ("xʸ > x⁻ʸ", "x^y > x^(-y)"),
        ("x²ⁿ⁻¹ = x⁽ᵃ⁺ᵇ⁾ᶜ", "x^(2*n - 1) = x^((a + b)*c)"),
        ("eᵋ >= 1 + ε", "exp(epsilon) >= 1 + epsilon"),
        ("α + ϵ = alpha + epsilon", "alpha + epsilon = alpha + epsilon"),
        ("𝑥² >= 𝒜", "x^2 >= A"),
        ("x!=0 or i!=j or x^2!=2 or x-1!=0", "x ≠ 0 or i ≠ j or x^2 ≠ 2 or x - 1 ≠ 0"),
        ("5 != 120 and n!=0", "5 ≠ 120 and n ≠ 0"),
        ("forall i in 1.. .5: false", "forall i in 1..1/2: false"),
        ("e^x >= x^e", "exp(x) >= x^exp(1)"),
        ("a*e^(b*x) + c*e^(d*x) > 0", "a*exp(b*x) + c*exp(d*x) > 0"),
        ("e^x > 0 and forall e: e^x > 0", "exp(x) > 0 and forall e: e^x > 0"),
        ("sum(i in 1..n: e^i) > 0", "sum(i in 1..n: exp(i)) > 0"),
    ],
)
def test_reads_as(typed, plain):
    assert read(typed) is ClaimReader().read(plain, "claim")


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        ("xᵃᵇ > 0", "exponent `ᵃᵇ` is unclear"),
        ("xⁿ² > 0", "exponent `ⁿ²` is unclear"),
        ("x² ³ > 0", "is unclear"),
        ("x⁺ >= 0", "is unclear"),
        ("𝒜 = A", "would both be read as `A`"),
        ("ϕ = φ", "would both be read as `phi`"),
        ("pᵢ = π", "would both be read as `pi`"),
        ("ℓ = xˡ", "would both be read as `l`"),
        ("forall i in 1...5: false", "two dots"),
        ("forall i in 1…5: false", "two dots"),
        ("5!=120", "factorial"),
        ("0!=1", "factorial"),
        ("(2 + 3)!=120", "factorial"),
        ("x*3!=6*x", "factorial"),
        ("n!=120", "factorial"),
        ("n!= prod(i in 1..n: i)", "factorial"),
        ("n! > 0", "factorial"),
        ("max(x, 1,000) >= 1000", "comma"),
    ],
)
def test_refused(claim, cause):
    with pytest.raises(mf.InputError, match=cause):
        read(claim)


def test_spellings_are_compared_across_a_statement_and_no_further():
    with pytest.raises(mf.InputError, match="both be read"):
        read("𝒜 > 0", "A > 0")
    with pytest.raises(mf.InputError, match="both be read"):
        read(sympy.Symbol("𝒜") > 0, "A > 0")
    with pytest.raises(mf.InputError, match="both be read"):
        claim_of("def 𝒜 = 1  lemma a show A = 1")
    with pytest.raises(mf.InputError, match="both be read"):
        mf.compose("𝒜 & A", notion="additive")
    two = "lemma a fix 𝒜 : real show 𝒜 = 𝒜  lemma b fix A : real show A > 0"
    assert claim_of(two) is read("A > 0")


def test_no_raised_character_is_part_of_a_name():
    for letter in map(chr, range(sys.maxunicode)):
        if unicodedata.decomposition(letter).startswith("<super>"):
            assert not NAME.fullmatch(plain_name("x" + letter)), letter


@pytest.mark.parametrize(
    "claim",
    [
        "forall x: forall x: x = x'",
        "forall x: forall x: forall x': x = x'",
    ],
)
def test_no_name_is_captured(claim):
    assert prove(claim).verdict == "refuted"


def test_the_range_of_a_second_name_is_not_about_the_first():
    assert prove("forall i j in 1..i: j <= i", "i = 2").verdict == "refuted"


def test_a_primed_name_is_not_declared_by_hiding_another():
    with pytest.raises(mf.InputError, match="`x'` is not declared"):
        claim_of("lemma a fix x : real show forall x: x = x'")


@pytest.mark.parametrize(
    ("above", "typed", "plain"),
    [
        ("", "exists u v: u != v", "exists u v in real: u != v"),
        ('import "groups"', "exists u v: u != v", "exists u v in individual: u != v"),
        (
            "def f(C : classifier) = C",
            "forall u: exists v: u != v",
            "forall u in individual: exists v in individual: u != v",
        ),
        ('import "groups"', "exists u v: u != v and v > 0", "exists u v in real: u != v and v > 0"),
        ('import "groups"', "exists x: x = 1", "exists x in real: x = 1"),
        ('import "groups" def same(i, j) = i = j', "same(1, 1)", "same(1, 1)"),
    ],
)
def test_names_that_are_only_equated(above, typed, plain):
    assert claim_of(f"{above} lemma a show {typed}") is claim_of(f"{above} lemma a show {plain}")


def test_a_name_of_either_sort_needs_its_sort():
    with pytest.raises(mf.InputError, match="a number or an individual"):
        claim_of("lemma a fix C : classifier assume exists x y: x != y show true")


@pytest.mark.parametrize(
    ("claim", "assume", "verdict"),
    [
        ("e^x >= 1 + x", [], "proved"),
        ("p <= e^(2*eps)*q", ["p <= e^eps*r", "r <= e^eps*q"], "proved"),
        ("e^x >= 1 + x", ["0 < e < 1"], "refuted"),
        ("e > 0 -> e^x >= 1 + x", [], "refuted"),
        ("a^2 + b^2 + c^2 + d^2 + e^2 > 0", [], "refuted"),
        ("pi*(1 - pi) <= 1/4", [], "proved"),
        ("pi*(1 - pi) <= 1/5", ["0 <= pi <= 1"], "refuted"),
        ("e < 2", [], "refuted"),
        ("pi < 3", [], "refuted"),
        ("pᵢ > 3", [], "refuted"),
        (sympy.Symbol("e") > 2, [], "refuted"),
    ],
)
def test_e_and_pi(claim, assume, verdict):
    assert prove(claim, *assume).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "assume"),
    [("e > 2", []), ("π > 3", []), ("log(e) = 1", []), ("x > 2", ["x > e"]), ("x < inf", [])],
)
def test_it_asks_where_the_verdict_turns_on_the_reading(claim, assume):
    with pytest.raises(mf.InputError, match=r"Is `\w+` a variable"):
        prove(claim, *assume)


def test_e_in_a_file():
    assert claim_of("lemma a fix x : real show e^x > 0") is read("exp(x) > 0")
    assert claim_of("lemma a fix x e : real show e^x > 0").args[0].op == "pow"
    with pytest.raises(mf.InputError, match="`e` is not declared"):
        claim_of("lemma a fix d : real show d^2 + e^2 > 0")


def test_e_in_best():
    assert mf.best("c", "e^x <= c", assume="x <= 0", timeout=PATIENCE).best == 1
    assert mf.best("e", "x*(1 - x) <= e", timeout=PATIENCE).best == sympy.Rational(1, 4)
    with pytest.raises(mf.InputError, match="Is `e` a variable"):
        mf.best("c", "x*(e - x) <= c")


def test_e_in_compose():
    def verdict(claim, **distances):
        options = {"notion": "multiplicative", "timeout": PATIENCE}
        return mf.compose("A & B", distances=distances, claim=claim, **options).verdict

    assert verdict("log(e^d_A*e^d_B)") == "proved"
    assert verdict("e", A="e", B="e") == "refuted"
    with pytest.raises(mf.InputError, match="Is `e` a variable"):
        verdict("1", A="1/e", B="1/e")


# A random term, spelled with as few brackets as its notation allows, reads as that term.

_RAISE = str.maketrans("0123456789+-()nkxy", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿᵏˣʸ", " ")
_SIGNS = {
    "add": (1, [" + ", "+"]),
    "sub": (1, [" - ", "-", " − ", "–"]),
    "mul": (2, ["*", "·", " × ", "⋅"]),
    "div": (2, ["/", " ÷ "]),
}
_RELATIONS = {"le": ["<=", "≤", "⩽"], "gt": [">"], "ne": [" != ", "≠"], "eq": ["=", "=="]}
_NAMES = {"alpha1": ["alpha1", "α₁", "α1"], "x'": ["x'", "x′", "x’"]}
_terms = st.recursive(
    st.sampled_from([*map(var, ["x", "y", "n", "k", *_NAMES]), *map(num, [0, 1, 2, 10])]),
    lambda parts: st.one_of(
        st.builds(make, st.sampled_from([*_SIGNS, "pow", "pow", "max"]), parts, parts),
        st.builds(make, st.sampled_from(["neg", "abs", "sqrt", "log", "exp"]), parts),
    ),
    max_leaves=8,
)


def spelled(term, choose, tightness=0):
    op, args = term.op, term.args

    def part(at, tight=0):
        return spelled(args[at], choose, tight)

    if op == "num":
        binds = 2 if isinstance(term.data, Fraction) else 3 if term.data < 0 else 6
        text = str(term.data)
    elif op == "var":
        binds, text = 6, choose(_NAMES.get(term.data[0], [term.data[0]]))
    elif op in _SIGNS:
        binds, signs = _SIGNS[op]
        text = part(0, binds) + choose(signs) + part(1, binds + 1)
    elif op == "neg":
        binds, text = 3, choose("-−") + part(0, 3)
    elif op == "pow":
        exponent = part(1, 3)
        forms = ["^" + exponent, "**" + exponent]
        if set(plain := spelled(args[1], lambda each: each[0])) <= set("0123456789+-()nkxy "):
            forms += [plain.translate(_RAISE)] * 4
        binds, text = 4, part(0, 6) + choose(forms)
    elif op == "sqrt" and choose([True, False]):
        binds, text = 4, "√" + part(0, 4)
    elif op == "abs" and "|" not in (inside := part(0)) and choose([True, False]):
        binds, text = 6, f"|{inside}|"
    else:
        word = choose(["log", "ln"]) if op == "log" else op
        binds, text = 6, f"{word}({', '.join(map(part, range(len(args))))})"
    return text if binds >= tightness else f"({text})"


@pytest.mark.slow
@quickly(500)
@given(st.sampled_from(list(_RELATIONS)), _terms, _terms, st.randoms(use_true_random=False))
def test_a_random_term_in_each_notation(relation, left, right, random):
    signs = random.choice(_RELATIONS[relation])
    text = spelled(left, random.choice) + signs + spelled(right, random.choice)
    assert read(text) is make(relation, left, right), text
    in_a_file = f"lemma a fix x y n k alpha1 x' : real show {text}"
    assert claim_of(in_a_file) is make(relation, left, right), text


@pytest.mark.parametrize("order", [1, -1])
def test_a_result_may_take_the_name_of_a_shipped_one(check, order):
    items = ['import "theorem_10"', "lemma theorem_10_and show 1 < 2"][::order]
    report = check("\n".join([*items, "lemma b show 1 < 3 proof have 1 < 2 by theorem_10_and qed"]))
    assert [each.verdict for each in report] == ["proved", "proved"]
    (citation,) = next(report["b"].lemma.proof.claims()).by
    assert citation.source is report["theorem_10_and"].lemma


# A random call with its sizes left out reads as the call in full, or names the sizes that disagree.

_SIZED = """
def simplex(n : nat, p : 1..n -> real) = sum(i in 1..n: p(i)) = 1
def gap(n : nat, p q : 1..n -> real) = sum(i in 1..n: abs(p(i) - q(i)))
def through(n m : nat, p : simplex(n), K : 1..n -> 1..m -> real) =
  fun j in 1..m: sum(i in 1..n: p(i)*K(i, j))
def blend(t : prob, m : nat, p q : 1..m -> real) = t*p + (1 - t)*q
lemma a
  fix n m : nat, pn : simplex(n), pm : 1..m -> real
  fix Knn : 1..n -> simplex(n), Knm : 1..n -> simplex(m)
  fix Kmn : 1..m -> 1..n -> prob, Kmm : 1..m -> 1..m -> real
"""


def vector(size, choose, depth):
    """A list of this size, written with its sizes left out and in full."""
    other = choose("nm")
    leaves = [f"p{size}", f"K{other}{size}(1)", f"(fun n' in 1..{size}: n')"]
    if not depth:
        return [choose(leaves)] * 2
    p, q, r = [vector(each, choose, choose(range(depth))) for each in (size, size, other)]
    kernel = choose([f"K{other}{size}", f"(K{other}{size} + K{other}{size})/2"])
    form = choose(["({} + {})/2", "max({}, 1 - {})", "(if n < m then {} else {})"])
    return choose(
        [
            [form.format(*pair) for pair in zip(p, q, strict=True)],
            [f"sum(k in 1..{other} if k != 2: K{other}{size}(k)*{each})" for each in p],
            [f"through({r[0]}, {kernel})", f"through({other}, {size}, {r[1]}, {kernel})"],
            [f"blend(1/3, {p[0]}, {q[0]})", f"blend(1/3, {size}, {p[1]}, {q[1]})"],
        ]
    )


@pytest.mark.slow
@quickly(100)
@given(st.sampled_from(["nn", "mm", "nm"]), st.randoms(use_true_random=False))
def test_a_random_call_with_its_sizes_left_out(sizes, random):
    p, q = [vector(size, random.choice, 3) for size in sizes]
    short, full = f"gap({p[0]}, {q[0]})", f"gap({sizes[0]}, {p[1]}, {q[1]})"
    if sizes == "nm":
        with pytest.raises(mf.InputError, match="the sizes disagree"):
            claim_of(f"{_SIZED} show {short} = 0")
    else:
        assert claim_of(f"{_SIZED} show {short} = 0") is claim_of(f"{_SIZED} show {full} = 0")


@pytest.mark.slow
@quickly(100)
@given(
    st.sampled_from([("sum", 0), ("prod", 1)]), _terms, _terms, st.randoms(use_true_random=False)
)
def test_a_random_fold_under_conditions(fold, bound, item, random):
    (word, neutral), (a, t) = fold, [spelled(each, random.choice) for each in (bound, item)]
    typed = f"{word}(k in 1..n if k < {a}, y in 1..k if y ≠ k or x > 0: {t})"
    inside = f"{word}(y in 1..k: if y ≠ k or x > 0 then {t} else {neutral})"
    plain = f"{word}(k in 1..n: if k < {a} then {inside} else {neutral})"
    assert read(f"{typed} = 0") is read(f"{plain} = 0")
