"""An explanation, as plain data. Its terms are kernel terms in the user's names."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from ..checking.counterexample import Counterexample
from ..checking.results import Certified, Report, Result, Verdict
from ..checking.store import Evidence
from ..display import Displayed, NoTruthValue
from ..kernel.terms import Term
from ..language.plan import Origin


class Name(NamedTuple):
    """The name of a fact or, with `result`, of a lemma or theorem."""

    text: str
    result: bool = False


Piece: TypeAlias = str | Term | Name  # a `str` is plain text, which each output must escape
Sentence: TypeAlias = tuple[Piece, ...]


def spelled(
    sentence: Sentence,
    formula: Callable[[Term], str],
    name: Callable[[str], str],
    words: Callable[[str], str] = str,
) -> str:
    """A sentence in one output's markup, given how that writes each kind of piece."""
    return "".join(
        formula(e) if isinstance(e, Term) else name(e.text) if isinstance(e, Name) else words(e)
        for e in sentence
    )


def joined(items: Iterable[Sentence], last: str = " and ") -> Sentence:
    """`a`, `a and b`, `a, b and c`."""
    listed, pieces = list(items), list[Piece]()
    for position, item in enumerate(listed):
        pieces += ["" if not position else last if position == len(listed) - 1 else ", ", *item]
    return tuple(piece for piece in pieces if piece != "")


class Reason(NamedTuple):
    """A sentence, and the list that it introduces."""

    sentence: Sentence
    details: tuple[Reason, ...] = ()


class Premise(NamedTuple):
    """An assumption, a supposition or an earlier step. `only_value` means that its truth was not
    used, but only that it has a value."""

    formula: Term
    label: str | None
    line: int
    only_value: bool = False


class Reference(NamedTuple):
    """Another result."""

    name: str
    title: str | None
    verdict: Verdict
    statement: Term
    in_library: bool
    origin: Origin | None


class Necessity(NamedTuple):
    """What becomes of a statement without one of its assumptions."""

    status: Literal["needed", "not needed", "unknown"]
    sentence: Sentence
    counterexample: Counterexample | None = None


@dataclass(eq=False)
class Assumption:
    """`used` is None unless the result is proved, and `necessity` unless it was asked for."""

    formula: Term
    label: str | None
    line: int
    used: bool | None = None
    necessity: Necessity | None = None


@dataclass(eq=False)
class ExplainedStep:
    """A step, or a part of a proof with `steps` of its own, such as a case.

    `heading` is the whole step as a sentence, with its claim. A `block` has no claim.
    `conditions` are what the claim needs in order to have a value. A written step of a proved
    result is `idle` if the certificate reaches the goal without it.
    """

    kind: str
    line: int
    heading: Sentence
    verdict: Verdict
    claim: Term | None = None
    label: str | None = None
    prose: str = ""
    message: str = ""
    counterexample: Counterexample | None = None
    facts: Sequence[Premise] = ()
    lemmas: Sequence[Reference] = ()
    conditions: Sequence[Term] = ()
    reasons: Sequence[Reason] = ()
    steps: Sequence[ExplainedStep] = ()
    idle: bool = False
    by: Sequence[Name] = ()  # the facts and lemmas that the author cites
    lets: Mapping[str, Term] = field(default_factory=dict)  # the abbreviations in scope
    preamble: Sentence = ()  # defines those that are new, which `heading` and `reasons` use

    def walk(self) -> Iterator[ExplainedStep]:
        yield self
        for step in self.steps:
            yield from step.walk()


@dataclass(eq=False, repr=False)
class ExplainedResult(Displayed):
    """`variables` are `declare` terms. A result with no written proof has `reasons` of its own.

    `conditions` are what it adds to take the assumptions to have a value.
    """

    name: str
    kind: str
    title: str | None
    section: str | None
    prose: str
    file: str
    line: int
    statement: Term
    variables: Sequence[Term]
    assumptions: Sequence[Assumption]
    claim: Term
    verdict: Verdict
    expected: str | None
    message: str
    counterexample: Counterexample | None
    origin: Origin | None = None
    conditions: Sequence[Term] = ()
    definitions: Sequence[Term] = ()
    repairs: Sequence[Reference] = ()
    repaired_by: Sequence[Reference] = ()
    depends_on: Sequence[Reference] = ()
    steps: Sequence[ExplainedStep] = ()
    steps_refute: bool = False  # they argue for a counterexample, and not for the claim
    reasons: Sequence[Reason] = ()
    lets: Mapping[str, Term] = field(default_factory=dict)  # the abbreviations of the statement

    def walk(self) -> Iterator[ExplainedStep]:
        for step in self.steps:
            yield from step.walk()

    @property
    def unused(self) -> list[Assumption]:
        return [each for each in self.assumptions if each.used is False]

    def __repr__(self) -> str:
        return f"<explanation of {self.name}: {self.verdict}>"


@dataclass(eq=False, repr=False)
class Explanation(Certified, Displayed, NoTruthValue):
    """Some results, explained in order. It is also indexed by name."""

    results: list[ExplainedResult]
    report: Report
    findings: list[Evidence] = field(default_factory=list)  # about which assumptions are needed
    related: Sequence[ExplainedResult] = ()  # not asked for, but they repair these or are repaired
    checked: Sequence[Result] = ()  # the outcomes behind `results` and `related`
    lemmas: Sequence[ExplainedResult] = ()  # what else these rest on, if that was asked for
    whole: bool = True  # no result of the files was left out by name
    library: Sequence[ExplainedResult] = ()  # the lemmas with written proofs that these use
    uncounted: int = 0  # the library's results, which `check` counts with those of the paper

    def __iter__(self) -> Iterator[ExplainedResult]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, key: int | str) -> ExplainedResult:
        return self.results[key] if isinstance(key, int) else {r.name: r for r in self.results}[key]

    _instead = "read its `exit_code` or its `results`"

    @property
    def exit_code(self) -> int:
        return self.report.exit_code

    def summary(self) -> str:
        others = f"; `check` also counts the library's {self.uncounted}" * bool(self.uncounted)
        return self.report.summary() + others

    def evidence(self) -> Iterable[Evidence]:
        return [*self.report.evidence(), *self.findings]

    def __repr__(self) -> str:
        return f"<explanation of {self.summary()}>"
