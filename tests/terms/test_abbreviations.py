"""A `let` name stands only where it means what the author gave it."""

import pytest

from metricfair_sym.kernel.printing import show
from metricfair_sym.language.claims import ClaimReader
from metricfair_sym.terms.abbreviations import abbreviated


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        ("a + 1 > 0 and (forall b in real: a + 1 > b)", "A > 0 and (forall b in real: A > b)"),
        ("a + 1 > 0 and (forall a in real: a + 1 > 0)", "A > 0 and (forall a in real: a + 1 > 0)"),
        ("a + 1 > 0 and (forall A in real: a + 1 > A)", "A > 0 and (forall A in real: a + 1 > A)"),
    ],
    ids=["another variable is bound", "its variable is bound", "its name is bound"],
)
def test_a_binder_captures_no_name(formula, shown):
    term = ClaimReader().read(formula, "claim")
    value = term.args[0].args[0]
    assert show(abbreviated(term, {"A": value})) == shown
