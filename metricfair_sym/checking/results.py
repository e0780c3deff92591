"""What a check comes to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeAlias

from ..display import Displayed, NoTruthValue
from ..errors import InputError, Place
from ..files.outputs import CERTIFICATE, Destination, write
from ..kernel.limits import allowance
from ..kernel.printing import show, show_statement
from ..kernel.rules import Step
from ..kernel.terms import Term
from ..kernel.theorems import Theorem
from ..language.notation import Notation
from ..language.plan import Block, Claim, Fact, Lemma, Origin, Premises
from ..terms.abbreviations import abbreviated
from ..terms.named import statement
from .conditions import added_conditions
from .counterexample import Counterexample
from .holes import Hole
from .store import Evidence, bundle

Verdict: TypeAlias = Literal[
    "proved", "refuted", "undefined", "vacuous", "flawed", "uncertified", "unknown"
]
UNDECIDED = ("uncertified", "unknown")
FAILED = ("refuted", "undefined")


def worst_exit_code(codes: Iterable[int]) -> int:
    seen = set(codes)
    return 1 if 1 in seen else max(seen, default=0)


def exit_code_of(verdict: Verdict, expected: str | None = None) -> int:
    return 0 if verdict == (expected or "proved") else 3 if verdict in UNDECIDED else 1


class Judged(NoTruthValue):
    """Has a verdict. It has no truth value, which would pass `unknown` off as an answer."""

    failure: Counterexample | None
    theorem: Theorem | None = None
    _confirmed_by: list[str] | None = None
    _instead = 'compare its `verdict` with "proved"'

    @property
    def confirmed_by(self) -> list[str]:
        """What has checked the certificate: the kernel first, and then any second opinion."""
        if self._confirmed_by is None and (self.theorem or self.failure):
            self._confirmed_by = ["kernel"]
        return self._confirmed_by or []

    @confirmed_by.setter
    def confirmed_by(self, checkers: list[str]) -> None:
        self._confirmed_by = checkers

    @cached_property
    def counterexample(self) -> dict[str, Any] | None:
        """The values, as SymPy expressions."""
        return self.failure.as_sympy() if self.failure else None

    def _stated(self) -> tuple[Term | None, Notation]:
        """The statement that is judged, and the user's symbols for it."""
        theorem = self.theorem or (self.failure.theorem if self.failure else None)
        return theorem.statement if theorem else None, Notation()

    @cached_property
    def formula(self) -> Any:
        """The claim in SymPy, unsimplified."""
        from .formulas import claim_of

        stated, notation = self._stated()
        return claim_of(stated, notation) if stated else None

    @cached_property
    def assumptions(self) -> list[Any]:
        """What the claim is to follow from, in SymPy."""
        from .formulas import assumptions_of

        stated, notation = self._stated()
        return assumptions_of(stated, notation) if stated else []

    @cached_property
    def symbols(self) -> dict[str, Any]:
        """The SymPy symbol or function for each name."""
        from .formulas import symbols_of

        stated, notation = self._stated()
        return symbols_of(stated, notation) if stated else {}

    @cached_property
    def values(self) -> dict[Any, Any] | None:
        """The counterexample, keyed by the symbols of `formula`."""
        from .formulas import values_of

        return values_of(self.failure, self._stated()[1]) if self.failure else None

    @cached_property
    def identity(self) -> Any:
        """The one identity on which the certificate rests, as a SymPy equation, or None."""
        from .identities import sympy_identities

        return next(iter(sympy_identities(self.theorem, self.symbols, main=True)), None)

    @cached_property
    def identities(self) -> list[Any]:
        """That identity or, if there is none, the identity of each step of algebra."""
        from .identities import sympy_identities

        return sympy_identities(self.theorem, self.symbols)

    def _failure_json(self) -> dict[str, Any]:
        return self.failure.to_json() if self.failure else {"counterexample": None}


class Certified:
    """Has something for a certificate."""

    def evidence(self) -> Iterable[Evidence]:
        raise NotImplementedError

    def certificate(self) -> str:
        """All that was established, as the text of one self-contained certificate."""
        return bundle(self.evidence())

    def establishes_something(self) -> bool:
        return any(each.stated for each in self.evidence())

    def valid_certificate(self) -> str | None:
        """The certificate, unless it would be empty, which `verify` does not accept."""
        return self.certificate() if self.establishes_something() else None

    def save_certificate(self, path: Destination, *, force: bool = False) -> bool:
        """Write it and return True or, if nothing was established, leave the path as it is."""
        if text := self.valid_certificate():
            write(path, CERTIFICATE, text, force=force)
        return bool(text)


