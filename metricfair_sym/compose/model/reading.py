"""From what the user gives to a pipeline, with each name, distance and range checked."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from ...errors import InputError
from ...kernel.limits import Rejected, TooLarge, allowance
from ...kernel.meaning import scope_of
from ...kernel.polynomials import Ring
from ...kernel.terms import ONE, REAL, ZERO, Term, make, subterms, var
from ...language.claims import ClaimReader
from ...language.expressions import suggestion
from ...notions import NOTIONS, Notion
from ...terms.evaluate import Evaluator, exact
from ...terms.named import free_variables, replace
from .formulas import classifier_name, read_formula
from .pipeline import Classifier, Pipeline

MAX_DISTANCE_WORK = 1_000_000
_AT = "distance `at`"

Named: TypeAlias = Mapping[Any, object] | Iterable[tuple[Any, object]]
Probabilities: TypeAlias = tuple[Fraction, Fraction]

# What a table has in place of a number. Each would otherwise read as a symbol.
_NO_NUMBER = re.compile(
    r"|[-+]?(inf|infinity|oo|nan)|na|n/a|null|none|true|false|tb[acd]|todo|unknown|missing", re.I
)


def _notion(given: object, role: str = "notion") -> Notion:
    notion = re.sub(r"[_ ]", "-", str(given).strip().lower())
    if notion not in NOTIONS:
        *others, last = (f"`{name}`" for name in NOTIONS)
        cause = f"the {role} is {', '.join(others)} or {last}, not `{given}`"
        raise InputError(cause + suggestion(notion, NOTIONS))
    return NOTIONS[notion]


def _entries(given: Any, what: str) -> Iterator[tuple[object, object]]:
    entries = given.items() if hasattr(given, "items") else () if given is None else given
    for entry in entries if isinstance(entries, Iterable) else [entries]:
        if not isinstance(entry, tuple | list) or len(entry) != 2:
            raise InputError(f"the {what} must map each name to a value")
        yield entry[0], entry[1]


def _new_name(given: object, what: str, names: Collection[str], seen: Collection[str]) -> str:
    name = classifier_name(given)
    if not name:
        raise InputError(f"a {what} has no name")
    if name not in names:
        cause = f"`{name}` has a {what}, but is not in the formula"
        raise InputError(cause + suggestion(name, names))
    if name in seen:
        raise InputError(f"`{name}` is given a {what} twice")
    return name


def _constant(term: Term, role: str) -> Term:
    """The value of a term with no symbols. It is an error if it is seen to have none."""
    value, defined = scope_of(make("fix")).meaning(term)
    if Evaluator().truth(defined) is False:
        raise InputError(f"the {role} has no value")
    return value


def _require_small(term: Term, symbols: Iterable[str], role: str) -> None:
    """A distance is multiplied out many times, where no time limit can stop that."""
    if not term.args:
        return
    scope = scope_of(make("fix", *[make("declare", var(each), make(REAL)) for each in symbols]))
    try:
        with allowance(MAX_DISTANCE_WORK):
            Ring().polynomial(scope.meaning(term).value)
    except TooLarge:
        raise InputError(f"the {role} is too large to multiply out") from None


def _symbols(term: Term) -> list[str]:
    return [each.data[0] for each in free_variables(term)]


def _is_negative(value: Term) -> bool | None:
    return value.data < 0 if value.op == "num" else Evaluator().truth(make("lt", value, ZERO))


class _Reader:
    """Gathers and checks what is said of each named classifier."""

    def __init__(self, names: Iterable[str], notion: Notion) -> None:
        self.names, self.default = dict.fromkeys(names), notion
        self.notions: dict[str, Notion] = {}
        self.deltas: dict[str, Term] = {}
        self.terms = ClaimReader()
        self.distances: dict[str, Term] = {}
        self.symbols: dict[str, list[str]] = {}  # those of each distance
        self.ranges: dict[str, Probabilities] = {}

    def real(self, given: object, role: str) -> Term:
        if isinstance(given, str) and _NO_NUMBER.fullmatch(given.strip()):
            found = f"`{given.strip()}`" if given.strip() else "empty"
            raise InputError(f"the {role} is {found}; it needs a finite number or a symbol")
        return self.terms.real(given, role)

    def distance(self, key: object, given: object) -> None:
        name = _new_name(key, "distance", self.names, self.distances)
        self._set_distance(name, self.real(given, f"distance of {name}"))

    def _set_distance(self, name: str, term: Term) -> None:
        role = f"distance of {name}"
        self.distances[name], self.symbols[name] = term, _symbols(term)
        _require_small(self.distances[name], self.symbols[name], role)
        if not self.symbols[name] and _is_negative(_constant(self.distances[name], role)):
            raise InputError(f"the {role} is negative")

    def notion(self, key: object, given: object) -> None:
        name = _new_name(key, "notion", self.names, self.notions)
        self.notions[name] = _notion(given, f"notion of {name}")

    def delta(self, key: object, given: object) -> None:
        name = _new_name(key, "delta", self.names, self.deltas)
        self._set_delta(name, self.real(given, f"delta of {name}"))

    def _set_delta(self, name: str, term: Term) -> None:
        role = f"delta of {name}"
        _require_small(term, _symbols(term), role)
        if not _symbols(term):
            value = _constant(term, role)
            if _is_negative(value) or Evaluator().truth(make("lt", ONE, value)):
                raise InputError(f"the {role} must lie between 0 and 1")
            term = ZERO if exact(value) == 0 else term
        if term is not ZERO and self.notions.get(name, self.default).on_gaps:
            raise InputError(
                f"{name} is additive, so it takes no delta; add the delta to its distance"
            )
        self.deltas[name] = term

    def table(self, path: Path) -> None:
        """An empty cell in one of the optional columns leaves the default."""
        from ...files.tables import plain_key, read_table

        table = read_table(path, ["name", "distance"])
        headings = set(map(plain_key, table.header.cells))
        numbers = [each for each in ("distance", "delta", "low", "high") if each in headings]
        columns: dict[str, list[str]] = {each: table.quantities(each) for each in numbers}
        columns |= {each: table.texts(each) for each in ("name", "notion") if each in headings}
        for index, row in enumerate(table.rows):
            cells = {column: texts[index] for column, texts in columns.items()}
            name, low, high = cells["name"], cells.get("low"), cells.get("high")
            column = "name"
            try:
                _new_name(name, "distance", self.names, self.distances)
                column = "distance"
                self.distance(name, cells[column])
                if cells.get(column := "notion"):
                    self.notion(name, cells[column])
                if cells.get(column := "delta"):
                    self.delta(name, cells[column])
                for column in filter(cells.get, ("low", "high")):
                    self._probability(cells[column], f"range of {name}")
                if low or high:
                    self.range(name, (low or 0, high or 1))
            except InputError as error:
                raise table.error(row, column, error.cause) from None

    def _probability(self, given: object, role: str) -> Fraction:
        term = self.real(given, role)
        value = None if _symbols(term) else exact(_constant(term, role))
        if value is None:
            raise InputError(f"the {role} needs rational numbers, such as `0.5` or `1/3`")
        if not 0 <= value <= 1:
            raise InputError(f"the {role} must lie between 0 and 1")
        return Fraction(value)

    def range(self, key: object, given: object) -> None:
        name = _new_name(key, "range", self.names, self.ranges)
        role = f"range of {name}"
        parts = given.split("..") if isinstance(given, str) else given
        ends = parts if isinstance(parts, tuple | list) else [parts]
        if len(ends) not in (1, 2) or (isinstance(given, str) and "..." in given):
            raise InputError(f"the {role} is one probability, or two as in `1/2..1`")
        low, high = self._probability(ends[0], role), self._probability(ends[-1], role)
        if low > high:
            raise InputError(f"the {role} is empty; write its lower end first")
        self.ranges[name] = low, high

    def classifiers(self) -> dict[str, Classifier]:
        """Each name with no distance gets its own symbol, or 0 if it is a coin."""
        found = {}
        for name in self.names:
            low, high = self.ranges.get(name, (Fraction(0), Fraction(1)))
            if name not in self.distances:
                self.distances[name] = ZERO if low == high else var(f"d_{name}")
                self.symbols[name] = [] if low == high else [f"d_{name}"]
            notion, delta = self.notions.get(name, self.default), self.deltas.get(name, ZERO)
            found[name] = Classifier(self.distances[name], notion, delta, low, high)
        for name, symbols in self.symbols.items():
            self._require_unambiguous(symbols, f"distance of {name}")
        for name, delta in self.deltas.items():
            self._require_unambiguous(_symbols(delta), f"delta of {name}")
        return found

    def _require_unambiguous(self, symbols: Iterable[str], role: str) -> None:
        for symbol in symbols:
            cause = f"`{symbol}` in the {role}"
            if symbol in self.names:
                raise InputError(f"{cause} is also a classifier; rename one of them")
            if (owner := self._owner(symbol)) and symbol not in self.symbols[owner]:
                raise InputError(f"{cause} is ambiguous, since {owner} has another distance")

    def _owner(self, symbol: str) -> str | None:
        return symbol[2:] if symbol.startswith("d_") and symbol[2:] in self.names else None

    def settle_constants(self, *asked: Term | None) -> list[Term | None]:
        """Read `e` as Euler's number where it is one. A distance that is just `e` declares it."""
        given = [*self.distances.values(), *self.deltas.values()]
        reading = self.terms.reading([], [*given, *[each or ZERO for each in asked]], given)
        for name, distance in self.distances.items() if reading.euler else ():
            self._set_distance(name, reading.settled(distance))
        for name, delta in self.deltas.items() if reading.euler else ():
            self._set_delta(name, reading.settled(delta))
        return [each and reading.settled(each) for each in asked]

    def at(self, term: Term) -> Term:
        """It may have symbols of its own."""
        if self.default.on_gaps:
            raise InputError(
                "an additive answer has no delta, so `at` needs the multiplicative or "
                "two-sided notion"
            )
        owners = {each: self._owner(each) for each in _symbols(term)}
        values = {var(x): self.distances[n] for x, n in owners.items() if n}
        term = replace(term, {x: d for x, d in values.items() if x not in free_variables(d)})
        self._require_unambiguous(_symbols(term), _AT)
        _require_small(term, _symbols(term), _AT)
        if not _symbols(term) and _is_negative(_constant(term, _AT)):
            raise InputError(f"the {_AT} is negative")
        return term

    def claim(self, term: Term) -> Term:
        known = {symbol for symbols in self.symbols.values() for symbol in symbols}
        known |= {symbol for delta in self.deltas.values() for symbol in _symbols(delta)}
        values = {}
        for symbol in [each for each in _symbols(term) if each not in known]:
            if (owner := self._owner(symbol)) is None:
                offered = [*sorted(known), *[f"d_{name}" for name in self.names]]
                hint = suggestion(symbol, offered) or suggestion(f"d_{symbol}", offered)
                raise InputError(f"`{symbol}` in the claim is not the symbol of a distance{hint}")
            values[var(symbol)] = self.distances[owner]
        return replace(term, values) if values else term

    def require_positive_symbols(self) -> None:
        """A SymPy symbol may assume only what follows from being positive."""
        for fact in self.terms.implied:
            if fact.op not in ("gt", "ge", "ne"):
                name = next(part.data[0] for part in subterms(fact) if part.op == "var")
                raise InputError(
                    f"the symbol {name} of a distance may assume only that it is real or positive"
                )


