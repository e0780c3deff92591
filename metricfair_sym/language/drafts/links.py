"""From the rows of a display to its links. The formulas themselves are not read here."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from ..latex.remarks import has_proviso, is_reason, may_qualify
from .asides import (
    ASIDE,
    NUMBERING,
    condition_in,
    is_claim,
    is_prose,
    is_universal,
    split_off_side,
    words_of,
)
from .rows import Piece, has_relation, rows_of, trimmed, without_layout
from .tokens import Stream, TexToken, text_of

_LOGIC = re.compile(r"\\(forall|exists|land|lor|wedge|vee|neg|lnot)")


class Link(NamedTuple):
    at: TexToken
    tokens: list[TexToken]
    remark: str  # beside it, and not part of what is checked


@dataclass
class _Chain:
    pieces: list[Piece] = field(default_factory=list)
    condition: list[TexToken] = field(default_factory=list)
    remarks: dict[TexToken, str] = field(default_factory=dict)  # by the relation that they follow
    rows: int = 0


def _flat(pieces: Sequence[Piece]) -> list[TexToken]:
    return [token for piece in pieces for token in piece.tokens]


class _Display:
    def __init__(self) -> None:
        self.chains: list[_Chain] = []
        self._columns = False  # some row holds two claims
        self._stopped = False  # the row above ends in punctuation

    def add(self, row: list[Piece]) -> None:
        for prose in (each for each in row if each.kind == "prose"):
            self._prose(prose)
        formula, side = split_off_side([each for each in row if each.kind != "prose"])
        pieces = trimmed(formula)
        if pieces and self.chains and all(p.kind == "text" and is_prose(p) for p in pieces):
            pieces, side = [], row
        if pieces:
            if not self._continues(pieces, formula):
                self.chains.append(_Chain())
            elif self._columns:
                raise pieces[0].tokens[0].error("this may continue either of the claims above it")
            self.chains[-1].pieces += pieces
            self.chains[-1].rows += 1
            self._stopped = trimmed(formula)[-1] is not without_layout(formula)[-1]
        if trimmed(side):
            self._side(side)

    def _continues(self, row: list[Piece], laid_out: list[Piece]) -> bool:
        if not self.chains:
            return False
        above, first = self.chains[-1].pieces, row[0]
        if above[-1].kind not in ("term", "text") or first.kind in ("relation", "connective"):
            return True
        complete = [any(p.kind == "relation" for p in each) for each in (above, row)]
        if first.kind == "operator":
            kinds = [each.kind for each in laid_out]
            indented = "gap" in kinds[: kinds.index("operator")]
            if all(complete) and not indented and text_of(first.tokens) in ("-", "+", "−"):
                aligned = kinds[0] == "operator" and kinds[kinds.index("relation") - 1] == "column"
                if aligned or self._stopped:
                    return False
                cause = "this row may continue the one above or start a claim of its own"
                raise first.tokens[0].error(f"{cause}; end that row with the sign, or use brackets")
            return True
        if not complete[0]:
            raise first.tokens[0].error("no sign joins this row to the one above")
        return False

    def _prose(self, prose: Piece) -> None:
        said = text_of(words_of([prose]))
        if has_proviso(said) and any(each.text in ("$", "\\(") for each in prose.tokens):
            self._refuse(prose.tokens[0], said)

    def _side(self, side: list[Piece]) -> None:
        pieces, chain = trimmed(side), self.chains[-1]
        at, words = pieces[0].tokens[0], words_of(pieces)
        bare = pieces[0].kind != "text"
        said = text_of(words).strip("()[] ,.")
        relations = [text_of(each.tokens) for each in pieces if each.kind == "relation"]
        if NUMBERING.fullmatch(text_of(_flat(pieces))):
            return
        if not bare and text_of(words_of(pieces[:1])).strip(", ") == "and":
            self._next_claim(side[side.index(pieces[0]) + 1 :])
        elif is_reason(said) or is_universal(words):
            self._remark(chain, said)
        elif not has_relation(words) and not may_qualify(said):
            signed = any(each.kind == "operator" for each in pieces)
            if pieces[0].kind == "text" and re.match(
                r"\\text\w*\{[( ]*\$", text_of(pieces[0].tokens)
            ):
                self._refuse(at, said)  # it says something of a name, as in `($f$ convex)`
            if signed or (bare and not ASIDE.match(text_of(_flat(pieces)))):
                raise at.error(
                    "this may be a factor or a remark; join it with a sign, or use `\\text`"
                )
            self._remark(chain, said)
        elif condition := condition_in(words):
            chain.condition += [*([at.saying("\\land")] if chain.condition else []), *condition]
        elif bare and relations and is_claim(side):
            self._next_claim(side[side.index(pieces[0]) :])
        else:
            self._refuse(at, said)

    def _next_claim(self, row: list[Piece]) -> None:
        formula, side = split_off_side(row)
        if pieces := trimmed(formula):
            self._columns = True
            self.chains.append(_Chain(pieces, rows=1))
        if trimmed(side):
            self._side(side)
            if self.chains[-1].condition:
                raise self.chains[-1].condition[0].error("this condition may be on either claim")

    @staticmethod
    def _remark(chain: _Chain, said: str) -> None:
        for relation in [each for each in chain.pieces if each.kind == "relation"][-1:]:
            chain.remarks[relation.tokens[0]] = said

    @staticmethod
    def _refuse(at: TexToken, said: str) -> None:
        raise at.error(
            f"`{said}` may be a condition, a claim or a reason; start it with "
            "`\\text{if}`, `\\text{and}` or `\\text{since}`"
        )


def _split(pieces: list[Piece], kind: str) -> Iterator[tuple[TexToken, list[Piece]]]:
    """Each sign of that kind, with the pieces from the sign before it to the sign after."""
    signs = [at for at, each in enumerate(pieces) if each.kind == kind]
    ends = [-1, *signs, len(pieces)]
    for before, after in pairwise(ends):
        if after - before == 1:
            sign = pieces[min(after, len(pieces) - 1)].tokens
            raise sign[0].error(f"`{text_of(sign)}` needs a formula on each side")
    for before, at, after in zip(ends, signs, ends[2:], strict=False):
        yield pieces[at].tokens[0], pieces[before + 1 : after]


def _chain_links(chain: _Chain, *, alone: bool) -> Iterator[Link]:
    pieces, kinds = chain.pieces, [each.kind for each in chain.pieces]
    first = pieces[0].tokens[0]
    if chain.condition and (chain.rows > 1 or not alone):
        cause = "this condition may be on its row or on the whole display"
        raise chain.condition[0].error(f"{cause}; give it to `assume`, and write `\\text{{since}}`")
    if "connective" in kinds:
        if not alone:
            raise first.error("it is unclear which rows the implication joins")
        parts = list(_split(pieces, "connective"))
    elif any(_LOGIC.fullmatch(each.tokens[0].text) for each in pieces):
        parts = [(first, pieces)]
    elif "relation" not in kinds:
        raise first.error("this has no relation, and so claims nothing")
    elif "comma" in kinds and kinds.count("relation") > 1:
        cause = "this comma may part two claims or list names; write `\\quad\\text{and}\\quad`"
        raise pieces[kinds.index("comma")].tokens[0].error(cause)
    else:
        parts = list(_split(pieces, "relation"))
    for at, part in parts:
        condition = [at.saying(" \\text{wherever} "), *chain.condition] if chain.condition else []
        yield Link(at, _rejoined(_flat(part)) + condition, chain.remarks.get(at, ""))


def _rejoined(tokens: list[TexToken]) -> list[TexToken]:
    """Without the `\\right.` and `\\left.` that carry a bracket over the end of a row."""
    empty = [
        at
        for at, (a, b) in enumerate(pairwise(tokens))
        if a.text + b.text in ("\\left.", "\\right.")
    ]
    pairs = [
        (a, b)
        for a, b in pairwise(empty)
        if (tokens[a].text, tokens[b].text) == ("\\right", "\\left")
    ]
    dropped = {at + more for pair in pairs for at in pair for more in (0, 1)}
    return [each for at, each in enumerate(tokens) if at not in dropped]


def links_of(opening: TexToken, body: Sequence[TexToken]) -> list[Link]:
    stream, display = Stream(body), _Display()
    if re.search("alignat|IEEE", opening.text):
        stream.argument()  # the columns
    for row in rows_of(stream.pending[::-1]):
        display.add(row)
    if not display.chains:
        raise opening.error("this display is empty")
    alone = len(display.chains) == 1
    return [link for chain in display.chains for link in _chain_links(chain, alone=alone)]
