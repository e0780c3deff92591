"""What each rule gives, and one rejection for each of its side conditions."""

import pytest
from kernel_builders import (
    HALF,
    P,
    doubling,
    every,
    f,
    i,
    p,
    q,
    r,
    rejected,
    some,
    step,
    summand,
    t,
    term,
    u,
    v,
    x,
    y,
    z,
)

from metricfair_sym.kernel.limits import MAX_PRECISION
from metricfair_sym.kernel.logic import clause
from metricfair_sym.kernel.rules import RULES, Step, steps_of
from metricfair_sym.kernel.terms import FALSE, ONE, REAL, TRUE, ZERO, apply, lam, make, num, var

TWO = num(2)
Px, Py = apply(P, x), apply(P, y)
LOOSE, SURFACE = make("bound", data=(0, REAL)), t("tanh", x)
NOT_CORE, WRONG_TYPE = "not a closed core term", "wrong type"
SQUARE, LOG = lam(x, t("mul", x, x)), lam(x, t("log", x))
ROOT = t("zero", 1, 2, lam(x, t("sub", t("div", 2, x), x)))
IF = t("if", p, x, y)
SAME = step("identity", x, x)
ALL_TO_ONE = step("instantiate", every(x, Px), y)
ONE_TO_SOME = step("instantiate", some(x, Px), y)


def no(formula):
    return t("not", formula)


def between(low, high, body):
    return every(z, t("implies", t("and", t("le", low, z), t("le", z, high)), body))


def mean_slope(rise, slope):
    equation = t("eq", rise, t("mul", slope, t("sub", y, x)))
    return some(z, t("and", t("lt", x, z), t("lt", z, y), equation))


def doubled(count, start):
    """`start`, doubled `count` times."""
    earlier = var("earlier", (REAL, REAL))
    twice = lam(y, lam(earlier, lam(z, apply(earlier, t("mul", 2, z)))))
    return t("recursion", count, start, lam(z, z), twice)


