"""Finding the values at which a lemma applies."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from ...kernel.meaning import sequent
from ...kernel.polynomials import Ring
from ...kernel.terms import BOOL, Term, apply, lam, substitute, subterms, var
from ...terms.literals import binder, body_at, flatten, is_universal, unfolded
from ...terms.memo import memoized
from ...terms.parts import spine, swap
from ...terms.path_index import COMMUTATIVE, outer_folds

Binding = dict[Term, Term]
_MAX_FOLDS = 8
_ARITHMETIC = ("add", "sub", "mul", "div", "neg", "pow", "num", "var", "lam")


def _marked(mark: str) -> Callable[[Term], frozenset[Term]]:
    """What finds the variables of a term whose names start with a mark."""

    @memoized(100_000)
    def variables(term: Term) -> frozenset[Term]:
        if term.op == "var":
            return frozenset([term] if term.data[0][0] == mark else [])
        return frozenset().union(*[variables(arg) for arg in term.args if arg.mask])

    return variables


unknowns, _local_variables = _marked("?"), _marked("!")


def match(pairs: Sequence[tuple[Term, Term]], binding: Binding, ring: Ring) -> Iterator[Binding]:
    """Each way to give the unknowns values that make each pattern its term."""
    if not pairs:
        yield binding
        return
    pairs = [(substitute(p, binding) if unknowns(p) & binding.keys() else p, t) for p, t in pairs]
    waits = [_premature(pattern) * (1 + (term.op != "app")) for pattern, term in pairs]
    at = waits.index(min(waits))
    (pattern, term), rest = pairs[at], [*pairs[:at], *pairs[at + 1 :]]
    head, arguments = spine(pattern)
    if pattern.type != term.type:
        return
    if not unknowns(pattern):
        if pattern is term or (_alike(pattern, term) and ring.key(pattern) == ring.key(term)):
            yield from match(rest, binding, ring)
    elif head.op == "var" and unknowns(head) and not _premature(pattern):
        holes = [var(f"#hole{n}", each.type) for n, each in enumerate(arguments)]
        for argument, hole in zip(arguments, holes, strict=True):
            term = swap(term, argument, hole)
        for hole in reversed(holes):
            term = lam(hole, term)
        if not _local_variables(term):
            yield from match(rest, binding | {head: term}, ring)
    elif pattern.op == term.op == "lam":
        local = var(f"!{pattern.depth}.{term.depth}", pattern.data)
        yield from match([(apply(pattern, local), apply(term, local)), *rest], binding, ring)
    elif pattern.op == term.op and len(pattern.args) == len(term.args):
        either_way = pattern.op in COMMUTATIVE
        for args in [term.args, term.args[::-1]][: 1 + either_way]:
            yield from match([*zip(pattern.args, args, strict=True), *rest], binding, ring)


def _alike(a: Term, b: Term) -> bool:
    """Whether it is worth expanding two terms to compare them."""
    return max(a.depth, b.depth) < 12 and (a.type != BOOL or a.op == b.op)


def _premature(pattern: Term) -> bool:
    """An unknown function of unknown arguments is best matched after they are known."""
    head, arguments = spine(pattern)
    return bool(unknowns(head)) and any(map(unknowns, arguments))


class Shape(NamedTuple):
    """A lemma with unknowns for its variables."""

    variables: tuple[Term, ...]
    premises: tuple[Term, ...]  # its assumptions first, since they say the most
    conclusions: tuple[Term, ...]


@lru_cache(maxsize=2000)
def shape_of(statement: Term) -> Shape:
    stated = sequent(statement)
    renamed = {each: var(f"?{each.data[0]}", each.type) for each in stated.variables}
    premises = [substitute(each, renamed) for each in reversed(stated.hypotheses)]
    conclusions = flatten([substitute(stated.claim, renamed)])
    return Shape(tuple(renamed.values()), tuple(flatten(premises)), tuple(conclusions))


def _leaves(formula: Term) -> list[Term]:
    """What a formula concludes, with an unknown for each quantified variable."""
    if is_universal(formula):
        return _leaves(body_at(formula, var(f"?#{formula.depth}", binder(formula).data)))
    clauses = unfolded(formula)
    return (
        [leaf for parts in clauses if parts for leaf in _leaves(parts[-1])]
        if clauses
        else [formula]
    )


def _triggers(formula: Term) -> list[Term]:
    """The sides of a conclusion and the atoms in it, the largest first."""
    atoms = [t for t in subterms(*formula.args) if t.op not in _ARITHMETIC and not t.loose]
    found = [each for each in [*formula.args, *atoms] if unknowns(each) and each.op != "var"]
    return sorted(dict.fromkeys(found), key=lambda each: -each.depth)[:6]


def fitting(
    shape: Shape, given: Sequence[Term], goal: Term, facts: Sequence[Term]
) -> Iterator[list[Term]]:
    """Values at which the lemma concludes the goal itself."""
    ring, start = Ring(), dict(zip(shape.variables, given, strict=False))
    for conclusion in shape.conclusions:
        for binding in islice(match([(conclusion, goal)], start, ring), 4):
            yield from _completed(
                shape, binding, [(each, facts) for each in shape.premises], (), ring
            )


def about(shape: Shape, goal: Term, facts: Sequence[Term]) -> Iterator[list[Term]]:
    """Values at which a conclusion has one of the goal's folds, and none that is not at hand."""
    ring, wanted = Ring(), outer_folds(goal)
    folds = list(dict.fromkeys(fold for each in (goal, *facts) for fold in outer_folds(each)))

    def placed(patterns: Sequence[Term], binding: Binding, relevant: bool) -> Iterator[Binding]:
        if not patterns:
            yield from [binding] if relevant else []
            return
        for fold in folds[:_MAX_FOLDS]:
            for extended in islice(match([(patterns[0], fold)], binding, ring), 2):
                yield from placed(patterns[1:], extended, relevant or fold in wanted)

    premises = [(each, facts) for each in shape.premises]
    for conclusion in shape.conclusions:
        patterns = sorted(outer_folds(conclusion), key=lambda each: -each.depth)
        for binding in islice(placed(patterns, {}, False), 6) if len(patterns) <= 4 else ():
            yield from _completed(shape, binding, premises, (), ring)


