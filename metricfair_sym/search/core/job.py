"""What a worker is asked, and what it answers. No solver is loaded here."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from ...kernel.terms import Term
from ...kernel.theorems import Model


class Cited(NamedTuple):
    """A lemma, with values for its first variables."""

    name: str
    statement: Term
    values: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Job:
    """A statement to decide. Apart from statements and the model, its terms are core terms.

    The claim is proved from as early a tier of hypotheses as will do; that it has a value, from
    the `firm` ones if it can be. `lead` is a guess at those that will do. `instances` are
    hypotheses with values to put them at. A `shared` job leaves all but the quickest search for
    counterexamples to another worker.
    """

    statement: Term
    seconds: float
    library: Mapping[str, Term]
    tiers: tuple[tuple[Term, ...], ...] = ()
    firm: tuple[Term, ...] | None = None
    lead: tuple[Term, ...] | None = None
    cited: tuple[Cited, ...] = ()
    instances: tuple[tuple[Term, tuple[Term, ...]], ...] = ()
    method: tuple[str, tuple[Term, ...]] | None = None
    model: Model | None = None  # certify this counterexample, and look for no other
    proving: bool = True
    effort: int = 3
    shared: bool = False
    withheld: frozenset[str] | None = None  # the rest of the library's lemmas, if they are known
    catalogued: bool = False  # the probability lemmas may be used too
    limited: bool = False  # a sheet counts what the proof does


class Query(NamedTuple):
    """In SMT-LIB: does the goal follow from the facts? If `exact`, they leave nothing out."""

    facts: str
    bounds: str  # more facts, whose long numbers slow Z3 down
    goal: str
    exact: bool
    quantified: bool
    seconds: float = 10


class Reply(NamedTuple):
    """`sat`, `unsat` or `unknown`, for the facts with the goal denied, and with it affirmed."""

    denied: str
    affirmed: str


class Stopped(Enum):
    """Why a search did not run to its end."""

    TIME = "the time ran out"
    MEMORY = "the memory ran out"
    SIZE = "it passed a limit of the kernel"
    FAULT = "the search was incomplete"
    CRASH = "the search ended abruptly"
    INTERRUPTED = "it was interrupted"
    REFUSED = "the kernel did not accept what was found"


@dataclass
class Answer:
    """The best that a search came to. The certificate is the text of one with a single entry."""

    certificate: str | None = None
    first_tier: bool = True  # the proof needs no hypothesis beyond the job's first tier
    plausible: bool = False  # Z3 finds no counterexample, on a question that it can decide
    remarks: list[str] = field(default_factory=list)
    hard: bool = False  # the quickest methods have failed
    settled: bool = False  # no further search would change the verdict
    stopped: Stopped | None = None
    found_by: str | None = None  # the label of the method behind the certificate
    tried: frozenset[str] = frozenset()  # the names of methods
    reply: Reply | None = None  # to a query
