"""What `groups` finds."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from ..display import Displayed, NoTruthValue
from ..errors import InputError
from ..files.outputs import CERTIFICATE, CLASSIFIER, Destination, write
from .attaining import classifier_csv
from .bounds import THEOREMS, Bound, exponential, finite, saturated_float
from .people import People
from .transport import Transport

CHECKED = (
    "Each earth-mover distance, mean and verdict on fairness is checked in exact integers, outside "
    "the kernel. A certificate covers the earth-mover distances alone, and the kernel checks it. "
    "Geometric means and other decimals are rounded."
)


@dataclass(eq=False)
class Group:
    """A group within one stratum. `rows` are positions in the table, from 0."""

    name: str
    rows: list[int] = field(repr=False)
    scores: list[str] = field(repr=False)
    mean: Fraction
    mean_log: float
    zeros: int

    @property
    def geometric_mean(self) -> float:
        return math.exp(self.mean_log)

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "size": len(self.rows),
            "mean": str(self.mean),
            "mean_float": float(self.mean),
            "geometric_mean_float": self.geometric_mean,
            "zeros": self.zeros,
        }


class Offender(NamedTuple):
    """One of the worst pair of rows."""

    row: int
    id: str | None
    score: str


class Fairness(NamedTuple):
    """`scaling` is the least factor on the distance that makes the scores fair; it may be `inf`."""

    fair: bool
    worst: tuple[Offender, Offender] | None = None
    distance: Fraction | None = None
    scaling: str | None = None
    scaling_float: float | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "fair": self.fair,
            "worst": [each._asdict() for each in self.worst] if self.worst else None,
            "distance": None if self.distance is None else str(self.distance),
            "scaling": self.scaling,
            "scaling_float": finite(self.scaling_float),
        }


@dataclass(eq=False, repr=False)
class Pair:
    """Two groups of one stratum. The first has the higher mean score, if they differ."""

    first: Group
    second: Group
    given: str | None
    transport: Transport
    fairness: dict[str, Fairness]  # by the name of the notion
    symmetric: bool

    @property
    def a(self) -> str:
        return self.first.name

    @property
    def b(self) -> str:
        return self.second.name

    @property
    def emd(self) -> Fraction:
        return self.transport.distance

    @property
    def emd_float(self) -> float:
        return saturated_float(self.emd)

    @property
    def mean_gap(self) -> Fraction:
        return self.first.mean - self.second.mean

    @property
    def geometric_ratio_float(self) -> float | None:
        """The geometric mean of `a` over that of `b`. It has no value if `b` has a zero score."""
        if self.second.zeros:
            return None
        return exponential(self.first.mean_log - self.second.mean_log)

    @property
    def bounds(self) -> list[Bound]:
        spread = abs(self.first.mean_log - self.second.mean_log)  # nan if both means are 0
        observed = {
            "mean_gap": float(self.mean_gap),
            "geometric_ratio": None if math.isnan(spread) else exponential(spread),
        }
        fair = {notion: each.fair for notion, each in self.fairness.items()}
        return [
            Bound(each, self.emd, fair[each.premise.name], self.symmetric, observed[each.quantity])
            for each in THEOREMS
        ]

    def log_classifier(self) -> dict[int, Fraction]:
        """For each row of the two groups, the logarithm of a score that attains Theorem 9."""
        rows = sorted(self.first.rows + self.second.rows)
        heights = self.transport.potential(rows)
        top = max(heights)
        return {row: height - top for row, height in zip(rows, heights, strict=True)}

    def to_json(self) -> dict[str, Any]:
        return {
            "a": self.a,
            "b": self.b,
            "given": self.given,
            "emd": str(self.emd),
            "emd_float": finite(self.emd_float),
            "mean_gap": str(self.mean_gap),
            "mean_gap_float": float(self.mean_gap),
            "geometric_ratio_float": finite(self.geometric_ratio_float),
            "bounds": [each.to_json() for each in self.bounds],
        }

    def __repr__(self) -> str:
        where = "" if self.given is None else f" given {self.given}"
        return f"<{self.a} and {self.b}{where}: emd {self.emd}, mean gap {self.mean_gap}>"


class Stratum(NamedTuple):
    """The rows with one value of the given column, or all the rows."""

    given: str | None
    groups: list[Group]
    fairness: dict[str, Fairness]  # by the name of the notion
    pairs: list[Pair]

    def to_json(self) -> dict[str, Any]:
        return {
            "given": self.given,
            "groups": [each.to_json() for each in self.groups],
            "fairness": {notion: each.to_json() for notion, each in self.fairness.items()},
        }


class Offence(NamedTuple):
    """A failure of one of a metric's axioms, at the rows with these numbers."""

    axiom: str
    rows: list[int]
    message: str


@dataclass(eq=False, repr=False)
class Groups(Displayed, NoTruthValue):
    """`notes` say whatever needs care: zero scores, lone groups, spellings taken as one."""

    people: People
    strata: list[Stratum]
    offences: list[Offence]
    notes: list[str]

    _instead = "see the `fairness` of each of its `strata`"

    @property
    def pairs(self) -> list[Pair]:
        return [pair for stratum in self.strata for pair in stratum.pairs]

    def certificate(self) -> str:
        """A flow and dual potentials for each pair, as the text of one certificate."""
        from .certificate import certificate_text

        if not self.pairs:
            raise InputError("no stratum has two groups, so there is no distance to certify")
        named = []
        for pair in self.pairs:
            where = "" if pair.given is None else f" given {pair.given}"
            named.append((f"{pair.a} and {pair.b}{where}", pair.transport))
        return certificate_text(named)

    def save_certificate(self, path: Destination, *, force: bool = False) -> None:
        write(path, CERTIFICATE, self.certificate(), force=force)

    def classifier(self) -> str:
        """The classifier that attains Theorem 9 for each pair, as the text of a CSV file."""
        if self.offences:
            raise InputError(
                f"the matrix is no metric ({self.offences[0].message}), "
                "so no classifier need attain Theorem 9"
            )
        return classifier_csv(self.people, self.pairs)

    def save_classifier(self, path: Destination, *, force: bool = False) -> None:
        write(path, CLASSIFIER, self.classifier(), force=force)

    def to_json(self) -> dict[str, Any]:
        ruler = self.people.ruler
        return {
            "pairs": [each.to_json() for each in self.pairs],
            "strata": [each.to_json() for each in self.strata],
            "rows": len(self.people.scores),
            "distance": {
                "metric": ruler.metric if ruler.features else "matrix",
                "weights": {name: str(weight) for name, weight in ruler.features.items()},
                "scaled": ruler.scaled,
                "is_metric": not self.offences,
                "offences": [each._asdict() for each in self.offences],
            },
            "notes": self.notes,
            "checked": CHECKED,
        }

    def __repr__(self) -> str:
        return f"<groups of {len(self.people.scores)} rows: {self.pairs}>"
