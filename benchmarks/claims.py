"""Runs `prove` on a file of claims, beside Z3, cvc5, Coq and Triples, each as a whole process.

Each line of the file is a JSON object with `id`, `assume`, `show` and `truth`. Claims are counted
by their `suite`, or else by their kind. A third of them, chosen by a hash of `id`, are held out:
they are counted apart and not listed, so that they estimate the search's rate on new claims.
"""

import argparse
import hashlib
import json
import shutil
import statistics
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from claims_peers import is_algebraic, question, read
from timing import METRICFAIR, machine, time_once

HERE = Path(__file__).resolve().parent
PEERS = {
    "z3": (sys.executable, HERE / "compose_peers.py", "z3"),
    "cvc5": (sys.executable, HERE / "compose_peers.py", "cvc5"),
    "coq": ("coqc",),
    "triples": (sys.executable, HERE / "ask_triples.py"),
}


@dataclass
class Claim:
    fields: dict
    algebraic: bool
    questions: dict[str, str | None]  # None where a peer has no way to state it

    @property
    def group(self):
        kind = "algebraic" if self.algebraic else "exp/log"
        return self.fields.get("suite") or (kind if self.fields["truth"] else "false")

    @property
    def held_out(self):
        return hashlib.sha256(self.fields["id"].encode()).digest()[0] % 3 == 0

    def is_right(self, verdict):
        return verdict == ("proved" if self.fields["truth"] else "refuted")

    def is_wrong(self, verdict):
        return verdict == ("refuted" if self.fields["truth"] else "proved")


def prepared(line, peers):
    fields = json.loads(line)
    stated = read(fields)
    return Claim(fields, is_algebraic(stated), {peer: question(peer, stated) for peer in peers})


def ours(claim, limit):
    assumed = [f"--assume={each}" for each in claim.fields["assume"]]
    command = [*METRICFAIR, "prove", "--json", "--timeout", limit, *assumed]
    timing = time_once([*command, "--", claim.fields["show"]], limit)
    return json.loads(timing.output or "{}").get("verdict", "unknown"), timing.seconds


def theirs(peer, claim, limit):
    """With the exponential abstracted, a model from Z3 is no counterexample."""
    if claim.questions[peer] is None:
        return "not asked", 0.0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "question.v" if peer == "coq" else "question")
        path.write_text(claim.questions[peer], "utf-8")
        timing = time_once([*PEERS[peer], path], limit, quiet=True)
    answer = "unsat" if peer == "coq" and timing.code == 0 else timing.output.strip()
    if answer == "sat" and (peer == "cvc5" or claim.algebraic):
        return "refuted", timing.seconds
    return "proved" if answer == "unsat" else "unknown", timing.seconds


def answers(claim, limit):
    peers = {peer: theirs(peer, claim, limit) for peer in claim.questions}
    return {"metricfair": ours(claim, limit), **peers}


def summary(title, rows, tools):
    groups = sorted({claim.group for claim, _ in rows})
    print(f"\n| {title} | {' | '.join(groups)} | wrong | median time when right |")
    print("|---" * (len(groups) + 3) + "|")
    for tool in tools:
        right = [(claim, got[tool][1]) for claim, got in rows if claim.is_right(got[tool][0])]
        counts = [
            f"{sum(claim.group == group for claim, _ in right)}"
            f"/{sum(claim.group == group for claim, _ in rows)}"
            for group in groups
        ]
        wrong = sum(claim.is_wrong(got[tool][0]) for claim, got in rows)
        median = statistics.median([seconds for _, seconds in right] or [0])
        print(f"| {tool} | {' | '.join(counts)} | {wrong} | {median:.2f} s |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", type=Path, help="a .jsonl file")
    parser.add_argument("--limit", type=float, default=10, help="seconds for each (default 10)")
    parser.add_argument("--jobs", type=int, default=1, help="claims at a time (default 1)")
    installed = [
        peer for peer in PEERS if (shutil.which("coqc") if peer == "coq" else find_spec(peer))
    ]
    parser.add_argument("--peers", nargs="*", choices=installed, default=installed)
    options = parser.parse_args()
    lines = options.claims.read_text("utf-8").splitlines()
    claims = [prepared(line, options.peers) for line in lines if line]
    tools, rows = ["metricfair", *options.peers], []
    print(f"{machine()}\n\n| Claim | {' | '.join(tools)} |\n|---{'|---' * len(tools)}|")
    with ThreadPoolExecutor(options.jobs) as pool:
        results = pool.map(partial(answers, limit=options.limit), claims)
        for claim, got in zip(claims, results, strict=True):
            rows.append((claim, got))
            if not claim.held_out or claim.is_wrong(got["metricfair"][0]):
                cells = ["{} {:.1f} s".format(*got[tool]) for tool in tools]
                print(f"| {claim.fields['id']} | {' | '.join(cells)} |", flush=True)
    summary("All", rows, tools)
    summary("Held out", [row for row in rows if row[0].held_out], tools)
    return int(any(claim.is_wrong(got["metricfair"][0]) for claim, got in rows))


if __name__ == "__main__":
    sys.exit(main())
