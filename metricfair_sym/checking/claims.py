"""The verdict on a claim on its own, as `prove` gives it."""

from __future__ import annotations

from ..kernel.limits import allowance
from ..language.claims import ClaimReader
from ..language.constants import as_constants, reading_question
from .results import FAILED, Result
from .run import Run


def decide_claim(claim: object, assume: object, timeout: float) -> Result:
    """A name that may be a constant is read as a variable, unless that changes the verdict."""
    reader, run = ClaimReader(), Run(timeout)
    assumptions, stated = reader.statement(claim, assume)
    result = run.result(reader.result("claim", assumptions, stated))
    if reader.doubtful and result.verdict in FAILED:
        with allowance():
            other = as_constants(reader.doubtful, assumptions, stated)
        if not other or run.result(reader.result("claim", *other)).verdict != result.verdict:
            raise reading_question(reader.doubtful)
    return result
