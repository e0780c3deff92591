"""A claim with one name singled out, and the statements about it that the kernel is asked."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from ..checking.clock import GRACE
from ..checking.results import Result
from ..checking.run import Run
from ..errors import InputError
from ..kernel.limits import Overdue, require_time, time_limit
from ..kernel.logic import negate
from ..kernel.meaning import scope_of, sequent
from ..kernel.terms import REAL, TRUE, Term, conjunction, make, subterms
from ..kernel.theorems import Model
from ..language.claims import ClaimReader, listed
from ..language.constants import reading_question
from ..language.plan import Example
from ..terms import named
from ..terms.named import declared

MAX_PARTS = 1_000  # the numerical survey grows with them
_RESULTS = 3  # the two ends of the bracket, and that nothing beyond it will do


def _parts(formula: Term) -> list[Term]:
    return [p for arg in formula.args for p in _parts(arg)] if formula.op == "and" else [formula]


def _names(given: object) -> list[object]:
    """Text may hold several names, with commas between."""
    names: list[object] = []
    for each in [] if given is None else listed(given):
        names += [part.strip() for part in each.split(",")] if isinstance(each, str) else [each]
    if "" in names:
        raise InputError("a parameter's name is missing; several are written as a,b")
    return names


class Question:
    """`own` holds the assumptions about the name and the parameters alone, which limit them.

    The claim is to hold at all values of the `others`.
    """

    def __init__(
        self, name: object, claim: object, assume: object, timeout: float, in_terms_of: object = ()
    ) -> None:
        self._run, self.timeout, reader = Run(timeout), timeout, ClaimReader()
        self._deadline = time.monotonic() + _RESULTS * timeout
        self.name = ClaimReader().read(name, "name", REAL)
        wanted = _names(in_terms_of)
        self.parameters = [ClaimReader().read(each, "parameter", REAL) for each in wanted]
        fixed = [self.name, *self.parameters]
        assumptions, self.claim = reader.statement(claim, assume, fixed)
        known = list(reader.variables.values())
        if reader.doubtful:
            raise reading_question(reader.doubtful)
        for given, each in [(name, self.name), *zip(wanted, self.parameters, strict=True)]:
            if each not in known:
                names = ", ".join(sorted(each.data[0] for each in known)) or "none"
                raise InputError(f"{given} is not a name in the claim or its assumptions: {names}")
            reader.read(given, "name", REAL)  # a symbol may assume something of itself
        if self.name in self.parameters:
            raise InputError(f"{name} is the name to find, so it cannot be in terms of itself")
        self.parameters = list(dict.fromkeys(self.parameters))
        self.general = reader.result("every_value", assumptions, self.claim)
        self.notation = reader.notation
        self.stated = sequent(self.general.statement)
        if (
            len(subterms(self.stated.claim, self.stated.defined, *self.stated.hypotheses))
            > MAX_PARTS
        ):
            raise InputError(f"the claim is past the limit of {MAX_PARTS:,} parts for `best`")
        declarations, assumed, _ = self.general.statement.args
        self.others = [d.args[0] for d in declarations.args if d.args[0] not in fixed]
        self.assumptions, parts = assumed.args, _parts(assumed)
        self.own = [
            each
            for each in parts
            if named.mentions(each, fixed) and not named.mentions(each, self.others)
        ]
        self.rest = [each for each in parts if each not in self.own]
        self._scope = scope_of(declarations)
        self.allowed, self.given = [
            conjunction(sequent(named.statement(declarations.args, each, TRUE)).hypotheses)
            for each in (self.own, self.rest)
        ]

    @property
    def failures(self) -> list[Term]:
        """How a point counts against a value: the claim is false there, or has no value."""
        defined, claim = self.stated.defined, self.stated.claim
        lacks = [conjunction([self.given, negate(defined)])] if defined is not TRUE else []
        return [conjunction([self.given, defined, negate(claim)]), *lacks]

    @property
    def holds(self) -> Term:
        """That the claim holds, as a formula in the name alone."""

        def valued(formula: Term) -> list[Term]:
            total = self._scope.meaning(formula).defined is TRUE
            return [formula] if total else [make("defined", formula), formula]

        premises = [part for each in self.rest for part in valued(each)]
        body = named.implied_by(premises, conjunction(valued(self.claim)))
        return named.bind("forall", declared(self.others), body)

    def at(self, value: Term) -> Term:
        """The statement for one value of the name."""
        *assumptions, claim = [
            named.replace(each, {self.name: value}) for each in (*self.assumptions, self.claim)
        ]
        return named.statement(declared([*self.parameters, *self.others]), assumptions, claim)

    def beyond(self, value: Term, side: int) -> Term:
        """The statement for every value below (-1) or above (1) this one."""
        past = make("lt" if side < 0 else "gt", self.name, value)
        declarations = self.general.statement.args[0].args
        return named.statement(declarations, [past, *self.assumptions], self.claim)

    @property
    def seconds(self) -> float:
        return self._deadline - time.monotonic()

    @contextmanager
    def in_time(self) -> Iterator[None]:
        """A block that is left where it stands once the time has run out."""
        with suppress(Overdue), time_limit(lambda: self.seconds + GRACE / 2):
            yield

    def ask(
        self, name: str, statement: Term, share: float = 1, model: Model | None = None
    ) -> Result:
        """Decide a statement within a share of the timeout, and within the time that is left."""
        example = Example(model, None) if model else None
        lemma = replace(
            self.general, name=name, statement=statement, counterexample=example, advised=False
        )
        require_time()
        self._run.timeout = max(0, min(self.timeout * share, self.seconds))
        return self._run.result(lemma)
