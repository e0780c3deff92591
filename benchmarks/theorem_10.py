"""Times Theorem 10 for every k, beside plain Z3 on its two upper bounds at fixed k.

Z3 has the easier question: one pair of individuals, and a variable for each exp(d).
"""

import argparse
import math
import sys
from functools import reduce

import z3
from timing import PROOFS, machine, time_checks, time_process

PROOF = PROOFS / "paper" / "theorem_10.proof"
SIZES = {"or": (2, 3, 4, 5), "and": (2, 4, 8, 12, 16)}


def ask_z3(gate: str, k: int) -> str:
    """`unsat` if the bound holds for k classifiers."""
    at_u, at_v, ratios = [z3.RealVector(name, k) for name in "abK"]
    solver = z3.Solver()
    for a, b, ratio in zip(at_u, at_v, ratios, strict=True):
        solver.add(a >= 0, a <= 1, b >= 0, b <= 1, ratio >= 1, a <= ratio * b)
    if gate == "and":
        solver.add(math.prod(at_u) > math.prod(ratios) * math.prod(at_v))
    else:
        largest = reduce(lambda a, b: z3.If(a >= b, a, b), ratios)
        some_u, some_v = [1 - math.prod(1 - p for p in side) for side in (at_u, at_v)]
        solver.add(some_u > largest * some_v)
    return str(solver.check())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=float, default=10, help="seconds for Z3 (default 10)")
    parser.add_argument("--repeats", type=int, default=3, help="runs for each median (default 3)")
    parser.add_argument("--z3", nargs=2, metavar=("GATE", "K"), help="only ask Z3 this, once")
    options = parser.parse_args()
    if options.z3:
        print(ask_z3(options.z3[0], int(options.z3[1])))
        return 0

    print(f"{machine()}, Z3 {z3.get_version_string()}\n\n| Run | k | Time |\n|---|---|---|")
    failed = False
    for title, timing in time_checks([PROOF], options.repeats):
        failed |= timing.code != 0
        print(f"| `{title}` | every | {timing} |", flush=True)
    for gate, sizes in SIZES.items():
        for k in sizes:
            command = [sys.executable, __file__, "--z3", gate, k]
            timing = time_process(command, options.limit, options.repeats)
            answer = (
                f" ({timing.output.strip()})" if timing.output.strip() not in ("", "unsat") else ""
            )
            print(f"| Z3, {gate.upper()} | {k} | {timing}{answer} |", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
