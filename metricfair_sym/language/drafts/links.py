"""From the rows of a display to its links. The formulas themselves are not read here."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from .tokens import Stream, Token, text_of

_RELATION = re.compile(
    r"[=<>≤≥≠⩽⩾≈∈]|\\([lg]eq?|[lg]eqslant|[lg]eqq|[lg]t|neq?|in|notin|approx|sim|simeq|equiv|ll|gg"
    r"|lesssim|gtrsim|propto|coloneqq|triangleq|to|subset(eq)?|n[lg]eq|nless|ngtr)"
)
_CONNECTIVE = re.compile(
    r"\\(iff|implies|impliedby|(Long(right|left|leftright)|Right|Left(right)?)arrow)"
)
_LOGIC = re.compile(r"\\(forall|exists|land|lor|wedge|vee|neg|lnot)")
_OPERATOR = re.compile(r"[-+*/−]|\\(cdot|times|div|pm|mp)")
_SPACE = re.compile(
    r"\s+|~|\\[,;:!\s]|\\(nonumber|notag|displaystyle|textstyle|qedhere|allowbreak)"
)
_DROPPED = re.compile(r"\\(label|tag|hspace|vspace|[hv]?phantom)")
_TEXT = re.compile(r"\\(text|textrm|textit|textnormal|textup|mbox|hbox|(short)?intertext)")
_WRAPPER = re.compile(r"\\(begin|end)\{(split|aligned|alignedat|gathered|multlined)\}")
_REASON = re.compile(r"(by|since|because|as|using|from)\b", re.IGNORECASE)
_CONDITION = re.compile(r"(if|for all|for every|for any|for|when|whenever|provided( that)?)\b")
_UNIVERSAL = re.compile(r"(for (all|every|any)|\\forall)( ,| [a-zA-Z]| \\[a-z]+)+")
_ASIDE = re.compile(r"[(\[]? ?\\(text|mbox|eqref|ref|cite|square|qed|blacksquare|ast|star|dagger)")
_QUALIFIER = re.compile(
    r"\b(iff?|for|when(ever)?|where|with|provided|unless|only|otherwise|assum\w*|suppos\w*|given"
    r"|not|or|except|almost|a\.s|a\.e|w\.h\.p|w\.p|on|in|at|case|mod|up to|s\.t|such|subject"
    r"|positive|negative|nonnegative|nonzero|large|small|even|odd|false)\b|\\(forall|exists)",
    re.IGNORECASE,
)
_OPENING, _CLOSING = ("(", "[", "\\{", "\\lbrace"), (")", "]", "\\}", "\\rbrace")
_MAX_LAYOUT = 50  # gaps and column signs in a row that are looked past
_GAPS = ("\\quad", "\\qquad")


class Piece(NamedTuple):
    """A part of a row. Only a `term` is ever inside brackets."""

    kind: str  # term, operator, relation, connective, text, comma, gap, column or row
    tokens: list[Token]


class Link(NamedTuple):
    at: Token
    tokens: list[Token]
    condition: list[Token]
    remark: str  # beside it, and not part of what is checked


@dataclass
class _Chain:
    pieces: list[Piece] = field(default_factory=list)
    condition: list[Token] = field(default_factory=list)
    remarks: dict[Token, str] = field(default_factory=dict)  # by the relation that they follow
    rows: int = 0


def _flat(pieces: Sequence[Piece]) -> list[Token]:
    return [token for piece in pieces for token in piece.tokens]


def _braced(command: Token, group: list[Token]) -> list[Token]:
    return [command.saying("{"), *group, command.saying("}")]


def _has_relation(tokens: Sequence[Token]) -> bool:
    return any(_RELATION.fullmatch(each.text.strip()) for each in tokens)


def _pieces(body: Sequence[Token]) -> Iterator[Piece]:
    stream, depth, term = Stream(body), 0, list[Token]()
    while stream.pending:
        token = stream.pending.pop()
        text, tokens, kind = token.text.strip() or " ", [token], "term"
        if _SPACE.fullmatch(token.text) or _SPACE.fullmatch(text):
            term.append(token.saying(" "))  # so that `a b` does not become the name `ab`
            continue
        if _DROPPED.fullmatch(text):
            stream.take("*")
            dropped = stream.argument()
            if text == "\\tag" and _has_relation(dropped):
                yield Piece("gap", tokens)
                yield Piece("text", [token.saying("\\text"), *_braced(token, dropped)])
            continue
        if _WRAPPER.fullmatch(text):
            if text.startswith("\\begin"):
                if re.match(r"\[[tbc]\]", text_of(stream.pending[:-4:-1])):
                    stream.option()
                _ = "alignedat" in text and stream.argument()
            continue
        if text in ("\\lefteqn", "\\shoveleft", "\\shoveright", "\\boxed") and not depth:
            inside = stream.argument()
            alone = text != "\\boxed" or _has_relation(inside)
            stream.push(inside if alone else [token.saying("("), *inside, token.saying(")")])
            continue
        if text == "\\MoveEqLeft":
            stream.option()
            continue
        if text == "{":
            group = stream.until("}")
            if not text_of(group) and stream.peek() not in ("^", "_"):
                continue
            tokens = _braced(token, group)
            kind = "relation" if _RELATION.fullmatch(text_of(group)) else kind
        elif text.startswith("\\begin{"):
            closing = text.replace("begin", "end", 1)
            tokens += [*stream.until(closing), token.saying(closing)]
        elif text in ("\\stackrel", "\\overset", "\\underset"):
            above, below = stream.argument(), stream.argument()
            tokens += [*_braced(token, above), *_braced(token, below)]
            kind = "relation" if _has_relation(below) else kind
        elif text in ("\\not", ":") and _RELATION.fullmatch(stream.peek()):
            tokens, kind = [token, *stream.argument()], "relation"
        elif text in ("\\left", "\\right") and stream.take("."):
            tokens.append(token.saying("."))
        elif text in ("^", "_") and stream.peek() != "{":
            tokens += stream.argument()
        elif text in ("\\\\", "\\cr"):
            stream.take("*")
            if stream.pending and stream.pending[-1].text == "[":
                space = stream.option() or []
                if not re.fullmatch(r"[-+\d. ]*([a-z]{2}|\\[a-zA-Z]+)", text_of(space)):
                    raise token.error("`\\\\[` starts a length; put `{}` before a bracket")
            kind = "row"
        elif _TEXT.fullmatch(text):
            tokens, kind = [token, *_braced(token, stream.argument())], "text"
            if "intertext" in text:
                yield from (Piece("prose", tokens), Piece("row", [token]))
                continue
        else:
            depth = max(0, depth + (text in _OPENING) - (text in _CLOSING))
            kinds = {"&": "column", ",": "comma", ";": "comma"} | dict.fromkeys(_GAPS, "gap")
            patterns = {"relation": _RELATION, "connective": _CONNECTIVE, "operator": _OPERATOR}
            kind = next(
                (k for k, p in patterns.items() if p.fullmatch(text)), kinds.get(text, kind)
            )
        if not (depth and kind in ("row", "column", "gap")):
            term = tokens if depth or kind == "term" else []
            yield Piece("term" if depth else kind, tokens)


def _rows(body: Sequence[Token]) -> Iterator[list[Piece]]:
    row: list[Piece] = []
    for piece in _pieces(body):
        if piece.kind == "row":
            yield row
            row = []
        else:
            row.append(piece)
    yield row


def _trimmed(pieces: Sequence[Piece]) -> list[Piece]:
    """Without layout, or the punctuation at the end."""
    kept = [each for each in pieces if each.kind not in ("gap", "column")]
    while kept and (kept[-1].kind == "comma" or _is_stop(kept[-1])):
        kept.pop()
    return kept


def _is_stop(piece: Piece) -> bool:
    return text_of(piece.tokens[2:-1] if piece.kind == "text" else piece.tokens) in (".", ",")


def _cut(row: list[Piece]) -> tuple[list[Piece], list[Piece]]:
    """A row's formula, and what stands to the side of it."""
    last, related = "", False
    for at, piece in enumerate(row):
        kinds = [each.kind for each in row[at : at + _MAX_LAYOUT]]
        following = next((kind for kind in kinds if kind not in ("gap", "column")), "")
        if last in ("term", "comma", "text"):
            apart = piece.kind in ("gap", "column") and following in ("term", "text")
            begun = related or row[0].kind != "term" or following == "text"
            words = piece.kind == "text" and related and _is_prose(piece)
            if (apart and begun) or words or (related and kinds[:2] == ["column"] * 2):
                return row[:at], row[at:]
        related |= piece.kind == "relation"
        last = last if piece.kind in ("gap", "column") else piece.kind
    return row, []


