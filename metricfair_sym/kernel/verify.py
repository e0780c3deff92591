"""Checks certificate files, and says what they establish."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from .certificate import Certificate, Entry
from .limits import Rejected, allowance, require
from .printing import conditions, definitions, show, show_definition, show_statement
from .terms import Term
from .theorems import Theorem
from .transport import check_transport


@dataclass(frozen=True)
class Verified:
    """One result of a valid certificate, in the kernel's own printing."""

    file: str
    name: str
    verdict: str
    statement: str
    conditions: list[str]
    definitions: dict[str, str]
    individuals: list[str]
    counterexample: dict[str, str] | None

    def heading(self) -> str:
        return f"{self.name}: {self.verdict}"


class _VerifiedTransport(Verified):
    """Its name is any text, and must not pass for a theorem's name or a part of a statement."""

    def heading(self) -> str:
        return f"the groups {self.name!r}: {self.verdict}"


@dataclass
class Verification:
    """What some certificates establish. An invalid one gives an error and no result."""

    results: list[Verified] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    supporting: int = 0

    @property
    def valid(self) -> bool:
        return bool(self.results) and not self.errors

    def __bool__(self) -> bool:
        raise TypeError("a verification has no truth value; read its `valid` and its `results`")

    def to_json(self) -> dict[str, Any]:
        return {"valid": self.valid, **asdict(self)}

    def lines(self) -> Iterator[str]:
        for result in self.results:
            yield result.heading()
            details = [*result.definitions.values(), *result.statement.split("\n")]
            details += [
                f"taking the assumptions to have a value adds: {c}" for c in result.conditions
            ]
            if result.individuals:
                details.append(f"where the individuals are exactly {', '.join(result.individuals)}")
            details += [f"at {name} = {v}" for name, v in (result.counterexample or {}).items()]
            yield from ["  " + line for line in details]
        yield from [f"invalid: {e if e.isprintable() else ascii(e)}" for e in self.errors]
        if self.valid:
            yield f"valid: {len(self.results)} stated and {self.supporting} supporting"


def _describe(theorem: Theorem, file: str) -> Verified:
    statement, model = theorem.statement, theorem.model
    used = definitions(statement, *model.values)
    names = [declaration.args[0].data[0] for declaration in statement.args[0].args]
    values = dict(zip(names, [show(value) for value in model.values], strict=False))
    return Verified(
        file,
        theorem.name,
        theorem.verdict,
        show_statement(statement),
        conditions(statement),
        {each.data: show_definition(each) for each in used},
        [show(each) for each in model.individuals],
        values if theorem.verdict in ("refuted", "undefined") else None,
    )


@contextmanager
def _blaming(kind: str, name: str) -> Iterator[None]:
    try:
        yield
    except Rejected as error:
        raise Rejected(f"{kind} {name!a:.200}: {error}") from None


def theorems(certificate: Certificate) -> Iterator[tuple[Entry, Theorem]]:
    """Check each entry in turn. It may cite those that are proved before it."""
    proved: dict[Term, Theorem] = {}
    for entry in certificate.entries:
        with _blaming("result", entry.name):
            theorem = certificate.check(entry, proved)
        if theorem.verdict == "proved":
            proved[theorem.statement] = theorem
        yield entry, theorem


def _verify_file(path: Path) -> tuple[list[Verified], int]:
    certificate, results = Certificate.read(path), []
    for entry, theorem in theorems(certificate):
        if not entry.supporting:
            with _blaming("result", entry.name), allowance():
                results.append(_describe(theorem, str(path)))
    supporting = len(certificate.entries) - len(results)
    for each in certificate.transports:
        with _blaming("transport", each.name):
            statement = check_transport(each)
        results.append(
            _VerifiedTransport(str(path), each.name, "proved", statement, [], {}, [], None)
        )
    require(results, "it is empty: it states no result")
    return results, supporting


def verify_files(paths: Iterable[Path]) -> Verification:
    """Check each file on its own. A file that cannot be opened raises OSError."""
    verification = Verification()
    for path in paths:
        try:
            results, supporting = _verify_file(path)
        except Rejected as error:
            verification.errors.append(f"{str(path)!r}: {error}")
        else:
            verification.results += results
            verification.supporting += supporting
    return verification
