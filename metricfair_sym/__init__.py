"""Checks proofs about fair classifiers, and gives a certificate or an exact counterexample.

Each name is loaded when it is first used, so that the kernel runs without the rest.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import best, check, compose, explain, export, groups, mark, prove, verify
    from .best.result import Best
    from .checking.results import Report, Result, StepResult
    from .compose.model.result import Composition
    from .course.marks import Marks
    from .errors import InputError, MetricFairError, OutputError
    from .explain.model import Explanation
    from .groups.result import Groups
    from .kernel.verify import Verification

_HOMES = {
    "api": ("best", "check", "compose", "explain", "export", "groups", "mark", "prove", "verify"),
    "best.result": ("Best",),
    "course.marks": ("Marks",),
    "checking.results": ("Report", "Result", "StepResult"),
    "errors": ("InputError", "MetricFairError", "OutputError"),
    "explain.model": ("Explanation",),
    "compose.model.result": ("Composition",),
    "kernel.verify": ("Verification",),
    "groups.result": ("Groups",),
}
__all__ = [
    "Best",
    "Composition",
    "Explanation",
    "Groups",
    "InputError",
    "Marks",
    "MetricFairError",
    "OutputError",
    "Report",
    "Result",
    "StepResult",
    "Verification",
    "best",
    "check",
    "compose",
    "explain",
    "export",
    "groups",
    "mark",
    "prove",
    "verify",
]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{home}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


class _Package(ModuleType):
    """A command's folder has the name of its function. Importing the folder must not hide that."""

    def __setattr__(self, name: str, value: Any) -> None:
        if not (name in __all__ and isinstance(value, ModuleType)):
            super().__setattr__(name, value)


sys.modules[__name__].__class__ = _Package
