"""Making rows homogeneous by an equation between two forms, such as `a*b*c = 1`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence

from ...kernel.polynomials import Polynomial, combine, multiply, value_of
from ...tactics.arithmetic import Row, Summand
from ...terms.polynomials import UNIT, scaled


def _levels(polynomial: Polynomial) -> dict[int, Polynomial]:
    """Its homogeneous parts, by rising degree."""
    parts: defaultdict[int, Polynomial] = defaultdict(dict)
    for monomial, c in polynomial.items():
        parts[len(monomial)][monomial] = c
    return dict(sorted(parts.items()))


def _lifted(row: Row, equation: Row, lower: Row, step: int) -> Row | None:
    """With `0 = upper - lower`, each part is raised in degree by powers of `upper/lower`."""
    levels = _levels(row.polynomial)
    if len(levels) < 2:
        return row
    if len({degree % step for degree in levels}) > 1:
        return None
    upper = combine([(1, equation.polynomial), (1, lower.polynomial)])
    least, most = min(levels), max(levels)
    form, multiple, power = levels[least], Polynomial(), UNIT
    for degree in range(least + step, most + 1, step):
        multiple = combine([(1, multiply(multiple, lower.polynomial)), (1, form)])
        power = multiply(power, lower.polynomial)
        form = combine([(1, multiply(form, upper)), (1, multiply(levels.get(degree, {}), power))])
    times = (lower,) * ((most - least) // step)
    derived = [Summand(1, (*times, row)), Summand(1, (equation,), multiple)]
    return Row(row.ring, form, row.relation, row.rank, derived=derived)


def homogenised(rows: Sequence[Row], sign: Callable[[Polynomial], Row | None]) -> list[Row]:
    """The rows without that equation, or as they are if it does not serve for all of them."""
    for equation in [row for row in rows if row.relation == "eq"]:
        levels, ring = _levels(equation.polynomial), equation.ring
        if len(levels) != 2:
            continue
        (low, part), (high, _) = levels.items()
        value = value_of(part)
        if value is None:
            lower = sign(part)
        else:
            size = max(value, -value)
            lower = Row(ring, scaled(UNIT, size), "lt", derived=[Summand(size, ())])
        if lower is None:
            continue
        turn = -1 if lower.polynomial == part else 1
        derived = [Summand(turn, (equation,))]
        turned = Row(ring, scaled(equation.polynomial, turn), "eq", derived=derived)
        lifted = [_lifted(row, turned, lower, high - low) for row in rows if row is not equation]
        if all(lifted):
            return list(filter(None, lifted))
    return list(rows)
