"""How the distance between two rows is measured: the options, checked."""

from __future__ import annotations

import csv
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from ..errors import InputError
from ..files.tables import plain_key
from .cells import plain_number


class Ruler(NamedTuple):
    """Either `features`, each with its weight, or a `matrix` as it was given, or neither."""

    features: dict[str, Fraction]
    metric: Literal["l1", "linf"] = "l1"
    scaled: bool = False
    matrix: object = None

    @property
    def kind(self) -> str | None:
        """`l1`, `linf` or `matrix`, if there is a distance."""
        if self.features:
            return self.metric
        return None if self.matrix is None else "matrix"


def _listed(given: object) -> list[str]:
    if isinstance(given, str):
        given = next(csv.reader([" ".join(given.splitlines())], skipinitialspace=True))
    return [str(each).strip() for each in (given if isinstance(given, Iterable) else [given])]


def _weight(name: str, text: str) -> Fraction:
    try:
        weight = Fraction(plain_number(text))
    except ValueError as error:
        raise InputError(f"the weight of `{name}`: {error}") from None
    if weight < 0:
        raise InputError(f"the weight of `{name}` is negative")
    return weight


def _weights(names: list[str], given: Any) -> dict[str, Fraction]:
    texts = [f"{k}={v}" for k, v in given.items()] if hasattr(given, "items") else _listed(given)
    named = ["=" in text for text in texts]
    if not any(named) and texts:
        if len(texts) != len(names):
            raise InputError(f"give one weight for each feature: {len(names)}, not {len(texts)}")
        return {name: _weight(name, text) for name, text in zip(names, texts, strict=True)}
    if not all(named):
        raise InputError("give every weight as NAME=VALUE, or none")
    weights = dict.fromkeys(names, Fraction(1))
    unweighted = {plain_key(name): name for name in names}
    for name, _, text in [each.rpartition("=") for each in texts]:
        if plain_key(name) not in unweighted:
            raise InputError(f"`{name}` is given a weight twice, or is not one of the features")
        weights[unweighted.pop(plain_key(name))] = _weight(name, text)
    return weights


def choose_ruler(
    features: object, metric: str | None, weights: object, scaled: bool, matrix: object
) -> Ruler:
    if features is not None and matrix is not None:
        raise InputError("the distance comes from features or from a matrix; give one of the two")
    if features is None:
        if metric is not None or weights is not None or scaled:
            instead = "and none are given" if matrix is None else "not with a matrix"
            raise InputError(f"a metric, weights and scaling go with features, {instead}")
        return Ruler({}, matrix=matrix)
    kind = "l1" if metric is None else plain_key(str(metric))
    if kind not in ("l1", "linf"):
        raise InputError(f"the metric is `l1` or `linf`, not `{metric}`")
    names = _listed(features)
    if not names or not all(names):
        raise InputError("the name of a feature is empty")
    keys = [plain_key(name) for name in names]
    for index, name in enumerate(names):
        if keys[index] in keys[:index]:
            raise InputError(f"the feature `{name}` is listed twice")
    weighted = _weights(names, () if weights is None else weights)
    return Ruler(weighted, "l1" if kind == "l1" else "linf", scaled)
