"""Compositions of many classifiers, and distances that are constants of any form."""

import json
import math
import random

import pytest
import sympy

import metricfair_sym as mf

NOTIONS = ["additive", "multiplicative", "two-sided"]
CONSTANTS = ["log(1 + 7/100)", "0.03", "sqrt(2)/10", "log(2)/9 + 1/50", "log(1 + sqrt(2))/9"]


def chain(size):
    opened = "".join(f"(x{n} {'&|'[n % 2]} " for n in range(size - 1))
    return f"{opened}x{size - 1}{')' * (size - 1)}"


def chain_bound(notion, values):
    def join(a, b):
        return 1 - (1 - a) * (1 - b) if notion == "additive" else a + b

    accept = reject = values[-1]
    for n, value in reversed(list(enumerate(values[:-1]))):
        accept = (max if n % 2 else join)(accept, value)
        reject = (join if n % 2 else max)(reject, value)
    return accept if notion == "multiplicative" else max(accept, reject)


def named(texts):
    return {f"x{n}": text for n, text in enumerate(texts)}


@pytest.mark.slow
@pytest.mark.parametrize("notion", NOTIONS)
@pytest.mark.parametrize("distinct", [False, True])
def test_constants_of_any_form_give_a_tight_bound_and_a_witness(notion, distinct):
    mixed = random.Random(1).choices(CONSTANTS, k=50)
    texts = [f"sqrt({n + 2})/100" for n in range(50)] if distinct else mixed
    result = mf.compose(chain(50), notion=notion, distances=named(texts), timeout=60)
    assert (result.verdict, result.tight, len(result.cases)) == ("proved", True, 1)
    values = [float(sympy.sympify(each)) for each in texts]
    assert result.bound_float == pytest.approx(chain_bound(notion, values))


@pytest.mark.slow
@pytest.mark.parametrize("formula", ["(x0 & x1) | x2", "x2 | (x0 & x1)"])
@pytest.mark.parametrize(
    ("texts", "bound"),
    [
        (["log(1 + 1/10)", "log(1 + 2/10)", "log(1 + 32/100)"], math.log(1.32)),
        (["log(2)/2", "log(3)/2", "log(36)/4"], math.log(6) / 2),
        (["sqrt(2)", "sqrt(2)", "sqrt(8)"], math.sqrt(8)),
        (["log(2)", "log(3)", "log(6 + 1/10^30)"], math.log(6)),
    ],
)
def test_branches_that_tie_or_nearly_tie(formula, texts, bound):
    result = mf.compose(formula, notion="multiplicative", distances=named(texts), timeout=60)
    assert result.verdict == "proved"
    assert result.bound_float == pytest.approx(bound)


def test_a_long_sum_has_its_like_terms_collected():
    distances = named(["log(2)"] * 60)
    result = mf.compose(" & ".join(distances), notion="multiplicative", distances=distances)
    assert result.to_json()["bound"] == "60*log(2)"


@pytest.mark.slow
@pytest.mark.parametrize("notion", NOTIONS)
@pytest.mark.parametrize("symbolic", [False, True])
def test_the_certificate_is_valid_and_grows_linearly(notion, symbolic, tmp_path):
    counts, path = [], tmp_path / "certificate.json"
    for size in 20, 40, 60:
        distances = {} if symbolic else named(["log(1 + 7/100)"] * size)
        result = mf.compose(chain(size), notion=notion, distances=distances, timeout=60)
        assert result.verdict == "proved"
        result.save_certificate(path)
        data = json.loads(path.read_text("utf-8"))
        counts.append(len(data["terms"]) + sum(len(each["proof"]) for each in data["results"]))
    assert counts[2] - counts[1] <= 1.15 * (counts[1] - counts[0])
    assert mf.verify(path).valid
