"""Terms as rows of JSON, as a certificate holds them. The kernel's `read_terms` reads them back."""

from __future__ import annotations

from typing import Any

from ..kernel.printing import numeral
from ..kernel.terms import Term


class TermTable:
    def __init__(self) -> None:
        self.terms: list[list[Any]] = []
        self._positions: dict[Term, int] = {}

    def term(self, term: Term) -> int:
        """The position of its row, which is added if it is new."""
        if term not in self._positions:
            data = numeral(term.data) if term.op == "num" else term.data
            args = [self.term(arg) for arg in term.args]
            self._positions[term] = len(self.terms)
            self.terms.append([term.op, *([] if data is None else [data]), *args])
        return self._positions[term]