# Each is a rule with its arguments, and the clause that it gives.
ACCEPTED = [
    (
        ("recursion", doubled(x, y)),
        [
            t(
                "and",
                t("implies", t("lt", x, 1), t("eq", doubled(x, y), y)),
                t(
                    "implies",
                    t("le", 1, x),
                    t("eq", doubled(x, y), doubled(t("sub", x, 1), t("mul", 2, y))),
                ),
            )
        ],
    ),
    (("axiom", "exp_tangent", [y]), [t("le", t("add", 1, y), t("exp", y))]),
    (("lemma", doubling().statement, [y]), [t("lt", y, 1), t("le", 2, t("mul", 2, y))]),
    (("logic", [TRUE], []), [TRUE]),
    (("logic", [no(t("and", p, q)), p], []), [no(t("and", p, q)), p]),
    (("logic", [t("le", x, y), t("lt", y, x)], []), [t("le", x, y), t("lt", y, x)]),
    (
        ("logic", [t("implies", every(x, Px), some(x, Px))], [ALL_TO_ONE, ONE_TO_SOME]),
        [t("implies", every(x, Px), some(x, Px))],
    ),
    (("instantiate", every(x, Px), y), [no(every(x, Px)), Py]),
    (("instantiate", some(x, Px), y), [no(Py), some(x, Px)]),
    (("generalize", SAME, every(x, t("eq", x, x)), x), [every(x, t("eq", x, x))]),
    (
        ("generalize", step("instantiate", every(x, no(Px)), y), some(x, Px), y),
        [no(every(x, no(Px))), no(some(x, Px))],
    ),
    *[
        (("identity", left, right), [t("eq", left, right)])
        for left, right in [
            (u, u),
            (t("pow", t("neg", x), 2), t("mul", x, x)),
            (t("pow", x, 0), ONE),
            (t("pow", x, -1), t("div", 1, x)),
            (t("div", x, t("add", 1, 1)), t("mul", HALF, x)),
            (t("exp", t("add", x, y)), t("exp", t("add", y, x))),
            (t("sum", 1, x, lam(i, t("add", i, i))), t("sum", 1, x, lam(i, t("mul", 2, i)))),
        ]
    ],
    (("replace", P, x, y), [no(t("eq", x, y)), no(Px), Py]),
    (
        ("branch", IF),
        [t("and", t("implies", p, t("eq", IF, x)), t("or", p, t("eq", IF, y)))],
    ),
    (("arithmetic", [t("lt", x, x)], [summand(1, 1, 0)]), [t("le", x, x)]),
    (("arithmetic", [t("eq", 0, 1)], [summand(1, 1), summand(1, -1, 0)]), [no(t("eq", 0, 1))]),
    (
        ("arithmetic", [t("lt", t("mul", x, x), 0)], [summand(1, 1, 0), summand(1, x)]),
        [t("le", 0, t("mul", x, x))],
    ),
    (
        (
            "arithmetic",
            [no(t("eq", x, y)), t("le", x, y), t("le", y, x)],
            [summand(1, 1, 0), summand(1, 1, 1, 2)],
        ),
        [t("eq", x, y), t("lt", y, x), t("lt", x, y)],
    ),
    (("whole", TWO, []), [t("whole", 2)]),
    (
        ("whole", t("sub", t("mul", x, y), 3), [x, y]),
        [no(t("whole", x)), no(t("whole", y)), t("whole", t("sub", t("mul", x, y), 3))],
    ),
    (("interval", t("lt", t("exp", 1), 3), 5, []), [t("lt", t("exp", 1), 3)]),
    (
        ("interval", t("le", x, 1), 5, [(x, ZERO, ONE)]),
        [t("lt", x, 0), t("lt", 1, x), t("le", x, 1)],
    ),
    (("interval", t("le", 0, 1), 1, []), [t("le", 0, 1)]),
    (("interval", t("le", 0, 1), MAX_PRECISION, []), [t("le", 0, 1)]),
    (
        ("interval", t("le", x, 1), 5, [(x, ONE, ONE)]),
        [t("lt", x, 1), t("lt", 1, x), t("le", x, 1)],
    ),
    (
        ("mean_value", LOG, x, y),
        [
            t("le", y, x),
            no(between(x, y, t("lt", 0, z))),
            mean_slope(t("sub", t("log", y), t("log", x)), t("div", 1, z)),
        ],
    ),
    (
        ("intermediate_value", ROOT),
        [
            t("lt", 2, 1),
            no(between(1, 2, no(t("eq", z, 0)))),
            t("lt", 0, t("mul", t("sub", 2, 1), t("sub", 1, 2))),
            t(
                "and",
                t("le", 1, ROOT),
                t("le", ROOT, 2),
                t("eq", t("sub", t("div", 2, ROOT), ROOT), 0),
            ),
        ],
    ),
]

