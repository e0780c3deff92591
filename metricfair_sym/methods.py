"""The methods of the search, each declared once. `search/schedule.py` says when each is tried.

They stand apart from their code so that a proof can be read and reported with no solver loaded.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple


class Method(NamedTuple):
    """A proof is credited to the method of most `weight` in it, and then to the outermost."""

    name: str
    weight: int
    description: str
    solver: str = ""
    limit: Literal["", "facts", "products", "splits", "calculus", "induction"] = ""  # on a sheet
    nameable: bool = False  # after `by method`
    needs: str = ""  # what to tell an author who named it in vain

    @property
    def label(self) -> str:
        return f"{self.name} ({self.solver})" if self.solver else self.name


# fmt: off
PROVING = (
    Method("logic", 0, "Takes connectives and quantifiers apart, and puts in equal terms"),
    Method("evaluation", 2, "Works out constants and ranges with numeric ends", limit="calculus"),
    Method("cases", 2, "Splits at an `if`, or over a few values", limit="splits"),
    Method("witness", 2, "Finds a value for an `exists`"),
    Method("linear arithmetic", 2, "DPLL(T), with instances of the facts", "Z3", "splits"),
    Method("calculus", 2, "Reduces a claim in exp and log to the sign of its gap"),
    Method("monomials", 3, "Compares high powers by their exponents", limit="products"),
    Method("products", 3, "Adds up products of the facts", "HiGHS", "products", nameable=True),
    Method("sign cases", 4, "Splits on the sign of a factor", "SymPy", "splits"),
    Method("one unknown", 4, "Isolates the real roots of polynomials", "SymPy", "splits"),
    Method("orderings", 4, "Splits on the order of the unknowns", limit="splits"),
    Method("roots", 4, "Removes a square root by isolating and squaring", limit="products"),
    Method("squares", 5, "Finds a Positivstellensatz certificate", "Clarabel", "products",
           nameable=True),
    Method("blocks", 5, "Completes squares in many unknowns, block by block", limit="products"),
    Method("linear bounds", 5, "Adds up a linear bound on each of many terms", "HiGHS", "products"),
    Method("means", 9, "Compares the sum and the product of many terms", limit="calculus"),
    Method("factoring", 5, "Finds the sign of each factor of the gap", "SymPy", "products"),
    Method("normal form", 5, "Shows two sides equal by the laws of exp, log and roots"),
    Method("lemmas", 6, "Applies a lemma that is cited or in the library", limit="facts"),
    Method("bisect", 6, "Interval arithmetic on ever smaller boxes", "", "calculus", nameable=True,
           needs="a number above and below each variable, and room between the two sides"),
    Method("differentiate", 7, "The mean value theorem, from a point where the gap is least", "",
           "calculus", nameable=True,
           needs="a claim that holds at the starting point, and a gap between its sides that is "
                 "smooth there and only grows away from it"),
    Method("tangents", 7, "Bounds products of powers by the tangent of exp", limit="calculus"),
    Method("rational bounds", 8, "Puts a Taylor or Padé bound for exp or log", limit="calculus"),
    Method("abstraction", 8, "Names each exp or log, and keeps a polynomial bound or their order",
           limit="calculus"),
    Method("contact", 8, "Differentiates as often as the two sides agree", limit="calculus"),
    Method("weights", 8, "Bounds roots by Hölder's inequality or the means, with fitted weights",
           "NumPy", "products"),
    Method("concavity", 8, "Compares a concave gap with its values at the ends", limit="calculus"),
    Method("vertices", 8, "Puts its bounds for a variable of an affine gap", limit="splits"),
    Method("splitting", 8, "Adds or multiplies claims in separate variables"),
    Method("monotonicity", 4, "Compares the arguments of a monotone function"),
    Method("substitution", 4, "Puts new variables for expressions"),
    Method("indexing", 9, "Reads like terms that are written out as a sum of any length"),
    Method("circuits", 8, "Shows each negative term to be a mean of positive ones", "HiGHS",
           "calculus"),
    Method("Engel", 8, "Bounds a sum of fractions by one fraction", limit="products"),
    Method("tangent lines", 9, "Bounds terms in one variable each by their part of a constraint",
           "NumPy"),
    Method("gates", 8, "Follows an AND/OR formula, with a lemma for each gate", nameable=True,
           needs="`L <= K*R` or `abs(L - R) <= d`, with one formula as `L` and `R` and a bound "
                 "on each of its parts"),
    Method("sums", 8, "Solves for a bound on each term, and adds it up", "HiGHS"),
    Method("termwise", 8, "Compares sums, products or maxima term by term"),
    Method("events", 8, "Takes a fact about every event at one that the goal suggests"),
    Method("convexity", 9, "Jensen's inequality, for a function that is assumed convex"),
    Method("telescoping", 9, "Bounds the tail of a series by terms that cancel", limit="induction"),
    Method("induction", 9, "Induction on a range, an exponent or a recurrence", limit="induction"),
)
REFUTING = (
    Method("sampling", 2, "Tries small fractions"),
    Method("minimising", 2, "Climbs to where the claim is tightest, and rounds", "NumPy"),
    Method("model", 2, "Asks for a model of the claim's denial", "Z3"),
    Method("equations", 2, "Solves the equations among the assumptions"),
)
# fmt: on
METHODS = {each.name: each for each in (*PROVING, *REFUTING)}
NAMEABLE = sorted(each.name for each in PROVING if each.nameable)

# What `found_by` says where no method was needed.
STORED = "stored certificate"
GIVEN = "the values given"
_WEIGHTS = {each.label: each.weight for each in METHODS.values()} | {STORED: 1}


def most_substantial(labels: Iterable[str | None]) -> str:
    """The label of most weight, and the last of those."""
    return max(reversed(["logic", *filter(None, labels)]), key=_WEIGHTS.__getitem__)
