"""Certificates as one Coq file, which rests on Coq's standard library alone."""

from collections.abc import Sequence
from importlib.resources import files

from ...checking.store import Evidence
from ...kernel.limits import allowance
from .script import Script
from .theorems import Theorems

_PARTS = ("basics", "algebra", "folds", "intervals", "calculus")


def _prelude(name: str) -> str:
    return (files(__name__) / "prelude" / f"{name}.v").read_text("utf-8")


def to_coq(evidence: Sequence[Evidence]) -> str:
    """Each theorem must come after the lemmas that it cites."""
    script = Script()
    with allowance(float("inf")):
        writer = Theorems(script, [each.theorem for each in evidence])
        written = [(each.stated, writer.write(each.theorem)) for each in evidence]
    supporting = [text for stated, text in written if not stated]
    blocks = [
        _prelude("header"),
        "Module Prelude.",
        *[_prelude(part) for part in _PARTS if part in script.parts],
        "End Prelude.",
        _prelude("opening"),
        "\n".join(script.lines),
        "(** * Statements *)",
        *writer.definitions,
        *[text for stated, text in written if stated],
        *(["(** * Supporting results *)", *supporting] if supporting else []),
        "End Certificate.",
    ]
    return "\n\n".join(block.strip() for block in blocks) + "\n"
