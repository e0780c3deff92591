"""The two small compositions with which a page asks whether the largest distance is enough."""

from functools import cache

from ..notions import ADDITIVE, MULTIPLICATIVE
from .decide import decide
from .model.reading import read_pipeline
from .model.result import Composition


@cache
def small_examples() -> list[Composition]:
    """Additive AND and multiplicative OR of two classifiers, certified like any other."""
    examples = ("A & B", ADDITIVE), ("A | B", MULTIPLICATIVE)
    return [decide(read_pipeline(*each), timeout=10) for each in examples]
