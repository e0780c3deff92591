"""`metricfair groups` beside a pandas + POT script, whole process, on seeded tables.

The largest inputs, in groups_large.py, follow with no peer.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from groups_large import LARGE, print_large
from timing import METRICFAIR, machine, time_process

PEER = Path(__file__).with_name("groups_peers.py")
LIMIT = 120
# A title, the rows, the features that normal draws become, and the target for the ratio of times.
CASES: list[tuple[str, int, Callable[[np.ndarray], np.ndarray], float | None]] = [
    ("small whole numbers", 7_000, lambda x: np.rint(1.5 * x).astype(int), 0.5),
    ("wider whole numbers", 7_000, lambda x: np.rint(x * [10, 3, 1]).astype(int), 0.5),
    ("one feature", 7_000, lambda x: x[:, :1], 0.5),
    ("4 decimals", 7_000, lambda x: x.round(4), 1.5),
    ("17 digits", 7_000, lambda x: x, 1.5),
    ("small whole numbers", 70_000, lambda x: np.rint(1.5 * x).astype(int), None),
    ("one feature", 70_000, lambda x: x[:, :1], None),
]


def write_table(
    path: Path, rows: int, shape: Callable[[np.ndarray], np.ndarray]
) -> tuple[str, int]:
    """The names of the features, and the number of distinct points."""
    random = np.random.default_rng(1)
    second = random.random(rows) < 0.45
    features = shape(random.normal(size=(rows, 3)) + 0.3 * second[:, None])
    scores = 1 / (1 + np.exp(-features.sum(axis=1) / 9))
    names = ",".join("xyz"[: features.shape[1]])
    lines = [
        ",".join(["ab"[group], f"{score:.6f}", *map(repr, point)])
        for group, score, point in zip(second.tolist(), scores, features.tolist(), strict=True)
    ]
    path.write_text("\n".join([f"group,score,{names}", *lines, ""]), encoding="utf-8")
    return names, len(np.unique(features, axis=0))


def print_beside_peer(repeats: int) -> None:
    print(
        "| Features | Rows | Distinct | metricfair | pandas + POT | Ratio | Target | Difference |"
    )
    print("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "people.csv"
        for title, rows, shape, target in CASES:
            names, distinct = write_table(path, rows, shape)
            options = ["--group", "group", "--score", "score", "--features", names, "--json"]
            ours = time_process([*METRICFAIR, "groups", path, *options], LIMIT, repeats)
            cells = [title, f"{rows:,}", f"{distinct:,}", f"{ours}, {ours.megabytes:.0f} MB"]
            if target is None:  # POT's matrix of costs alone would take 10 GB.
                cells += ["not run", "", "", ""]
            else:
                peer = time_process([sys.executable, PEER, path, names], LIMIT, repeats)
                difference = "no answer"
                if ours.code == peer.code == 0:
                    distance = json.loads(ours.output)["pairs"][0]["emd_float"]
                    difference = f"{abs(distance - float(peer.output)):.0e}"
                cells += [f"{peer}, {peer.megabytes:.0f} MB", f"{ours.seconds / peer.seconds:.2f}"]
                cells += [str(target), difference]
            print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--large", nargs="+", choices=LARGE, help="run only these large inputs")
    arguments = parser.parse_args()
    print(machine(), end="\n\n")
    if not arguments.large:
        print_beside_peer(arguments.repeats)
        print()
    print_large(arguments.large or LARGE, arguments.repeats)


if __name__ == "__main__":
    main()