def read_pipeline(
    formula: object,
    notion: object,
    *,
    distances: Named | None = None,
    table: str | PathLike[str] | None = None,
    ranges: Named | None = None,
    notions: Named | None = None,
    deltas: Named | None = None,
    at: object = None,
    claim: object = None,
) -> Pipeline:
    """`formula` is text, a `Source` or a SymPy Boolean. `table` is a file of more distances."""
    chosen = _notion(notion)
    tree, names = read_formula(formula)
    reader = _Reader(names, chosen)
    try:
        with allowance():
            for entry in _entries(notions, "notions"):
                reader.notion(*entry)
            for entry in _entries(distances, "distances"):
                reader.distance(*entry)
            if table is not None:
                reader.table(Path(table))
            for entry in _entries(ranges, "ranges"):
                reader.range(*entry)
            for entry in _entries(deltas, "deltas"):
                reader.delta(*entry)
            bound, target = reader.settle_constants(
                None if claim is None else reader.real(claim, "claim"),
                None if at is None else reader.real(at, _AT),
            )
            classifiers = reader.classifiers()
            claimed = bound and reader.claim(bound)
            target = target and reader.at(target)
            reader.require_positive_symbols()
    except Rejected as error:
        raise InputError(str(error)) from None
    terms = reader.terms
    pipeline = Pipeline(
        tree,
        chosen,
        classifiers,
        claimed,
        terms.symbols,
        tuple(terms.doubtful),
        target,
        bool(reader.deltas),
    )
    if pipeline.asks_delta and claimed is not None:
        raise InputError(
            "a claim is about a distance with no delta; to test a distance here, "
            "give it as `at` and read the delta that it needs"
        )
    return pipeline
