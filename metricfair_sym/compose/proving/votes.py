"""The two definitions of `atleast`, and the proof that they agree.

The methods work on a *tally*, which unfolds to nested choices. A reader gets the library's
recursion `atleast`, applied to a list of the votes. A few votes are simply written with gates.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial, reduce

from ...kernel.logic import negate
from ...kernel.meaning import sequent
from ...kernel.terms import ONE, ZERO, Term, lam, make, num, var
from ...kernel.theorems import Theorem
from ...tactics.arithmetic import linear
from ...tactics.steps import generalized, rule
from ...terms.named import bind, declared, statement
from .derivation import call, shipped
from .gates import choose, parts
from .side_conditions import HOLE, Proof, Setting

MAX_SPELLED_OUT = 3  # votes
_INDEX = var("i")


def _votes(n: int, letter: str = "p") -> list[Term]:
    return [var(f"{letter}{i}") for i in range(1, n + 1)]


def _counts(m: int, n: int, seen: int) -> range:
    """The numbers of acceptances that matter after some votes, and are neither sure nor barred."""
    return range(max(1, m - (n - seen)), min(m, seen) + 1)


@cache
def threshold(m: int, n: int) -> Term:
    """The definition of at least `m` of `n` that the methods work on."""
    if n > MAX_SPELLED_OUT:
        return tally(m, n)
    votes = _votes(n)
    if m in (1, n):
        body = reduce(partial(call, "either" if m == 1 else "both"), votes)
    else:
        body = call("choose", votes[0], call("either", *votes[1:]), call("both", *votes[1:]))
    return make("definition", *declared(votes), body, data=f"atleast_{m}_of_{n}")


@cache
def tally(m: int, n: int) -> Term:
    """A definition that takes the votes one by one. `tj` is the chance of at least `j` so far."""
    votes = _votes(n)
    following: Term | None = None
    for seen in reversed(range(n)):
        tallies = {j: var(f"t{j}") for j in _counts(m, n, seen)}
        before = {0: ONE} | tallies
        after = [
            call("choose", votes[seen], before[j - 1], before.get(j, ZERO))
            for j in _counts(m, n, seen + 1)
        ]
        body = make("call", following, *after, *votes[seen + 1 :]) if following else after[0]
        name = f"tally_{m}_of_{n}" + (f"_after_{seen}" if seen else "")
        parameters = declared([*tallies.values(), *votes[seen:]])
        following = make("definition", *parameters, body, data=name)
    assert following is not None
    return following


def tallied(term: Term, m: int, n: int) -> list[Term]:
    """The votes in an unfolded tally."""
    votes = []
    for _ in range(n):
        vote, yes, no = parts(term)
        votes.append(vote)
        term, m = (yes, m - 1) if m > 1 else (no, m)
    return votes[::-1]


def _listing(votes: Sequence[Term]) -> Term:
    """Vote number `i`."""
    listing = votes[-1]
    for k in reversed(range(1, len(votes))):
        listing = make("if", make("eq", _INDEX, num(k)), votes[k - 1], listing)
    return listing


def listed(term: Term, n: int) -> list[Term]:
    """The votes in the core form of `at_least`."""
    step = term.args[-1]
    while step.op == "lam":
        step = step.args[0]
    votes, listing = [], parts(step)[0]
    for _ in range(n - 1):
        _, vote, listing = listing.args
        votes.append(vote)
    return [*votes, listing]


@cache
def at_least(m: int, n: int) -> Term:
    """The definition that a reader gets."""
    votes = _votes(n)
    chances = bind("fun", declared([_INDEX]), _listing(votes))
    body = make("call", shipped("votes").definitions["atleast"], num(m), num(n), chances)
    return make("definition", *declared(votes), body, data=f"atleast_{m}_of_{n}")


def _look_up(proof: Proof, votes: Sequence[Term]) -> None:
    """Establish that the listing has each vote at its number, in a few steps for each."""
    listing = rest = _listing(votes)
    equals_listing = lam(HOLE, make("eq", listing, HOLE))
    skipped = rule("identity", listing, listing)  # `listing = rest`, once `i` has reached `k`
    for k, vote in enumerate(votes, 1):
        here, reached = make("eq", _INDEX, num(k)), make("le", num(k), _INDEX)
        branch = [rule("branch", rest)] if k < len(votes) else []
        steps = [skipped, *branch, linear(here, negate(reached))]
        steps += [rule("replace", equals_listing, rest, vote)] if branch else []
        found = make("implies", here, make("eq", listing, vote))
        everywhere = make("forall", lam(_INDEX, found))
        proof.take(generalized(rule("logic", (found,), steps), everywhere, _INDEX))
        at_k = proof.take(rule("instantiate", everywhere, num(k)))
        proof.need(at_k.args[0])
        proof.derive(at_k.args[1], [], [at_k, at_k.args[0]])
        if branch:
            past, later = make("le", num(k + 1), _INDEX), rest.args[2]
            steps = [skipped, *branch, linear(past, negate(reached)), linear(past, here)]
            steps.append(rule("replace", equals_listing, rest, later))
            skipped = rule("logic", (negate(past), make("eq", listing, later)), steps)
            rest = later


def _settled(proof: Proof, lemma: str, m: int, k: int, chances: Term) -> None:
    """Establish the value of `atleast(m, k, chances)` where it is 0 or 1."""
    fact = proof.take(rule("instantiate", proof.use(lemma, num(k), chances), num(m)))
    proof.need(fact.args[0])
    proof.derive(fact.args[1], [], [fact, fact.args[0]])


def agreement(setting: Setting, m: int, n: int) -> Theorem:
    """The tally of some votes is `at_least` of equal ones."""
    setting.resources.include("votes")
    tallied_votes, votes = _votes(n), _votes(n, "q")
    pairs = list(zip(tallied_votes, votes, strict=True))
    sides = make("call", tally(m, n), *tallied_votes), make("call", at_least(m, n), *votes)
    assumed = [make("eq", *pair) for pair in pairs]
    stated = statement(declared([*tallied_votes, *votes]), assumed, make("eq", *sides))
    proof, chances = Proof(setting, sequent(stated).hypotheses), lam(_INDEX, _listing(votes))
    _look_up(proof, votes)
    proof.take(rule("whole", ZERO, ()))
    tallies: dict[int, Term] = {}
    for k, pair in enumerate(pairs, 1):
        proof.take(rule("whole", num(k), ()))
        before, tallies = {0: ONE, k: ZERO} | tallies, {}
        for j in _counts(m, n, k):
            if j == 1:
                _settled(proof, "no_vote_needed", 0, k - 1, chances)
            if j == k:
                _settled(proof, "too_few_votes", k, k - 1, chances)
            branches = before[j - 1], before[j]
            numbers = map(num, (k - 1, k, j - 1, j))
            proof.use("one_more_vote", *numbers, *pair, *branches, chances)
            tallies[j] = choose(pair[0], *branches)
    return proof.theorem("tally_agrees", stated)
