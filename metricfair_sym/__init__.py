"""Checks proofs about fair classifiers, and gives a certificate or an exact counterexample.

Each name is loaded when it is first used, so that the kernel runs without the rest.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import best, check, compose, explain, export, groups, mark, prove, verify
    from .checking.marks import Marks
    from .checking.results import Report, Result, StepResult
    from .errors import InputError, MetricFairError, OutputError
    from .explaining.model import Explanation
    from .fairness.result import Composition
    from .kernel.verify import Verification
    from .optimum.result import Best
    from .parity.result import Groups

_HOMES = {
    "api": ("best", "check", "compose", "explain", "export", "groups", "mark", "prove", "verify"),
    "optimum.result": ("Best",),
    "checking.marks": ("Marks",),
    "checking.results": ("Report", "Result", "StepResult"),
    "errors": ("InputError", "MetricFairError", "OutputError"),
    "explaining.model": ("Explanation",),
    "fairness.result": ("Composition",),
    "kernel.verify": ("Verification",),
    "parity.result": ("Groups",),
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
