"""The verdict on a claim on its own, as `prove` gives it."""

from __future__ import annotations

from ..errors import InputError
from ..kernel.limits import allowance
from ..kernel.meaning import NAME, RESERVED, sequent
from ..kernel.terms import TRUE, Term
from ..language.claims import ClaimReader, listed
from ..language.constants import as_constants, reading_question
from ..terms.named import statement
from .clock import Countdown
from .evident import Facts
from .results import FAILED, Result
from .run import Run


def decide_claim(
    claim: object, assume: object, timeout: float, steps: object = (), name: str = "claim"
) -> Result:
    """A range is taken to run forwards, unless the assumptions say that it does not."""
    if not NAME.fullmatch(str(name)) or name in RESERVED:
        raise InputError(f"`{name}` cannot be the name of a result")
    run, given = Run(timeout), (name, claim, listed(assume), listed(steps))
    result = _decide(run, ClaimReader(functions=True, taken=[]), *given)
    if result.verdict == "vacuous" and result.taken:
        return _decide(run, ClaimReader(functions=True), *given)
    return result


def _decide(
    run: Run, reader: ClaimReader, name: str, claim: object, assume: object, steps: object
) -> Result:
    """A name that may be a constant is read as a variable, unless that changes a verdict."""
    clock = Countdown(run.timeout)
    assumptions, claims = reader.argument(claim, assume, steps)
    lemma = reader.result(name, assumptions, *claims)
    run.timeout = max(clock.left, run.timeout / 2)  # a vast claim takes seconds to read
    result = run.result(lemma)
    if reader.doubtful and not set(_verdicts(result)).isdisjoint(FAILED):
        with allowance():
            other = as_constants(reader.doubtful, assumptions, claims)
        again = run.result(reader.result(name, other[0], *other[1])) if other else None
        if again is None or _verdicts(again) != _verdicts(result):
            raise reading_question(reader.doubtful)
    result.notation = reader.notation
    result.taken = _not_evident(reader.taken or [], result.lemma.statement, assumptions)
    result.adopt_steps()
    return result


def _verdicts(result: Result) -> list[str]:
    return [result.verdict, *[each.verdict for each in result.steps]]


def _not_evident(taken: list[Term], stated: Term, assumptions: list[Term]) -> list[Term]:
    """The conditions that do not plainly follow from what the user assumed."""
    if not taken:
        return []
    declarations, facts = stated.args[0].args, Facts()
    with allowance():
        for each in sequent(statement(declarations, assumptions, TRUE)).hypotheses:
            facts.add(each)
        meanings = {each: sequent(statement(declarations, [], each)).claim for each in taken}
        return [each for each, core in meanings.items() if facts.remainder(core) is not TRUE]
