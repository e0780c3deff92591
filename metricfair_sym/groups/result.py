"""What `groups` finds."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from ..display import Displayed, NoTruthValue
from ..errors import InputError
from ..files.outputs import CERTIFICATE, CLASSIFIER, Destination, write
from ..files.tables import shielded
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
    values: dict[str, str]  # by group column
    rows: list[int] = field(repr=False)
    scores: list[str] = field(repr=False)
    mean: Fraction
    mean_log: float
    zeros: int

    @property
    def label(self) -> str:
        """The name with its columns, such as `race = Asian, sex = F`."""
        return ", ".join(
            f"{column} = {shielded(cell, ',')}" for column, cell in self.values.items()
        )

    @property
    def geometric_mean(self) -> float:
        return math.exp(self.mean_log)

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "label": self.label,
            "values": self.values,
            "size": len(self.rows),
            "mean": str(self.mean),
            "mean_float": float(self.mean),
            "geometric_mean_float": self.geometric_mean,
            "zeros": self.zeros,
        }


class Offender(NamedTuple):
    """One of an unfair pair of rows."""

    row: int
    id: str | None
    score: str


class UnfairRows(NamedTuple):
    """Two rows that break a notion, the one with too high a probability first."""

    rows: tuple[Offender, Offender]
    groups: tuple[str, str]
    distance: Fraction

    def to_json(self) -> dict[str, Any]:
        rows = zip(self.rows, self.groups, strict=True)
        return {
            "rows": [row._asdict() | {"group": group} for row, group in rows],
            "distance": str(self.distance),
        }


class Fairness(NamedTuple):
    """`scaling` is the least factor on the distance that makes the scores fair; it may be `inf`.

    Of the stratum's `row_pairs` unordered pairs of rows, `unfair_pairs` break the notion. That is
    None if there are too many to count.
    """

    fair: bool
    row_pairs: int
    unfair_pairs: int | None = 0
    worst_pairs: tuple[UnfairRows, ...] = ()
    worst: tuple[Offender, Offender] | None = None
    distance: Fraction | None = None
    scaling: str | None = None
    scaling_float: float | None = None

    @property
    def unfair_share(self) -> Fraction | None:
        if self.unfair_pairs is None:
            return None
        return Fraction(self.unfair_pairs, max(self.row_pairs, 1))

    @property
    def unfair_share_float(self) -> float | None:
        return None if self.unfair_share is None else float(self.unfair_share)

    def to_json(self) -> dict[str, Any]:
        return {
            "fair": self.fair,
            "row_pairs": self.row_pairs,
            "unfair_pairs": self.unfair_pairs,
            "unfair_share_float": self.unfair_share_float,
            "worst_pairs": [each.to_json() for each in self.worst_pairs],
            "worst": [each._asdict() for each in self.worst] if self.worst else None,
            "distance": None if self.distance is None else str(self.distance),
            "scaling": self.scaling,
            "scaling_float": finite(self.scaling_float),
        }


class FairGap(NamedTuple):
    """No classifier that is fair by some notion has a gap of the means above `limit`.

    `excess_float` is how far the observed gap is above that, or else 0. The limit follows from the
    distances alone, and says nothing of whether the observed scores are fair.
    """

    theorem: str
    limit: str
    limit_float: float
    excess_float: float


def _exact_and_float(name: str, value: Fraction | None) -> dict[str, Any]:
    if value is None:
        return {name: None, f"{name}_float": None}
    return {name: str(value), f"{name}_float": finite(saturated_float(value))}


@dataclass(eq=False, repr=False)
class Pair:
    """Two groups of one stratum. The first has the higher mean score, if they differ.

    With no distance there is no `transport` or `emd`, and `bounds` and `fair_gaps` are empty.
    """

    first: Group
    second: Group
    given: str | None
    transport: Transport | None
    fairness: dict[str, Fairness]  # by the name of the notion
    symmetric: bool

    @property
    def a(self) -> str:
        return self.first.name

    @property
    def b(self) -> str:
        return self.second.name

    @property
    def emd(self) -> Fraction | None:
        return self.transport.distance if self.transport else None

    @property
    def emd_float(self) -> float | None:
        return None if self.emd is None else saturated_float(self.emd)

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
        if self.emd is None:
            return []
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

    @property
    def fair_gaps(self) -> dict[str, FairGap]:
        """By the name of the notion. A matrix that is not symmetric has only the additive one."""
        gaps = {}
        for bound in self.bounds:
            theorem, ceiling = bound.theorem, bound.ceiling_float
            if theorem.quantity != "mean_gap" or ceiling is None:
                continue
            if theorem.premise.on_gaps:
                most = min(bound.emd, Fraction(1))
                limit, excess = str(most), float(self.mean_gap - most)
            else:
                limit, excess = theorem.exact(bound.emd), float(self.mean_gap) - ceiling
            excess = 0.0 if bound.guaranteed else max(excess, 0.0)
            gaps[theorem.premise.name] = FairGap(theorem.name, limit, ceiling, excess)
        return gaps

    def required_transport(self) -> Transport:
        if self.transport is None:
            raise InputError(
                "a certificate or a classifier needs a distance; give features or a matrix"
            )
        return self.transport

    def log_classifier(self) -> dict[int, Fraction]:
        """For each row of the two groups, the logarithm of a score that attains Theorem 9."""
        rows = sorted(self.first.rows + self.second.rows)
        heights = self.required_transport().potential(rows)
        top = max(heights)
        return {row: height - top for row, height in zip(rows, heights, strict=True)}

    def to_json(self) -> dict[str, Any]:
        return {
            "a": self.a,
            "b": self.b,
            "given": self.given,
            **_exact_and_float("emd", self.emd),
            **_exact_and_float("mean_gap", self.mean_gap),
            "geometric_ratio_float": finite(self.geometric_ratio_float),
            "bounds": [each.to_json() for each in self.bounds],
            "fair_gaps": {notion: each._asdict() for notion, each in self.fair_gaps.items()},
        }

    def __repr__(self) -> str:
        where = "" if self.given is None else f" given {self.given}"
        return f"<{self.a} and {self.b}{where}: emd {self.emd}, mean gap {self.mean_gap}>"


class Stratum(NamedTuple):
    """The rows with one value of the given column, or all the rows.

    `close_pairs` of its unordered pairs of rows are less than 1 apart, and no other pair can break
    additive fairness. That is None if there are too many to count, or with no distance, when
    `fairness` is empty too.
    """

    given: str | None
    groups: list[Group]
    fairness: dict[str, Fairness]  # by the name of the notion
    pairs: list[Pair]
    close_pairs: int | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "given": self.given,
            "groups": [each.to_json() for each in self.groups],
            "fairness": {notion: each.to_json() for notion, each in self.fairness.items()},
            "close_pairs": self.close_pairs,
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
            named.append((f"{pair.a} and {pair.b}{where}", pair.required_transport()))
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
        ruler, ends = self.people.ruler, self.people.score_range
        return {
            "pairs": [each.to_json() for each in self.pairs],
            "strata": [each.to_json() for each in self.strata],
            "rows": len(self.people.scores),
            "row_numbers": self.people.numbering,
            "score_range": list(ends) if ends else None,
            "distance": ruler.kind
            and {
                "metric": ruler.kind,
                "categories": self.people.categories,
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
