"""The way on from an `unknown`: the goal that is left, steps to paste, and the sizes settled."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from itertools import islice, product, takewhile
from typing import Any, NamedTuple

from ..kernel.limits import Overdue
from ..kernel.meaning import conjuncts, sequent
from ..kernel.printing import show
from ..kernel.terms import FALSE, REAL, TRUE, ZERO, Term, conjunction, make, num, subterms
from ..language.plan import Lemma
from ..search.core.job import Stopped
from ..search.logic.relevance import suggestions
from ..terms.abbreviations import abbreviated
from ..terms.literals import flatten
from ..terms.named import bind, free_variables, mentions, name_of, replace, statement, unfold
from .clock import Countdown
from .decide import Decider, Finding
from .wording import Wording

MAX_STEPS = 3
MAX_SIZE = 4
SHARE, MAX_SECONDS = 1 / 5, 3  # of a result's timeout, at most
HELD_SHARE, MAX_HELD = 1 / 20, 0.5  # of it, which a statement's own search leaves for advice
_MAX_PARTS = 500  # of a goal that is worth printing again
_FOLDS = ("sum_of", "prod_of", "max_of", "min_of")
_CURVES = {"exp", "log", "tanh", "sinh", "cosh"}
_POLYNOMIAL = {"var", "num", "add", "sub", "mul", "div", "neg", "pow", "sqrt"}
_ORDERS = ("le", "lt", "ge", "gt")


class Advice(NamedTuple):
    message: str
    steps: Sequence[str] = ()  # in the syntax of a proof


def _outer_parts(term: Term) -> Iterator[Term]:
    """The subterms under no binder, with definitions unfolded."""
    pending = [term]
    for part in map(unfold, islice(pending, _MAX_PARTS)):
        yield part
        pending += [] if part.op in ("fun", "is") else part.args


class Adviser:
    """Advises on the open statements of one result, with a little of its time.

    On a sheet it gives the reason alone. What it proves stays out of the certificate.
    """

    def __init__(self, lemma: Lemma, decider: Decider) -> None:
        self._lemma, self._decider = lemma, decider
        timeout, self._advised = decider.clock.timeout, lemma.advised and not lemma.limits
        self._seconds = min(SHARE * timeout, MAX_SECONDS)
        self._kept = 0.0  # seconds, for the rest of the result
        self.held_share = min(HELD_SHARE, MAX_HELD / timeout) if self._advised and timeout else 0

    def advise(
        self, finding: Finding, stated: Term, lets: Mapping[str, Term], share: float = 1
    ) -> Advice:
        """Its searches may take `share` of the time that the result has left."""
        lines, steps = [finding.reason], list[str]()
        self._kept = self._decider.clock.left * (1 - share)
        with suppress(Overdue):
            if self._advised and len(subterms(stated.args[2])) <= _MAX_PARTS:
                goal = self._left(stated)
                lines += filter(None, [self._small_sizes(stated)])
                lines.append(f"The goal that is left: {show(abbreviated(goal, lets))}")
                largest = max(conjuncts(goal) or [goal], key=lambda part: len(subterms(part)))
                steps = [*islice(dict.fromkeys(self._steps(stated, largest, lets)), MAX_STEPS)]
        longer = finding.answer.stopped is Stopped.TIME
        if steps:
            lines.append(f"Try {'a longer --timeout, or ' * longer}a proof with:")
            lines += [f"  {line}" for step in steps for line in step.split("\n")]
        else:
            lines.append(f"Try {'a longer --timeout, ' * longer}an intermediate step or cases.")
        return Advice("\n".join(lines), steps)

    def _verdict(self, stated: Term, share: float, **asked: Any) -> str:
        decider, clock = copy(self._decider), self._decider.clock
        before = clock.left
        seconds = min(self._seconds, before - self._kept)
        decider.store, decider.evidence, decider.clock = None, [], Countdown(seconds)
        found = decider.decide(stated, lambda _: "advice", "advice", share, effort=1, **asked)
        spent = seconds - decider.clock.left
        self._seconds -= spent
        clock.set(before - spent)
        return str(found.verdict)

    def _about(self, stated: Term, goal: Term, share: float, **asked: Any) -> str:
        return self._verdict(make("statement", *stated.args[:2], goal), share, **asked)

    def _left(self, stated: Term) -> Term:
        """The parts of the claim that are not quickly proved, or that it has a value."""
        claim = stated.args[2]
        *firsts, last = conjuncts(claim) or [claim]
        if open_ := [part for part in firsts if self._about(stated, part, 1 / 4) != "proved"]:
            return conjunction([*open_, *[last] * (self._about(stated, last, 1 / 4) != "proved")])
        defined = sequent(make("statement", *stated.args[:2], last)).defined
        if defined is TRUE or self._about(stated, make("defined", last), 1 / 4) == "proved":
            return last
        assumed = statement(
            stated.args[0].args, [*stated.args[1].args, make("defined", last)], last
        )
        if self._verdict(assumed, 1 / 4) != "proved":
            return last
        return Wording(stated.args[0].args, [claim])(defined)

    def _small_sizes(self, stated: Term) -> str | None:
        sizes = _sizes(stated)
        settled = 0
        for top in range(MAX_SIZE + 1 if 0 < len(sizes) <= 2 else 0):
            values = [v for v in product(range(top + 1), repeat=len(sizes)) if top in v]
            at = [_at(stated, dict(zip(sizes, map(num, each), strict=True))) for each in values]
            if any(self._verdict(each, 2 / 3) != "proved" for each in at):
                break
            met = settled or any(self._about(each, FALSE, 1 / 2) == "refuted" for each in at)
            settled = top if met else 0  # sizes that the assumptions rule out are no news
        names = " and ".join(each.data[0] for each in sizes)
        return f"It is certified for {names} up to {settled}, open in general." if settled else None

    def _steps(self, stated: Term, goal: Term, lets: Mapping[str, Term]) -> Iterator[str]:
        def text(term: Term) -> str:
            return show(abbreviated(term, lets))

        opened = unfold(goal)
        each = _term_by_term(opened)
        if each and self._about(stated, each, 1, proving=False) == "unknown":
            yield f"have each: {text(each)}"
        lemmas = [each for each in self._lemmas(stated, goal) if each[0] != self._lemma.name]
        yield from (f"# {note}\nhave {text(goal)}   by {name}" for name, note in lemmas)
        if opened.op == "forall":
            yield f"fix {name_of(opened.args[0].args[0])}"
        elif opened.op == "exists":
            declaration = opened.args[0].args[0]
            yield f"take {name_of(declaration)}   # put a value of `{show(declaration.args[1])}`"
        elif opened.op == "implies":
            yield f"suppose {text(opened.args[0])}"
        counters = [d.args[0] for d in stated.args[0].args if d.args[1].op == "nat"]
        yield from islice((f"induction {show(n)}" for n in counters if mentions(goal, [n])), 1)
        if test := _test_in(goal):
            yield f"case {text(test)}\ncase {text(make('not', test))}"
        if opened.op in _ORDERS:
            yield from (f"have {text(goal)}   by method {each}" for each in _methods(opened))
        if goal is not stated.args[2] and goal is not FALSE:
            yield f"have {text(goal)}"

    def _lemmas(self, stated: Term, goal: Term) -> Iterator[tuple[str, str]]:
        """Those that conclude the goal or nearly do, each with a comment on what it needs."""
        core, module = sequent(make("statement", *stated.args[:2], goal)), self._lemma.module
        earlier = [*takewhile(lambda each: each is not self._lemma, module.results)]
        in_scope = [*self._lemma.library.values(), *earlier]
        for literal in flatten([core.claim])[:1]:
            for each in suggestions(literal, flatten(core.hypotheses), in_scope, MAX_STEPS - 1):
                fit = (
                    "once its assumptions are met" if each.fit == "concludes" else "nearly applies"
                )
                needs = (
                    f'; needs import "{each.needs}"' if each.needs and not module.catalogue else ""
                )
                yield each.name, fit + needs


def _sizes(stated: Term) -> list[Term]:
    """The whole-number variables that end a range, or stand in an exponent."""
    ends = [each.args[1] for each in subterms(stated) if each.op in ("range", "pow")]
    ends += [arg for each in subterms(stated) if each.op == "call" for arg in each.args[1:]]
    counts = [d.args[0] for d in stated.args[0].args if _is_count(d.args[1])]
    return [each for each in counts if any(mentions(end, [each]) for end in ends)]


def _is_count(sort: Term) -> bool:
    return sort.op == "nat" or (sort.op == "sort" and sort.args[0].args[0].args[1].op == "nat")


def _at(stated: Term, values: Mapping[Term, Term]) -> Term:
    """A statement at some values, which are assumed to be of their sorts."""
    declarations, assumptions, claim = stated.args
    kept = [d for d in declarations.args if d.args[0] not in values]
    members = [
        make("is", values[v], s) for v, s in (d.args for d in declarations.args) if v in values
    ]
    return statement(
        [make("declare", d.args[0], replace(d.args[1], values)) for d in kept],
        [replace(each, values) for each in (*members, *assumptions.args)],
        replace(claim, values),
    )


def _term_by_term(goal: Term) -> Term | None:
    """The comparison of the terms of two folds over one range, or of one sum's terms with 0."""
    if goal.op not in (*_ORDERS, "eq"):
        return None
    sides = [unfold(each) for each in goal.args]
    folds = [each for each in sides if each.op in _FOLDS]
    if not folds or not all(s.op == folds[0].op or s is ZERO for s in sides):
        return None
    declaration = folds[0].args[0].args[0]
    index, indices = declaration.args
    if any(each.args[0].args[0].args[1] is not indices for each in folds) or mentions(
        goal, [index]
    ):
        return None
    terms = [s if s is ZERO else unfold(make("app", s.args[0], index)) for s in sides]
    return bind("forall", [declaration], make(goal.op, *terms))


def _test_in(goal: Term) -> Term | None:
    """A test on which a part of the goal turns."""
    for part in _outer_parts(goal):
        if part.op == "if":
            return part.args[0]
        if part.op in ("abs", "min", "max") and part.mask:
            return make("ge", part.args[0], ZERO if part.op == "abs" else part.args[1])
    return None


def _methods(goal: Term) -> list[str]:
    """Those that a step could name, which gives them the search's full effort at once."""
    used = {part.op for side in goal.args for part in _outer_parts(side)}
    if not used <= _POLYNOMIAL | _CURVES:
        return []
    curved = [part for part in _outer_parts(goal) if part.op in _CURVES]
    inside = [v for part in curved for v in free_variables(part) if v.type == REAL]
    return [f"differentiate in {show(v)}" for v in inside] if curved else ["squares"]
