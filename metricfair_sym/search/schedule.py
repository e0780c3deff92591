"""The order in which methods are tried on each kind of problem. `Context.solve` walks it.

To add a method, write a function from a context and a problem to a step or None, declare it in
`metricfair_sym/methods.py`, and give it a row here: two rows, if it runs at two budgets.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from ..deferred import DeferredName
from ..kernel.terms import FOLDS, Term, subterms
from ..terms.algebraic import is_algebraic
from ..terms.formulas import is_plain
from ..terms.literals import flatten, is_existential, is_universal
from ..terms.parts import MANY, unknowns_in
from . import prover
from .algebra import nonlinear
from .algebra.nonlinear import by_algebra, by_products
from .core import shapes
from .core.context import Attempt, Context, Schedule

_SEVERAL = 6  # unknowns, from which the orderings and the sums of squares grow slow


def _deferred(name: str) -> DeferredName:
    """In place of an import. The module is loaded when a row first calls one of its functions."""
    return DeferredName(f"{__package__}.{name}")


fold_values = _deferred("logic.fold_values")
means = _deferred("logic.means")
many_unknowns = _deferred("logic.many_unknowns")
by_reciprocals = _deferred("parts.reciprocals.by_reciprocals")
by_indexing = _deferred("indexing.method.by_indexing")
by_clearing = _deferred("algebra.rational.by_clearing")
by_circuits = _deferred("algebra.circuits.by_circuits")
by_engel = _deferred("algebra.engel.by_engel")
by_tangent_lines = _deferred("algebra.tangent_lines.by_tangent_lines")
solver = _deferred("algebra.solver")
abstraction = _deferred("calculus.abstraction")
by_contact = _deferred("calculus.contact.by_contact")
identities = _deferred("calculus.identities")
calculus = _deferred("calculus.methods")
algebraic = _deferred("calculus.region.algebraic")
is_analytic = _deferred("calculus.region.is_analytic")
is_curved = _deferred("calculus.region.is_curved")
signs = _deferred("calculus.signs")
by_vertices = _deferred("calculus.vertices.by_vertices")
closed = _deferred("logic.closed")
convexity = _deferred("logic.convexity")
counters = _deferred("logic.counters")
functions = _deferred("logic.functions")
lemmas = _deferred("logic.lemmas")
products = _deferred("logic.products")
ratios = _deferred("logic.ratios")
recursion = _deferred("logic.recursion")
rewrites = _deferred("logic.rewrites")
series = _deferred("logic.series")
by_monotonicity = _deferred("parts.composition.by_monotonicity")
by_parts = _deferred("parts.splitting.by_parts")
by_new_variables = _deferred("parts.substitution.by_new_variables")
by_new_sequence = _deferred("parts.sequences.by_new_sequence")
by_mean_for_extremes = _deferred("radicals.extremes.by_mean_for_extremes")
by_weights = _deferred("radicals.method.by_weights")
sums = _deferred("sums.procedure")
power_sums = _deferred("logic.power_sums")
sum_signs = _deferred("sums.signs")


def _stop(when: Callable[..., bool]) -> Attempt:
    return Attempt(None, lambda *_: None, when, last=True)


def _has_fold(c: Context, goal: Term) -> bool:
    return not c.side and any(each.op in FOLDS for each in subterms(goal, *c.facts))


def _is_wide(c: Context, goal: Term, unknowns: int = MANY) -> bool:
    return goal.op in ("le", "lt") and not c.side and len(unknowns_in(goal)) >= unknowns


def _is_written_out(c: Context, goal: Term, unknowns: int) -> bool:
    return _is_wide(c, goal, unknowns) and is_plain(goal) and prover.is_worth_reducing(c, goal)


def _has_many_terms_to_index(c: Context, goal: Term) -> bool:
    return c.effort == 0 and _is_written_out(c, goal, _SEVERAL + 1)


def _has_a_few_terms_to_index(c: Context, goal: Term) -> bool:
    """These have had a pass of the other methods, which are the quicker on algebra."""
    return c.effort == 1 and _is_written_out(c, goal, _SEVERAL if is_algebraic(goal) else 3)


def _has_entries_to_rename(c: Context, goal: Term) -> bool:
    return _has_fold(c, goal) and prover.is_worth_reducing(c, goal)


def _hard(when: Callable[..., Any]) -> Callable[..., bool]:
    """For the methods of calculus, which are not for the first pass or for side goals."""
    return lambda c, goal: c.calculus and c.effort >= 1 and not c.side and bool(when(goal))


def _before_substituting(context: Context, goal: Term) -> bool:
    """Naming one logarithm alone would leave the other functions to a long search."""
    if context.effort or not context.calculus or all(t.op != "log" for t in subterms(goal)):
        return False
    hard = prover.is_worth_reducing(context, goal) and not context.aside().prove(goal)
    return bool(hard and abstraction.has_unrelated_parts(goal))


# In each condition, `c` is the context and the other argument is the problem.
SCHEDULE: Schedule = {
    # A formula, to be proved from the context's facts.
    "goal": (
        Attempt("logic", prover.each_part, lambda c, g: len(flatten([g])) != 1, last=True),
        Attempt("lemmas", lemmas.backward, lemmas.at_hand),
        Attempt("logic", prover.last_case, prover.has_cases, last=True),
        Attempt("cases", closed.by_cases, prover.has_few_values),
        Attempt("logic", prover.for_any, lambda c, g: is_universal(g), last=True),
        Attempt("evaluation", closed.by_simplifying, closed.simplifies, last=True),
        Attempt(
            "evaluation",
            fold_values.by_value,
            lambda c, g: _has_fold(c, g) and fold_values.has_long_fold(c, g),
        ),
        Attempt("blocks", by_reciprocals, _is_wide),
        Attempt("means", means.by_mean_of_factors, lambda c, g: _is_wide(c, g, _SEVERAL)),
        Attempt("blocks", many_unknowns.by_blocks_of_squares, _is_wide),
        Attempt("blocks", many_unknowns.by_squaring, _is_wide),
        Attempt("linear bounds", many_unknowns.by_linear_bounds, _is_wide),
        Attempt("induction", recursion.has_value, recursion.asks_for_value),
        Attempt("witness", prover.found_witness, lambda c, g: is_existential(g)),
        Attempt("witness", prover.large_enough, lambda c, g: is_existential(g)),
        Attempt("witness", functions.by_classifier, functions.asks_for_a_classifier),
        Attempt("events", functions.at_indicators, functions.facts_about_events),
        Attempt(None, by_mean_for_extremes, shapes.has_extremes),
        Attempt(
            "induction",
            power_sums.by_closed_forms,
            lambda c, g: _has_fold(c, g) and power_sums.has_power_sums(c, g),
        ),
        Attempt("splitting", by_parts, prover.is_worth_reducing),
        Attempt("indexing", partial(by_indexing, thorough=True), _has_many_terms_to_index),
        Attempt("indexing", by_indexing, _has_a_few_terms_to_index),
        Attempt("abstraction", abstraction.by_bounds, _before_substituting),
        Attempt("substitution", by_new_variables, prover.is_worth_reducing),
        Attempt("monotonicity", by_monotonicity, prover.is_worth_reducing),
        Attempt("termwise", series.by_special_term, series.special_term),
        Attempt("convexity", convexity.by_jensen, convexity.convex_functions),
        Attempt("gates", ratios.by_structure, ratios.has_gates),
        Attempt("telescoping", series.by_telescoping, series.bounded_series),
        Attempt("cases", products.by_zero_or_positive, products.compares_product_with_sum),
        Attempt("termwise", products.by_logarithms, products.compares_products),
        Attempt(None, products.by_logarithms_of_facts, products.has_given_product),
        Attempt(None, prover.at_an_index, prover.is_about_an_index),
        Attempt("termwise", prover.directly, prover.has_terms_at_hand),
        Attempt("sums", sum_signs.by_dominance, sum_signs.terms_of_sums),
        Attempt("substitution", by_new_sequence, _has_entries_to_rename),
        Attempt("sums", sums.by_sums, sums.applies),
        Attempt("circuits", by_circuits, shapes.has_many_powers),
        Attempt("Engel", by_engel, shapes.has_fractions),
        Attempt("orderings", by_clearing, shapes.is_of_high_degree),
        Attempt("tangent lines", by_tangent_lines, shapes.has_many_terms),
        Attempt("weights", by_weights, shapes.has_radicals),
        Attempt("contact", by_contact, _hard(lambda g: is_curved(g) and len(unknowns_in(g)) == 1)),
        Attempt("normal form", identities.by_normal_form, _hard(lambda g: not g.mask and g.args)),
        Attempt("abstraction", abstraction.by_order, _hard(abstraction.like_powers)),
        Attempt("abstraction", abstraction.by_bounds, _hard(abstraction.has_unrelated_parts)),
        Attempt("calculus", calculus.by_calculus, _hard(is_analytic)),
        Attempt("vertices", by_vertices, _hard(is_plain)),
        Attempt("cases", rewrites.by_splitting, lambda c, g: rewrites.conditional_in(g)),
        Attempt("logic", rewrites.by_substituting, lambda c, g: not rewrites.conditional_in(g)),
        Attempt("linear arithmetic", prover.directly, lambda c, g: not rewrites.conditional_in(g)),
        Attempt(
            "normal form",
            identities.by_identity,
            lambda c, g: g.op == "eq" and identities.applies(c, g),
        ),
        Attempt(None, calculus.by_calculus, _hard(lambda g: not is_analytic(g))),
        Attempt("induction", counters.by_induction, counters.has_counter),
    ),
    # Polynomial comparisons to refute. A row for products runs the next few linear programs.
    "comparisons": (
        Attempt("monomials", nonlinear.by_monomials, lambda c, p: not c.method and p.degree >= 8),
        # From this degree on, the products of the facts are so many that they come last.
        Attempt(None, by_algebra("rows", 0), lambda c, p: not c.method and p.degree >= 20),
        _stop(lambda c, p: not c.method and p.degree >= 20 and c.effort < 2),
        Attempt("products", by_products("rows", 2), lambda c, p: len(p.rows) <= 16),
        _stop(lambda c, p: p.core == []),
        Attempt(None, by_algebra("chosen", 1), lambda c, p: c.method == "squares", last=True),
        # Z3 has found a conflict, so there is a refutation to find, and it is worth more effort.
        Attempt(
            "products", by_products("chosen", 2), lambda c, p: p.core and len(p.core) < len(p.rows)
        ),
        # Many facts are mostly identities, which products join best.
        Attempt("products", by_products("chosen"), lambda c, p: p.core and len(p.chosen) > 16),
        Attempt(None, by_algebra("chosen", None), lambda c, p: p.core),
        Attempt("products", by_products("chosen", 6), lambda c, p: p.core),
        Attempt(None, by_algebra("chosen", 1), lambda c, p: p.core),
        Attempt("products", by_products("chosen"), lambda c, p: p.core),
        # The orderings of many unknowns cost more than products do.
        Attempt("products", by_products("rows", 4), lambda c, p: p.unknowns >= 6),
        Attempt(None, by_algebra("plain", 0), lambda c, p: c.side and p.seems_algebraic),
        Attempt(None, by_algebra("plain", 1), lambda c, p: not c.side and p.seems_algebraic),
        Attempt("products", by_products("rows")),
        Attempt(None, by_algebra("rows", -1), lambda c, p: c.effort >= 2 and not p.all_chosen),
    ),
    # What `by_algebra` leaves of them once equations are solved, and each case of a split.
    "case": (
        Attempt("products", solver.by_products, lambda c, p: p.is_linear, last=True),
        Attempt("one unknown", solver.on_a_line, lambda c, p: p.lines),
        _stop(lambda c, p: len(p.atoms) == 1),
        Attempt("roots", solver.by_root, lambda c, p: p.root and p.root.is_constant, last=True),
        Attempt("orderings", solver.by_orderings),
        Attempt("squares", partial(solver.by_squares, extra=(0, 1)), lambda c, p: p.level.work),
        Attempt("roots", solver.by_root, lambda c, p: p.root),
        Attempt(
            "squares", partial(solver.by_squares, extra=(2, 3, 4, 6)), lambda c, p: p.level.work
        ),
        Attempt("sign cases", solver.by_sign_cases, lambda c, p: not p.root),
    ),
    # One factor of an expression in exp, log and roots, to be shown positive.
    "sign": (
        Attempt(None, signs.by_quick_algebra),
        Attempt("roots", signs.by_squaring),
        Attempt(None, signs.by_algebra, lambda c, p: not is_curved(p.term), last=True),
        Attempt(None, signs.exponentiated, signs.is_log_of_algebra),
        Attempt("tangents", signs.by_means),
        Attempt("bisect", partial(signs.by_boxes, boxes=(30, 30, 30, 30))),
        Attempt("differentiate", signs.by_slope),
        Attempt(None, signs.in_simpler_form),
        Attempt("bisect", partial(signs.by_boxes, boxes=(0, 150, 1500, 6000))),
        Attempt(None, signs.note_where_stuck),  # now, as the time may run out on what follows
        Attempt(None, signs.at_turning_points),
        Attempt(None, signs.inverted),
        Attempt(None, signs.exponentiated),
        Attempt("rational bounds", signs.by_rational_bound),
        Attempt(None, lambda c, p: algebraic(c, p.goal), lambda c, p: not is_analytic(p.goal)),
    ),
    # A goal whose step says `by method`. A method with no row here runs as its rows for goals do.
    "named": (
        Attempt("differentiate", calculus.differentiated),
        Attempt("bisect", calculus.bisected),
    ),
}