def _is_prose(text: Piece) -> bool:
    """As against a name, such as `\\text{PPV}`."""
    words = "".join(each.text for each in text.tokens[2:-1])
    return bool(re.match(r"\s*(\(|and\b|\S+\s+\S)", words) or _QUALIFIER.search(words))


def _words(pieces: Sequence[Piece]) -> list[Token]:
    """With `\\text` and its dollars taken off."""
    inner = [p.tokens[2:-1] if p.kind in ("text", "prose") else p.tokens for p in pieces]
    spaced = [t for each in inner if each for t in (*each, each[-1].saying(" "))]
    return [each for each in spaced if each.text not in ("$", "\\(", "\\)")]


class _Display:
    def __init__(self) -> None:
        self.chains: list[_Chain] = []
        self._columns = False  # some row holds two claims

    def add(self, row: list[Piece]) -> None:
        for prose in (each for each in row if each.kind == "prose"):
            self._prose(prose)
        formula, side = _cut([each for each in row if each.kind != "prose"])
        pieces = _trimmed(formula)
        if pieces and self.chains and all(p.kind == "text" and _is_prose(p) for p in pieces):
            pieces, side = [], row
        if pieces:
            if not self._continues(pieces):
                self.chains.append(_Chain())
            elif self._columns:
                raise pieces[0].tokens[0].error("this may continue either of the claims above it")
            self.chains[-1].pieces += pieces
            self.chains[-1].rows += 1
        if _trimmed(side):
            self._side(side)

    def _continues(self, row: list[Piece]) -> bool:
        if not self.chains:
            return False
        above, first = self.chains[-1].pieces, row[0]
        if above[-1].kind not in ("term", "text") or first.kind in ("relation", "connective"):
            return True
        complete = [any(p.kind == "relation" for p in each) for each in (above, row)]
        if first.kind == "operator":
            if all(complete) and text_of(first.tokens) in ("-", "+", "−"):
                cause = "this row may continue the one above or start a claim of its own"
                raise first.tokens[0].error(f"{cause}; end that row with the sign, or use brackets")
            return True
        if not complete[0]:
            raise first.tokens[0].error("no sign joins this row to the one above")
        return False

    def _prose(self, prose: Piece) -> None:
        said = text_of(_words([prose]))
        if _CONDITION.search(said.lower()) and _has_relation(prose.tokens):
            self._refuse(prose.tokens[0], said)

    def _side(self, side: list[Piece]) -> None:
        pieces, chain = _trimmed(side), self.chains[-1]
        at, words = pieces[0].tokens[0], _words(pieces)
        bare = pieces[0].kind != "text"
        said = text_of(words).strip("()[] ,.")
        relations = [text_of(each.tokens) for each in pieces if each.kind == "relation"]
        if not bare and text_of(_words(pieces[:1])).strip(", ") == "and":
            self._next_claim(side[side.index(pieces[0]) + 1 :])
        elif (
            _REASON.match(said)
            and not re.search(r"\b(if|when|provided|unless|for)\b.*[<>=\\]", said)
        ) or (_UNIVERSAL.fullmatch(said) and not _has_relation(words)):
            self._remark(chain, said)
        elif not _has_relation(words) and not _QUALIFIER.search(said):
            signed = any(each.kind == "operator" for each in pieces)
            if signed or (bare and not _ASIDE.match(text_of(_flat(pieces)))):
                raise at.error(
                    "this may be a factor or a remark; join it with a sign, or use `\\text`"
                )
            self._remark(chain, said)
        elif condition := _condition(words):
            chain.condition += [*([at.saying(",")] if chain.condition else []), *condition]
        elif bare and relations and _is_claim(side):
            self._next_claim(side[side.index(pieces[0]) :])
        else:
            self._refuse(at, said)

    def _next_claim(self, row: list[Piece]) -> None:
        formula, side = _cut(row)
        if pieces := _trimmed(formula):
            self._columns = True
            self.chains.append(_Chain(pieces, rows=1))
        if _trimmed(side):
            self._side(side)
            if self.chains[-1].condition:
                raise self.chains[-1].condition[0].error("this condition may be on either claim")

    @staticmethod
    def _remark(chain: _Chain, said: str) -> None:
        for relation in [each for each in chain.pieces if each.kind == "relation"][-1:]:
            chain.remarks[relation.tokens[0]] = said

    @staticmethod
    def _refuse(at: Token, said: str) -> None:
        raise at.error(
            f"`{said}` may be a condition, a claim or a reason; start it with "
            "`\\text{if}`, `\\text{and}` or `\\text{since}`"
        )


