"""CPU time and certificate size of long proofs, afresh and from their certificates."""

import argparse
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from json import loads
from pathlib import Path


def lemma(head: str, steps: Iterable[str]) -> str:
    return "\n".join([f"lemma long {head}", "proof", *steps, "qed\n"])


def recurrence(n: int, steps: Iterable[str]) -> str:
    head = (
        "fix f : nat -> real assume h0: f(0) <= 0 assume up: forall k in nat: f(k + 1) <= f(k) + 1"
    )
    return lemma(f"{head} show f({n}) <= {n}", steps)


def ladder(n: int, step: Callable[[int], str]) -> str:
    """A variable and an assumption for each step."""
    names = " ".join(f"x{k}" for k in range(n + 1))
    rungs = "\n".join(f"assume a{k}: x{k} <= x{k - 1} + 1" for k in range(1, n + 1))
    head = f"fix {names} : real\nassume h0: x0 <= 0\n{rungs}\nshow x{n} <= {n}"
    return lemma(head, map(step, range(1, n + 1)))


def in_two(n: int, step: Callable[[int], str]) -> str:
    head = "fix x y : real assume h0: x >= 1 assume y >= x show y >= 1"
    return lemma(head, map(step, range(1, n + 1)))


SHAPES: dict[str, Callable[[int], str]] = {
    "independent": lambda n: in_two(n, lambda k: f"have x + {k}*y >= {k + 1}"),
    "by": lambda n: recurrence(
        n, (f"have h{k}: f({k}) <= {k} by h{k - 1}, up({k - 1})" for k in range(1, n + 1))
    ),
    "chain": lambda n: recurrence(n, (f"have f({k}) <= {k}" for k in range(1, n + 1))),
    "variables": lambda n: ladder(n, lambda k: f"have x{k} <= {k}"),
    "far": lambda n: ladder(
        n, lambda k: f"have x{k} + x{k // 2} <= {k + k // 2}" if k % 2 else f"have x{k} <= {k}"
    ),
    "squares": lambda n: in_two(n, lambda k: f"have x^2 + {k * k}*y^2 >= {2 * k}*x*y"),
    "exp": lambda n: in_two(n, lambda k: f"have exp({k}*x) >= {k + 1}"),
    "lets": lambda n: in_two(n, lambda k: f"let a{k} = x + {k}*y have a{k} >= {k + 1}"),
    "blocks": lambda n: in_two(
        n, lambda k: f"have forall t: t >= x -> {k}*t >= {k} proof fix t suppose t >= x qed"
    ),
    "false": lambda n: ladder(n, lambda k: f"have x{k} <= {k - (k == n // 2)}"),
}


def checked(path: Path, *options: str) -> tuple[float, str]:
    """The CPU seconds of the command and its workers, and the verdicts on the steps."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "metricfair_sym", "check", "--json", str(path), *options]
    (result,) = loads(subprocess.run(command, capture_output=True, check=False).stdout)["results"]
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    steps = Counter(each["verdict"] for each in result["steps"])
    told = ", ".join(f"{count} {verdict}" for verdict, count in steps.items())
    return sum(after[:2]) - sum(before[:2]), f"{result['verdict']} ({told})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=list(SHAPES))
    parser.add_argument("--steps", type=int, nargs="+", default=[20, 200, 1000])
    options = parser.parse_args()
    print(
        "| Shape | Steps | Afresh, s | Stored, s | Certificate, kB | Verdict |\n" + "|---" * 6 + "|"
    )
    with tempfile.TemporaryDirectory() as folder:
        for shape in options.shapes:
            for count in options.steps:
                path = Path(folder, f"{shape}{count}.proof")
                path.write_text(SHAPES[shape](count), encoding="utf-8")
                (fresh, verdict), (stored, again) = checked(path), checked(path)
                size = path.with_suffix(".cert.json").stat().st_size // 1000
                verdict += f", then {again}" * (again != verdict)
                print(
                    f"| {shape} | {count} | {fresh:.1f} | {stored:.1f} | {size} | {verdict} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
