"""The notions of individual fairness: the conditions of each, and the names of its lemmas.

A classifier accepts two individuals at distance `d` with probabilities `p` and `q`. Each notion is
one linear condition, `p <= slope*q + offset`, and its mirror image. The notion's scale gives the
slope and the offset, and a two-sided notion asks the same of `1 - p` and `1 - q`.

The definitions and lemmas that are named here are in proofs/library/compositions.proof.
"""

from typing import Literal, NamedTuple, TypeVar

from .kernel.terms import ONE, ZERO, Term, make

_Side = TypeVar("_Side")
# What the library has for each notion: that a pair is fair, that it is so up to a delta (for ratios
# only), and that it needs a distance; the set of fair pairs, that a set needs a distance, and the
# lemma on how far one classifier's set reaches.
Suffix = Literal["pair", "pair_within", "needs", "pairs", "tight", "pairs_reach"]


class Scale(NamedTuple):
    """The lemmas about one way to compare two probabilities: by their gap, or by their ratio."""

    needs: str  # defines: no smaller distance will do for this pair
    needed: str  # which follows from the values of the pair
    exceeds: str  # so a smaller claim fails
    weaken: str  # what holds at one distance holds at a larger one
    both_ways: str  # the condition and its mirror image make a fair pair


GAPS = Scale("add_needs", "gap_needed", "gap_exceeds", "add_weaken", "gap_both_ways")
RATIOS = Scale("mult_needs", "ratio_needed", "ratio_exceeds", "mult_weaken", "ratio_both_ways")


class Notion(NamedTuple):
    """A notion of fairness. `compose` and `groups` read these fields, and never the name."""

    name: str  # as users write it
    scale: Scale
    two_sided: bool  # whether rejection is compared as well as acceptance
    prefix: str  # of its names in the library
    is_reached: str  # the lemma that a set whose pairs reach so far apart is tight

    def __str__(self) -> str:
        return self.name

    @property
    def on_gaps(self) -> bool:
        return self.scale == GAPS

    @property
    def survives_negation(self) -> bool:
        """Whether NOT of a fair classifier is fair at the same distance."""
        return self.on_gaps or self.two_sided

    def named(self, suffix: Suffix) -> str:
        return f"{self.prefix}_{suffix}"

    def condition(self, distance: Term) -> tuple[Term, Term]:
        """The slope and the offset."""
        return (ONE, distance) if self.on_gaps else (make("exp", distance), ZERO)

    def sides(self, acceptance: _Side, rejection: _Side) -> list[_Side]:
        """Those of the two that the condition applies to."""
        return [acceptance, rejection] if self.two_sided else [acceptance]


ADDITIVE = Notion("additive", GAPS, False, "add", "gap_is_reached")
MULTIPLICATIVE = Notion("multiplicative", RATIOS, False, "mult", "ratio_is_reached")
TWO_SIDED = Notion("two-sided", RATIOS, True, "two_sided", "two_sided_ratio_is_reached")
NOTIONS = {each.name: each for each in (ADDITIVE, MULTIPLICATIVE, TWO_SIDED)}
