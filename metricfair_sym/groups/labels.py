"""Columns read as labels, and which spellings of a label are one value."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from decimal import Decimal
from operator import getitem
from typing import NamedTuple

from ..errors import InputError
from ..files.tables import Table, plain_key, shielded
from .cells import is_missing, refuse_missing

_NUMBER = re.compile(r"-?[0-9]{1,30}(?:\.[0-9]{1,30})?")
_LETTERS = re.compile(r"[^\W\d_]+")
_REPEATED = re.compile(r"(?:(.)\1+)+")
_NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_TYPED = str.maketrans("−‐‑–—‘’“”", "-----''\"\"")  # what autocorrection makes of these marks
# A column of just these holds no codes, short as they are.
_ABBREVIATIONS = ({"f", "m"}, {"n", "y"})
_SHORT_WORDS = {"no", "or", "of", "to", "in"}


class Labels(NamedTuple):
    """Each row's label, the labels in order, and the spellings that were taken as one."""

    of_rows: list[str]
    ordered: list[str]
    merged: list[list[str]]


def exact_key(cell: str) -> str:
    """Equal for texts that look the same."""
    return " ".join(unicodedata.normalize("NFC", cell).split())


def loose_key(cell: str) -> tuple[bool, Decimal, str]:
    """Equal for `1.1` and `1.10`, and for `Aa` and `aa.`. Numbers sort first, by value."""
    text = plain_key(unicodedata.normalize("NFKC", cell)).translate(_TYPED).removesuffix(".")
    return (False, Decimal(text), "") if _NUMBER.fullmatch(text) else (True, Decimal(0), text)


def _fold_word(found: re.Match[str]) -> str:
    """Letter case means nothing in a word, but may in a code such as `Aa`, `AABBCC` or `mRNA`."""
    word, folded = found[0], found[0].casefold()
    usual = word.islower() or word.isupper() or word.istitle()
    long = len(folded) > 2 and not _REPEATED.fullmatch(folded)
    return folded if usual and (long or folded in _SHORT_WORDS) else word


def _safe_key(cell: str) -> str:
    """Equal only for spellings that nobody would give to two values, such as `1` and `1.0`."""
    text = exact_key(cell).translate(_NARROW | _TYPED).removesuffix(".")
    return _LETTERS.sub(_fold_word, re.sub(r"^(-?[0-9]+)\.00?$", r"\1", text))


def _classes(cells: Iterable[str], key: Callable[[str], Hashable]) -> list[list[str]]:
    classes: dict[Hashable, list[str]] = {}
    for cell in cells:
        classes.setdefault(key(cell), []).append(cell)
    return list(classes.values())


def read_labels(table: Table, column: str, policy: str | None) -> Labels:
    """A label that is spelled in several ways goes by its commonest spelling.

    `policy` is `exact` or `merge`. With none, spellings that may be two values are an error.
    """
    if policy not in (None, "exact", "merge"):
        raise InputError(f"the choice for labels is `exact` or `merge`, not `{policy}`")
    cells = table.texts(column)
    counts = Counter(cells)
    for cell in filter(is_missing, counts):
        hint = "; if that is a name, spell it another way" * cell.isalpha()
        refuse_missing(table, column, cell, hint)
    point = r"\1.\2" if table.delimiter == ";" else r"\1,\2"
    texts = {cell: re.sub(r"^(-?\d+),(\d+)$", point, cell) for cell in counts}
    keys = {cell: loose_key(text) for cell, text in texts.items()}
    kinds = _classes(counts, exact_key if policy == "exact" else keys.__getitem__)
    if policy is None and {text for _, _, text in keys.values()} not in _ABBREVIATIONS:
        for kind in kinds:
            first, *others = (each[0] for each in _classes(kind, lambda c: _safe_key(texts[c])))
            if others:
                cause = (
                    f"`{first}` and `{others[0]}` may be one value or two; keep them apart "
                    "with `--labels exact`, or take them as one with `--labels merge`"
                )
                raise table.first_error(column, others[0], cause)
    kinds = [sorted(kind, key=lambda cell: (-counts[cell], cell)) for kind in kinds]
    kinds.sort(key=lambda kind: (keys[kind[0]], kind[0]))
    names = {cell: kind[0] for kind in kinds for cell in kind}
    merged = [kind for kind in kinds if len(kind) > 1]
    return Labels([names[cell] for cell in cells], [kind[0] for kind in kinds], merged)


def quoted(name: str) -> str:
    """Between backquotes, and as in Markdown between more of them than it has in a row."""
    fence = "`" + max(re.findall("`+", name), default="")
    return f"{fence} {name} {fence}" if fence[1:] else f"`{name}`"


def _joined(parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else " & ".join(shielded(part, "&") for part in parts)


def intersections(columns: dict[str, Labels]) -> tuple[Labels, dict[str, dict[str, str]]]:
    """A label for each combination that some row has, and that label's value in each column."""
    rows = list(zip(*(each.of_rows for each in columns.values()), strict=True))
    ranks = [{label: at for at, label in enumerate(each.ordered)} for each in columns.values()]
    ordered = sorted(set(rows), key=lambda parts: list(map(getitem, ranks, parts)))
    names = {parts: _joined(parts) for parts in ordered}
    values = {name: dict(zip(columns, parts, strict=True)) for parts, name in names.items()}
    return Labels([names[parts] for parts in rows], list(values), []), values
