"""CPU time of a file that uses one probability lemma, before and after the library grows."""

import argparse
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
USER = """\
import "probability"
lemma mine
  fix n m : nat, p q : dist(n), K : 1..n -> dist(m), eps delta : real
  assume dp(p, q, eps, delta)
  show dp(push(p, K), push(q, K), eps, delta)
"""
GENERATED = """
lemma generated_{0}
  fix n : nat, p q : dist(n), eps : real
  show hockey_stick(p, q, eps) <= {0} + tv(p, q)
"""
INDEXING = """
from metricfair_sym.files.paths import TOPICS
from metricfair_sym.language.indexed_file import store_index
store_index(TOPICS / "generated.proof")
"""


def cpu_seconds(copy: Path, *arguments: str) -> float:
    """Of a command's main process, and of the workers that it waits for."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, *arguments], cwd=copy, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def report(copy: Path, label: str) -> None:
    check = "-m", "metricfair_sym", "check", "mine.proof"
    fresh = min(cpu_seconds(copy, *check, "--fresh") for _ in range(3))
    stored = min(cpu_seconds(copy, *check) for _ in range(3))
    print(f"{label}: {fresh:.2f} s afresh, {stored:.2f} s from its certificate")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lemmas", type=int, default=1000)
    count = parser.parse_args().lemmas
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        for name in "metricfair_sym", "proofs":
            shutil.copytree(ROOT / name, copy / name)
        (copy / "mine.proof").write_text(USER)
        report(copy, "as shipped")
        text = "".join(['import "probability"\n', *map(GENERATED.format, range(1, count + 1))])
        (copy / "proofs" / "library" / "probability" / "generated.proof").write_text(text)
        cpu_seconds(copy, "-c", INDEXING)
        report(copy, f"with {count:,} more")


if __name__ == "__main__":
    main()
