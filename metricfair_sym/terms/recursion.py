"""The parts of a core recursion: `recursion(count, others..., base, step)`."""

from __future__ import annotations

from ..kernel.terms import Term, apply, before


def recursion_case(term: Term, *, later: bool) -> Term:
    """What a recursion equals: its step if its count is `later` than 0, and otherwise its base."""
    count, *others, base, step = term.args
    return apply(step, count, before(count, base, step), *others) if later else apply(base, *others)
