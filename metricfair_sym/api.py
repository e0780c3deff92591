"""The functions that `metricfair_sym` offers.

A file that one of them writes replaces only an empty file or an earlier output of the same kind,
unless `force` is true. Each imports its own machinery when it is called, to keep start-up quick.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from .deferred import resolved
from .errors import InputError, refusing_excess
from .files.outputs import (
    CERTIFICATE,
    CLASSIFIER,
    COQ,
    LATEX,
    MARKS,
    PAGE,
    SMTLIB,
    Destination,
    Outputs,
)
from .files.paths import as_path
from .kernel.limits import allowance

if TYPE_CHECKING:
    from .best.result import Best
    from .checking.results import Report, Result
    from .checking.run import Progress
    from .compose.model.pipeline import Pipeline
    from .compose.model.reading import Named
    from .compose.model.result import Composition
    from .course.marks import Marks
    from .explain.model import Explanation
    from .find.result import Matches
    from .groups.result import Groups
    from .kernel.verify import Verification

Paths: TypeAlias = str | PathLike[str] | Iterable[str | PathLike[str]]


def _deferred(function: str, *arguments: object) -> Callable[[], Any]:
    """A call of `module.function`, whose module is loaded only if the call is made."""
    return lambda: resolved(f"{__package__}.{function}")(*arguments)


_EXAMPLES = _deferred("compose.examples.small_examples")


def warm_up(*, if_spare: bool = False) -> None:
    """Start a worker before loading anything else, so that the two processes load side by side.

    `if_spare` is for work that can do without a worker, and gains from one only on a second core.
    """
    from .search.workers.launch import CORES, head_start

    if if_spare and CORES < 2:
        return
    head_start()
    from .search.workers.pool import POOL

    POOL.warm_up()


def paths_of(given: Iterable[Paths]) -> list[Path]:
    from .kernel.wildcards import matching_paths

    groups = [e if isinstance(e, Iterable) and not isinstance(e, str) else [e] for e in given]
    paths = [path for group in groups for path in group]
    return [as_path(e) for p in paths for e in (matching_paths(p) if isinstance(p, str) else [p])]


def certificate_output(
    paths: Iterable[Path], certificate: Destination | None, force: bool
) -> Outputs:
    """Where the certificate for some proof files is to go."""
    from .language.modules import proof_files

    inputs = () if certificate is None else proof_files(paths)
    return Outputs({CERTIFICATE: certificate}, force=force, inputs=inputs)


@refusing_excess()
def prove(
    claim: object,
    *,
    assume: object = (),
    steps: object = (),
    name: str = "claim",
    timeout: float = 10,
    certificate: Destination | None = None,
    force: bool = False,
) -> Result:
    """Decide a claim. It, each assumption and each step is text or a SymPy expression.

    Each of the `steps` is a `have`, and gets a verdict of its own. `name` is for the certificate.

    >>> prove("exp(x) <= 1/(1 - x)", assume=["x < 1"]).verdict
    'proved'
    >>> prove("x/x = 1").counterexample
    {'x': 0}
    """
    outputs = Outputs({CERTIFICATE: certificate}, force=force)
    warm_up()
    from .checking.claims import decide_claim

    result = decide_claim(claim, assume, timeout, steps, name)
    outputs.write(result, {CERTIFICATE: result.valid_certificate})
    return result


@refusing_excess()
def best(
    name: object,
    claim: object,
    *,
    assume: object = (),
    in_terms_of: object = (),
    direction: str | None = None,
    width: object = "1e-6",
    timeout: float = 10,
    certificate: Destination | None = None,
    force: bool = False,
) -> Best:
    """Bracket the "least" or "greatest" value of a name for which a claim holds.

    With `in_terms_of`, a name or several, the value is a formula in those.

    >>> best("c", "x*(1 - x) <= c").best
    1/4
    """
    outputs = Outputs({CERTIFICATE: certificate}, force=force)
    warm_up()
    from .best.bracket import find_best
    from .best.question import Question

    result = find_best(Question(name, claim, assume, timeout, in_terms_of), direction, width)
    outputs.write(result, {CERTIFICATE: result.valid_certificate})
    return result


@refusing_excess()
def check(
    *paths: Paths,
    text: str | None = None,
    fresh: bool = False,
    timeout: float = 10,
    save: bool = True,
    certificate: Destination | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Report:
    """Check proof files and folders or, with no path, the paper that ships with the package.

    What is found for `name.proof` is kept in `name.cert.json` beside it, unless `save` is false,
    and is checked and used again on the next run, unless `fresh` is true. `text` is checked in
    place of a file, and nothing is kept for it.
    """
    from .checking.run import check_files
    from .checking.texts import check_text

    files = paths_of(paths)
    outputs = certificate_output(files, certificate, force)
    if text is None:
        report = check_files(
            files, timeout=timeout, fresh=fresh, save=save, force=force, progress=progress
        )
    elif files:
        raise InputError("`check` takes paths or `text`, not both")
    else:
        report = check_text(text, timeout, progress)
    if report.errors:
        report.errors[0].result = report
        raise report.errors[0]
    outputs.write(report, {CERTIFICATE: report.valid_certificate})
    return report


@refusing_excess()
def mark(
    *submissions: Paths,
    against: str | PathLike[str],
    timeout: float = 10,
    csv: Destination | None = None,
    certificate: Destination | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Marks:
    """Mark answers against a sheet. `csv` and `certificate` are files to write.

    Only proofs, values and helper lemmas are taken from a submission; the rest is the sheet's.
    """
    from .course.handed_in import HandedIn
    from .course.marking import mark_files
    from .report.marks import marks_csv

    sheet = as_path(against)
    handed_in = HandedIn(paths_of(submissions), sheet)
    inputs = [sheet, *[each.file for each in handed_in.answers]]
    outputs = Outputs({MARKS: csv, CERTIFICATE: certificate}, force=force, inputs=inputs)
    marks = mark_files(handed_in, sheet, timeout=timeout, progress=progress)
    outputs.write(marks, {MARKS: lambda: marks_csv(marks), CERTIFICATE: marks.valid_certificate})
    return marks


@refusing_excess()
def compose(
    formula: object,
    *,
    notion: str,
    distances: Named | str | PathLike[str] | None = None,
    ranges: Named | None = None,
    notions: Named | None = None,
    deltas: Named | None = None,
    at: object = None,
    claim: object = None,
    timeout: float = 10,
    certificate: Destination | None = None,
    html: Destination | None = None,
    force: bool = False,
) -> Composition:
    """Find the least distance at which a formula of fair classifiers is fair, or decide a `claim`.

    The notion is "additive", "multiplicative" or "two-sided". `distances` maps names to distances,
    or is the path of a table of them. `ranges` maps a name to a probability or to `(low, high)`.
    `notions` and `deltas` map names to a classifier's own notion and delta. The result's `delta` is
    the least that the whole needs at the distance `at`, which defaults to the bound without deltas.
    `html` is a page to write.

    >>> compose("(A & B) | C", notion="multiplicative").bound
    Max(d_C, d_A + d_B)
    """
    warm_up(if_spare=True)
    from .compose.model.reading import read_pipeline

    table, named = (distances, None) if isinstance(distances, str | PathLike) else (None, distances)
    pipeline = read_pipeline(
        formula,
        notion,
        distances=named,
        table=table,
        ranges=ranges,
        notions=notions,
        deltas=deltas,
        at=at,
        claim=claim,
    )
    return decide_pipeline(pipeline, timeout, certificate, html, inputs=[table], force=force)


def decide_pipeline(
    pipeline: Pipeline,
    timeout: float,
    certificate: Destination | None,
    html: Destination | None = None,
    inputs: Iterable[object] = (),
    force: bool = False,
) -> Composition:
    from .checking.clock import require_timeout
    from .checking.results import FAILED
    from .compose.decide import decide
    from .language.constants import reading_question

    outputs = Outputs({CERTIFICATE: certificate, PAGE: html}, force=force, inputs=inputs)
    require_timeout(timeout)
    result = decide(pipeline, timeout)
    if pipeline.doubtful and result.verdict in FAILED:
        raise reading_question(pipeline.doubtful)
    page = _deferred("report.html.composition.composition_page", result, _EXAMPLES)
    outputs.write(result, {CERTIFICATE: result.valid_certificate, PAGE: page})
    return result


@refusing_excess()
def groups(
    table: object,
    *,
    group: str | Iterable[str],
    score: str,
    score_range: str | Iterable[object] | None = None,
    features: str | Iterable[str] | None = None,
    metric: str | None = None,
    weights: str | Iterable[object] | Mapping[str, object] | None = None,
    scale: bool = False,
    matrix: object = None,
    given: str | None = None,
    id: str | None = None,
    labels: str | None = None,
    classifier: Destination | None = None,
    certificate: Destination | None = None,
    html: Destination | None = None,
    force: bool = False,
) -> Groups:
    """Say whether scores are individually fair, and what that implies for each pair of groups.

    `table` is a path or a pandas data frame. The distance between two rows comes from `features`
    (`metric` is "l1" or "linf") or from `matrix`, which is a path, a data frame or rows of numbers.
    With neither, there are only the means and their gaps. Several columns as `group` give their
    intersections. `score_range`, such as "0..10" or (0, 10), is for scores that are not in [0, 1].
    `labels` is "exact" or "merge", for labels such as `1.1` and `1.10` that may be one value.
    `classifier`, `certificate` and `html` are files to write.
    """
    from .groups.compare import compare
    from .groups.people import choose_columns, read_people
    from .groups.ruler import choose_ruler
    from .groups.scores import read_range

    wanted = {CLASSIFIER: classifier, CERTIFICATE: certificate, PAGE: html}
    outputs = Outputs(wanted, force=force, inputs=[table, matrix])
    ruler = choose_ruler(features, metric, weights, scale, matrix)
    columns = choose_columns(group, score, given, id)
    ends = None if score_range is None else read_range(score_range)
    result = compare(read_people(table, columns, ruler, labels, ends), certificate is not None)
    page = _deferred("report.html.groups.groups_page", result)
    outputs.write(
        result, {CLASSIFIER: result.classifier, CERTIFICATE: result.certificate, PAGE: page}
    )
    return result


@refusing_excess()
def find(query: str, *paths: Paths) -> Matches:
    """Find lemmas and definitions by words, or by a shape with `_` for any part.

    It looks in the library, the paper and the `paths` or, with none, the current folder.

    >>> find("log(_*_) = _")[0].name
    'log_of_product'
    """
    from .find.search import find as search

    return search(query, paths_of(paths))


@refusing_excess()
def explain(
    *paths: Paths,
    name: str | Iterable[str] = (),
    necessity: bool = False,
    timeout: float = 10,
    html: Destination | None = None,
    latex: Destination | None = None,
    detail: bool = False,
    certificate: Destination | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Explanation:
    """Check proof files, or the paper, and say what the certificate of each step rests on.

    `name` picks out results. `necessity` looks for a counterexample to each proved statement
    without each of its assumptions. `html`, `latex` and `certificate` are files to write.
    The LaTeX has the author's own steps; with `detail`, it also says why each holds.
    """
    from .explain.build import explain_files
    from .language.modules import proof_files

    files, names = paths_of(paths), [name] if isinstance(name, str) else list(name)
    wanted = {PAGE: html, LATEX: latex, CERTIFICATE: certificate}
    outputs = Outputs(wanted, force=force, inputs=proof_files(files))
    result = explain_files(
        files,
        names,
        necessity=necessity,
        with_lemmas=html is not None,
        timeout=timeout,
        progress=progress,
    )
    page = _deferred("report.html.explanation.explanation_page", result, _EXAMPLES)
    writer = "latex_detail.detailed_document" if detail else "latex.explanation_document"
    document = _deferred(f"report.{writer}", result)
    outputs.write(result, {PAGE: page, LATEX: document, CERTIFICATE: result.valid_certificate})
    return result


@refusing_excess()
def save_certificate(path: Destination, *results: object, force: bool = False) -> bool:
    """Write one certificate for several results. False if none of them established anything."""
    from .checking.results import Collection

    return Collection(results).save_certificate(path, force=force)


@refusing_excess()
def verify(*paths: Paths) -> Verification:
    """Check certificates with the kernel alone."""
    from .kernel.verify import verify_files

    try:
        return verify_files(paths_of(paths))
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None


@refusing_excess()
def export(
    certificate: str | PathLike[str],
    *,
    to: str,
    output: Destination | None = None,
    force: bool = False,
) -> str:
    """A certificate as the text of a "coq" or "smtlib" file, which is also written to `output`."""
    from .checking.store import unbundle

    if to == "coq":
        from .export.coq import to_coq as convert
    elif to == "smtlib":
        from .export.smtlib import to_smtlib as convert
    else:
        raise InputError(f"a certificate is exported to `coq` or `smtlib`, not `{to}`")
    kind = COQ if to == "coq" else SMTLIB
    outputs = Outputs({kind: output}, force=force, inputs=[certificate])
    evidence = unbundle(as_path(certificate))
    with allowance(float("inf")):
        text: str = convert(evidence)
    outputs.write(text, {kind: lambda: text})
    return text
