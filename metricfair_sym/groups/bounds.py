"""What individual fairness implies for two groups. Each bound is a result in proofs/paper."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from ..notions import ADDITIVE, MULTIPLICATIVE, TWO_SIDED, Notion

Quantity = Literal["mean_gap", "geometric_ratio"]


def saturated_float(value: Fraction | float) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf


def exponential(power: float) -> float:
    try:
        return math.exp(power)
    except OverflowError:
        return math.inf


def finite(value: float | None) -> float | None:
    """JSON has no infinity."""
    return value if value is not None and math.isfinite(value) else None


class GroupTheorem(NamedTuple):
    """`exact` and `value` give the limit on the `quantity` from the earth-mover distance."""

    name: str
    title: str
    premise: Notion
    quantity: Quantity
    formula: str
    exact: Callable[[Fraction], str]
    value: Callable[[float], float]


THEOREMS = (
    GroupTheorem("theorem_12_emd", "Theorem 12", ADDITIVE, "mean_gap", "EMD", str, float),
    GroupTheorem(
        "theorem_9_emd",
        "Theorem 9",
        MULTIPLICATIVE,
        "geometric_ratio",
        "exp(EMD)",
        lambda emd: f"exp({emd})",
        exponential,
    ),
    GroupTheorem(
        "corollary_13_one_sided_emd",
        "Corollary 13, one-sided",
        MULTIPLICATIVE,
        "mean_gap",
        "1 - exp(-EMD)",
        lambda emd: f"1 - exp({-emd})",
        lambda emd: -math.expm1(-emd),
    ),
    GroupTheorem(
        "corollary_13_sharp_emd",
        "Corollary 13, sharp",
        TWO_SIDED,
        "mean_gap",
        "tanh(EMD/2)",
        lambda emd: f"tanh({emd / 2})",
        lambda emd: math.tanh(emd / 2),
    ),
)


class Bound(NamedTuple):
    """A theorem at one pair of groups. It gives no limit unless the scores meet its premise.

    `observed` is the gap of the means, or the larger geometric mean over the smaller.
    """

    theorem: GroupTheorem
    emd: Fraction
    fair: bool
    symmetric: bool
    observed: float | None

    @property
    def obstacle(self) -> str | None:
        """The premise that fails."""
        if not self.fair:
            return f"{self.theorem.premise} fairness fails"
        if not (self.symmetric or self.theorem.premise.on_gaps):
            return "the matrix is not symmetric"
        return None

    @property
    def guaranteed(self) -> bool:
        return self.obstacle is None

    @property
    def limit(self) -> str | None:
        return self.theorem.exact(self.emd) if self.guaranteed else None

    @property
    def limit_float(self) -> float | None:
        return self.theorem.value(saturated_float(self.emd)) if self.guaranteed else None

    @property
    def ceiling_float(self) -> float | None:
        """No classifier that meets the premise has more, whether or not these scores meet it."""
        if not (self.symmetric or self.theorem.premise.on_gaps):
            return None
        value = self.theorem.value(saturated_float(self.emd))
        return min(value, 1.0) if self.theorem.quantity == "mean_gap" else value

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.theorem.name,
            "premise": self.theorem.premise.name,
            "quantity": self.theorem.quantity,
            "formula": self.theorem.formula,
            "guaranteed": self.guaranteed,
            "obstacle": self.obstacle,
            "limit": self.limit,
            "limit_float": finite(self.limit_float),
            "ceiling_float": finite(self.ceiling_float),
            "observed_float": finite(self.observed),
        }
