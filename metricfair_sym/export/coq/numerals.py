"""Substitution as Coq does it.

The kernel turns `-x` at `x = 0` into the numeral `0`, and `1/x` at `x = 2/3` into `3/2`. Coq does
not, so such a step needs a proof. A *mark* around an argument keeps the kernel from computing.
"""

from ...kernel.terms import REAL, Term, make, var

_MARK = var("#mark", (REAL, REAL))


def with_mark(term: Term) -> Term:
    return make("app", _MARK, term)


def unmarked(term: Term) -> Term:
    while term.op == "app" and term.args[0] is _MARK:
        term = term.args[1]
    return term


class Marker:
    """Marks the argument of each negation, and each divisor."""

    def __init__(self) -> None:
        self._done: dict[Term, Term] = {}

    def __call__(self, term: Term) -> Term:
        return self._marked(term)  # recursing through `__call__` would overflow C's stack

    def _marked(self, term: Term) -> Term:
        if term not in self._done:
            args = [self._marked(arg) for arg in term.args]
            if term.op in ("neg", "div"):
                args[-1] = with_mark(args[-1])
            self._done[term] = make(term.op, *args, data=term.data)
        return self._done[term]
