"""A composition as a page."""

from __future__ import annotations

from collections.abc import Callable

from ...compose.model.pipeline import Classifier, Formula
from ...compose.model.result import Composition
from ...kernel.terms import var
from ..composition import claimed_bound_lines, differing_first
from .figure import figure_of
from .page import render

_MAX_PARTS = 60
_SIGNS = {"and": " & ", "or": " | "}


def _formula_text(formula: Formula) -> str:
    """As it is typed, cut short if it is long."""
    left = _MAX_PARTS

    def text(part: Formula, *, inner: bool) -> str:
        nonlocal left
        left -= 1
        if part.op == "name":
            return part.name
        if not part.args:
            return "true" if part.op == "and" else "false"
        tight = part.op in ("not", "if", *_SIGNS)
        shown = [text(each, inner=tight) for each in part.args if left > 0]
        shown += ["…"] * (len(shown) < len(part.args))
        if part.op == "not":
            return "~" + shown[0]
        if part.op == "if":
            words = zip(("if", "then", "else"), shown, strict=False)
            choice = " ".join(f"{word} {each}" for word, each in words)
            return f"({choice})" if inner else choice
        if part.op in _SIGNS:
            joined = _SIGNS[part.op].join(shown)
            return f"({joined})" if inner else joined
        return f"{part.op}({', '.join([str(part.count)] * (part.op == 'atleast') + shown)})"

    return text(formula, inner=False)


def _given(result: Composition) -> list[tuple[str, Classifier]]:
    """The classifiers, if a reader cannot take them all to be fair in the answer's notion."""
    pipeline = result.pipeline
    return list(pipeline.classifiers.items()) if pipeline.mixed or pipeline.relaxed else []


def composition_page(result: Composition, examples: Callable[[], list[Composition]] = list) -> str:
    """`examples` gives the small compositions that are drawn below the result."""
    return render(
        "composition.html",
        result=result,
        formula=_formula_text(result.pipeline.formula),
        claim_lines=list(claimed_bound_lines(result)),
        cases=[each for each in result.cases if each.pairs][
            : 1 if result.verdict == "refuted" else None
        ],
        given=_given(result),
        differing_first=differing_first,
        symbol=var,
        figure=figure_of(result),
        lesson=[figure_of(each) for each in examples()],
    )
