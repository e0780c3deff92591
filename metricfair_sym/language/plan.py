"""A proof file as the checker sees it.

Every way of writing a proof comes down to two things: a claim that has to follow from the facts
in scope, and a block that fixes some variables and supposes some facts.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, Place
from ..kernel.terms import Term
from ..kernel.theorems import Model
from ..terms.packed import Packable
from .sheet_limits import Limits


@dataclass(eq=False)
class Fact:
    formula: Term
    place: Place
    label: str | None = None
    supposed: bool = False  # given, as against derived
    background: bool = False  # usable by any step, whatever its `by` names

    def __str__(self) -> str:
        return (
            f"`{self.label}` (line {self.place.line})" if self.label else f"line {self.place.line}"
        )


class Premises(NamedTuple):
    declarations: tuple[Term, ...] = ()
    facts: tuple[Fact, ...] = ()

    def plus(self, *facts: Fact) -> Premises:
        return Premises(self.declarations, (*self.facts, *facts))


class Citation(NamedTuple):
    source: Fact | Lemma
    arguments: tuple[Term, ...] = ()


class Directive(NamedTuple):
    """A way of proving a claim, with what it needs: `witness`, `induction`, `differentiate`..."""

    name: str
    arguments: tuple[Term, ...] = ()


@dataclass(eq=False)
class Claim:
    """A fact to be established.

    `kind` is `have` or `link` for a step that is written out; `value`, `witness`, `obtain`, `cases`
    or `wlog` for what a step takes for granted; `qed` for what is left of a goal; `join` for what
    only restates the facts in `lead`; and `hole`.
    """

    fact: Fact
    kind: str
    scope: Premises
    by: tuple[Citation, ...] | None = None
    lead: tuple[Citation, ...] = ()
    method: Directive | None = None
    lets: dict[str, Term] = field(default_factory=dict)  # the abbreviations in scope
    remark: str = ""  # what a draft says beside it, which is not checked

    @property
    def is_hole(self) -> bool:
        """A `hole`, or a step that ends in `by hole`."""
        return self.kind == "hole" or self.method == Directive("hole")


@dataclass(eq=False)
class Block:
    """A part of a proof. Its last item proves its goal in the inner scope.

    `fact` is then `forall fixed: supposed -> goal` or, with `obtained`, just the goal.
    """

    fact: Fact
    scope: Premises
    inner: Premises
    fixed: tuple[Term, ...]
    supposed: tuple[Fact, ...]
    body: list[Claim | Block]
    obtained: Fact | None = None
    written: bool = False  # it is the proof of a `have`
    lets: dict[str, Term] = field(default_factory=dict)  # the abbreviations where it starts

    def claims(self) -> Iterator[Claim]:
        for item in self.body:
            yield from item.claims() if isinstance(item, Block) else [item]


class Example(NamedTuple):
    """Values that the author supplies, and the argument that they are as claimed."""

    model: Model
    argument: Lemma | None


ORIGINS = {
    "paper": "as in the paper",
    "fault": "a fault in print",
    "repair": "a repair",
    "reading": "a stronger reading, which the paper does not claim",
    "conjecture": "a conjecture that the paper itself rejects",
    "addition": "an addition to the paper",
}


class Origin(NamedTuple):
    """How a result stands to the paper that a file checks, and its place in that paper."""

    kind: str
    place: str

    def __str__(self) -> str:
        return f"{self.place}: {ORIGINS[self.kind]}"


@dataclass(eq=False, repr=False)
class Lemma:
    """A result as a file states it, with its proof or values if it has any. It may be false."""

    name: str
    statement: Term
    place: Place
    module: Module
    scope: Premises
    kind: str = "lemma"
    title: str | None = None
    comment: str = ""  # the lines directly above it
    section: str | None = None
    paper: str | None = None  # the one that its section is of
    origin: Origin | None = None
    gist: str | None = None  # what it says, for an overview of that paper
    expected: str | None = None
    proof: Block | None = None
    counterexample: Example | None = None
    instance: Example | None = None
    repairs: tuple[Lemma, ...] = ()
    library: dict[str, Lemma] = field(default_factory=dict)  # what the search may use unasked
    limits: Limits | None = None  # on each step, in a problem sheet
    lets: dict[str, Term] = field(default_factory=dict)  # the abbreviations of its statement
    advised: bool = True  # whether a reader will want the way on, if it stays open
    has_latex: bool = False  # if so, a report shows how it was read

    @property
    def key(self) -> tuple[str, Term]:
        return self.name, self.statement

    @property
    def packed(self) -> Packable:
        """Its statement, in the form that is at hand."""
        return self.statement

    def lists(self, other: Lemma) -> bool:
        """Whether the proof may use that lemma as it stands."""
        return self.limits is None or other.key in self.limits.lemmas

    def is_beside(self, other: Lemma) -> bool:
        return other.module in (self.module, self.module.sheet)

    def relying_on(self, cited: Lemma) -> Lemma:
        """The lemma to check for a citation. A helper is held to the limits of what cites it."""
        limits, held = self.limits, self.module.held
        if limits is None or self.lists(cited) or not self.is_beside(cited):
            return cited
        if cited.limits != limits and (cited, limits) not in held:
            held[cited, limits] = replace(cited, limits=limits, instance=None)
        return held.get((cited, limits), cited)

    def __repr__(self) -> str:  # lemmas and modules refer to each other, in too many ways to print
        return f"<{self.kind} {self.name}>"


class Defined(NamedTuple):
    """A definition, where its file states it."""

    term: Term
    place: Place
    comment: str


@dataclass(eq=False)
class Module:
    """A file, with everything that is in scope at its end."""

    path: Path | None = None
    in_library: bool = False
    definitions: dict[str, Term] = field(default_factory=dict)
    lemmas: dict[str, Lemma] = field(default_factory=dict)
    results: list[Lemma] = field(default_factory=list)
    defined: list[Defined] = field(default_factory=list)  # in this file itself
    imports: list[Module] = field(default_factory=list)
    sheet: Module | None = None  # the file of which this is a student's copy
    held: dict[tuple[Lemma, Limits], Lemma] = field(default_factory=dict)  # see `relying_on`
    catalogue: Mapping[str, Lemma] | None = None  # more lemmas in scope, each read on demand
    borrowed: set[str] = field(default_factory=set)  # definitions from shipped imports
    hidden: set[Term] = field(default_factory=set)  # those whose names the user has taken
    unread: list[InputError] = field(default_factory=list)  # the items or displays that are refused
    unmarked: list[Place] = field(default_factory=list)  # its displays that are not to be checked

    @property
    def errors(self) -> list[InputError]:
        """What is `unread` in a proof file, where it is bad input and not just left unchecked."""
        return [] if self.path and self.path.suffix.lower() == ".tex" else self.unread

    def inherit(self, other: Module) -> None:
        """Start with the definitions and the catalogue that another has in scope."""
        self.definitions.update(other.definitions)
        self.borrowed |= other.borrowed
        self.hidden |= other.hidden
        self.catalogue = other.catalogue
