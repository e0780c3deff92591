"""The functions that `metricfair_sym` offers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from .display import Displayed
from .errors import InputError, refusing_excess
from .kernel.limits import allowance
from .kernel.verify import Verification, verify_files
from .language.files import as_path

if TYPE_CHECKING:
    from .checking.marks import Marks
    from .checking.results import Report, Result
    from .checking.run import Progress
    from .explaining.model import Explanation
    from .fairness.pipeline import Pipeline
    from .fairness.reading import Named
    from .fairness.result import Composition
    from .optimum.result import Best
    from .parity.result import Groups

Paths: TypeAlias = str | PathLike[str] | Iterable[str | PathLike[str]]


def _for_a_notebook(result: object) -> str:
    from .report.notebook import fragment

    return fragment(result)


Displayed.typeset = _for_a_notebook


def _paths(given: Iterable[Paths]) -> list[Path]:
    groups = [e if isinstance(e, Iterable) and not isinstance(e, str) else [e] for e in given]
    return [as_path(path) for group in groups for path in group]


def _protect(inputs: Iterable[object], outputs: Iterable[str | PathLike[str] | None]) -> None:
    """Refuse to write over a file that the same call reads or writes."""
    taken = {as_path(each).resolve() for each in inputs if isinstance(each, str | PathLike)}
    for path in map(as_path, filter(None, outputs)):
        if path.resolve() in taken:
            raise InputError(f"{path} is named twice, and would be overwritten")
        taken.add(path.resolve())


def protect_sources(paths: Iterable[Path], certificate: str | PathLike[str] | None) -> None:
    from .language.modules import proof_files

    if certificate is not None:
        _protect(proof_files(paths), [certificate])


@refusing_excess()
def prove(
    claim: object,
    *,
    assume: object = (),
    timeout: float = 10,
    certificate: str | PathLike[str] | None = None,
) -> Result:
    """Decide a claim about real numbers. It and each assumption is text or a SymPy expression.

    >>> prove("exp(x) <= 1/(1 - x)", assume=["x < 1"]).verdict
    'proved'
    >>> prove("x/x = 1").counterexample
    {'x': 0}
    """
    from .search.pool import POOL

    POOL.warm_up()
    from .checking.run import Run
    from .language.claims import ClaimReader

    reader = ClaimReader()
    assumptions = reader.assumptions(assume)
    result = Run(timeout).result(reader.result("claim", assumptions, reader.read(claim, "claim")))
    if certificate is not None:
        result.save_certificate(Path(certificate))
    return result


@refusing_excess()
def best(
    name: object,
    claim: object,
    *,
    assume: object = (),
    direction: str | None = None,
    width: object = "1e-6",
    timeout: float = 10,
    certificate: str | PathLike[str] | None = None,
) -> Best:
    """Bracket the "least" or "greatest" value of a name for which a claim holds.

    >>> best("c", "x*(1 - x) <= c").best
    1/4
    """
    from .search.pool import POOL

    POOL.warm_up()
    from .optimum.bracket import find_best
    from .optimum.question import Question

    result = find_best(Question(name, claim, assume, timeout), direction, width)
    if certificate is not None:
        result.save_certificate(Path(certificate))
    return result


@refusing_excess()
def check(
    *paths: Paths,
    fresh: bool = False,
    timeout: float = 10,
    save: bool = True,
    certificate: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Report:
    """Check proof files and folders or, with no path, the paper that ships with the package.

    What is found for `name.proof` is kept in `name.cert.json` beside it, unless `save` is false,
    and is checked and used again on the next run, unless `fresh` is true.
    """
    from .checking.run import check_files

    files = _paths(paths)
    protect_sources(files, certificate)
    report = check_files(files, timeout=timeout, fresh=fresh, save=save, progress=progress)
    if certificate is not None:
        report.save_certificate(Path(certificate))
    return report


@refusing_excess()
def mark(
    *submissions: Paths,
    against: str | PathLike[str],
    timeout: float = 10,
    csv: str | PathLike[str] | None = None,
    certificate: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Marks:
    """Mark answers against a sheet. `csv` and `certificate` are files to write.

    Only proofs, values and helper lemmas are taken from a submission; the rest is the sheet's.
    """
    from .checking.marking import mark_files
    from .checking.store import write_atomically
    from .language.modules import proof_files
    from .report.marks import marks_csv

    paths = _paths(submissions)
    _protect([against, *proof_files(paths)], [csv, certificate])
    marks = mark_files(paths, as_path(against), timeout=timeout, progress=progress)
    if csv is not None:
        write_atomically(Path(csv), marks_csv(marks))
    if certificate is not None:
        marks.save_certificate(Path(certificate))
    return marks


@refusing_excess()
def compose(
    formula: object,
    *,
    notion: str,
    distances: Named | str | PathLike[str] | None = None,
    ranges: Named | None = None,
    claim: object = None,
    timeout: float = 10,
    certificate: str | PathLike[str] | None = None,
    html: str | PathLike[str] | None = None,
) -> Composition:
    """Find the least distance at which a formula of fair classifiers is fair, or decide a `claim`.

    The notion is "additive", "multiplicative" or "two-sided". `distances` maps names to distances,
    or is the path of a table of them. `ranges` maps a name to a probability or to `(low, high)`.
    `html` is a page to write.

    >>> compose("(A & B) | C", notion="multiplicative").bound
    Max(d_C, d_A + d_B)
    """
    from .fairness.reading import read_pipeline

    table, named = (distances, None) if isinstance(distances, str | PathLike) else (None, distances)
    pipeline = read_pipeline(
        formula, notion, distances=named, table=table, ranges=ranges, claim=claim
    )
    return decide_pipeline(pipeline, timeout, certificate, html, inputs=[table])


def decide_pipeline(
    pipeline: Pipeline,
    timeout: float,
    certificate: str | PathLike[str] | None,
    html: str | PathLike[str] | None = None,
    inputs: Iterable[object] = (),
) -> Composition:
    from .checking.run import require_timeout
    from .fairness.compose import decide

    _protect(inputs, [certificate, html])
    require_timeout(timeout)
    result: Composition = decide(pipeline, timeout)
    if certificate is not None:
        result.save_certificate(Path(certificate))
    if html is not None:
        from .checking.store import write_atomically
        from .report.html.composition import composition_page

        write_atomically(Path(html), composition_page(result))
    return result


@refusing_excess()
def groups(
    table: object,
    *,
    group: str,
    score: str,
    features: str | Iterable[str] | None = None,
    metric: str | None = None,
    weights: str | Iterable[object] | Mapping[str, object] | None = None,
    scale: bool = False,
    matrix: object = None,
    given: str | None = None,
    id: str | None = None,
    classifier: str | PathLike[str] | None = None,
    certificate: str | PathLike[str] | None = None,
    html: str | PathLike[str] | None = None,
) -> Groups:
    """Say whether scores are individually fair, and what that implies for each pair of groups.

    `table` is a path or a pandas data frame. The distance between two rows comes from `features`
    (`metric` is "l1" or "linf") or from `matrix`, which is a path, a data frame or rows of numbers.
    `classifier`, `certificate` and `html` are files to write.
    """
    from .parity.compare import compare
    from .parity.people import Columns, read_people
    from .parity.ruler import choose_ruler

    _protect([table, matrix], [classifier, certificate, html])
    ruler = choose_ruler(features, metric, weights, scale, matrix)
    result = compare(read_people(table, Columns(group, score, given, id), ruler))
    if classifier is not None:
        result.save_classifier(classifier)
    if certificate is not None:
        result.save_certificate(certificate)
    if html is not None:
        from .checking.store import write_atomically
        from .report.html.groups import groups_page

        write_atomically(Path(html), groups_page(result))
    return result


@refusing_excess()
def explain(
    *paths: Paths,
    name: str | Iterable[str] = (),
    necessity: bool = False,
    timeout: float = 10,
    html: str | PathLike[str] | None = None,
    latex: str | PathLike[str] | None = None,
    certificate: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Explanation:
    """Check proof files, or the paper, and say what the certificate of each step rests on.

    `name` picks out results. `necessity` looks for a counterexample to each proved statement
    without each of its assumptions. `html`, `latex` and `certificate` are files to write.
    """
    from .checking.store import write_atomically
    from .explaining.build import explain_files
    from .language.modules import proof_files

    files, names = _paths(paths), [name] if isinstance(name, str) else list(name)
    _protect(proof_files(files), [html, latex, certificate])
    result = explain_files(files, names, necessity=necessity, timeout=timeout, progress=progress)
    if html is not None:
        from .report.html.explanation import explanation_page

        write_atomically(Path(html), explanation_page(result))
    if latex is not None:
        from .report.latex import explanation_document

        write_atomically(Path(latex), explanation_document(result))
    if certificate is not None:
        result.save_certificate(Path(certificate))
    return result


@refusing_excess()
def verify(*paths: Paths) -> Verification:
    """Check certificates with the kernel alone."""
    try:
        return verify_files(_paths(paths))
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None


@refusing_excess()
def export(
    certificate: str | PathLike[str], *, to: str, output: str | PathLike[str] | None = None
) -> str:
    """A certificate as the text of a "coq" or "smtlib" file, which is also written to `output`."""
    from .checking.store import unbundle, write_atomically

    if to == "coq":
        from .report.coq import to_coq as convert
    elif to == "smtlib":
        from .report.smtlib import to_smtlib as convert
    else:
        raise InputError(f"a certificate is exported to `coq` or `smtlib`, not `{to}`")
    _protect([certificate], [output])
    evidence = unbundle(as_path(certificate))
    with allowance(float("inf")):
        text: str = convert(evidence)
    if output is not None:
        write_atomically(Path(output), text)
    return text
