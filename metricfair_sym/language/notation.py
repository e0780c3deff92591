"""How a statement was put in SymPy, so that results come back in the same symbols."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ..kernel.terms import Term


@dataclass
class Notation:
    symbols: dict[str, Any] = field(default_factory=dict)  # by name
    written: dict[Term, Any] = field(default_factory=dict)  # each formula that came from SymPy
