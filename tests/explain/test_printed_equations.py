"""Each equation that an explanation prints is true as it stands, or says what it is given."""

import random
from functools import cache

import pytest
import sympy
from specimens import SPECIMENS, proved_specimen
from support import prove

from metricfair_sym.checking.results import Report
from metricfair_sym.explain.build import explain_report
from metricfair_sym.explain.passage import sentences_in
from metricfair_sym.kernel.terms import ZERO, Term, make, subterms
from metricfair_sym.report.explanation import plain

pytestmark = pytest.mark.slow

OPERATIONS = {
    "add": lambda *terms: sympy.Add(*terms),
    "sub": lambda a, b: a - b,
    "neg": lambda a: -a,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a / b,
}


@cache
def rational_function(term):
    """Whatever is not arithmetic is an unknown of its own."""
    if term.op == "num":
        return sympy.Rational(term.data)
    args = [rational_function(each) for each in term.args]
    if term.op in OPERATIONS:
        return OPERATIONS[term.op](*args)
    if term.op == "pow" and args[1].is_Integer:
        return args[0] ** args[1]
    return sympy.Symbol(f"{term.op} {term.data} {[sympy.expand(each) for each in args]}")


def follows(left, right, given=()):
    rest, *zeros = [rational_function(make("sub", *e)) for e in [(left, right), *given]]
    if not zeros:
        draw = random.Random(0).randrange
        point = {each: sympy.Integer(draw(10**9)) for each in sorted(rest.free_symbols, key=str)}
        return rest.xreplace(point) == 0
    rest, *zeros = [sympy.numer(sympy.cancel(each)) for each in (rest, *zeros)]
    unknowns = sorted(sympy.Tuple(rest, *zeros).free_symbols, key=str)
    return sympy.groebner(zeros, *unknowns, order="grevlex", domain="QQ").contains(rest)


def given_in(sentence):
    """The sides of the equations that are listed after the word "given"."""
    pieces = iter(sentence)
    any(isinstance(each, str) and each.lower().endswith("given ") for each in pieces)
    for each in pieces:
        if isinstance(each, Term) and each.op == "eq":
            yield each.args
        elif each not in (", ", " and "):
            return


def equation_in(sentence, claim):
    """The two sides that a sentence says are identical, if it does."""
    words = [each.lower().strip(" ,.") if isinstance(each, str) else each for each in sentence]
    if words[0] == "as one identity":
        return words[1].args
    if isinstance(words[0], Term) and words[0].op == "eq" and sentence[1] in (".", ", given "):
        return words[0].args
    if ending := [n for n, each in enumerate(words) if str(each).startswith("would be 0")]:
        return (words[ending[0] - 1], ZERO) if isinstance(words[ending[0] - 1], Term) else None
    if "the difference of the sides" not in words:
        return None
    fact = words[0] if isinstance(words[0], Term) else claim
    gap = make("sub", *(fact.args if fact.op in ("ge", "gt") else fact.args[::-1]))
    if "times" in words:
        gap = make("mul", gap, words[words.index("times") + 1])
    total = words[words.index("is") + 1]
    return (gap, total) if isinstance(total, Term) else None


def told(result):
    (explained,) = explain_report(Report([result]))
    return explained, list(sentences_in(explained.reasons))


def false_sentences(sentences, claim):
    stated = [(each, sides) for each in sentences if (sides := equation_in(each, claim))]
    return [plain(each) for each, sides in stated if not follows(*sides, given_in(each))]


def strangers(explained, sentences):
    """The free variables that are neither the author's nor introduced by a sentence."""
    terms = [piece for each in sentences for piece in each if isinstance(piece, Term)]
    parts = subterms(explained.statement, *terms)
    known = {*terms, *[each.args[0] for each in parts if each.op == "declare"]}
    return [each for each in parts if each.op == "var" and each not in known]


@pytest.mark.parametrize("method", SPECIMENS)
def test_what_is_shown_of_each_method_is_true(method):
    result = proved_specimen(method)
    explained, sentences = told(result)
    assert sentences
    assert false_sentences(sentences, explained.claim) == []
    assert strangers(explained, sentences) == []
    assert "#" not in "".join(map(plain, sentences)) + str(result.identities)
    draw = random.Random(0).randrange
    for each in result.identities:
        assert each.lhs != each.rhs
        point = {x: sympy.Rational(draw(1, 999), 97) for x in sorted(each.free_symbols, key=str)}
        left, right = [side.xreplace(point).evalf(50) for side in each.args]
        assert abs(left - right) <= 1e-30 * (1 + abs(left))


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("abs(x)*y <= 1", ["-1 <= x <= 0", "0 <= y <= 1"]),
        ("max(x, y)^2 >= x*y", ["0 <= x <= y"]),
        ("log(x + y) < x", ["x > 0", "y >= 0", "y*y = 1 + x^2"]),
        ("1/x^3 + 1/y^3 >= 1/(x^2*y) + 1/(x*y^2)", ["x > 0", "y > 0"]),
    ],
)
def test_an_argument_in_order_names_the_equations_that_it_needs(claim, assume):
    explained, sentences = told(prove(claim, *assume))
    assert any(equation_in(each, explained.claim) for each in sentences)
    assert false_sentences(sentences, explained.claim) == []


def test_a_divisor_keeps_its_exponent():
    _, sentences = told(prove("x^5/y^5 + y^5/x^5 >= 2", "x > 0", "y > 0"))
    divisors = plain(sentences[-1]).partition("dividing by")[2]
    assert "x^5" in divisors
    assert "y^5" in divisors
