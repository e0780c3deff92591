"""Terms that stay text until they are wanted, as most of the library's statements never are."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from functools import lru_cache

from ..kernel.certificate import read_terms
from ..kernel.limits import allowance
from ..kernel.terms import Term
from .table import TermTable

Packable = Term | str  # a term, or its rows


@lru_cache(maxsize=4096)
def pack(term: Term) -> str:
    table = TermTable()
    with allowance(float("inf")):
        table.term(term)
    return json.dumps(table.terms, separators=(",", ":"))


@lru_cache(maxsize=4096)
def unpack(term: Packable) -> Term:
    return read_terms(json.loads(term), [])[-1] if isinstance(term, str) else term


class PackedTerms(Mapping[str, Term]):
    def __init__(self, terms: Mapping[str, Packable]) -> None:
        self.packed = terms

    def __getitem__(self, name: str) -> Term:
        return unpack(self.packed[name])

    def __contains__(self, name: object) -> bool:
        return name in self.packed

    def __iter__(self) -> Iterator[str]:
        return iter(self.packed)

    def __len__(self) -> int:
        return len(self.packed)
