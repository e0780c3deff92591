"""A comparison of groups in words, which the terminal and the page share."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from ..groups.bounds import Bound, exponential, saturated_float
from ..groups.labels import quoted
from ..groups.people import People
from ..groups.result import Fairness, Offender, Pair, Stratum
from ..notions import ADDITIVE, MULTIPLICATIVE, NOTIONS, TWO_SIDED
from .rounding import Roundable, apart, percentage, rounded_up, short

Captioned = tuple[str, str]

MEANINGS = {
    ADDITIVE.name: "Any two people's scores must differ by at most the distance between them",
    MULTIPLICATIVE.name: "No one's score may be more than exp(distance) times another's",
    TWO_SIDED.name: "Multiplicative fairness must hold for the score and for 1 minus the score",
}
_QUANTITIES = {"mean_gap": "gap", "geometric_ratio": "ratio"}


class Clause(NamedTuple):
    """A part of the answer. Its `tone` is `holds`, `fails` or `unknown` if it gives a verdict."""

    text: str
    tone: str = ""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def has_distance(people: People) -> bool:
    return people.space is not None


def title(people: People) -> str:
    return f"{people.columns.score} by {people.columns.group}"


def stratum_label(people: People, given: str) -> str:
    return f"{people.columns.given} = {given}"


def fair_limit(pair: Pair) -> Fraction | None:
    """No additively fair classifier has a wider gap, though none need have one so wide."""
    found = pair.fair_gaps.get(ADDITIVE.name)
    return Fraction(found.limit) if found else None


def excess(pair: Pair) -> Fraction:
    limit = fair_limit(pair)
    return Fraction(0) if limit is None else max(pair.mean_gap - limit, Fraction(0))


def ranked(pairs: Iterable[Pair]) -> list[Pair]:
    """Those furthest beyond their fair limit first, and then the widest."""
    return sorted(pairs, key=lambda each: (-excess(each), -each.mean_gap))


def _where(people: People, strata: list[Stratum], pair: Pair) -> str:
    if not strata[1:] or pair.given is None:
        return ""
    return f" among the rows with {stratum_label(people, pair.given)}"


def _tested_share(strata: list[Stratum]) -> Fraction | None:
    """Of the pairs of rows, those that some scores would treat unfairly, if that is known."""
    counts = [each.close_pairs for each in strata if each.close_pairs is not None]
    if len(counts) < len(strata):
        return None
    total = sum(each.fairness[ADDITIVE.name].row_pairs for each in strata)
    return Fraction(sum(counts), total) if total else None


def _how_far(widest: Pair, pairs: int, where: str) -> str:
    first, second = widest.first, widest.second
    high, low = apart(first.mean, second.mean)
    gap = _gap_and_limit(widest)[0]
    m, n = (counted(len(each.rows), "row") for each in (first, second))
    if pairs == 1:
        means = f"{high} for {first.label} ({m}) and {low} for {second.label} ({n})"
        return f"The mean score{where} is {means}, a gap of {gap}"
    means = f"{first.label} (mean {high}, {m}) and {second.label} (mean {low}, {n})"
    return f"The widest gap in mean score is {gap}, between {means}{where}"


def _gap_and_limit(pair: Pair) -> list[str]:
    limit = fair_limit(pair)
    return apart(pair.mean_gap, pair.mean_gap if limit is None else limit)


def _against_limit(pair: Pair) -> str:
    limit = f"the fair limit of {_gap_and_limit(pair)[1]}"
    if over := excess(pair):
        return f"exceeds {limit} by {short(over)}"
    return f"equals {limit}" if pair.mean_gap == fair_limit(pair) else f"is within {limit}"


def _fair_scores_reach(people: People, pair: Pair) -> bool:
    """Whether some fair scores are known to have this gap.

    In a metric, the potential of the transport is fair and has the EMD as its gap. It stays fair
    as it shrinks to fit in [0, 1], and as it shrinks further.
    """
    if pair.fairness[ADDITIVE.name].fair:
        return True
    if people.space is None or people.space.faults() or pair.emd is None:
        return False
    span = -min(pair.log_classifier().values())
    return pair.mean_gap * max(span, Fraction(1)) <= pair.emd


def _could_be_fair(people: People, strata: list[Stratum], widest: Pair) -> Clause:
    pairs = ranked(pair for each in strata for pair in each.pairs)
    side = _against_limit(widest)
    beyond = sum(bool(excess(each)) for each in pairs)
    count = f"{beyond:,} of the {len(pairs):,} gaps {'is' if beyond == 1 else 'are'} too wide"
    if excess(widest):
        verdict = f"no individually fair classifier could have that gap (it {side})"
        return Clause(verdict + f", and {count}" * (len(pairs) > 1), "fails")
    verdict, tone = "that gap does not rule out an individually fair classifier", ""
    if _fair_scores_reach(people, widest):
        verdict = "an individually fair classifier could have that gap"
        tone = "" if fair_limit(widest) == 1 else "holds"  # no gap is beyond a limit of 1
    if beyond:
        worst = pairs[0]
        between = f"{worst.first.label} and {worst.second.label}{_where(people, strata, worst)}"
        which = f"{'above all' if beyond > 1 else 'namely'} that between {between}"
        return Clause(f"{verdict} (it {side}), but {count} for one, {which}", "fails")
    return Clause(f"{verdict} (it {side})", tone)


def _are_fair(strata: list[Stratum], alike: str) -> Clause:
    found = [each.fairness[ADDITIVE.name] for each in strata]
    if all(each.fair for each in found):
        verdict = "these scores are individually fair" + f" among people{alike}" * bool(alike)
        failed = [name for name in NOTIONS if not all(s.fairness[name].fair for s in strata)]
        if failed:
            verdict += f", though the stricter {failed[0]} fairness fails"
        return Clause(verdict, "holds")
    verdict = "these scores are not individually fair"
    counts = [each.unfair_pairs for each in found if each.unfair_pairs is not None]
    if len(counts) == len(found):
        share = percentage(Fraction(sum(counts), sum(each.row_pairs for each in found)))
        verdict += f", as they treat {share} of the pairs of people{alike} unfairly"
    return Clause(verdict, "fails")


def _fairness(people: People, strata: list[Stratum]) -> Iterator[Clause]:
    """The verdict, and a warning if most pairs of rows would pass whatever their scores."""
    alike = f" with the same {people.columns.given}" * (len(strata) > 1)
    share, verdict, ruler = _tested_share(strata), _are_fair(strata, alike), people.ruler
    if share is None or share >= Fraction(1, 2):
        yield verdict
        return
    scalable = not ruler.scaled and len(people.categories) < len(ruler.features)
    means = "--scale or " * scalable + "smaller --weights" if ruler.features else "another matrix"
    warning = (
        f"the test of individual fairness says nothing here, as any two people{alike} are at "
        "least 1 apart, so that any scores would pass"
    )
    if share:
        yield verdict if verdict.tone == "fails" else Clause(verdict.text)
        warning = (
            f"the test has force on only {percentage(share)} of the pairs of people{alike}, as "
            "the rest are at least 1 apart and would pass with any scores"
        )
    yield Clause(f"{warning} (shorten the distances with {means})", "unknown")


def _clauses(people: People, strata: list[Stratum]) -> Iterator[Clause]:
    pairs = [pair for each in strata for pair in each.pairs]
    if not pairs:
        yield Clause(f"No two groups share a value of {people.columns.given}, so there is no gap")
    elif not (widest := max(pairs, key=lambda each: each.mean_gap)).mean_gap:
        where = f" at each value of {people.columns.given}" * (len(strata) > 1)
        yield Clause(f"The groups have the same mean score{where}")
    else:
        yield Clause(_how_far(widest, len(pairs), _where(people, strata, widest)))
        if has_distance(people) and _tested_share(strata) != 0:
            yield _could_be_fair(people, strata, widest)
    if has_distance(people):
        yield from _fairness(people, strata)
    else:
        yield Clause("individual fairness is not judged, as no distance was given")


def answer(people: People, strata: list[Stratum]) -> list[Clause]:
    """One sentence: how wide the gap is, whether it could be fair, and whether the scores are."""
    *others, last = _clauses(people, strata)
    return [
        *(Clause(f"{text};", tone) for text, tone in others),
        Clause(f"{last.text}.", last.tone),
    ]


def _distance(people: People) -> str:
    ruler = people.ruler
    if not ruler.features:
        return "the entry for their two rows in your matrix"
    *others, last = [
        quoted(name) + f" (times {short(weight)})" * (weight != 1)
        for name, weight in ruler.features.items()
    ]
    text = f"their difference in {last}"
    if others:
        how = "sum" if ruler.metric == "l1" else "largest"
        text = f"the {how} of their differences in {', '.join(others)} and {last}"
    if len(people.categories) < len(ruler.features):
        text += ", with each number divided by its column's range" if ruler.scaled else ", unscaled"
    if people.categories:
        names = " or ".join(map(quoted, people.categories))
        text += f", where two values of {names} differ by 1"
    return text


def distance_text(people: People) -> str:
    if not has_distance(people):
        return (
            "Individual fairness asks that similar people get similar scores. To judge it, say who "
            "is similar: name the columns with `--features`, or give distances with `--matrix`."
        )
    return (
        "Individually fair means here that any two people's scores differ by at most the distance "
        "between them (additive fairness). The verdicts depend on the distance that you chose: "
        f"{_distance(people)}. Another distance may give other verdicts."
    )


def row_numbers(people: People) -> str:
    return f"A row's number is {people.numbering}."


def gap_text(pair: Pair) -> str:
    gap = f"gap {_gap_and_limit(pair)[0]}"
    return gap if pair.emd is None else f"{gap} {_against_limit(pair)}"


def says_nothing(stratum: Stratum, notion: str) -> bool:
    return notion == ADDITIVE.name and _tested_share([stratum]) == 0


def force_text(stratum: Stratum, notion: str) -> str:
    """On how many pairs the additive test has any force, unless that is all of them."""
    share = _tested_share([stratum])
    if notion != ADDITIVE.name or share is None or share == 1:
        return ""
    if not share:
        return "No two rows are less than 1 apart, so any scores would pass."
    counts = f"{stratum.close_pairs:,} of {stratum.fairness[notion].row_pairs:,}"
    return f"Only the {percentage(share)} of pairs ({counts}) that are less than 1 apart can fail."


def share_text(found: Fairness) -> str:
    if found.fair:
        return "no pair of rows is treated unfairly"
    if found.unfair_share is None:
        return "some pairs of rows are treated unfairly, but the table is too large to count them"
    counts = f"{found.unfair_pairs:,} of {found.row_pairs:,}"
    return f"{percentage(found.unfair_share)} of the pairs of rows ({counts}) are treated unfairly"


def remedy(found: Fairness) -> str:
    if found.scaling == "inf" or found.scaling_float is None:
        return "No scaling of the distance would make them fair"
    if math.isinf(found.scaling_float):
        return "Only an enormous scaling of the distance would make them fair"
    factor = rounded_up(max(found.scaling_float, math.nextafter(1, 2)))
    return f"They would be fair if each distance were {factor} times as large"


def _offender(each: Offender, score: str) -> str:
    return f"row {each.row} ({f'{each.id}, ' if each.id else ''}score {score})"


def _breach(notion: str, p: Fraction, q: Fraction, distance: Fraction) -> str:
    if not distance:
        return "differ at distance 0"
    if NOTIONS[notion].on_gaps:
        gap, allowed = apart(abs(p - q), distance)
        return f"differ by {gap}, at a distance of only {allowed}"
    sides = NOTIONS[notion].sides(("scores", p, q), ("chances of rejection", 1 - p, 1 - q))
    ratio, what = max((max(a, b) / min(a, b) if a * b else math.inf, what) for what, a, b in sides)
    most = exponential(saturated_float(distance))
    shown, allowed = apart(ratio, most)
    if most == math.inf:
        allowed = f"exp({short(distance)})"
    if ratio == math.inf:
        return f"differ, and no distance allows that beside a score of {int(what != 'scores')}"
    over = "just over " * (shown == allowed)
    return (
        f"have {what} in a ratio of {over}{shown}, "
        f"where their distance of {short(distance)} allows {allowed}"
    )


def worst_pairs(notion: str, found: Fairness) -> Iterator[str]:
    for (first, second), _, distance in found.worst_pairs:
        p, q = Fraction(first.score), Fraction(second.score)
        scores = apart(p, q, Fraction(1))
        rows = f"{_offender(first, scores[0])} and {_offender(second, scores[1])}"
        yield f"{rows} {_breach(notion, p, q, distance)}"


def _ratio(pair: Pair) -> str:
    """The larger geometric mean over the smaller, which is the ratio that Theorem 9 bounds."""
    smaller, larger = sorted((pair.second, pair.first), key=lambda each: each.mean_log)
    if larger.zeros:
        return "undefined, as both groups have a score of 0"
    if smaller.zeros:
        return f"infinite, as {smaller.label} has a score of 0"
    ratio = apart(exponential(larger.mean_log - smaller.mean_log), 1.0)[0]
    return f"{ratio} ({larger.label} over {smaller.label})"


def _guarantee(pair: Pair, bound: Bound) -> str:
    theorem, quantity = bound.theorem, _QUANTITIES[bound.theorem.quantity]
    limit: Roundable = theorem.value(saturated_float(bound.emd))
    observed: Roundable | None = bound.observed
    if theorem.premise.on_gaps:
        observed, limit = pair.mean_gap, bound.emd
    if not bound.guaranteed:
        refusal = f"no guarantee, as {bound.obstacle}"
        if observed is None or bound.ceiling_float is None or limit == math.inf:
            return refusal
        shown, most = apart(observed, limit)
        side = "at" if shown == most else "beyond" if observed > limit else "within"
        return f"{refusal}; {quantity} {shown} is {side} {theorem.formula} = {most}"
    if observed is None:
        return "says only that 0 <= 0, as both geometric means are 0"
    # A float may err past a tight bound. A ratio that is not 1 must not look it.
    shown, most, _ = apart(min(observed, limit), limit, Fraction(1))
    size = f" = {most}" * (limit != math.inf)
    idle = ", which any scores meet" * (theorem.premise.on_gaps and bound.emd >= 1)
    return f"guarantees {quantity} {shown} <= {theorem.formula}{size}{idle}"


def pair_facts(pair: Pair) -> list[Captioned]:
    facts = [("ratio of the geometric means", _ratio(pair))]
    if pair.emd is not None:
        facts.append(("earth-mover distance (EMD)", apart(pair.emd, pair.mean_gap)[0]))
    return facts + [(each.theorem.title, _guarantee(pair, each)) for each in pair.bounds]


def exact_facts(pair: Pair) -> list[Captioned]:
    figures = {"gap": pair.mean_gap, "fair limit": fair_limit(pair), "EMD": pair.emd}
    return [(f"exact {name}", str(each)) for name, each in figures.items() if each is not None]


def terms(people: People) -> list[Captioned]:
    plain = [
        ("score", f"A person's chance of acceptance, from the column {people.columns.score}."),
        ("gap", "One group's mean score minus another's."),
        ("geometric mean", "The n-th root of the product of n scores; low scores pull it down."),
    ]
    if not has_distance(people):
        return plain
    return [
        *plain,
        ("classifier", "Any rule that gives each person a score."),
        ("fair limit", "No individually fair classifier has a wider gap. It is the EMD, up to 1."),
        ("treated unfairly", "Two people's scores are further apart than their distance allows."),
        (
            "earth-mover distance (EMD)",
            "How far, on average, one group must move to match the other.",
        ),
        ("theorems", "Proved limits on the gap or ratio, for scores that are individually fair."),
        (
            "no guarantee",
            "A theorem needs every pair of rows to be fair; one unfair pair voids it.",
        ),
    ]
