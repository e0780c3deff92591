"""Times the export to Coq, and coqc on it, for a small claim, the paper and a large pipeline."""

import argparse
import sys
import tempfile
from pathlib import Path

from compose import and_or
from timing import METRICFAIR, machine, time_once, time_process

LIMIT = 600
SOURCES = {
    "One inequality": ["prove", "a^2 + b^2 >= 2*a*b"],
    "The whole paper": ["check", "--no-save"],
    "100 classifiers, symbolic": ["compose", and_or(100), "--notion", "multiplicative"],
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=1, help="runs for each median (default 1)")
    repeats = parser.parse_args().repeats
    print(f"{machine()}\n\n| Certificate | `export` | Size | `coqc` | Memory of `coqc` |")
    print("|---|---|---|---|---|")
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        certificate, output = Path(folder, "certificate.json"), Path(folder, "Export.v")
        for title, arguments in SOURCES.items():
            made = time_once([*METRICFAIR, *arguments, "--certificate", certificate], LIMIT)
            export = [*METRICFAIR, "export", certificate, "--to", "coq", "--output", output]
            exported = time_process(export, LIMIT, repeats)
            compiled = time_process(["coqc", output], LIMIT, repeats)
            failed |= any(each.code != 0 for each in (made, exported, compiled))
            size, memory = output.stat().st_size / 1e6, compiled.megabytes
            print(f"| {title} | {exported} | {size:.2f} MB | {compiled} | {memory:,.0f} MB |")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
