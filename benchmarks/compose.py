"""Times `compose` as a whole process, certificate checked, beside Z3 and cvc5.

The solvers have the easier question: whether the bound that `compose` found holds.
"""

import argparse
import json
import random
import sys
import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from timing import METRICFAIR, machine, time_once

PEERS = ("z3", "cvc5")
ASK = (sys.executable, Path(__file__).with_name("compose_peers.py"))
NOTIONS = ("additive", "multiplicative", "two-sided")
KINDS = ("numeric", "symbolic")


class Row(NamedTuple):
    shape: str
    notion: str
    kind: str
    formula: str
    size: int
    claim: str | None = None
    options: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return f"{self.shape}, {self.notion}, {self.kind}"


def names(size: int) -> list[str]:
    return [f"x{n}" for n in range(size)]


def and_or(size: int, repeats: int = 0) -> str:
    chance = random.Random(size)
    parts = names(size) + names(repeats)
    while len(parts) > 1:
        a, b = [parts.pop(chance.randrange(len(parts))) for _ in range(2)]
        parts.append(f"({a} {chance.choice('&|')} {b})")
    return parts[0]


def chain(depth: int) -> str:
    return "".join(f"(x{n} {'&|'[n % 2]} " for n in range(depth)) + f"x{depth}" + ")" * depth


def truth_table(size: int) -> str:
    """A random Boolean function, with a conjunction for each row that it accepts."""
    chance = random.Random(size)
    rows = product(*[(name, f"~{name}") for name in names(size)])
    return " | ".join(" & ".join(row) for row in rows if chance.random() < 0.5)


def at_least(count: int, size: int) -> str:
    return f"atleast({count}, {', '.join(names(size))})"


def in_threes(size: int, gate: str) -> str:
    """A random nest of one gate, which has the places `{0}`, `{1}` and `{2}` for its inputs."""
    chance = random.Random(size)
    parts = names(size)
    while len(parts) > 2:
        parts.append(gate.format(*[parts.pop(chance.randrange(len(parts))) for _ in range(3)]))
    return " & ".join(parts)


