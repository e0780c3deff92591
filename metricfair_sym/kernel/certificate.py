"""The certificate format: plain JSON, with each term stored once.

A term is `[operator, data, argument...]`, where only some operators have data. A step is
`[rule, argument...]`. A term or a step is referred to by its position, and only from later ones.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

from .limits import (
    MAX_ARITY,
    MAX_CERTIFICATE_BYTES,
    MAX_DIGITS,
    Rejected,
    TooLarge,
    allowance,
    require,
)
from .rules import RULES, Step
from .terms import BOOL, INDIVIDUAL, REAL, Term, Type, make, num
from .theorems import Model, Theorem
from .transport import Point, TransportEntry

FORMAT = 1
_NUMERAL = re.compile(r"(-?[0-9]+)(?:/([1-9][0-9]*))?")
_WITH_DATA = frozenset(("num", "var", "bound", "lam", "definition"))
_NESTING = dict.fromkeys(b"[{", 1) | dict.fromkeys(b"]}", -1)
_NOT_BRACKETS = bytes(each for each in range(128) if each not in _NESTING)
_T = TypeVar("_T")


def _a(kind: type[_T], value: object) -> _T:
    if type(value) is not kind:
        raise Rejected(f"a part is missing, or is not the {kind.__name__} that is expected")
    return value


def _earlier(items: Sequence[_T], index: object) -> _T:
    if type(index) is int and 0 <= index < len(items):
        return items[index]
    raise Rejected(f"the reference {_a(int, index)} is not to an earlier item")


def _read_json(source: str | bytes) -> Any:
    """`json` recurses in C, and would overflow the stack while an allowance is open."""
    try:
        text = source if isinstance(source, str) else source.decode("utf-8-sig")
        unquoted = "".join(re.sub(r"\\.", "", text).split('"')[::2])
        brackets = unquoted.encode("ascii", "ignore").translate(None, _NOT_BRACKETS)
        depth = max(accumulate(map(_NESTING.__getitem__, brackets)), default=0)
        require(depth <= 2 * MAX_ARITY, "its JSON is nested too deep")
        return json.loads(text)
    except UnicodeDecodeError:
        raise Rejected("it is not JSON: it is not UTF-8 text") from None
    except ValueError as error:
        cause = f"it is damaged or cut short ({error})" if source.strip() else "it is empty"
        raise Rejected(f"it is not JSON: {cause}") from None


def _read_type(data: Any, room: int = MAX_ARITY) -> Type:
    if data in (REAL, INDIVIDUAL, BOOL):
        return str(data)
    require(room and len(_a(list, data)) == 2, "a type is malformed")
    return _read_type(data[0], room - 1), _read_type(data[1], room - 1)


@lru_cache(maxsize=1024)
def _read_number(text: str) -> Fraction:
    require(_NUMERAL.fullmatch(text), "a numeral is malformed")
    top, _, bottom = text.partition("/")
    if max(len(top), len(bottom)) > MAX_DIGITS:
        raise TooLarge(f"a numeral has more than {MAX_DIGITS:,} digits")
    return Fraction(int(Decimal(top)), int(Decimal(bottom or 1)))


def _read_term(row: Any, terms: Sequence[Term]) -> Term:
    match row:
        case ["app", function, _] if _earlier(terms, function).op == "lam":
            raise Rejected("it is not reduced")
        case [op, *args] if type(op) is str and op not in _WITH_DATA:
            return make(op, *[_earlier(terms, arg) for arg in args])
        case ["num", str(text)] if _NUMERAL.fullmatch(text):
            return num(_read_number(text))
        case ["var", [str(name), type_]]:
            return make("var", data=(name, _read_type(type_)))
        case ["bound", [index, type_]] if _a(int, index) >= 0:
            return make("bound", data=(index, _read_type(type_)))
        case ["lam", type_, body]:
            return make("lam", _earlier(terms, body), data=_read_type(type_))
        case ["definition", str(name), *args]:
            return make("definition", *[_earlier(terms, arg) for arg in args], data=name)
    raise Rejected("it is malformed")


def read_terms(rows: Any, terms: list[Term]) -> list[Term]:
    """Add to the terms that have been read."""
    with allowance(1_000_000 + 100 * len(_a(list, rows))):
        for row in rows:
            try:
                terms.append(_read_term(row, terms))
            except Rejected as error:
                raise type(error)(f"term {len(terms)}: {error}") from None
    return terms


class Entry(NamedTuple):
    """A result as a certificate gives it, not yet checked.

    `supporting` marks one that is there only for another's sake. `note` belongs to the writer.
    """

    name: str
    verdict: str
    statement: Term
    model: Model
    proof: list[Any]
    supporting: bool
    note: str


class Certificate:
    """A certificate that has been read. Only `check` gives its entries any standing."""

    def __init__(self, text: str | bytes) -> None:
        data = _read_json(text)
        version = _a(dict, data).get("format")
        require(type(version) is int, "it has no format number")
        require(version == FORMAT, f"it has format {version}, and this release reads {FORMAT}")
        self._step = cache(Step)  # a step that recurs is checked once
        self._take(data)

    def _take(self, data: dict[str, Any]) -> None:
        self.terms: Sequence[Term] = read_terms(data.get("terms"), [])
        self.entries = [self._entry(_a(dict, each)) for each in _a(list, data.get("results"))]
        self.transports = [
            self._transport(_a(dict, each)) for each in _a(list, data.get("transports", []))
        ]

    @classmethod
    def read(cls, path: Path) -> Self:
        with path.open("rb") as file:
            text = file.read(MAX_CERTIFICATE_BYTES + 1)
        if len(text) > MAX_CERTIFICATE_BYTES:
            raise TooLarge(f"it is larger than {MAX_CERTIFICATE_BYTES:,} bytes")
        return cls(text)

    def _entry(self, data: dict[str, Any]) -> Entry:
        model = [self._decode([Term], data.get(part, []), []) for part in Model._fields]
        return Entry(
            _a(str, data.get("name")),
            _a(str, data.get("verdict")),
            _earlier(self.terms, data.get("statement")),
            Model(*model),
            _a(list, data.get("proof")),
            _a(bool, data.get("supporting", False)),
            _a(str, data.get("note", "")),
        )

    def _transport(self, data: dict[str, Any]) -> TransportEntry:
        points = self._decode([(int, int, Fraction, [Fraction])], data.get("points"), [])
        return TransportEntry(
            _a(str, data.get("name")),
            _a(str, data.get("metric")),
            self._decode([Fraction], data.get("weights"), []),
            [Point(*point) for point in points],
            self._decode([(int, int, Fraction)], data.get("flow"), []),
            self._decode(Fraction, data.get("distance"), []),
        )

    def _decode(self, shape: Any, data: Any, steps: Sequence[Step]) -> Any:
        if shape is Term:
            return _earlier(self.terms, data)
        if shape in ([Term], [Step]):
            items = self.terms if shape[0] is Term else steps
            return tuple([_earlier(items, each) for each in _a(list, data)])
        if type(shape) is list:
            return tuple([self._decode(shape[0], each, steps) for each in _a(list, data)])
        if type(shape) is tuple:
            if len(_a(list, data)) != len(shape):
                raise Rejected(f"{len(shape)} arguments are expected")
            return tuple([self._decode(s, data[at], steps) for at, s in enumerate(shape)])
        if shape is Step:
            return _earlier(steps, data)
        return _read_number(_a(str, data)) if shape is Fraction else _a(shape, data)

    def proof(self, entry: Entry) -> Step:
        steps: list[Step] = []
        require(entry.proof, "the proof is empty")
        for row in entry.proof:
            rule = row[0] if isinstance(row, list) and row else None
            try:
                require(_a(str, rule) in RULES, "there is no such rule")
                steps.append(self._step(rule, self._decode(RULES[str(rule)].shape, row[1:], steps)))
            except Rejected as error:
                raise type(error)(f"step {len(steps)} ({rule!a:.40}): {error}") from None
        return steps[-1]

    def check(self, entry: Entry, proved: Mapping[Term, Theorem]) -> Theorem:
        with allowance():
            proof = self.proof(entry)
            return Theorem(entry.name, entry.verdict, entry.statement, proof, proved, entry.model)