def _located(place: Place | None) -> dict[str, Any]:
    return {"file": place.file, "line": place.line, "column": place.column} if place else {}


def _blocks(lemma: Lemma) -> Iterator[Block]:
    """Those of its proof and of the arguments for its values, outermost first."""
    arguments = [each.argument for each in (lemma.counterexample, lemma.instance) if each]
    pending = [each.proof for each in (lemma, *arguments) if each and each.proof]
    for block in pending:
        yield block
        pending += [each for each in block.body if isinstance(each, Block)]


class Collection(Certified):
    """Several results, for one certificate."""

    def __init__(self, results: Sequence[object]) -> None:
        self._results = [each for each in results if isinstance(each, Certified)]
        if len(self._results) < len(results):
            raise InputError("only results of `prove`, `check`, `best` and `compose` can be joined")

    def evidence(self) -> Iterable[Evidence]:
        return [each for result in self._results for each in result.evidence()]


@dataclass(eq=False)
class StepResult(Judged):
    """The verdict on one step of a proof."""

    place: Place
    verdict: Verdict
    message: str = ""
    failure: Counterexample | None = None
    claim: Claim | None = field(default=None, repr=False)
    theorem: Theorem | None = field(default=None, repr=False)
    hole: Hole | None = None
    beyond: Sequence[str] = ()  # what it does that its sheet does not allow
    proof: Step | None = field(default=None, repr=False)  # if logic alone gives it
    found_by: str | None = None
    second_opinion: str = ""  # why Z3 did not confirm it
    next_steps: Sequence[str] = ()  # to try, if it is open
    mended: tuple[str, str] | None = None  # its sign, and one with which it would hold
    missing: Sequence[Fact] = field(default=(), repr=False)  # what it uses and `by` leaves out
    scope: Premises | None = field(default=None, repr=False)  # the part that its proof had at hand
    result: Result | None = field(default=None, repr=False)  # that it is a step of

    @property
    def line(self) -> int:
        return self.place.line

    @cached_property
    def reading(self) -> str | None:
        """What the step says, in plain text."""
        if self.claim is None:
            return None
        with allowance(float("inf")):
            return show(abbreviated(self.claim.fact.formula, self.claim.lets))

    @property
    def remark(self) -> str:
        """What a draft says beside it, which is not checked."""
        return self.claim.remark if self.claim else ""

    def _stated(self) -> tuple[Term | None, Notation]:
        blocks = _blocks(self.result.lemma) if self.result is not None else ()
        item = self.claim or next((e for e in blocks if e.fact.place is self.place), None)
        if item is None:
            return super()._stated()
        facts = [each.formula for each in item.scope.facts]
        with allowance(float("inf")):
            stated = statement(item.scope.declarations, facts, item.fact.formula)
        return stated, self.result.notation if self.result is not None else Notation()

    def to_json(self) -> dict[str, Any]:
        head = {"line": self.line, "verdict": self.verdict, **self._failure_json()}
        head |= {
            "text": self.place.text.strip(),
            "reading": self.reading,
            "message": self.message,
            "next_steps": list(self.next_steps),
            "found_by": self.found_by,
            "confirmed_by": self.confirmed_by,
            "second_opinion": self.second_opinion,
        }
        head |= {"remark": self.remark} if self.remark else {}
        return head | ({"beyond": list(self.beyond)} if self.beyond else {})


