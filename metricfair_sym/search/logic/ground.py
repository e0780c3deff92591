"""Refuting clauses without quantifiers, by DPLL(T).

Z3 decides them as linear arithmetic, with each monomial as an unknown. While it finds a model,
the literals of that model go to the nonlinear methods, whose answer is a new clause. Once it finds
none, its core says which clauses and case splits matter, and these are replayed for the kernel.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable
from math import floor

from ...kernel.logic import Clause, negate
from ...kernel.rules import Step
from ...kernel.terms import REAL, Term, make, num
from ...tactics import smt
from ...tactics.arithmetic import linear_conflict, trichotomy
from ...tactics.propositional import Known, conclude
from ...terms.literals import is_comparison, is_existential, quantifier, unfolded
from ..algebra.nonlinear import refute_polynomials
from ..core.context import Context
from ..core.encoding import Encoding, positive
from .theory import Theory

Recursion = Callable[[list[Term]], Step | None]

_MAX_BRANCHES = (40, 150, 600, 2000)


def _is_disequation(formula: Term) -> bool:
    return formula.op == "not" and is_comparison(formula.args[0])


class Ground:
    """The DPLL(T) loop: Z3 proposes a branch, and the theory solvers learn a clause against it."""

    def __init__(self, context: Context, theory: Theory) -> None:
        self.context, self.theory = context, theory
        self.z3, self.ring = context.search.z3, theory.ring
        self.encoding = Encoding(self.z3, self.ring, linear=True)
        self.selectors: dict[str, Known | Term] = {}
        self.hard: list[Clause] = []
        self.soft: list[Clause] = []
        self._split: set[Term] = set()
        self._taken = 0, 0

    # Talking to Z3

    def _add(self, source: Known | Term, *, soft: bool = False) -> None:
        parts = (source,) if isinstance(source, Term) else source.clause
        literals, name = self.encoding.clause(parts), self.z3.name("s")
        self.selectors[name] = source
        self.encoding.say(f"(declare-const {name} Bool)(assert (=> {name} {literals}))")
        (self.soft if soft else self.hard).append(parts)

    def _check(self, assumptions: Iterable[str]) -> str:
        listed = list(assumptions)
        self.encoding.send()
        return self.z3.check(listed)

    # The search

    def refute(self, recursion: Recursion) -> Step | None:
        with self.z3.scope():
            for fact in self.context.facts:
                self._add(fact)
            for _ in range(_MAX_BRANCHES[self.context.effort]):
                self.context.search.tick()
                self._take_theory()
                answer = self._check(self.selectors)
                if answer != "sat":
                    return self._replay() if answer == "unsat" else None
                if not self._refine(recursion):
                    break
        return None

    def _take_theory(self) -> None:
        hard, soft = self._taken
        for known in self.theory.hard[hard:]:
            self._add(known)
        for known in self.theory.soft[soft:]:
            self._add(known, soft=True)
        self._taken = len(self.theory.hard), len(self.theory.soft)

    def _refine(self, recursion: Recursion) -> bool:
        """Add clauses that the present model breaks, or that force it to say more."""
        true = self.encoding.true_literals(list(self.encoding.names))
        branch = self._branch(true)
        fractions = self._fractions(branch)
        unsplit = [each for each in branch if _is_disequation(each) and each not in self._split]
        self._split.update(unsplit)
        learned: list[Known] = [trichotomy(*each.args[0].args) for each in unsplit]
        learned += self.theory.integer_gaps(branch)
        if not learned:
            branch |= dict.fromkeys(self._entailed(branch, true), 3)
            comparisons = {each: rank for each, rank in branch.items() if is_comparison(each)}
            promised = [e for e in branch if is_existential(e) and e not in self.context.opened]
            chosen = [each for each in branch if branch[each] <= 1 and not quantifier(each)]
            found = recursion([*chosen, *promised]) if promised else None
            found = found or refute_polynomials(self.context, self.ring, comparisons)
            learned = [found] if found else self.theory.integer_cuts(fractions)
        for known in learned:
            self._add(known)
        return bool(learned)

    def _branch(self, true: set[Term]) -> dict[Term, int]:
        """Literals of the model that satisfy every hard clause, each with its rank."""
        ranks: dict[Term, int] = {}
        pending = [(parts, 2) for parts in self.hard]
        while pending:
            undecided = []
            for parts, rank in pending:
                left = [part for part in parts if negate(part) not in ranks]
                if len(left) > 1 and not any(part in ranks for part in left):
                    undecided.append((parts, rank))
                elif len(left) == 1 and ranks.get(left[0], 9) > rank:
                    rank = ranks[left[0]] = 0 if left[0] in self.context.focus else rank
                    pending += [(each, rank) for each in unfolded(left[0])]
            if undecided and len(undecided) == len(pending):
                parts, rank = undecided[0]
                undecided[0] = (next(part for part in parts if part in true),), min(rank, 1)
            pending = undecided
        return ranks

    def _entailed(self, branch: Collection[Term], true: set[Term]) -> list[Term]:
        """The literals of soft clauses that hold all over the branch, not just in this model."""
        wanted = dict.fromkeys(parts[-1] for parts in self.soft if parts[-1] in true)
        wanted |= dict.fromkeys(parts[0] for parts in self.soft if parts[0] in true)
        left = [each for each in wanted if each not in branch and is_comparison(each)]
        if not left:
            return []
        given = " ".join([*self.selectors, *map(self.encoding.literal, branch)])
        names = {self.encoding.names[positive(each)]: each for each in left}
        with self.z3.scope():
            found = self.z3.run(
                f"(assert (and true {given}))(get-consequences () ({' '.join(names)}))"
            )
        forced = set(re.findall(r"p\d+", found))
        return [each for name, each in names.items() if name in forced]

    def _fractions(self, branch: Collection[Term]) -> list[Term]:
        """For each whole unknown, how far the model puts it above the whole number below."""
        if self.context.effort == 0:
            return []
        whole = [each.args[0] for each in branch if each.op == "whole"]
        named = {
            t: self.encoding.unknowns.get(next(iter(self.ring.polynomial(t)), ())) for t in whole
        }
        atoms = [
            t for t, name in named.items() if name and t.op in ("var", "app") and t.type == REAL
        ]
        values = map(smt.rational, self.z3.values([named[t] or "" for t in atoms]))
        return [
            make("sub", t, num(floor(value or 0))) for t, value in zip(atoms, values, strict=True)
        ]

    # The proof

    def _replay(self) -> Step | None:
        core = set(self.z3.core())
        used = [source for name, source in self.selectors.items() if name in core]
        known = [each for each in used if not isinstance(each, Term)]
        facts = [each for each in used if isinstance(each, Term)]
        self._split = set()
        return conclude([], known, facts, splits=5000, theory=self._conflict)

    def _conflict(self, literals: list[Term]) -> Known | None:
        self.context.search.tick()
        usable = [
            e for e in literals if is_comparison(e) or (_is_disequation(e) and e not in self._split)
        ]
        names = {self.encoding.switch(each): each for each in usable}
        if not names or self._check(names) != "unsat":
            return None
        core = set(self.z3.core())
        conflict = [each for name, each in names.items() if name in core]
        for each in filter(_is_disequation, conflict):
            self._split.add(each)
            return trichotomy(*each.args[0].args)
        return linear_conflict(self.ring, conflict, self.z3)
