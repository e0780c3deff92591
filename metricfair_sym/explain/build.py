"""From checked results to their explanation."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from ..checking.conditions import added_conditions
from ..checking.results import Report, Result
from ..checking.run import Progress, Run, load
from ..checking.wording import Wording
from ..errors import InputError
from ..kernel.limits import allowance
from ..kernel.meaning import conjuncts
from ..kernel.printing import definitions
from ..kernel.terms import Term
from ..language.expressions import suggestion
from ..language.plan import Lemma, Module
from .model import Assumption, ExplainedResult, Explanation
from .naming import name_reasons, name_steps
from .necessity import necessity_of, without
from .outline import Outline
from .prose import Prose
from .reasons import reasons
from .usage import Citations, facts_used, reference


def explain_report(report: Report, related: Sequence[Result] = ()) -> Explanation:
    """`related` are further results, which these repair or are repaired by."""
    known = {result.lemma: result for result in (*report, *related)}
    prose = {module: Prose(module) for module in {lemma.module for lemma in known}}
    with allowance(float("inf")):
        results = [_explained(each, known, prose[each.lemma.module]) for each in report]
        others = dict.fromkeys(each for each in related if each not in report.results)
        beside = [_explained(each, known, prose[each.lemma.module]) for each in others]
    return Explanation(results, report, related=beside, checked=list(known.values()))


def _explained(result: Result, known: dict[Lemma, Result], prose: Prose) -> ExplainedResult:
    lemma, citations = result.lemma, Citations(result.lemma)
    declarations, assumptions, claim = lemma.statement.args
    word, added = Wording(declarations.args, assumptions.args), added_conditions(lemma.statement)
    explained = ExplainedResult(
        name=lemma.name,
        kind=lemma.kind,
        title=lemma.title,
        section=lemma.section,
        prose=prose.above(result.line),
        file=result.file,
        line=result.line,
        statement=lemma.statement,
        variables=declarations.args,
        assumptions=[Assumption(f.formula, f.label, f.place.line) for f in lemma.scope.facts],
        claim=claim,
        verdict=result.verdict,
        expected=result.expected,
        message=result.message,
        counterexample=result.failure,
        origin=lemma.origin,
        lets=lemma.lets,
        conditions=list(dict.fromkeys(word(part) for each in added for part in conjuncts(each))),
        definitions=definitions(lemma.statement),
        repairs=[reference(each, known[each].verdict) for each in lemma.repairs if each in known],
        repaired_by=[reference(k, r.verdict) for k, r in known.items() if lemma in k.repairs],
    )
    proved = [part.theorem for part in result.parts if part.verdict == "proved"]
    explained.depends_on = citations.of([result.theorem, *proved])
    outline = Outline(result, citations, prose)
    argued = lemma.counterexample.argument if lemma.counterexample else None
    if block := (argued or lemma).proof:
        explained.steps, explained.steps_refute = outline.steps(block), argued is not None
        name_steps(explained.steps, {})
    elif result.theorem and result.verdict in ("proved", "vacuous"):
        told = reasons(result.theorem, lemma.scope, citations, lemma.lets)
        explained.reasons = name_reasons(told, lemma.lets)
        outline.used.update(facts_used(result.theorem.proof, lemma.scope))
    if result.verdict == "proved":
        if lemma.proof:
            outline.mark_idle(lemma.proof)
        for assumption, fact in zip(explained.assumptions, lemma.scope.facts, strict=True):
            assumption.used = fact in outline.used
    return explained


def _chosen(modules: Sequence[Module], names: Sequence[str], *, paper: bool) -> list[Lemma]:
    lemmas = [lemma for module in modules for lemma in module.results]
    if not names:
        return [lemma for lemma in lemmas if not (paper and lemma.module.in_library)]
    known = [lemma.name for lemma in lemmas]
    for name in names:
        if name not in known:
            raise InputError(f"no result is named `{name}`{suggestion(name, known)}")
    return [lemma for lemma in lemmas if lemma.name in names]


def explain_files(
    paths: Sequence[Path],
    names: Sequence[str],
    *,
    necessity: bool,
    with_lemmas: bool = False,
    timeout: float,
    progress: Progress | None = None,
) -> Explanation:
    """Check the results with these names, or all of them, and explain them."""
    run, modules = Run(timeout), load(paths)
    unread = [error for module in modules for error in module.unread]
    if unread and not names:  # an explanation of a whole draft must leave out no marked display
        raise unread[0]
    lemmas = _chosen(modules, names, paper=not paths)
    if not lemmas:
        raise InputError(f"there is no lemma or theorem in {', '.join(map(str, paths))}")
    unmarked = [place for module in modules for place in module.unmarked]
    related = [each for lemma in lemmas for each in lemma.repairs]
    related += [each for m in modules for each in m.results if set(each.repairs) & set(lemmas)]
    results = run.results([*lemmas, *related], progress)
    explanation = explain_report(
        Report(results[: len(lemmas)], unmarked=unmarked), results[len(lemmas) :]
    )
    explanation.whole = not names
    explanation.uncounted = 0 if names else sum(len(m.results) for m in modules) - len(lemmas)
    if with_lemmas:
        explanation.lemmas = _lemmas_behind(explanation, run)
    explanation.library = _library_proofs(explanation, run)
    if necessity:
        _try_without(explanation, run, progress)
    return explanation


def _lemmas_behind(explanation: Explanation, run: Run) -> list[ExplainedResult]:
    """The other results that these cite, then those that they cite, and so on."""
    latest, found = [*explanation, *explanation.related], list[ExplainedResult]()
    seen = {(each.name, each.statement) for each in latest}
    lemmas = {(r.name, r.lemma.statement): r.lemma for r in explanation.checked}
    while latest:
        wanted: dict[tuple[str, Term], Lemma] = {}
        for result in latest:
            citations = Citations(lemmas[result.name, result.statement])
            for each in (*result.depends_on, *[e for s in result.walk() for e in s.lemmas]):
                key = each.name, each.statement
                if key not in seen and (lemma := citations.stating(each.statement)):
                    wanted[key] = lemmas[lemma.name, lemma.statement] = lemma
                    seen.add(key)
        latest = explain_report(Report(run.results(list(wanted.values())))).results
        found += latest
    return found


def _library_proofs(explanation: Explanation, run: Run) -> list[ExplainedResult]:
    """The library's lemmas that the results use, if they have a title and a written proof."""
    own = [result.lemma for result in explanation.report]
    used = dict.fromkeys(
        Citations(lemma).stating(each.statement)
        for lemma, explained in zip(own, explanation, strict=True)
        for each in explained.depends_on
        if each.in_library
    )
    written = [each for each in used if each and each.title and each.proof and each not in own]
    return explain_report(Report(run.results(written))).results


def _try_without(explanation: Explanation, run: Run, progress: Progress | None) -> None:
    weaker = {
        assumption: without(result.lemma, fact)
        for explained, result in zip(explanation, explanation.report, strict=True)
        for assumption, fact in zip(explained.assumptions, result.lemma.scope.facts, strict=True)
        if assumption.used
    }
    results = run.results(list(weaker.values()), progress)
    for assumption, result in zip(weaker, results, strict=True):
        assumption.necessity = necessity_of(result)
        explanation.findings += result.findings
