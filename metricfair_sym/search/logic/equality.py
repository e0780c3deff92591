"""Equal arguments give equal values, and equality of individuals is an equivalence."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations, permutations

from ...kernel.logic import negate
from ...kernel.polynomials import Ring, value_of
from ...kernel.rules import Step
from ...kernel.terms import FOLDS, INDIVIDUAL, REAL, Term, apply, lam, make, var
from ...tactics.propositional import Known, Promise
from ...tactics.steps import rule, symmetry
from ...terms.parts import spine


def places(term: Term) -> tuple[object, list[Term]]:
    """An atom's head, and the arguments in which it respects equality."""
    if term.op == "app":
        return spine(term)
    if term.op == "recursion":
        return term.args[-2:], list(term.args[:-2])
    return (
        ((term.op, term.args[2]), list(term.args[:2]))
        if term.op in FOLDS
        else (term.op, [*term.args])
    )


def _with_places(term: Term, arguments: Sequence[Term]) -> Term:
    if term.op == "app":
        return apply(spine(term)[0], *arguments)
    return make(term.op, *arguments, *term.args[len(arguments) :])


def congruence(a: Term, b: Term) -> Promise:
    """Equal arguments give equal values."""
    mine, theirs = places(a)[1], places(b)[1]
    differing = [n for n, (x, y) in enumerate(zip(mine, theirs, strict=True)) if x is not y]

    def steps() -> list[Step]:
        found = [rule("identity", a, a)]
        for n in differing:
            hole = var("#hole", mine[n].type)
            mixed = _with_places(a, [*theirs[:n], hole, *mine[n + 1 :]])
            found.append(rule("replace", lam(hole, make("eq", a, mixed)), mine[n], theirs[n]))
        return found

    premises = [negate(make("eq", mine[n], theirs[n])) for n in differing]
    return Promise([*premises, make("eq", a, b)], steps)


def _equivalence(individuals: Sequence[Term]) -> Iterator[Known]:
    """That equality is reflexive, symmetric and transitive on these."""

    def symmetric(a: Term, b: Term) -> Promise:
        return Promise([negate(make("eq", a, b)), make("eq", b, a)], lambda: symmetry(a, b))

    def transitive(a: Term, b: Term, c: Term) -> Promise:
        hole = var("#hole", INDIVIDUAL)
        parts = negate(make("eq", a, b)), negate(make("eq", b, c)), make("eq", a, c)
        return Promise(parts, lambda: [rule("replace", lam(hole, make("eq", a, hole)), b, c)])

    yield from (rule("identity", each, each) for each in individuals)
    yield from (symmetric(*pair) for pair in permutations(individuals, 2))
    yield from (transitive(*triple) for triple in permutations(individuals[:8], 3))


def equalities(ring: Ring, terms: Collection[Term], formulas: Iterable[Term]) -> Iterator[Known]:
    """The instances that could matter to some terms, given the equations among the formulas."""
    linked = {t: {t: None} for t in terms if t.type == INDIVIDUAL}

    def link(a: Term, b: Term) -> None:
        joined = linked[a] | linked[b]
        linked.update(dict.fromkeys(joined, joined))

    def may_be_equal(a: Term, b: Term) -> bool:
        if a.type == INDIVIDUAL:
            return b in linked[a]
        return a is b or (a.type == REAL and not value_of(ring.difference(a, b)))

    for formula in formulas:
        if formula.op == "eq" and formula.args[0].type == INDIVIDUAL:
            link(*formula.args)
    heads: dict[object, list[Term]] = {}
    for atom in terms:
        if atom.op in ("app", "pow", "recursion", *FOLDS):
            heads.setdefault(places(atom)[0], []).append(atom)
    for atoms in sorted(heads.values(), key=lambda group: group[0].type != INDIVIDUAL):
        for a, b in combinations(atoms[:24], 2):
            if all(map(may_be_equal, places(a)[1], places(b)[1])):
                yield congruence(a, b)
                if a.type == INDIVIDUAL:
                    link(a, b)
    for group in {id(group): list(group) for group in linked.values()}.values():
        yield from _equivalence(group)
