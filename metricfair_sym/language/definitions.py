"""The library's definitions, for a claim, which has no imports."""

from __future__ import annotations

from functools import cache

from ..files.paths import LIBRARY
from ..kernel.terms import Term
from .modules import Loader, library

_IMPORTABLE = ("families", "groups", "counting", "probability")


@cache
def _imported(stem: str) -> dict[str, Term]:
    return Loader().load(LIBRARY.with_name(f"{stem}.proof")).definitions


def definitions_with(name: str) -> dict[str, Term]:
    """Those in scope in every file, and of as many shipped files as it takes to find the name."""
    known = library().definitions
    for stem in _IMPORTABLE:
        known = known if name in known else known | _imported(stem)
    return known
