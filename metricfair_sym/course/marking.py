"""Marking a folder of answers against a sheet."""

from __future__ import annotations

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from ..checking.memory import job_key
from ..checking.run import Progress, Run
from ..errors import InputError, one_line
from ..language.plan import Lemma
from ..search.core.job import Answer, Job
from ..search.workers.pool import CORES, POOL
from .handed_in import HandedIn
from .marks import Mark, Marks, StudentMarks
from .submissions import Sheet, Submission, read_submission


class _SharedRun(Run):
    """Searches once for a step that several students wrote alike."""

    def __init__(self, timeout: float) -> None:
        super().__init__(timeout)
        self._asked: dict[object, Future[tuple[Answer, float]]] = {}

    def _submit(self, searches: ThreadPoolExecutor, job: Job) -> Future[tuple[Answer, float]]:
        key = job_key(job)
        earlier = self._asked.get(key)
        if earlier is None or (earlier.done() and earlier.result()[0].stopped):
            self._asked[key] = super()._submit(searches, job)
        return self._asked[key]


def _read(sheet: Sheet, file: Path, folder: Path) -> Submission | InputError:
    if file.resolve().parent != folder:
        return InputError("it is a link to a file outside its folder")
    try:
        return read_submission(sheet, file)
    except InputError as error:
        return error


def _row(
    name: str, file: Path, read: Submission | InputError, sheet: Sheet, run: Run
) -> StudentMarks:
    if isinstance(read, InputError):
        marks = [Mark(each, "error", "the file could not be read") for each in sheet.exercises]
        return StudentMarks(name, str(file), marks, error=read.brief)
    marks = []
    for exercise in sheet.exercises:
        answer, changed = read.answers.get(exercise), read.changes.get(exercise, [])
        if answer is None:
            marks.append(Mark(exercise, "missing", "the file has no result of this name"))
        elif isinstance(answer, InputError):
            marks.append(Mark(exercise, "error", answer.brief, changed))
        else:
            marks.append(Mark.of(run.result(answer), changed))
    return StudentMarks(name, str(file), marks, read.notes)


def mark_files(
    handed_in: HandedIn, against: Path, *, timeout: float, progress: Progress | None = None
) -> Marks:
    run, files = _SharedRun(timeout), handed_in.answers
    if not files:
        others = "".join(
            f"\nnot marked: {one_line(p)} ({why})" for p, why in handed_in.unmarked.items()
        )
        raise InputError(f"there is no submission to mark; name a folder of .proof files{others}")
    POOL.warm_up(CORES)
    sheet = Sheet(against)
    read = [_read(sheet, file, folder) for _, file, folder in files]
    answers = [a for each in read if isinstance(each, Submission) for a in each.answers.values()]
    run.results([each for each in answers if isinstance(each, Lemma)], progress)
    rows = [_row(n, file, each, sheet, run) for (n, file, _), each in zip(files, read, strict=True)]
    free = [name for name, each in sheet.exercises.items() if each.limits is None]
    warning = f"no `allow` line limits {', '.join(free)}, so one step may do all the work"
    return Marks(
        str(against), list(sheet.exercises), rows, [warning] if free else [], handed_in.unmarked
    )
