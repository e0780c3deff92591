"""Times long sums and claims in many unknowns, at their usual size and at ten times that."""

import argparse
import sys
from collections.abc import Callable

from timing import METRICFAIR, machine, time_once


def written(term: str, count: int, join: str = " + ") -> str:
    return "(" + join.join(term.replace("#", str(n)) for n in range(1, count + 1)) + ")"


def cauchy_schwarz(count: int, factor: str) -> str:
    products, first, second = [written(each, count) for each in ("a#*b#", "a#^2", "b#^2")]
    return f"{products}^2 <= {factor}*{first}*{second}"


def means(count: int) -> str:
    positive, product = written("x# > 0", count, " and "), written("x#", count, "*")
    return f"{positive} -> {written('x#', count)}/{count} >= {product}^(1/{count})"


def jensen(count: int) -> str:
    return f"{written('exp(x#)', count)} >= {count}*exp({written('x#', count)}/{count})"


def gibbs(count: int) -> str:
    positive = written("p# > 0 and q# > 0", count, " and ")
    totals = f"{written('p#', count)} = 1 and {written('q#', count)} = 1"
    return f"{positive} and {totals} -> {written('p#*log(p#/q#)', count)} >= 0"


# A title, the usual size, the verdict, and the claim at a size.
CLAIMS: list[tuple[str, int, str, Callable[[int], str]]] = [
    ("Sum of i", 1000, "proved", lambda n: f"sum(i in 1..{n}: i) = {n * (n + 1) // 2}"),
    ("Sum of 1/i^2", 1000, "proved", lambda n: f"sum(i in 1..{n}: 1/i^2) < 1.645"),
    ("Sum of 1/i", 1000, "refuted", lambda n: f"sum(i in 1..{n}: 1/i) < 2"),
    ("Cauchy-Schwarz", 5, "proved", lambda n: cauchy_schwarz(n, "1")),
    ("Cauchy-Schwarz", 5, "refuted", lambda n: cauchy_schwarz(n, "0.99")),
    ("Sum of exp", 5, "proved", lambda n: f"{written('exp(x#)', n)} >= {n} + {written('x#', n)}"),
    ("Triangle", 5, "proved", lambda n: f"abs{written('x#', n)} <= {written('abs(x#)', n)}"),
    ("AM-GM", 5, "proved", means),
    ("Jensen", 5, "proved", jensen),
    ("Gibbs", 5, "proved", gibbs),
]


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    print(f"{machine()}\n\n| Claim | Verdict | Size | Time | At ten times |\n|---|---|---|---|---|")
    failed = False
    for title, size, verdict, claim in CLAIMS:
        timings = [time_once([*METRICFAIR, "prove", claim(n)], 60) for n in (size, 10 * size)]
        right = [
            each.code == int(verdict == "refuted") and verdict in each.output for each in timings
        ]
        cells = [
            f"{t.seconds:.2f} s" if ok else "missed" for t, ok in zip(timings, right, strict=True)
        ]
        failed |= not all(right)
        print(f"| {title} | {verdict} | {size:,} | {' | '.join(cells)} |", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
