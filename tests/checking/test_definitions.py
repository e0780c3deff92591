"""`verify` finds the library's definitions without reading its proofs."""

import pytest

from metricfair_sym.checking.definitions import shipped_definitions
from metricfair_sym.checking.run import load
from metricfair_sym.files.paths import LIBRARY


@pytest.mark.slow
def test_they_are_those_of_the_whole_files():
    modules = load([LIBRARY.parent])
    whole = {name: each for module in modules for name, each in module.definitions.items()}
    assert shipped_definitions() == whole
