"""Theorem 10 of Mossé's *Multiplicative Metric Fairness Under Composition*, in SymPy.

SymPy states the identities and the steps, Z3 finds a counterexample and confirms the witnesses,
and the kernel checks them all. paper/theorem_10.proof has the same steps, for any universe.

    python proofs/theorem_10.py --certificate theorem_10.json
"""

import argparse
import sys

from sympy import Abs, Eq, IndexedBase, Max, Product, Sum, exp, symbols

import metricfair_sym as mf

# Two classifiers accept u with probabilities a1 and a2, and v with b1 and b2.
a1, a2, b1, b2, d1, d2, K = symbols("a1 a2 b1 b2 d1 d2 K", real=True)
PROBABILITIES = [bound for p in (a1, a2, b1, b2) for bound in (p >= 0, p <= 1)]
A, B = mf.p_or(a1, a2), mf.p_or(b1, b2)


def and_steps(**options):
    """AND, for any number of classifiers: the distances add."""
    i, k = symbols("i k", integer=True, nonnegative=True)
    a, b, d = (IndexedBase(name, nonnegative=True) for name in "abd")
    each = Product(exp(d[i]) * b[i], (i, 1, k))
    bound = exp(Sum(d[i], (i, 1, k))) * mf.p_and(b, k)
    fair = mf.ForAll(a[i] <= exp(d[i]) * b[i], (i, 1, k))
    steps = [mf.p_and(a, k) <= each, Eq(each, bound)]
    return mf.prove(mf.p_and(a, k) <= bound, assume=fair, steps=steps, name="for_and", **options)


def or_steps(**options):
    """OR, by the paper's steps: if its ratio exceeds the first one, it is below the second.

    The paper divides by b1, b2 and 1 - b2, so `or_bound` has the cases where one of them is 0.
    """
    case = [b1 > 0, b2 > 0, b2 < 1, A >= B, a1 / b1 < A / B]
    steps = [
        b1 * A > a1 * B,
        a2 * b1 * (1 - a1) > b2 * a1 * (1 - b1),
        a2 / b2 > a1 / b1 * ((1 - b1) / (1 - a1)),
        (1 - b1) * (1 - b2) >= (1 - a1) * (1 - a2),
        (1 - b1) / (1 - a1) >= (1 - a2) / (1 - b2),
        a2 / b2 > a1 / b1 * ((1 - a2) / (1 - b2)),
        a2 * (b1 - b1 * b2) > b2 * (a1 - a1 * a2),
        a2 * B > b2 * A,
    ]
    assume = [*PROBABILITIES, *case]
    return mf.prove(a2 / b2 > A / B, assume=assume, steps=steps, name="for_or", **options)


def or_bound(**options):
    """OR, zeros included: a ratio K = exp(max(d1, d2)) for each is one for the whole."""
    fair = [*PROBABILITIES, K >= 1, a1 <= K * b1, a2 <= K * b2]
    return mf.prove(A <= K * B, assume=fair, name="or_bound", **options)


def additive_and(**options):
    """Under additive fairness, the larger distance will not do for AND."""
    a, b, c, d, s, t = symbols("a b c d s t", real=True)
    assume = [bound for p in (a, b, c, d) for bound in (p >= 0, p <= 1)]
    assume += [Abs(a - c) <= s, Abs(b - d) <= t]
    claim = Abs(mf.p_and(a, b) - mf.p_and(c, d)) <= Max(s, t)
    return mf.prove(claim, assume=assume, name="additive_and_max", **options)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--certificate", metavar="FILE", help="write all that is established here")
    parser.add_argument("--force", action="store_true", help="replace a file of another kind")
    parser.add_argument("--timeout", type=float, default=60, metavar="SECONDS")
    options = parser.parse_args()
    print(f"AND = {mf.p_and(a1, a2)}\nOR = {A}")

    proofs = [each(timeout=options.timeout) for each in (and_steps, or_steps, or_bound)]
    for result in proofs:
        print(f"\n{result.name}: {result.verdict}: {result.formula}")
        for step in result.steps:
            print(f"  {step.verdict}: {step.formula}, by {step.found_by}")
    print(f"  since {proofs[-1].identity}")

    additive = additive_and(timeout=options.timeout)
    print(f"\n{additive.name}: {additive.verdict} at {additive.values}, by {additive.found_by}")

    tight = []
    for formula in "C1 & C2", "C1 | C2":
        distances = {"C1": d1, "C2": d2}
        found = mf.compose(
            formula, notion="multiplicative", distances=distances, timeout=options.timeout
        )
        print(f"\n{formula} needs {found.bound}; confirmed by {', '.join(found.confirmed_by)}")
        for case in found.to_json()["cases"]:
            print(f"  {case['distance']} at {case['witness']}")
        tight.append(found)

    if options.certificate:
        mf.save_certificate(options.certificate, *proofs, additive, *tight, force=options.force)
    proved = all(each.verdict == "proved" for each in [*proofs, *tight])
    return 0 if proved and additive.verdict == "refuted" and all(e.tight for e in tight) else 1


if __name__ == "__main__":
    sys.exit(main())
