"""Undeclared names that may stand for a constant, such as `e` and `pi`, and how each is read."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction

from ..errors import InputError
from ..kernel.terms import ONE, Term, make, num, var
from ..terms.named import free_variables, mentions, replace

E, PI = var("e"), var("pi")
_INFINITY = "infinity, which is no real number"
_CONSTANTS = {
    E: "Euler's number, which is written `exp(1)`",
    PI: "the number π, which a claim can only bound, as in `3.14 < pi < 3.15`",
    **{var(name): _INFINITY for name in ("inf", "infinity", "infty", "oo")},
}
_PI_BETWEEN = Fraction("3.14159265358979"), Fraction("3.14159265358980")
_ALPHABET_RUNS = ("abcd", "df", "fg")  # beside these, `e` is just one more letter
_RELATIONS = ("le", "lt", "ge", "gt", "eq", "ne")


def _comparisons(formula: Term) -> Iterator[Term]:
    if formula.op in _RELATIONS or formula.op in ("whole", "is"):
        yield formula
    elif formula.op in ("and", "or", "not"):
        for part in formula.args:
            yield from _comparisons(part)


def _premises(claim: Term) -> list[Term]:
    return [claim.args[0], *_premises(claim.args[1])] if claim.op == "implies" else []


def _free_parts(*terms: Term) -> Iterator[Term]:
    """The subterms in which `e` is not bound."""
    pending, seen = list(terms), set()
    while pending:
        if (term := pending.pop()) not in seen and term.mask & E.mask:
            seen.add(term)
            yield term
            binds = term.op == "fun" and term.args[0].args[0] is E
            pending += [term.args[0].args[1]] if binds else term.args


def _has_variable_exponent(term: Term) -> bool:
    return term.op == "pow" and term.args[0] is E and bool(set(free_variables(term)) - {E})


class Reading:
    """What the names of some terms stand for, given what is assumed and what is `declared`.

    `euler` is whether `e` is Euler's number. The `doubtful` names are read as variables, though
    the writer may have meant a constant: a proof then holds on either reading, but a
    counterexample may not.
    """

    def __init__(
        self, assumptions: Sequence[Term], claims: Sequence[Term], declared: Collection[Term] = ()
    ) -> None:
        terms = [*assumptions, *claims]
        self._names = names = {each for term in terms for each in free_variables(term)}
        premises = [*assumptions, *[each for claim in claims for each in _premises(claim)]]
        bounds = [each for premise in premises for each in _comparisons(premise)]
        bounded = {next(iter(v)) for v in map(free_variables, bounds) if len(v) == 1}
        doubtful = (names & _CONSTANTS.keys()) - bounded - set(declared)
        self.euler = (
            E in doubtful
            and not any(E in each.args for each in bounds)
            and any(map(_has_variable_exponent, _free_parts(*terms)))
        )
        if self.euler or any(set(map(var, run)) <= names for run in _ALPHABET_RUNS):
            doubtful.discard(E)
        self.doubtful = [each for each in _CONSTANTS if each in doubtful]

    def extend(self, wider: Reading) -> None:
        """Take in the reading of the same terms with a proof's steps. It settles only what these
        terms leave open."""
        self.euler |= wider.euler and (E in self.doubtful or E not in self._names)
        doubtful = {*self.doubtful, *[each for each in wider.doubtful if each not in self._names]}
        self.doubtful = [e for e in _CONSTANTS if e in doubtful and not (self.euler and e is E)]

    def settled(self, term: Term) -> Term:
        return with_euler(term) if self.euler else term


def with_euler(term: Term) -> Term:
    """`e^x` as `exp(x)`, and any other `e` as `exp(1)`."""
    done: dict[Term, Term] = {}

    def walk(part: Term) -> Term:
        if part is E:
            return make("exp", ONE)
        if part.op == "fun" and part.args[0].args[0] is E:
            return replace(part, {E: make("exp", ONE)})
        if part not in done and part.mask & E.mask and part.op != "var":
            power = part.op == "pow" and part.args[0] is E
            args = [walk(arg) for arg in part.args[power:]]
            done[part] = make("exp", *args) if power else make(part.op, *args, data=part.data)
        return done.get(part, part)

    return walk(term) if mentions(term, [E]) else term


def as_constants(
    names: Collection[Term], assumptions: Sequence[Term], claims: Sequence[Term]
) -> tuple[list[Term], list[Term]] | None:
    """The other reading of a statement with doubtful names, if it can be stated."""
    if not set(names) <= {E, PI}:
        return None
    low, high = map(num, _PI_BETWEEN)
    near = [make("lt", low, PI), make("lt", PI, high)] if PI in names else []
    assumed, claimed = [
        [with_euler(each) if E in names else each for each in terms]
        for terms in (assumptions, claims)
    ]
    return [*near, *assumed], claimed


def reading_question(names: Iterable[Term]) -> InputError:
    """For where the answer turns on how these names are read."""
    return InputError(
        " ".join(f"Is `{each.data[0]}` a variable, or {_CONSTANTS[each]}?" for each in names)
        + " The answer turns on it. For a variable, choose another name or assume a bound on it"
    )
