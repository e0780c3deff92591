"""What marking comes to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from ..checking.results import FAILED, Certified, Result, worst_exit_code
from ..checking.store import Evidence
from ..display import NoTruthValue

Status: TypeAlias = Literal["ok", "hole", "limit", "wrong", "open", "timeout", "missing", "error"]


def _status(result: Result) -> Status:
    if result.exit_code == 0:
        return "ok"
    if result.verdict in ("flawed", *FAILED):
        return "wrong"
    if result.holes:
        return "hole"
    if result.timed_out:
        return "timeout"
    return "limit" if any(part.beyond for part in result.parts) else "open"


@dataclass(eq=False)
class Mark:
    """One student's answer to one exercise. `changed` names what they edited of its wording."""

    exercise: str
    status: Status
    message: str = ""
    changed: Sequence[str] = ()
    result: Result | None = None

    @classmethod
    def of(cls, result: Result, changed: Sequence[str]) -> Mark:
        faults = [
            f"line {part.line}: {'a hole' if part.hole else part.message}"
            for part in result.parts
            if part.verdict != "proved" and part.message
        ]
        message = "; ".join(faults) or result.message or f"it is {result.verdict}"
        return cls(
            result.name, _status(result), message if result.exit_code else "", changed, result
        )

    @property
    def mark(self) -> int:
        return int(self.status == "ok")

    def to_json(self) -> dict[str, Any]:
        return {
            "exercise": self.exercise,
            "mark": self.mark,
            "status": self.status,
            "message": self.message,
            "changed": list(self.changed),
            "result": None if self.result is None else self.result.to_json(located=True),
        }


@dataclass(eq=False)
class StudentMarks:
    """One submission. `error` says why it could not be read. It is indexed by exercise."""

    student: str
    file: str
    marks: list[Mark]
    notes: Sequence[str] = ()
    error: str | None = None

    def __getitem__(self, exercise: str) -> Mark:
        return {each.exercise: each for each in self.marks}[exercise]

    @property
    def total(self) -> int:
        return sum(each.mark for each in self.marks)

    def remarks(self) -> Iterator[str]:
        """Why each mark was lost, and what was changed."""
        yield from [self.error] if self.error else self.notes
        for each in () if self.error else self.marks:
            if each.changed:
                changed = " and ".join(each.changed)
                yield f"{each.exercise}: changed {changed}; marked as on the sheet"
            if each.message:
                yield f"{each.exercise}: {each.message}"

    def to_json(self) -> dict[str, Any]:
        about = {"student": self.student, "file": self.file, "total": self.total}
        marks = [each.to_json() for each in self.marks]
        return about | {"error": self.error, "notes": list(self.notes), "marks": marks}


@dataclass(eq=False, repr=False)
class Marks(Certified, NoTruthValue):
    """A row for each submission. It is indexed by student.

    `unmarked` has every other file and folder that was handed in, with the reason.
    """

    sheet: str
    exercises: list[str]
    rows: list[StudentMarks]
    warnings: Sequence[str] = ()
    unmarked: dict[str, str] = field(default_factory=dict)

    def __iter__(self) -> Iterator[StudentMarks]:
        return iter(self.rows)

    def __getitem__(self, student: str) -> StudentMarks:
        return {row.student: row for row in self.rows}[student]

    _instead = "read its `exit_code` or its `rows`"

    @property
    def exit_code(self) -> int:
        codes = {"ok": 0, "timeout": 3}
        return worst_exit_code(codes.get(each.status, 1) for row in self for each in row.marks)

    def summary(self) -> str:
        count, full = len(self.rows), sum(row.total == len(self.exercises) for row in self)
        rest = f"; {len(self.unmarked)} not marked" if self.unmarked else ""
        return f"{count} submission{'s' * (count != 1)}, {full} with full marks{rest}"

    def evidence(self) -> Iterable[Evidence]:
        results = [each.result for row in self for each in row.marks if each.mark]
        return [each for result in results if result is not None for each in result.findings]

    def to_json(self) -> dict[str, Any]:
        return {
            "sheet": self.sheet,
            "exercises": self.exercises,
            "submissions": [row.to_json() for row in self],
            "unmarked": [{"path": p, "reason": reason} for p, reason in self.unmarked.items()],
            "warnings": list(self.warnings),
            "summary": self.summary(),
        }

    def __repr__(self) -> str:
        return f"<{self.summary()}>"