def related(
    shape: Shape, given: Sequence[Term], goal: Term, facts: Sequence[Term]
) -> Iterator[list[Term]]:
    """Values at which the lemma speaks of the terms at hand, the likeliest first."""
    ring, start = Ring(), dict(zip(shape.variables, given, strict=False))
    terms = [t for t in reversed(subterms(*facts, goal)) if not t.loose and t.type != BOOL]
    own = [t for t in reversed(subterms(goal)) if not t.loose and t.type != BOOL]
    terms = list(dict.fromkeys([*own, *terms]))
    leaves = [leaf for conclusion in shape.conclusions for leaf in _leaves(conclusion)]
    patterns: list[tuple[Term, Sequence[Term]]] = [(leaf, [goal]) for leaf in leaves]
    patterns += [(trigger, terms) for leaf in leaves for trigger in _triggers(leaf)]
    patterns += [(premise, facts) for premise in shape.premises]
    atoms = [term for term in terms if term.op in ("var", "app")]
    yield from _completed(shape, start, patterns, atoms, ring)


def _completed(
    shape: Shape,
    binding: Binding,
    patterns: Sequence[tuple[Term, Sequence[Term]]],
    atoms: Sequence[Term],
    ring: Ring,
) -> Iterator[list[Term]]:
    missing = [each for each in shape.variables if each not in binding]
    useful = [
        n for n, (pattern, _) in enumerate(patterns) if not unknowns(pattern).isdisjoint(missing)
    ]
    if not useful:
        choices = [[atom for atom in atoms if atom.type == each.type][:6] for each in missing]
        for values in product(*choices) if len(missing) <= 3 else ():
            full = binding | dict(zip(missing, values, strict=True))
            yield [full[each] for each in shape.variables]
        return
    (pattern, candidates), rest = patterns[useful[0]], patterns[useful[0] + 1 :]
    for candidate in candidates:
        if candidate.op == pattern.op or spine(pattern)[0] in missing:
            for extended in islice(match([(pattern, candidate)], binding, ring), 2):
                kept = {key: value for key, value in extended.items() if key in shape.variables}
                yield from _completed(shape, kept, rest, atoms, ring)
    yield from _completed(shape, binding, rest, atoms, ring)
