"""From a table of people to the figures for each pair of groups."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from ..errors import InputError
from ..notions import ADDITIVE, NOTIONS, Notion
from .bounds import saturated_float
from .cells import as_ratio
from .labels import quoted
from .lipschitz import ROUNDING_SLACK, audit, nearly_fair
from .people import People
from .result import Fairness, Group, Groups, Offence, Offender, Pair, Stratum, UnfairRows
from .space import Space
from .transport import points_to_match, transport
from .unfair import close_pairs, unfair_pairs

MAX_PAIRS = 2_000
WORST_PAIRS = 5

_WITHOUT_A_METRIC = (
    "Without a metric, Theorem 12 still holds, and so do Theorem 9 and Corollary 13 if the matrix "
    "is symmetric. But no classifier need attain a bound."
)
_WITHOUT_A_DISTANCE = (
    "No features or matrix were given, so there is no distance between people. Individual "
    "fairness, earth-mover distances and bounds are not computed: only the means and their gaps."
)
_ROUNDING = (
    "fails only by as much as rounding in floating point can cause: each pair of rows meets it if "
    f"its scores may move by {ROUNDING_SLACK}."
)
_ZEROS = (
    "A zero score makes a geometric mean 0, whatever the other scores are, so a zero in each group "
    "meets any bound on their ratio (the paper's footnote 1). Compare the arithmetic means."
)


def _group(people: People, name: str, rows: list[int]) -> Group:
    scores = [people.scores[row] for row in rows]
    totals: dict[int, int] = defaultdict(int)  # by denominator, of which there are few
    logs, zeros = [], 0
    for score, count in Counter(scores).items():
        above, below = as_ratio(score)
        totals[below] += count * above
        if above:
            logs.append(count * (math.log(above) - math.log(below)))
        else:
            zeros += count
    total = sum((Fraction(above, below) for below, above in totals.items()), Fraction(0))
    mean_log = -math.inf if zeros else math.fsum(logs) / len(rows)
    return Group(name, people.values[name], rows, scores, total / len(rows), mean_log, zeros)


def _unfair_rows(people: People, space: Space, pair: tuple[int, int]) -> UnfairRows:
    first, second = (
        Offender(people.numbers[row], people.ids[row] if people.ids else None, people.scores[row])
        for row in pair
    )
    groups = people.groups.of_rows[pair[0]], people.groups.of_rows[pair[1]]
    return UnfairRows((first, second), groups, space.distance(*pair))


def _verdict(people: People, space: Space, rows: Sequence[int], notion: Notion) -> Fairness:
    """Whether the notion holds and, if not, the worst pair. Unfair pairs are not counted yet."""
    row_pairs = math.comb(len(rows), 2)
    found = audit(space, rows, [people.scores[row] for row in rows], notion)
    if found.fair or found.pair is None:
        return Fairness(found.fair, row_pairs)
    worst = _unfair_rows(people, space, found.pair)
    p, q = (Fraction(each.score) for each in worst.rows)
    if not worst.distance or (not notion.on_gaps and q in (0, 1)):
        exact = "inf"
    elif notion.on_gaps:
        exact = str(found.scaling)
    else:  # the row with the lower score comes first where it is rejection that is too likely
        ratio = p / q if p > q else (1 - p) / (1 - q)
        exact = f"log({ratio})/({worst.distance})"
    return Fairness(
        fair=False,
        row_pairs=row_pairs,
        unfair_pairs=None,
        worst_pairs=(worst,),
        worst=worst.rows,
        distance=worst.distance,
        scaling=exact,
        scaling_float=saturated_float(found.scaling),
    )


def _fairness(
    people: People, space: Space, rows: Sequence[int], symmetric: bool
) -> dict[str, Fairness]:
    additive = _verdict(people, space, rows, ADDITIVE)
    # Different scores at distance 0 fail every notion alike.
    alike = symmetric and additive.distance == 0
    scores, fairness = [people.scores[row] for row in rows], {}
    for notion in NOTIONS.values():
        found = additive if alike or notion is ADDITIVE else _verdict(people, space, rows, notion)
        if not found.fair and (counted := unfair_pairs(space, rows, scores, notion, WORST_PAIRS)):
            worst = tuple(_unfair_rows(people, space, each.pair) for each in counted.worst)
            found = found._replace(unfair_pairs=counted.unfair, worst_pairs=worst)
        fairness[notion.name] = found
    return fairness


def _stratum(people: People, given: str | None, members: dict[str, list[int]]) -> Stratum:
    groups = [_group(people, name, rows) for name, rows in members.items()]
    rows = sorted(row for each in groups for row in each.rows)
    ordered = [sorted(two, key=lambda each: -each.mean) for two in combinations(groups, 2)]
    space = people.space
    if space is None:
        return Stratum(given, groups, {}, [Pair(a, b, given, None, {}, True) for a, b in ordered])
    symmetric = all(fault.kind != "symmetry" for fault in space.faults())
    fairness = _fairness(people, space, rows, symmetric)
    flows = [(a, b, transport(space, a.rows, b.rows)) for a, b in ordered]
    pairs = [Pair(a, b, given, flow, fairness, symmetric) for a, b, flow in flows]
    return Stratum(given, groups, fairness, pairs, close_pairs(space, rows))


def _members(people: People) -> dict[str | None, dict[str, list[int]]]:
    """The rows of each group that has any, in each stratum."""
    strata = people.strata
    givens: Sequence[str | None] = strata.of_rows if strata else [None] * len(people.scores)
    rows = defaultdict(list)
    for row, key in enumerate(zip(givens, people.groups.of_rows, strict=True)):
        rows[key].append(row)
    return {
        given: {name: rows[given, name] for name in people.groups.ordered if (given, name) in rows}
        for given in (strata.ordered if strata else givens[:1])
    }


def _offences(people: People) -> Iterator[Offence]:
    if people.space is None:
        return
    distance = people.space.distance

    def leg(i: int, j: int) -> str:
        return f"d({people.name(i)}, {people.name(j)}) = {distance(i, j)}"

    for axiom, rows in people.space.faults():
        i, k = rows[0], rows[-1]
        excess = distance(i, k)
        if axiom == "triangle":
            j = rows[1]
            excess -= distance(i, j) + distance(j, k)
            message = f"{leg(i, k)} exceeds the sum of {leg(i, j)} and {leg(j, k)}"
        elif axiom == "symmetry":
            excess -= distance(k, i)
            message = f"{leg(i, k)}, but {leg(k, i)}"
        else:
            message = f"{leg(i, k)}, and not 0"
        if 0 < abs(excess) < Fraction(ROUNDING_SLACK) * (1 + distance(i, k)):
            message += "; rounding alone may cause so small an offence"
        yield Offence(axiom, [people.numbers[row] for row in rows], message)


def _quoted(names: Sequence[str]) -> str:
    return ", ".join(map(quoted, names))


def _fails_by_rounding(people: People, stratum: Stratum, notion: Notion) -> bool:
    worst = stratum.fairness[notion.name].worst
    if not worst or people.space is None:
        return False
    # The worst pair alone nearly always settles it.
    pair = [bisect_left(people.numbers, each.row) for each in worst]
    everyone = [row for group in stratum.groups for row in group.rows]
    try:
        return all(
            nearly_fair(people.space, rows, [people.scores[row] for row in rows], notion)
            for rows in (pair, everyone)
        )
    except InputError:  # too many points to compare, which the verdict did not need
        return False


def _notes(people: People, strata: list[Stratum]) -> Iterator[str]:
    columns = people.columns
    label = {group.name: group.label for stratum in strata for group in stratum.groups}
    ordered = [label[name] for name in people.groups.ordered]
    if people.space is None:
        yield _WITHOUT_A_DISTANCE
    if ends := people.score_range:
        yield f"The scores are rescaled, so that {ends.low} is 0 and {ends.high} is 1."
    for column, merged in people.merged.items():
        for spellings in merged:
            yield f"In the column {quoted(column)}, {_quoted(spellings)} are taken as one value."
    for (column, mark), count in people.placeholders.items():
        kind = "group" if column in columns.groups else "category"
        yield (
            f"In the column {quoted(column)}, `{mark}` ({count:,} of the {len(people.scores):,} "
            f"rows) may mark a missing value, but is taken as a {kind} of its own."
        )
    for stratum in strata:
        present = [each.label for each in stratum.groups]
        given = f"{columns.given} = {stratum.given}"
        where = f"Given {quoted(given) if '`' in given else given}"
        for notion in NOTIONS.values() if stratum.fairness else ():
            if _fails_by_rounding(people, stratum, notion):
                subject = f"{where}, {notion}" if columns.given else notion.name.capitalize()
                yield f"{subject} fairness {_ROUNDING}"
        for name, each in stratum.fairness.items():
            if each.unfair_pairs is None:
                subject = f"{where}, there" if columns.given else "There"
                yield f"{subject} are too many rows to count the pairs that break {name} fairness."
        if len(present) == 1:
            yield f"{where}, the only group is {_quoted(present)}, so there is no pair to compare."
        elif absent := [each for each in ordered if each not in present]:
            yield f"{where}, there are no rows of {_quoted(absent)}."
    with_zeros = {each.label for stratum in strata for each in stratum.groups if each.zeros}
    if names := [each for each in ordered if each in with_zeros]:
        yield f"There are scores of 0 in {_quoted(names)}. {_ZEROS}"


def _require_within_reach(space: Space, members: dict[str, list[int]], certified: bool) -> None:
    """Refuse a pair of groups that is too large before any time goes on the others."""
    for two in combinations(members.values(), 2):
        ends = points_to_match(space, *two)
        if certified:
            from .certificate import require_certifiable

            require_certifiable(space, *ends)


def compare(people: People, certified: bool = False) -> Groups:
    """`certified` says that a certificate will be asked for."""
    members = _members(people)
    pairs = sum(math.comb(len(each), 2) for each in members.values())
    if pairs > MAX_PAIRS:
        raise InputError(f"there are {pairs:,} pairs of groups, past the limit of {MAX_PAIRS:,}")
    if people.space is not None:
        for each in members.values():
            _require_within_reach(people.space, each, certified)
    strata = [_stratum(people, given, each) for given, each in members.items()]
    offences = list(_offences(people))
    notes = [*([_WITHOUT_A_METRIC] if offences else []), *_notes(people, strata)]
    return Groups(people, strata, offences, notes)
