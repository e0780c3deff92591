"""The repairs and next steps that messages propose, as edits to the text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import count
from textwrap import indent
from typing import NamedTuple

from ..checking.results import Result, StepResult
from ..errors import InputError, Place, one_line
from ..kernel.meaning import conjuncts
from ..kernel.printing import show
from ..kernel.terms import REAL, Term, subterms
from ..language.plan import Fact
from ..terms.abbreviations import abbreviated
from ..terms.named import unfold
from .navigation import script_in
from .script import LABELLED, Edit, KeywordClause, ScannedFile
from .session import Document

_RELATIONS = {"<": "LT", ">": "GT", "=": "_EQ"}
_OPENS = {"fix": "forall", "take": "exists", "suppose": "implies"}
_SECTION_ENDS = ("case", "step", "qed")
_IMPORT = re.compile(r'needs `?(import "[^"]+")')


class Fix(NamedTuple):
    title: str
    edits: list[Edit]
    is_repair: bool = True  # as against a step to try


def fixes(document: Document, first: int, last: int) -> list[Fix]:
    """For the messages on these lines, counted from 1."""
    script, module = script_in(document), document.module
    if module is None or not script.clauses:
        return []

    def here(place: Place | None) -> bool:
        return (
            place is not None and place.file == script.source.name and first <= place.line <= last
        )

    found = [
        fix for error in document.errors if here(error.place) for fix in _of_error(script, error)
    ]
    for lemma in module.results:
        if (result := document.results.get(lemma)) is not None:
            found += _of_result(script, result) if here(lemma.place) else []
            found += [fix for p in result.parts if here(p.place) for fix in _of_step(script, p)]
    return found


def _offset(script: ScannedFile, place: Place) -> int:
    return script.offset(place.line, place.column)


def _insert(script: ScannedFile, offset: int, text: str) -> Edit:
    return script.edit(offset, offset, text)


# Errors in the text


def _of_error(script: ScannedFile, error: InputError) -> Iterator[Fix]:
    offset = _offset(script, error.place) if error.place else 0
    words = script.clauses[script.index(offset)].words
    at = next((n for n, word in enumerate(words) if word.start == offset), None)
    if found := _IMPORT.search(error.cause):
        yield Fix(f"Add {found[1]}", [_importing(script, found[1])])
    elif at is None:
        return
    elif found := re.search(r"did you mean `(.+)`\?$", error.cause):
        yield Fix(f"Change to {found[1]}", [script.edit(offset, words[at].end, found[1])])
    elif error.cause.endswith("a product needs `*`"):
        if not error.cause.startswith("an operator is missing"):  # a number is applied
            later = (n for n in range(at + 1, len(words)) if words[n].depth == words[at].depth)
            at = next((n for n in later if words[n].text == "("), 0)
        if at:
            yield Fix("Insert *", [script.edit(words[at - 1].end, words[at].start, "*")])


def _importing(script: ScannedFile, line: str) -> Edit:
    """At the top: after `prelude`, and clear of the comment on the first item."""
    first = script.clauses[0]
    if first.keyword == "prelude":
        return _insert(script, first.end, f"\n{line}")
    if first.keyword == "import":
        return _insert(script, first.start, f"{line}\n")
    above = re.search(r"(?m)(^[ \t]*#.*\n)*[ \t]*\Z", script.text[: first.start])
    return _insert(script, above.start() if above else 0, f"{line}\n\n")


# Steps that fail


def _of_step(script: ScannedFile, step: StepResult) -> Iterator[Fix]:
    if step.claim is None:
        return
    offset = _offset(script, step.place)
    at = script.index(offset)
    if step.mended:
        yield from _mended(script, script.clauses[at], offset, step.claim.kind, *step.mended)
    if step.missing and (by := _reason(script, at, offset)):
        yield from _citing(script, by, step.missing)
    for proposed in step.next_steps:
        text = _fitted(script, proposed, step.claim.fact.formula, step.claim.lets, offset)
        if text and (edits := _placed(script, step, at, offset, text)):
            yield _trial(script, proposed, edits)


def _mended(
    script: ScannedFile, clause: KeywordClause, at: int, kind: str, old: str, new: str
) -> Iterator[Fix]:
    signs = [each for each in clause.words if each.kind == _RELATIONS[old]]
    if kind == "link":
        signs = [each for each in signs if each.start == at]
    outermost = [each for each in signs if each.depth == min(sign.depth for sign in signs)]
    if len(outermost) == 1:
        yield Fix(
            f"Change {old} to {new}", [script.edit(outermost[0].start, outermost[0].end, new)]
        )


def _reason(script: ScannedFile, at: int, offset: int) -> KeywordClause | None:
    """The `by` of the step at a place, cut off where the next link of a chain starts."""
    if script.clauses[at].keyword == "obtain":
        at += 1
    following = script.clauses[at + 1 : at + 2]
    if not following or following[0].keyword != "by":
        return None
    if script.clauses[at].keyword in ("calc", "by") and any(
        each.start > offset for each in script.clauses[at].words if each.is_link
    ):
        return None  # it is the reason for a later link
    words = following[0].words
    end = next((n for n, each in enumerate(words) if each.is_link), len(words))
    return KeywordClause("by", words[:end])


def _fresh(script: ScannedFile, offset: int, stem: str) -> Iterator[str]:
    """Names that the result at a place does not use, and that the file does not define."""
    taken = {word.name for clause in script.item_at(offset) for word in clause.words}
    taken = taken.union(*script.defined())
    return (name for n in count(1) if (name := f"{stem}{n}") not in taken)


def _citing(script: ScannedFile, by: KeywordClause, missing: Sequence[Fact]) -> Iterator[Fix]:
    """Facts that have no label are given one."""
    labels, edits, fresh = [], [], _fresh(script, by.start, "h")
    for fact in missing:
        labels.append(fact.label or next(fresh))
        if fact.label is None:
            at = script.index(_offset(script, fact.place))
            clause = script.clauses[at + (script.clauses[at].keyword == "obtain")]
            if clause.label or clause.keyword not in (*LABELLED, "contradiction"):
                return
            colon = "" if clause.keyword == "contradiction" else ":"
            edits.append(_insert(script, clause.words[0].end, f" {labels[-1]}{colon}"))
    listed = ", ".join(dict.fromkeys(labels))
    yield Fix(f"Add {listed} after by", [*edits, _insert(script, by.end, f", {listed}")])


# Steps to try


def _of_result(script: ScannedFile, result: Result) -> Iterator[Fix]:
    lemma, item = result.lemma, script.item_at(_offset(script, result.lemma.place))
    shown = next((each for each in item if each.keyword == "show"), None)
    if shown is None or lemma.proof or lemma.counterexample:
        return
    for proposed in result.next_steps:
        if text := _fitted(script, proposed, lemma.statement.args[2], lemma.lets, shown.start):
            edit = _below(script, shown.end, _proof(text), _margin(script, item[0].start))
            yield _trial(script, proposed, [edit])


def _trial(script: ScannedFile, proposed: str, edits: list[Edit]) -> Fix:
    title = " / ".join(line for line in proposed.split("\n") if not line.startswith("#"))
    needed = [_importing(script, each) for each in _IMPORT.findall(proposed)]
    return Fix(f"Try: {one_line(title)}", [*needed, *edits], is_repair=False)


def _fitted(
    script: ScannedFile, step: str, goal: Term, lets: dict[str, Term], at: int
) -> str | None:
    """The step as it can stand in a proof of the goal, with names that are not yet in use."""
    step = re.sub(r'; needs import "[^"]+"', "", step)
    keyword, _, rest = step.partition(" ")
    labels = {each.label.name for each in script.item_at(at) if each.label}
    if keyword == "have" and rest.startswith("each:") and "each" in labels:
        return step.replace("each", next(_fresh(script, at, "each")), 1)
    if keyword not in _OPENS:
        return step
    parts = [each for each in conjuncts(goal) or [goal] if unfold(each).op == _OPENS[keyword]]
    if not parts:
        return None
    part = max(parts, key=lambda each: len(subterms(each)))  # the one that the advice is about
    if keyword == "fix" and rest in script.scope_at(at - 1).values:
        step = f"fix {next(_fresh(script, at, rest))}"
    elif keyword == "take":
        if unfold(part).args[0].args[0].type != REAL:
            return None  # no value can hold the place
        step = f"take 0   #{rest.partition('#')[2]}"
    return step if part is goal else f"have {show(abbreviated(part, lets))}\n{_proof(step)}"


def _placed(script: ScannedFile, step: StepResult, at: int, offset: int, text: str) -> list[Edit]:
    """The edits that make some steps the start of a proof of an open claim."""
    clause, kind = script.clauses[at], step.claim.kind if step.claim else ""
    margin, by = _margin(script, clause.start), _reason(script, at, offset)
    if kind == "have" and by is None:
        return [_below(script, clause.end, _proof(text), margin)]
    if kind == "have" and by:
        kept = f"# was {' '.join(script.text[by.start : by.end].split())}\n{text}"
        return [script.edit(clause.end, by.end, "\n" + indent(_proof(kept), margin))]
    if kind in ("link", "obtain"):  # these take no proof of their own
        head = next(c for c in reversed(script.clauses[: at + 1]) if c.keyword != "by")
        label = next(_fresh(script, offset, "h"))
        edits = [_above(script, head, f"have {label}: {step.reading}\n{_proof(text)}", "")]
        cites = by is not None and step.claim is not None and step.claim.by is not None
        return [*edits, _insert(script, by.end, f", {label}")] if by and cites else edits
    return _closing(script, at, text, step.reading) if kind == "qed" else []


def _closing(script: ScannedFile, at: int, text: str, goal: str | None) -> list[Edit]:
    """For what is left of a goal at `qed`, or at the end of a case or of a base case."""
    keyword = script.clauses[at].keyword
    if keyword == "qed":
        text = f"step\n{indent(text, '  ')}" if _lacks_step(script, at) else text
        return [_above(script, script.clauses[at], text, "  ")]
    if text.startswith(("case ", "induction ")):  # a bare `proof` would attach to a `have` above
        text = f"have {goal}\n{_proof(text)}"
    if keyword == "induction":
        step = "" if script.clauses[at + 1].keyword == "step" else "\nstep"
        margin = _margin(script, script.clauses[at].start)
        return [_below(script, script.clauses[at].end, f"base\n{indent(text, '  ')}{step}", margin)]
    if keyword in ("case", "base"):
        ends = (n for n in _level(script, at, 1) if script.clauses[n].keyword in _SECTION_ENDS)
        margin = _margin(script, script.clauses[at].start) + "  "
        return [_below(script, script.clauses[next(ends) - 1].end, text, margin)]
    return []


def _level(script: ScannedFile, at: int, way: int) -> Iterator[int]:
    """The clauses after or before one, to the edge of its proof, without those of inner proofs."""
    inward, outward = ("proof", "qed")[::way]
    depth = 0
    for n in range(at + way, len(script.clauses) if way > 0 else -1, way):
        keyword = script.clauses[n].keyword
        if depth == 0:
            yield n
        depth += (keyword == inward) - (keyword == outward)
        if depth < 0:
            return


def _lacks_step(script: ScannedFile, qed: int) -> bool:
    stages = (script.clauses[n].keyword for n in _level(script, qed, -1))
    return next((each for each in stages if each in ("base", "step")), None) == "base"


# Layout


def _proof(text: str) -> str:
    return f"proof\n{indent(text, '  ')}\nqed"


def _margin(script: ScannedFile, offset: int) -> str:
    line = script.place(offset).text
    return line[: len(line) - len(line.lstrip())]


def _below(script: ScannedFile, offset: int, text: str, margin: str) -> Edit:
    """On lines of its own after a place, and after any comment there."""
    rest = script.text[offset:].partition("\n")[0]
    if rest.strip() and not rest.lstrip().startswith("#"):
        return _insert(script, offset, f"\n{indent(text, margin)}\n{margin}")
    return _insert(script, offset + len(rest), f"\n{indent(text, margin)}")


def _above(script: ScannedFile, clause: KeywordClause, text: str, deeper: str) -> Edit:
    margin = _margin(script, clause.start)
    column = script.place(clause.start).column - 1
    lines = f"{indent(text, margin + deeper)}\n"
    if column == len(margin):
        return _insert(script, clause.start - column, lines)
    return _insert(script, clause.start, f"\n{lines}{margin}")
