"""Putting the names that an author gave by `let` back into an explanation."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial, reduce
from typing import NamedTuple

from ..kernel.terms import BOOL, REAL, Term, make, transform, var
from ..terms.abbreviations import abbreviated
from ..terms.named import bind, free_variables, unfold
from ..terms.parts import swap_all
from .model import ExplainedStep, Reason, Sentence, joined


class LetLine(NamedTuple):
    """A name, applied to its parameters, and what it stands for."""

    head: Term
    body: Term

    def sentence(self) -> Sentence:
        if self.head.type == REAL:
            return (make("eq", *self),)
        return self.head, " mean " if self.head.type == BOOL else " = ", self.body


def _with_calls(term: Term, lets: Mapping[str, Term]) -> Term:
    """Arithmetic on a function, as in `9/10*d`, is read with its body in place of `d(u, v)`."""

    def restored(part: Term, _: int) -> Term | None:
        if part.op != "fun":
            return part if part.op == "definition" else None
        declarations, body, calls = [], part, {}
        while body.op == "fun":
            declarations.append(body.args[0])
            body = body.args[1]
        points = [each.args[0] for each in declarations]
        for name, value in lets.items():
            if value.op == "fun" and value.type == part.type:
                at = unfold(reduce(partial(make, "app"), points, value))
                if at.args and free_variables(at).keys() - free_variables(value) == set(points):
                    calls[at] = reduce(partial(make, "app"), points, var(name, value.type))
        return bind("fun", declarations, swap_all(transform(body, restored), calls))

    return transform(term, restored) if any(each.op == "fun" for each in lets.values()) else term


def named(term: Term, lets: Mapping[str, Term]) -> Term:
    """Of two names for one thing, the first is used."""
    lets = dict(reversed(list(lets.items())))
    return _with_calls(abbreviated(term, lets), lets)


def with_names(sentence: Sentence, lets: Mapping[str, Term]) -> Sentence:
    return tuple(named(each, lets) if isinstance(each, Term) else each for each in sentence)


def _named_reasons(told: Sequence[Reason], lets: Mapping[str, Term]) -> tuple[Reason, ...]:
    return tuple(
        Reason(with_names(each.sentence, lets), _named_reasons(each.details, lets)) for each in told
    )


def introduced(wanted: Mapping[str, Term], known: dict[str, Term]) -> list[LetLine]:
    """The names that are not yet `known`, which gains them."""
    new = []
    for name, value in wanted.items():
        if known.get(name) is not value and value.args:  # a name for a number is not kept
            known.pop(name, None)
            head, body = var(name, value.type), _with_calls(abbreviated(value, known), known)
            while body.op == "fun":
                head, body = make("app", head, body.args[0].args[0]), body.args[1]
            new.append(LetLine(head, body))
            known[name] = value
    return new


def _letting(lines: Sequence[LetLine]) -> Sentence:
    return ("Let ", *joined(each.sentence() for each in lines), ".") if lines else ()


def name_steps(steps: Sequence[ExplainedStep], outer: Mapping[str, Term]) -> None:
    """Each name is defined before the first step in its scope."""
    known = dict(outer)
    for step in steps:
        step.lets = step.lets or dict(known)  # a block that runs to the end has none of its own
        step.preamble = _letting(introduced(step.lets, known))
        step.heading = with_names(step.heading, step.lets)
        step.reasons = _named_reasons(step.reasons, step.lets)
        name_steps(step.steps, known)


def name_reasons(told: Sequence[Reason], lets: Mapping[str, Term]) -> Sequence[Reason]:
    """For a result with no written proof."""
    short = _named_reasons(told, lets)
    return told if short == tuple(told) else [Reason(_letting(introduced(lets, {}))), *short]
