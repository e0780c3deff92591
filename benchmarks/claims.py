"""Runs `prove` on a file of claims, beside Z3, cvc5 and Coq, each as a whole process.

Each line of the file is a JSON object with `id`, `assume`, `show` and `truth`.
"""

import argparse
import json
import shutil
import statistics
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import chdir
from pathlib import Path

from claims_peers import is_algebraic, question, read
from timing import METRICFAIR, machine, time_once, time_process

KINDS = ("algebraic", "exp/log", "false")
ASK = (sys.executable, Path(__file__).resolve().with_name("compose_peers.py"))
EASY = "x^2 + y^2 >= 2*x*y"
EASY_SCRIPT = "import sympy, z3; x, y = z3.Reals('x y'); z3.prove(x*x + y*y >= 2*x*y)"


def ours(claim, limit):
    command = [*METRICFAIR, "prove", claim["show"], "--json", "--timeout", limit]
    timing = time_once([*command, *[f"--assume={each}" for each in claim["assume"]]], limit)
    return json.loads(timing.output or "{}").get("verdict", "unknown"), timing.seconds


def theirs(peer, stated, limit):
    """With the exponential abstracted, a model from Z3 is no counterexample."""
    path = Path("question.v" if peer == "coq" else "question.smt2")
    path.write_text(question(peer, stated), "utf-8")
    timing = time_once(["coqc", path] if peer == "coq" else [*ASK, peer, path], limit, quiet=True)
    answer = "unsat" if peer == "coq" and timing.code == 0 else timing.output.strip()
    if answer == "sat" and (peer == "cvc5" or is_algebraic(stated)):
        return "refuted", timing.seconds
    return "proved" if answer == "unsat" else "unknown", timing.seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", type=Path, help="a .jsonl file")
    parser.add_argument("--limit", type=float, default=10, help="seconds for each (default 10)")
    installed = ["z3", "cvc5", *["coq"] * bool(shutil.which("coqc"))]
    parser.add_argument("--peers", nargs="*", choices=installed, default=installed)
    options = parser.parse_args()
    claims = [json.loads(each) for each in options.claims.read_text("utf-8").splitlines() if each]
    tools, totals = ["metricfair", *options.peers], Counter()
    right, wrong, times = Counter(), Counter(), defaultdict(list)
    print(f"{machine()}\n\n| Claim | {' | '.join(tools)} |\n|---{'|---' * len(tools)}|")
    for claim in claims:
        stated = read(claim)
        kind = "false" if not claim["truth"] else "algebraic" if is_algebraic(stated) else "exp/log"
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            answers = [ours(claim, options.limit)]
            answers += [theirs(peer, stated, options.limit) for peer in options.peers]
        totals[kind] += 1
        for tool, (verdict, seconds) in zip(tools, answers, strict=True):
            if verdict == ("proved" if claim["truth"] else "refuted"):
                right[tool, kind] += 1
                times[tool].append(seconds)
            wrong[tool] += verdict == ("refuted" if claim["truth"] else "proved")
        cells = [f"{verdict} {seconds:.1f} s" for verdict, seconds in answers]
        print(f"| {claim['id']} | {' | '.join(cells)} |", flush=True)
    print(f"\n| | {' | '.join(KINDS)} | wrong | median time when right |\n{'|---' * 6}|")
    for tool in tools:
        counts = " | ".join(f"{right[tool, kind]}/{totals[kind]}" for kind in KINDS)
        print(
            f"| {tool} | {counts} | {wrong[tool]} | {statistics.median(times[tool] or [0]):.2f} s |"
        )
    easy = [[*METRICFAIR, "prove", EASY], [sys.executable, "-c", EASY_SCRIPT]]
    mine, script = [time_process(each, options.limit, repeats=5) for each in easy]
    print(f"\n`{EASY}`: {mine}, against {script} for a script that imports SymPy and asks Z3")
    return int(wrong["metricfair"] > 0)


if __name__ == "__main__":
    sys.exit(main())
