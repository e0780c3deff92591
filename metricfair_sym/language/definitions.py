"""The library's definitions, for a claim, which has no imports."""

from __future__ import annotations

from functools import cache

from ..files.paths import LIBRARY
from ..kernel.terms import Term
from .modules import Loader, library


@cache
def _imported() -> dict[str, Term]:
    loader = Loader()
    modules = [
        loader.load(LIBRARY.with_name(f"{name}.proof"))
        for name in ("families", "groups", "counting")
    ]
    return {name: each for module in modules for name, each in module.definitions.items()}


def definitions_with(name: str) -> dict[str, Term]:
    """Those in scope in every file or, if the name is not among them, those to be imported too."""
    return library().definitions if name in library().definitions else _imported()