def _is_claim(side: list[Piece]) -> bool:
    """A second column, or an equation that does more than give a name its value."""
    at = next(at for at, each in enumerate(side) if each.kind == "relation")
    left = _trimmed(side[:at])
    compound = any(each.kind == "operator" or each.tokens[0].text in ("^", "(") for each in left)
    aligned = bool(left) and side[at - 1].kind == "column"
    return aligned or (compound and text_of(side[at].tokens) == "=")


def _condition(words: list[Token]) -> list[Token]:
    """The formula of `if x > 0`, `\\forall x \\in [0, 1]` or `(x > 0)`."""
    kept = [each for each in words if not each.text.isspace()]
    bracketed = kept[0].text == "(" and kept[-1].text == ")"
    bracketed = bracketed and not any(each.text in ("(", ")") for each in kept[1:-1])
    kept = kept[1:-1] if bracketed else kept
    found = _CONDITION.match(" ".join(each.text for each in kept[:2]))
    lead = len(found[0].split()) if found else int(text_of(kept[:1]) == "\\forall")
    formula = kept[lead:]
    worded = any(each.text.isalpha() and len(each.text) > 1 for each in formula)
    return formula if (lead or bracketed) and _has_relation(formula) and not worded else []


def _split(pieces: list[Piece], kind: str) -> Iterator[tuple[Token, list[Piece]]]:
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
        yield Link(at, _rejoined(_flat(part)), chain.condition, chain.remarks.get(at, ""))


def _rejoined(tokens: list[Token]) -> list[Token]:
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


def links_of(opening: Token, body: Sequence[Token]) -> list[Link]:
    stream, display = Stream(body), _Display()
    if re.search("alignat|IEEE", opening.text):
        stream.argument()  # the columns
    for row in _rows(stream.pending[::-1]):
        display.add(row)
    if not display.chains:
        raise opening.error("this display is empty")
    alone = len(display.chains) == 1
    return [link for chain in display.chains for link in _chain_links(chain, alone=alone)]
