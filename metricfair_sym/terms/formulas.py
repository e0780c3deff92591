"""Small questions about a formula, which many methods ask."""

from __future__ import annotations

from ..kernel.terms import Term, make, subterms


def variables_in(*terms: Term) -> list[Term]:
    """Sequences and functions too, in the order in which they first occur."""
    return [each for each in subterms(*terms) if each.op == "var"]


def gap_of(comparison: Term) -> Term:
    """By how much its right side exceeds its left."""
    return make("sub", comparison.args[1], comparison.args[0])


def is_plain(formula: Term) -> bool:
    """It speaks of real variables alone, with no function or quantifier."""
    return all(
        each.op not in ("app", "lam") and each.type != "individual" for each in subterms(formula)
    )
