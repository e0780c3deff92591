"""What is written as LaTeX is read back as the same term."""

import random

import pytest

from metricfair_sym.language.modules import Loader
from metricfair_sym.language.source import Source
from metricfair_sym.report.typeset import latex

NAMES = """x y e d p x1 x_1 x_12 x' x_1'' alpha alpha1 alpha_1 epsilon Delta pi
    d_A p_hat PPV rate_max q_min""".split()
NUMBERS = "0 1 2 10 1000 0.5 2.25".split()
SCOPE = f"""fix {" ".join(NAMES)} : real, n : nat
    fix f gain p_i : real -> real, g : real -> real -> real"""

# In a form, `N` stands for a number, `S` for a statement, and `I` for a name that the form binds.
NUMERIC = [
    *[f"N {sign} N" for sign in "+-***/^"],
    *[f"{name}(N)" for name in "- exp log sqrt abs tanh sinh cosh f gain p_i".split()],
    *["min(N, N)", "max(N, N, N)", "g(N, N)", "if S then N else N"],
    *[f"{name}(I in 1..n: N)" for name in ("sum", "prod", "max", "min")],
    "sum(I in 0..n - 1: N)",
]
COMPARISONS = [*[f"N {sign} N" for sign in "< <= = != >= >".split()], "N < N <= N", "whole(N)"]
LOGICAL = [
    *[f"S {word} S" for word in "and or -> <->".split()],
    *[
        "not S",
        "S and S and S",
        "forall I in real: S",
        "forall I in prob: S",
        "(N : prob)",
        "exists I in nat: S",
        "forall I in 1..n: S",
    ],
]


def random_text(rng, kind, depth, bound=()):
    if kind == "N" and (depth <= 0 or rng.random() < 0.2):
        return rng.choice(rng.choice([NAMES, NUMBERS, bound or NAMES]))
    forms = NUMERIC if kind == "N" else LOGICAL if depth > 0 and rng.random() < 0.4 else COMPARISONS
    form, index = rng.choice(forms), "ijklmrst"[len(bound)]
    inner = (*bound, index) if "I" in form else bound
    return "".join(
        f"({random_text(rng, c, depth - 1, inner)})" if c in "NS" else index if c == "I" else c
        for c in form
    )


def read(text):
    module = Loader().read(Source("it.proof", f"lemma it {SCOPE} show {text}"))
    return module.results[0].statement.args[2]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_random_statement_is_read_back(seed):
    rng = random.Random(seed)
    for _ in range(100):
        term = read(random_text(rng, "S", rng.randint(1, 4)))
        assert read(f"${latex(term)}$") is term, latex(term)


@pytest.mark.parametrize(
    "text",
    [
        "exp(x) > exp(2) + e^x",
        "forall C in classifier, u v in individual: C(u)*(1 - C(v)) <= 1",
        "exists h in 1..n -> real -> real: h(1, x + 1) = 0",
        "forall D in metric: add_fair(fun u in individual: x, D)",
        "(fun i in 1..n: 2*i)(1) = 2",
        "prod(i in 1..n: i*x) = sum(i in 1..n: i*x)",
        "d*x/(d*y) = Delta*x",
        "sum(A in 1..n: A*d_A) > 0",
    ],
)
def test_sorts_functions_and_near_misses_are_read_back(text):
    term = read(text)
    assert read(f"${latex(term)}$") is term
