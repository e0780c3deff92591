"""A composition as a page."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from markupsafe import Markup

from ...compose.model.pipeline import Formula
from ...compose.model.result import Composition
from ...compose.model.values import as_float, as_text, shortened
from ...kernel.terms import ONE, ZERO, Term, num, var
from ...notions import NOTIONS
from ...terms.named import free_variables
from ..composition import claim_values, differing_first, listed_cases, why_no_witness
from .figure import figure_of
from .page import render

_MAX_PARTS = 60
_MAX_TYPESET_NAME = 24  # characters; a typeset name cannot wrap
_MAX_TEXT = 1000
_MAX_IN_SENTENCE = 120  # characters of a bound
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


def _as_code(term: Term) -> Markup | None:
    """A term as text that wraps anywhere, if a name in it is too long to be typeset."""
    if all(len(each.data[0]) <= _MAX_TYPESET_NAME for each in free_variables(term)):
        return None
    return Markup("<code>%s</code>") % shortened(as_text(term), _MAX_TEXT)


def _decimal(term: Term) -> str:
    """What follows a constant that is not a whole number, such as `= 0.2` or `≈ 0.693147`."""
    number = as_float(term)
    if number is None or as_text(term).isdigit():
        return ""
    text = f"{number:.6g}"
    return f"{'=' if term is num(Fraction(text)) else '≈'} {text}"


def _is_long(term: Term) -> bool:
    return len(as_text(term)) > _MAX_IN_SENTENCE


def composition_page(result: Composition, examples: Callable[[], list[Composition]] = list) -> str:
    """`examples` gives the small compositions that are drawn below the result."""
    pipeline = result.pipeline
    given = pipeline.classifiers
    notions = {pipeline.notion, *[each.notion for each in given.values()]}
    unset = [name for name, each in given.items() if each.distance is var(f"d_{name}")]
    return render(
        "composition.html",
        result=result,
        formula=_formula_text(pipeline.formula),
        notions=[each for each in NOTIONS.values() if each in notions],
        unset=sorted(unset, key=len),
        has_deltas=any(each.delta is not ZERO for each in given.values()),
        has_ranges=any(each.ranged for each in given.values()),
        says_nothing=(result.delta_term or (pipeline.notion.on_gaps and result.distance)) is ONE,
        claim_values=claim_values(result),
        cases=listed_cases(result),
        why_no_witness=why_no_witness,
        differing_first=differing_first,
        symbol=var,
        as_code=_as_code,
        decimal=_decimal,
        is_long=_is_long,
        figure=figure_of(result),
        lesson=[figure_of(each) for each in examples()],
    )
