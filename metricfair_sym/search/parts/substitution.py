"""New variables for expressions: a claim with expressions put for its variables is taken back."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from math import inf
from typing import NamedTuple

from ...kernel.rules import Step
from ...kernel.terms import (
    FOLDS,
    ONE,
    REAL,
    ZERO,
    Term,
    conjunction,
    lam,
    make,
    num,
    substitute,
    subterms,
    transform,
)
from ...tactics.steps import rewriting, rule
from ...tactics.universal import specialised
from ...terms.evaluate import exact
from ...terms.formulas import is_plain, variables_in
from ...terms.literals import is_comparison
from ...terms.parts import context_of, swap, swap_all, unknowns_in
from ...terms.pieces import Weighted, as_power, factors, product_of, sum_of, totals
from ...terms.polynomials import content
from ..core.context import Context
from ..core.generalize import from_premises
from ..core.sampling import bounds
from ..core.screen import ROUNDS, seems_true
from ..logic.consequences import Proved
from .subgoals import about, briefly, by_laws, stated_facts, thoroughly

_MAX_DEGREE = 12


class Change(NamedTuple):
    """What each new variable stands for, and terms to rewrite in them, the outermost first."""

    meanings: dict[Term, Term]
    rewrites: dict[Term, Term]


def _is_simple(fact: Term) -> bool:
    """A bound on a variable, or an order between two, which a change of variables restates."""
    atom = fact.args[0] if fact.op == "not" else fact
    return is_comparison(atom) and all(side.op == "var" or not side.mask for side in atom.args)


def _formulas(context: Context, goal: Term) -> list[Term]:
    return [goal, *[f for f in stated_facts(context) if not _is_simple(f) and f.op != "whole"]]


# Parts that repeat


def _repeats(formulas: Sequence[Term]) -> Counter[Term]:
    """How often each subterm is written."""
    counts = Counter(formulas)
    for term in reversed(subterms(*formulas)):
        for arg in term.args:
            counts[arg] += counts[term]
    return counts


def _is_compound(term: Term) -> bool:
    scaled = term.op in ("mul", "div", "neg") and sum(arg.mask != 0 for arg in term.args) == 1
    scaled = scaled and (term.op != "div" or not term.args[1].mask)
    return bool(term.args and term.mask) and term.type == REAL and not (term.loose or scaled)


def _of_parts(context: Context, parts: Sequence[Term]) -> Change:
    _, names = context.named(parts)
    return Change({name: part for part, name in names.items()}, names)


def _enclosing(context: Context, formulas: Sequence[Term]) -> Change:
    """The largest parts that repeat, and outside which one of their variables does not occur."""
    counts, parts = _repeats(formulas), list[Term]()
    ends = {end for t in subterms(*formulas) if t.op in FOLDS for end in t.args[:2] if end.args}
    for term in reversed(subterms(*formulas)):
        if (
            counts[term] > 1
            and (_is_compound(term) or (term in ends and not term.loose))
            and term not in subterms(*parts)
        ):
            inside = _repeats([term])
            if any(inside[x] * counts[term] == counts[x] for x in unknowns_in(term)):
                parts.append(term)
    return _of_parts(context, parts)


def _repeated_sums(context: Context, formulas: Sequence[Term]) -> Change:
    """The sums that are written more than once, if they leave no more variables than there are."""
    counts, sums = _repeats(formulas), ("add", "sub")
    whole = {arg for t in subterms(*formulas) if t.op not in sums for arg in t.args}
    parts = [t for t in reversed(subterms(*formulas)) if t.op in sums and t in whole]
    parts = [t for t in parts if counts[t] > 1 and _is_compound(t)]
    parts = [t for t in parts if not any(each in parts for each in subterms(*t.args))]
    change = _of_parts(context, parts)
    after = unknowns_in(*[swap_all(each, change.rewrites) for each in formulas])
    before = unknowns_in(*formulas)
    return change if len(after) <= len(before) and not {*before} <= {*after} else Change({}, {})


# Powers and logarithms


def _exponents(term: Term) -> dict[Term, Fraction] | None:
    """Those of the factors of a monomial. A product of roots counts as several monomials."""
    found = list(factors(term, lambda t: (power := as_power(t)) and _is_monomial(power)))
    kinds = ("var", "div", "pow", "sqrt", *["mul"] * all(e.denominator == 1 for _, e in found))
    is_one = term.op in kinds and term.mask and not term.loose
    if not is_one or any(base.mask and unknowns_in(base) != [base] for base, _ in found):
        return None
    return totals(found)


def _is_monomial(power: Weighted) -> bool:
    """Whether a power may be taken of each factor of its base, whatever their signs."""
    return power[0].op == "var" or (power[1].denominator == 1 and power[0].mask != 0)


def _powers(context: Context, formulas: Sequence[Term]) -> Change:
    """A variable for `x^g`, where `g` is the greatest common divisor of the exponents of `x`.

    Powers that always occur together get one variable for their product.
    """
    monomials: dict[Term, dict[Term, Fraction]] = {}

    def visit(part: Term, _: int) -> Term | None:
        if exponents := _exponents(part):
            monomials[part] = exponents
        return part if exponents else None

    for formula in formulas:
        transform(formula, visit)
    together: dict[tuple[Fraction, ...], list[Weighted]] = {}
    for x in unknowns_in(*formulas):
        seen = [each.get(x, Fraction()) for each in monomials.values()]
        if len(used := [e for e in seen if e]) > 1:
            unit = content(used) * (1 if max(used) > 0 else -1)
            together.setdefault(tuple(e / unit for e in seen), []).append((x, unit))
    units = {
        powers: each
        for powers, each in together.items()
        if (each[1:] or each[0][1] != 1)
        and max([*[abs(e.numerator) for e in powers], *[u.denominator for _, u in each]])
        <= _MAX_DEGREE
    }
    parts = {powers: product_of(each) for powers, each in units.items()}
    _, names = context.named(parts.values())
    gone = {x for each in units.values() for x, _ in each}
    rewrites = {}
    for n, (old, exponents) in sorted(enumerate(monomials.items()), key=lambda m: -m[1][0].depth):
        if not gone.isdisjoint(exponents):
            kept = [(x, e) for x, e in exponents.items() if x not in gone]
            rewrites[old] = product_of(kept + [(names[t], e[n]) for e, t in parts.items()])
    return Change({name: part for part, name in names.items()}, rewrites)


def _logarithm(term: Term) -> Term | None:
    """The logarithm of a product of powers, as a sum."""
    pieces = totals(factors(term))
    if any(base.mask and base.op != "var" for base in pieces):
        return None
    return sum_of((b.args[0] if b.op == "exp" else make("log", b), e) for b, e in pieces.items())


def _logarithms(context: Context, goal: Term) -> Change:
    """A variable for `log(x)`, where `x` occurs in logarithms of products alone."""
    formulas = [f for f in _formulas(context, goal) if not _compares_products(f)]
    logs = [t for t in reversed(subterms(*formulas)) if t.op == "log" and t.mask]
    sums = {t: expanded for t in logs if (expanded := _logarithm(t.args[0]))}
    outside = unknowns_in(*[swap_all(f, dict.fromkeys(sums, ONE)) for f in formulas])
    if not {*outside}.isdisjoint(unknowns_in(*sums)):
        return Change({}, {})
    _, names = context.named(make("log", x) for x in unknowns_in(*sums))
    rewrites = {old: swap_all(new, names) for old, new in sums.items()}
    return Change({name: part for part, name in names.items()}, rewrites)


def _compares_products(fact: Term) -> bool:
    return is_comparison(fact) and all(s is not ZERO and _logarithm(s) for s in fact.args)


def _in_logarithms(context: Context) -> Proved:
    """The facts that compare products, with the logarithm taken of both sides."""
    proved = {}
    for fact in filter(_compares_products, stated_facts(context)):
        claim = make(fact.op, *[_logarithm(side) or side for side in fact.args])
        logs = make(fact.op, *[make("log", side) for side in fact.args])
        signs = [make("lt", ZERO, side) for side in fact.args]
        given = {each: briefly(context, each) for each in [fact, *signs]}
        premises = {each: step for each, step in given.items() if step}
        sides = [side for side in fact.args if side.mask]
        taken = from_premises(context.only([]), logs, sides, premises, by_laws)
        positive = context.only(filter(_is_simple, context.facts)).assume(logs)
        if step := taken and context.conclude(claim, by_laws(positive, claim), taken):
            proved[claim] = step
    return proved


# The facts about the new variables, and the proof


def _first_likely(
    context: Context, claims: Iterable[Term], meanings: Mapping[Term, Term]
) -> list[Term]:
    likely = (c for c in claims if seems_true(context.facts, substitute(c, meanings)))
    return list(islice(likely, 1))


def _signs(context: Context, meanings: Mapping[Term, Term]) -> Iterator[Term]:
    for name, meaning in meanings.items():
        signs = [make(op, *pair) for pair in ((ZERO, name), (name, ZERO)) for op in ("lt", "le")]
        yield from _first_likely(context, signs, meanings)
        old = unknowns_in(meaning)
        if old and all(make("whole", x) in context.facts for x in old):
            yield make("whole", name)


def _ranges(context: Context, meanings: Mapping[Term, Term]) -> Iterator[Term]:
    """The tightest bounds that seem to hold, among 1 and the values at the old bounds."""
    for name, meaning in meanings.items():
        old = unknowns_in(meaning)
        box = bounds(conjunction(context.facts), old)[0] if len(old) == 1 else ()
        ends = [num(Fraction(end)) for end in box if -inf < end < inf]
        values = [exact(substitute(meaning, {old[0]: end})) for end in ends]
        marks = list(map(num, sorted({1, *[each for each in values if each]})))
        for pairs in [(m, name) for m in reversed(marks)], [(name, m) for m in marks]:
            claims = (make(op, *pair) for pair in pairs for op in ("lt", "le"))
            yield from _first_likely(context, claims, meanings)


def _relations(context: Context, meanings: Mapping[Term, Term]) -> Iterator[Term]:
    """The order of the new variables, where the old ones have one."""
    ordered = [f for f in context.facts if _is_simple(f) and len(unknowns_in(f)) == 2]
    for fact in ordered:
        pair = [n for x in unknowns_in(fact) for n, m in meanings.items() if unknowns_in(m) == [x]]
        for sides in (pair, pair[::-1]) if len(pair) == 2 and fact.op in ("le", "lt") else ():
            if seems_true(context.facts, substitute(make(fact.op, *sides), meanings)):
                yield make(fact.op, *sides)


def _rewritten(formula: Term, change: Change) -> tuple[Term, list[tuple[Term, Term]]]:
    """The formula in the new variables, and each term that was replaced with what it stood in."""
    path = []
    for old, new in change.rewrites.items():
        if (changed := swap(formula, old, new)) is not formula:
            path.append((formula, old))
            formula = changed
    return formula, path


def _equation(context: Context, old: Term, change: Change) -> list[Step | None]:
    """Steps by which what the new variables stand for gives `old = new`."""
    new = change.rewrites[old]
    names = [each for each in unknowns_in(new) if each in change.meanings]
    equation = make("eq", old, substitute(new, change.meanings))
    if equation.args[0] is equation.args[1]:
        steps: list[Step | None] = [rule("identity", old, old)]
    else:
        own = {*unknowns_in(old)}
        signs = [f for f in context.facts if _is_simple(f) and own >= {*unknowns_in(f)}]
        steps = [by_laws(context.only(signs), equation)]
    for n, name in enumerate(names):
        rest = substitute(new, {each: change.meanings[each] for each in names[n + 1 :]})
        steps.append(rule("replace", lam(name, make("eq", old, rest)), change.meanings[name], name))
    return steps


def _changed(context: Context, goal: Term, change: Change) -> Step | None:
    """Prove the goal in the new variables, from the facts that can be put in them."""
    meanings = change.meanings
    general, path = _rewritten(goal, change)
    gone = {*unknowns_in(*meanings.values())} - {*unknowns_in(general)}
    moved = {}
    for fact in context.facts:
        new, steps = _rewritten(fact, change)
        if gone.isdisjoint(unknowns_in(new)) and not (steps and _is_simple(fact)):
            moved[new] = steps
    guessed = [*_signs(context, meanings), *_relations(context, meanings)]
    counted = any(each.op == "whole" for each in guessed)  # an induction must know where to start
    if counted or not seems_true([*moved, *guessed], general, ROUNDS):
        guessed += _ranges(context, meanings)
    if not seems_true([*moved, *guessed], general, ROUNDS):
        return None
    found = {each: by_laws(context, substitute(each, meanings)) for each in dict.fromkeys(guessed)}
    known = {each: step for each, step in found.items() if step}
    if len(known) < len(found) and not seems_true([*moved, *known], general, ROUNDS):
        return None
    paths = [step for steps in moved.values() for step in steps]
    links = [
        s
        for old in dict.fromkeys(old for _, old in [*path, *paths])
        for s in _equation(context, old, change)
    ]
    inner = replace(context, variables=context.variables + len(meanings)).only([*moved, *known])
    if None in links or (step := thoroughly(inner, general)) is None:
        return None
    links += [s for f, old in path for s in rewriting(f, old, change.rewrites[old])]
    links += [rule("replace", context_of(f, old), old, change.rewrites[old]) for f, old in paths]
    named = [make("eq", meaning, name) for name, meaning in meanings.items()]
    step = context.assume(*named, *known).conclude(goal, step, *links)
    same = [rule("identity", each, each) for each in meanings.values()]
    return context.conclude(goal, step and specialised(step, meanings), *same, *known.values())


def by_new_variables(context: Context, goal: Term) -> Step | None:
    """A claim in one real variable is left to the calculus."""
    counted = any(make("whole", x) in context.facts for x in unknowns_in(goal))
    if len(variables_in(goal)) < 2 and not counted:
        return None
    context = about(context, goal)
    formulas = _formulas(context, goal)
    if (change := _logarithms(context, goal)).meanings:
        logs = _in_logarithms(context)
        bare = {meaning: name for name, meaning in change.meanings.items()}
        change = Change(change.meanings, change.rewrites | bare)
        if step := _changed(context.assume(*logs), goal, change):
            return context.conclude(goal, step, *logs.values())
    easy = is_plain(goal) or context.effort > 0
    for find in (_enclosing, _repeated_sums, _powers) if easy else (_powers,):
        change = find(context, formulas)
        if change.meanings and (step := _changed(context, goal, change)):
            return step
    return None