@dataclass(eq=False, repr=False)
class Result(Judged, Certified, Displayed):
    """The verdict on one statement.

    `satisfiable` is whether the assumptions were seen to be met, or None if that is not settled.
    `steps` has each `have` and each link of a `calc`, and any other faulty part of a proof.
    """

    lemma: Lemma
    verdict: Verdict = "unknown"
    message: str = ""
    failure: Counterexample | None = None
    satisfiable: bool | None = None
    steps: list[StepResult] = field(default_factory=list)
    theorem: Theorem | None = None
    findings: list[Evidence] = field(default_factory=list)
    parts: list[StepResult] = field(
        default_factory=list
    )  # every claim of the proof, written or not
    timed_out: bool = False  # some search was stopped by the clock
    next_steps: Sequence[str] = ()  # to try, if it is open
    found_by: str | None = None  # the method behind the certificate
    second_opinion: str = ""  # why Z3 did not confirm it
    notation: Notation = field(default_factory=Notation)
    taken: Sequence[Term] = ()  # assumed of the ranges of SymPy's sums and products

    def adopt_steps(self) -> None:
        """Let each step find its formula and symbols here."""
        for step in *self.steps, *self.parts:
            step.result = self

    def _stated(self) -> tuple[Term | None, Notation]:
        return self.lemma.statement, self.notation

    @property
    def holes(self) -> list[Hole]:
        return [part.hole for part in self.parts if part.hole]

    @property
    def name(self) -> str:
        return self.lemma.name

    @property
    def file(self) -> str:
        return self.lemma.place.file

    @property
    def line(self) -> int:
        return self.lemma.place.line

    @property
    def expected(self) -> str | None:
        return self.lemma.expected

    @property
    def origin(self) -> Origin | None:
        return self.lemma.origin

    @cached_property
    def statement(self) -> str:
        """The statement that was checked, as the kernel prints it."""
        with allowance(float("inf")):
            return show_statement(self.lemma.statement)

    @cached_property
    def conditions(self) -> list[str]:
        """What it adds to take the assumptions to have a value, and the ranges to be ranges."""
        with allowance(float("inf")):
            return [show(each) for each in (*self.taken, *added_conditions(self.lemma.statement))]

    @property
    def exit_code(self) -> int:
        return exit_code_of(self.verdict, self.expected)

    def evidence(self) -> Iterable[Evidence]:
        return self.findings

    def to_json(self, *, located: bool = False) -> dict[str, Any]:
        data = {"verdict": self.verdict, "statement": self.statement, **self._failure_json()}
        data |= {
            "message": self.message,
            "satisfiable": self.satisfiable,
            "conditions": self.conditions,
            "next_steps": list(self.next_steps),
            "found_by": self.found_by,
            "confirmed_by": self.confirmed_by,
            "second_opinion": self.second_opinion,
        }
        if not located:
            return data
        where = {"name": self.name, "file": self.file, "line": self.line, "expected": self.expected}
        about = {"title": self.lemma.title, "section": self.lemma.section}
        origin = {"origin": self.origin._asdict() if self.origin else None}
        holes = {"holes": [hole.to_json() for hole in self.holes]}
        steps = {"steps": [step.to_json() for step in self.steps]}
        return where | data | about | origin | steps | holes

    def __repr__(self) -> str:
        values = f" at {self.failure.texts()}" if self.failure else ""
        return f"<{self.name}: {self.verdict}{values}>"


@dataclass(eq=False, repr=False)
class Report(Certified, Displayed, NoTruthValue):
    """The results of some proof files, in order. It is also indexed by name."""

    results: list[Result]
    warnings: Sequence[str] = ()
    unread: Sequence[InputError] = ()  # the items and displays that are refused
    unmarked: Sequence[Place] = ()  # the displays of drafts that are not checked
    errors: Sequence[InputError] = ()  # those of `unread` that are in proof files
    _instead = "read its `exit_code` or its `results`"

    def __post_init__(self) -> None:
        for result in self.results:
            result.adopt_steps()

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, key: int | str) -> Result:
        return self.results[key] if isinstance(key, int) else {r.name: r for r in self.results}[key]

    @property
    def exit_code(self) -> int:
        worst = worst_exit_code(result.exit_code for result in self.results)
        return 2 if self.errors or (self.unread and worst != 1) else worst

    def summary(self) -> str:
        counts = Counter(result.verdict for result in self.results)
        listed = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
        off = sum(result.exit_code != 0 for result in self.results)
        parts = [f"{len(self)} result{'s' * (len(self) != 1)}{': ' * bool(listed)}{listed}"]
        if off or not self.unread:
            parts.append(f"{off} not as expected" if off else "all as expected")
        if self.unread:
            parts.append(f"{len(self.unread)} not read")
        if count := len(self.unmarked):
            parts.append(f"{count} unmarked display{'s' * (count != 1)} not checked")
        return "; ".join(parts)

    def evidence(self) -> Iterable[Evidence]:
        return [each for result in self.results for each in result.findings]

    def to_json(self) -> dict[str, Any]:
        results = [result.to_json(located=True) for result in self.results]
        data: dict[str, Any] = {"results": results, "summary": self.summary()}
        if self.errors:
            errors = [each.to_json() for each in self.errors]
            data |= errors[0] | {"errors": errors}
        refused = [each for each in self.unread if each not in self.errors]
        if refused or self.unmarked or any(r.lemma.kind == "display" for r in self.results):
            data["unread"] = [_located(each.place) | {"message": each.cause} for each in refused]
            data["unmarked"] = [_located(each) for each in self.unmarked]
        return data

    def __repr__(self) -> str:
        return f"<{self.summary()}>"
