"""Checks proofs about fair classifiers, and gives a certificate or an exact counterexample.

Each name is loaded when it is first used, so that the kernel runs without the rest.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import best as best
    from .api import check as check
    from .api import compose as compose
    from .api import explain as explain
    from .api import export as export
    from .api import find as find
    from .api import groups as groups
    from .api import mark as mark
    from .api import prove as prove
    from .api import save_certificate as save_certificate
    from .api import verify as verify
    from .best.result import Best as Best
    from .checking.results import Report as Report
    from .checking.results import Result as Result
    from .checking.results import StepResult as StepResult
    from .compose.model.result import Composition as Composition
    from .course.marks import Marks as Marks
    from .errors import Disagreement as Disagreement
    from .errors import InputError as InputError
    from .errors import MetricFairError as MetricFairError
    from .errors import OutputError as OutputError
    from .explain.model import Explanation as Explanation
    from .find.result import Matches as Matches
    from .groups.result import Groups as Groups
    from .kernel.verify import Verification as Verification
    from .language.binders import Exists as Exists
    from .language.binders import ForAll as ForAll
    from .language.binders import Individuals as Individuals
    from .language.binders import Maximum as Maximum
    from .language.binders import Minimum as Minimum
    from .language.identities import definition as definition
    from .language.identities import p_and as p_and
    from .language.identities import p_or as p_or

_HOMES = {
    "api": (
        "best",
        "check",
        "compose",
        "explain",
        "export",
        "find",
        "groups",
        "mark",
        "prove",
        "save_certificate",
        "verify",
    ),
    "best.result": ("Best",),
    "course.marks": ("Marks",),
    "checking.results": ("Report", "Result", "StepResult"),
    "errors": ("Disagreement", "InputError", "MetricFairError", "OutputError"),
    "explain.model": ("Explanation",),
    "compose.model.result": ("Composition",),
    "kernel.verify": ("Verification",),
    "language.binders": ("Exists", "ForAll", "Individuals", "Maximum", "Minimum"),
    "language.identities": ("definition", "p_and", "p_or"),
    "find.result": ("Matches",),
    "groups.result": ("Groups",),
}
_NAMES = sorted(name for names in _HOMES.values() for name in names)
if not TYPE_CHECKING:  # a type checker reads the imports above
    __all__ = _NAMES


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{home}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return _NAMES


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext metricfair_sym` brings in the `%%proof` cell."""
    import_module(".magic", __name__).register(shell)


class _Package(ModuleType):
    """A command's folder has the name of its function. Importing the folder must not hide that."""

    def __setattr__(self, name: str, value: Any) -> None:
        if not (name in _NAMES and isinstance(value, ModuleType)):
            super().__setattr__(name, value)


sys.modules[__name__].__class__ = _Package
