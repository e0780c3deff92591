"""Seeded tables and matrices at the limits of `metricfair groups`, for groups.py."""

import resource
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np
from timing import METRICFAIR, time_process

LIMIT = 600
LAW_SHARES = [0.84, 0.06, 0.04, 0.02, 0.018, 0.012, 0.005, 0.005]
LAW_SHIFTS = np.array([0, -1.3, -0.2, -0.6, -0.7, -0.4, -0.9, -0.8])


def write_rows(path: Path, rows: Iterable[Iterable[object]]) -> None:
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")


def write_people(folder: Path, groups: np.ndarray, features: np.ndarray) -> str:
    """Scores follow the features, with noise. The result is the features' names."""
    noise = np.random.default_rng(2).normal(scale=0.2, size=len(groups))
    merit = ((features - features.mean(axis=0)) / features.std(axis=0)).sum(axis=1)
    scores = (1 / (1 + np.exp(noise - merit / 2))).round(6)
    names = [f"x{k}" for k in range(features.shape[1])]
    rows = zip(groups.tolist(), scores.tolist(), *features.T.tolist(), strict=True)
    write_rows(folder / "people.csv", [["group", "score", *names], *rows])
    return ",".join(names)


def two_groups(folder: Path, metric: str, share: float = 0.5, width: int = 3) -> list[object]:
    random = np.random.default_rng(1)
    second = random.random(25_000) < share
    features = (random.normal(size=(25_000, width)) + 0.3 * second[:, None]).round(4)
    return ["--features", write_people(folder, second.astype(int), features), "--metric", metric]


def law_school(folder: Path, metric: str) -> list[object]:
    """An admission test in half points, a grade in tenths, and a later grade in hundredths."""
    random = np.random.default_rng(1)
    groups = random.choice(len(LAW_SHARES), 22_000, p=LAW_SHARES)
    test, grade, later = random.normal(size=(3, 22_000)) + np.outer(
        [1, 0.5, 0.7], LAW_SHIFTS[groups]
    )
    test, grade = (2 * (37 + 5 * test).clip(11, 48)).round() / 2, (3.25 + 0.4 * grade).clip(0, 4)
    features = np.column_stack([test, grade.round(1), later.round(2)])
    return ["--features", write_people(folder, groups, features), "--metric", metric]


def matrix(folder: Path, cells: Callable[[np.ndarray], np.ndarray]) -> list[object]:
    """`cells` makes a metric of the differences between points, so every triangle is checked."""
    points = np.random.default_rng(1).normal(size=(2_500, 3))
    write_people(folder, np.arange(2_500) % 2, points)
    write_rows(folder / "matrix.csv", (cells(point - points).tolist() for point in points))
    return ["--matrix", folder / "matrix.csv"]


def thousandths(differences: np.ndarray) -> np.ndarray:
    return np.ceil(1000 * np.linalg.norm(differences, axis=1)).astype(int)


# Each writes its files, and gives the options for them.
LARGE: dict[str, Callable[[Path], list[object]]] = {
    f"{name}-{metric}": partial(write, metric=metric)
    for name, write in {
        "balanced": two_groups,
        "85-15": partial(two_groups, share=0.15),
        "law-school": law_school,
        "10-features": partial(two_groups, width=10),
    }.items()
    for metric in ("l1", "linf")
} | {
    "matrix-whole": partial(matrix, cells=thousandths),
    "matrix-3-decimals": partial(matrix, cells=lambda x: thousandths(x) / 1000),
    "matrix-17-digits": partial(matrix, cells=partial(np.linalg.norm, axis=1)),
}


def print_large(names: Iterable[str], repeats: int) -> None:
    print("| Input | Time | Processor time | Memory |\n|---|---|---|---|")
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            options = ["--group", "group", "--score", "score", *LARGE[name](Path(folder))]
            command = [*METRICFAIR, "groups", Path(folder) / "people.csv", *options]
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            run = time_process(command, LIMIT, repeats)
            spent = (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before) / repeats
        print(f"| `{name}` | {run} | {spent:.1f} s | {run.megabytes:.0f} MB |", flush=True)