# Each is a rule with its arguments, and the reason that it gives.
REFUSED = [
    (("axiom", "choice", []), "no axiom"),
    (("axiom", "exp_tangent", [x, y]), "1 values are needed"),
    (("axiom", "exp_tangent", [u]), "another type"),
    (("axiom", "exp_tangent", [LOOSE]), NOT_CORE),
    (("axiom", "exp_tangent", [SURFACE]), NOT_CORE),
    (("lemma", FALSE, []), "a statement is expected"),
    (("lemma", doubling().statement, []), "1 values are needed"),
    (("lemma", doubling().statement, [u]), "another type"),
    (("lemma", doubling().statement, [LOOSE]), NOT_CORE),
    (("logic", [], []), "does not follow"),
    (("logic", [Py], [ALL_TO_ONE]), "does not follow"),
    (("logic", [t("lt", x, y), t("lt", y, x)], []), "does not follow"),
    (("logic", [x], []), WRONG_TYPE),
    (("logic", [TRUE, t("ge", x, y)], []), NOT_CORE),
    (("instantiate", no(every(x, Px)), y), "a quantified formula is expected"),
    (("instantiate", every(x, Px), u), "does not take such arguments"),
    (("instantiate", every(x, Px), LOOSE), NOT_CORE),
    (("instantiate", every(y, t("le", y, SURFACE)), y), NOT_CORE),
    (("generalize", SAME, every(x, Px), LOOSE), NOT_CORE),
    (("generalize", SAME, Px, x), "a quantified formula is expected"),
    (("generalize", SAME, every(x, Px), ONE), "only a variable"),
    (("generalize", SAME, every(x, Px), u), "does not take such arguments"),
    (("generalize", SAME, every(y, t("eq", y, x)), x), "occurs in the conclusion"),
    (("generalize", step("logic", [Px, no(Px)], []), every(x, Px), x), "occurs in the conclusion"),
    (("generalize", SAME, every(y, t("eq", y, SURFACE)), z), NOT_CORE),
    *[
        (("identity", term(left), term(right)), "not identical")
        for left, right in [
            (u, v),
            (t("div", x, x), 1),
            (t("div", 1, 0), 0),
            (t("mul", x, t("pow", x, -1)), 1),
            (t("pow", t("pow", x, 2), HALF), x),
            (t("pow", x, HALF), x),
            (t("pow", x, y), 1),
            (t("div", 1, t("div", 1, x)), x),
            (t("sum", 1, x, lam(i, i)), t("sum", 1, x, lam(y, i))),
            (t("sum", 1, x, SQUARE), t("prod", 1, x, SQUARE)),
        ]
    ],
    (("identity", f, f), "does not take such arguments"),
    (("identity", LOOSE, LOOSE), NOT_CORE),
    (("identity", t("mul", 0, LOOSE), ZERO), NOT_CORE),
    (("identity", ZERO, t("mul", 0, LOOSE)), NOT_CORE),
    (("replace", P, LOOSE, x), NOT_CORE),
    (("replace", P, u, v), WRONG_TYPE),
    (("replace", f, x, y), WRONG_TYPE),
    (("replace", P, x, u), "does not take such arguments"),
    (("replace", P, x, LOOSE), NOT_CORE),
    (("recursion", t("sum", 1, x, SQUARE)), "a recursion is expected"),
    (("recursion", doubled(x, LOOSE)), NOT_CORE),
    (("recursion", doubled(SURFACE, y)), NOT_CORE),
    (("branch", t("and", p, q, r)), "an `if` is expected"),
    (("branch", t("if", p, x, LOOSE)), NOT_CORE),
    (("arithmetic", [t("le", x, x)], [summand(1, 1, 0)]), "no summand is positive"),
    (("arithmetic", [t("eq", x, x)], [summand(1, 1, 0)]), "no summand is positive"),
    (("arithmetic", [t("lt", 0, 1)], [summand(1, 0, 0)]), "no summand is positive"),
    (("arithmetic", [], []), "no summand is positive"),
    (("arithmetic", [t("lt", 0, x)], [summand(1, 1, 0)]), "not identically zero"),
    (("arithmetic", [], [summand(1, 1), summand(1, -1)]), "not identically zero"),
    (
        ("arithmetic", [no(t("eq", 0, 1))], [summand(1, 1), summand(1, -1, 0)]),
        "not identically zero",
    ),
    (("arithmetic", [], [summand(0, 1)]), "not a positive number"),
    (("arithmetic", [], [summand(1, 1), summand(-1, 1)]), "not a positive number"),
    (("arithmetic", [], [summand(x, 1)]), "not a positive number"),
    (("arithmetic", [t("lt", x, x)], [summand(1, 1, 1)]), "not a fact"),
    (("arithmetic", [t("lt", x, x)], [summand(1, 1, -1)]), "not a fact"),
    (("arithmetic", [no(t("eq", u, u))], [summand(1, 1, 0)]), "does not compare real"),
    (("arithmetic", [p], [summand(1, 1, 0)]), "does not compare real"),
    (("arithmetic", [x], []), WRONG_TYPE),
    (("arithmetic", [], [summand(u, 1)]), WRONG_TYPE),
    (("arithmetic", [], [summand(1, u)]), WRONG_TYPE),
    (("arithmetic", [t("lt", LOOSE, LOOSE)], [summand(1, 1, 0)]), NOT_CORE),
    (("whole", t("div", x, 2), [x]), "coefficient is not whole"),
    (("whole", t("add", x, y), [x]), "not given as whole"),
    (("whole", x, [t("mul", 2, x)]), "not given as whole"),
    (("whole", t("pow", x, -1), [x]), "not given as whole"),
    (("whole", u, [u]), WRONG_TYPE),
    (("whole", t("mul", 0, LOOSE), []), NOT_CORE),
    (("whole", ONE, [LOOSE]), NOT_CORE),
    (("interval", t("eq", 1, 1), 5, []), "an inequality is expected"),
    (("interval", t("lt", 1, 1), 5, []), "overlap"),
    (("interval", t("le", t("exp", 1), 2), 5, []), "overlap"),
    (("interval", t("le", x, 1), 5, [(x, ONE, ZERO)]), "not two numbers"),
    (("interval", t("le", x, 1), 5, [(x, ZERO, y)]), "not two numbers"),
    (("interval", t("le", x, 1), 5, []), "has no range"),
    (("interval", t("le", x, 1), 5, [(x, y, z)]), "not two numbers"),
    (("interval", t("le", x, 1), 5, [(x, y, ONE)]), "not two numbers"),
    (("interval", t("le", x, HALF), 5, [(x, ZERO, ONE)]), "overlap"),
    (("interval", t("le", HALF, x), 5, [(x, ZERO, ONE)]), "overlap"),
    (("interval", t("le", t("div", 1, x), 0), 5, [(x, num(-1), ZERO)]), "divisor may be zero"),
    (("interval", t("le", t("div", 1, x), 1), 5, [(x, num(-1), ONE)]), "divisor may be zero"),
    (("interval", t("le", 0, t("sqrt", x)), 5, [(x, num(-1), ONE)]), "may be negative"),
    (("interval", t("ge", 1, 0), 5, []), NOT_CORE),
    (("interval", t("le", 0, 1), 5, [(LOOSE, ZERO, ONE)]), NOT_CORE),
    (("interval", t("le", apply(f, ONE), 1), 5, []), "has no range"),
    (("interval", t("le", 0, 1), 0, []), "precision"),
    (("interval", t("le", 0, 1), MAX_PRECISION + 1, []), "precision"),
    (("interval", t("le", 0, t("div", 1, x)), 5, [(x, ZERO, ONE)]), "divisor may be zero"),
    (("interval", t("le", 0, t("pow", x, -2)), 5, [(x, ZERO, ONE)]), "divisor may be zero"),
    (("interval", t("le", t("log", x), 1), 5, [(x, ZERO, ONE)]), "may not be positive"),
    (("interval", t("le", 0, t("pow", -1, HALF)), 5, []), "may not be positive"),
    (("interval", t("le", 0, t("sqrt", -1)), 5, []), "may be negative"),
    (("interval", t("le", 0, t("exp", 10**30)), 5, []), "too large or too small"),
    (("interval", t("le", t("exp", -(10**30)), 0), 5, []), "too large or too small"),
    (("interval", t("le", 0, t("sum", 1, 2, lam(i, ONE))), 5, []), "do not enclose"),
    (("interval", t("le", LOOSE, 1), 5, [(LOOSE, ZERO, ONE)]), NOT_CORE),
    (("mean_value", P, x, y), WRONG_TYPE),
    (("mean_value", SQUARE, x, u), WRONG_TYPE),
    (("mean_value", SQUARE, x, LOOSE), NOT_CORE),
    (("mean_value", SQUARE, LOOSE, x), NOT_CORE),
    (("mean_value", f, x, y), "does not differentiate"),
    (("mean_value", lam(x, t("abs", x)), x, y), "does not differentiate"),
    (("intermediate_value", t("sum", 0, 1, SQUARE)), "a root is expected"),
    (("intermediate_value", t("zero", 0, LOOSE, SQUARE)), NOT_CORE),
    (
        ("intermediate_value", t("zero", -1, 1, lam(x, t("if", t("lt", x, 0), -1, 1)))),
        "does not differentiate",
    ),
]


def rule_name(value):
    return value[0] if isinstance(value, tuple) else ""


@pytest.mark.parametrize(("use", "expected"), ACCEPTED, ids=rule_name)
def test_the_rule_gives_this_clause(use, expected):
    assert step(*use).clause == clause(expected)


@pytest.mark.parametrize(("use", "reason"), REFUSED, ids=rule_name)
def test_the_rule_refuses(use, reason):
    with rejected(reason):
        step(*use)


def test_every_rule_has_cases_of_both_kinds():
    assert {use[0] for use, _ in ACCEPTED} == {use[0] for use, _ in REFUSED} == set(RULES)


def test_there_is_no_other_rule():
    with rejected("no rule"):
        Step("assume", (FALSE,))


def test_a_proof_lists_each_step_once_after_its_premises():
    general = step("generalize", SAME, every(x, t("eq", x, x)), x)
    last = step("logic", [TRUE], [general, SAME, general])
    assert steps_of(last) == [SAME, general, last]