def decision_tree(size: int) -> str:
    """Each test is one classifier, whose name is used twice."""
    chance = random.Random(size)
    tests, parts = names(size)[: (size - 1) // 2], names(size)[(size - 1) // 2 :]
    for test in tests:
        yes, no = [parts.pop(chance.randrange(len(parts))) for _ in range(2)]
        parts.append(f"(({test} & {yes}) | (~{test} & {no}))")
    return " & ".join(parts)


def carried_rows(size: int) -> Iterator[Row]:
    chance, every = random.Random(size), names(size)
    ranges = [f"--range={x}=0.{chance.randint(10, 30)}..0.{chance.randint(70, 99)}" for x in every]
    deltas = [f"--delta={x}={chance.randint(1, 20)}/10000" for x in every]
    notions = [f"--notion={x}={chance.choice(NOTIONS)}" for x in every]
    shapes = {
        "decision tree": decision_tree(size),
        "xor, AND and OR": in_threes(size, "(xor({0}, {1}) | {2})").replace("|", "&", size // 4),
        "nested majorities": in_threes(size, "majority({0}, {1}, {2})"),
    }
    for shape, formula in shapes.items():
        for notion in ("additive", "two-sided"):
            yield Row(f"{shape} of {size}", notion, "decimal", formula, size)
    for shape, options, answers in (
        ("ranges", ranges, NOTIONS),
        ("mixed notions", notions, NOTIONS[:1]),
        ("deltas", deltas, NOTIONS[1:]),
    ):
        for notion in answers:
            title = f"AND/OR of {size} with {shape}"
            yield Row(title, notion, "decimal", and_or(size), size, options=tuple(options))


def rows() -> Iterator[Row]:
    yield Row("OR of 4", "multiplicative", "symbolic", " | ".join(names(4)), 4)
    yield Row("AND of 3", "additive", "symbolic", " & ".join(names(3)), 3)
    largest = f"max({', '.join(f'd_{name}' for name in names(4))})"
    yield Row(
        "AND of 4 against the maximum", "additive", "symbolic", " & ".join(names(4)), 4, largest
    )
    for notion, kind in product(NOTIONS, KINDS):
        for size in (10, 100, 1000):
            yield Row(f"AND/OR of {size}", notion, kind, and_or(size), size)
        yield Row("chain 1000 deep", notion, kind, chain(1000), 1001)
        size = 6 if kind == "numeric" else 3
        yield Row(f"any function of {size}", notion, kind, truth_table(size), size)
        yield Row(f"xor of {size}", notion, kind, f"xor({', '.join(names(size))})", size)
        yield Row(f"majority of {size}", notion, kind, at_least(size // 2 + 1, size), size)
    yield Row("atleast 25 of 50", "multiplicative", "numeric", at_least(25, 50), 50)
    for kind in KINDS:
        yield Row("AND/OR of 100 with 4 repeats", "multiplicative", kind, and_or(100, 4), 100)
    yield from carried_rows(100)


def distances(row: Row) -> dict[str, str]:
    """A numeric ratio is rational, so that the solvers need no exponential."""
    chance = random.Random(row.size)
    form = "{}/100" if row.notion == "additive" or row.kind == "decimal" else "log(1 + {}/100)"
    numbers = {name: form.format(chance.randint(1, 50)) for name in names(row.size)}
    return {} if row.kind == "symbolic" else numbers


def nodes(certificate: Path) -> int:
    """Its terms and its steps."""
    data = json.loads(certificate.read_text("utf-8"))
    return len(data["terms"]) + sum(len(each["proof"]) for each in data["results"])


def measure(row: Row, folder: Path, limit: float, peers: bool) -> list[str]:
    formula, certificate = folder / "formula.txt", folder / "certificate.json"
    formula.write_text(row.formula, "utf-8")
    command = [*METRICFAIR, "compose", "--file", formula, "--notion", row.notion, "--json"]
    command += [f"--distance={name}={value}" for name, value in distances(row).items()]
    command += [f"--claim={row.claim}"] if row.claim else []
    timing = time_once(
        [*command, *row.options, "--timeout", limit, "--certificate", certificate], limit
    )
    found = json.loads(timing.output or "{}")
    size = f"{nodes(certificate):,}" if certificate.exists() else ""
    cells = [found.get("verdict", "none"), str(timing), f"{timing.megabytes:.0f} MB", size]
    if not peers:
        return cells
    if row.kind == "decimal":
        return cells + ["not encoded"] * len(PEERS)
    bound = row.claim or found.get("bound")
    if bound is None:
        return cells + ["no bound to ask about"] * len(PEERS)
    case, question = folder / "case.json", folder / "question.smt2"
    case.write_text(json.dumps([row.formula, row.notion, distances(row), bound]), "utf-8")
    written = time_once([*ASK, "write", case], 2 * limit)
    if written.code != 0:
        return cells + ["not encoded"] * len(PEERS)
    question.write_text(written.output, "utf-8")
    answers = [time_once([*ASK, peer, question], limit) for peer in PEERS]
    return cells + [f"{each} {each.output.strip()}".strip() for each in answers]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=float, default=10, help="seconds for each (default 10)")
    parser.add_argument(
        "--only", nargs="+", default=[""], help="rows with one of these in the title"
    )
    parser.add_argument("--no-peers", action="store_true", help="leave out Z3 and cvc5")
    options = parser.parse_args()
    peers = () if options.no_peers else PEERS
    heading = ["Case", "Verdict", "Time", "Memory", "Nodes", *peers]
    print(f"{machine()}\n\n| {' | '.join(heading)} |\n{'|---' * len(heading)}|")
    failed = False
    for row in [row for row in rows() if any(each in row.title for each in options.only)]:
        with tempfile.TemporaryDirectory() as folder:
            cells = measure(row, Path(folder), options.limit, bool(peers))
        failed |= cells[0] != ("refuted" if row.claim else "proved")
        print(f"| {row.title} | {' | '.join(cells)} |", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
