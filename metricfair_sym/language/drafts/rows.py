"""The rows of a display, in pieces, without what only lays it out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..latex.remarks import may_qualify
from .tokens import Stream, TexToken, text_of

_RELATION = re.compile(
    r"[=<>≤≥≠⩽⩾≈∈]|\\([lg]eq?|[lg]eqslant|[lg]eqq|[lg]t|neq?|in|notin|approx|sim|simeq|equiv|ll|gg"
    r"|lesssim|gtrsim|propto|coloneqq|triangleq|to|subset(eq)?|n[lg]eq|nless|ngtr)"
)
_CONNECTIVE = re.compile(
    r"\\(iff|implies|impliedby|(Long(right|left|leftright)|Right|Left(right)?)arrow)"
)
_OPERATOR = re.compile(r"[-+*/−]|\\(cdot|times|div|pm|mp)")
_SPACE = re.compile(
    r"\s+|~|\\[,;:!\s]|\\(nonumber|notag|displaystyle|textstyle|qedhere|allowbreak)"
)
_DROPPED = re.compile(r"\\(label|tag|hspace|vspace|[hv]?phantom)")
_TEXT = re.compile(r"\\(text|textrm|textit|textnormal|textup|mbox|hbox|(short)?intertext)")
_WRAPPER = re.compile(r"\\(begin|end)\{(split|aligned|alignedat|gathered|multlined)\}")
_OPENING, _CLOSING = ("(", "[", "\\{", "\\lbrace"), (")", "]", "\\}", "\\rbrace")
_GAPS = ("\\quad", "\\qquad")


class Piece(NamedTuple):
    """A part of a row. Only a `term` is ever inside brackets."""

    kind: str  # term, operator, relation, connective, text, comma, gap, column or row
    tokens: list[TexToken]


def _braced(command: TexToken, group: list[TexToken]) -> list[TexToken]:
    return [command.saying("{"), *group, command.saying("}")]


def has_relation(tokens: Sequence[TexToken]) -> bool:
    return any(_RELATION.fullmatch(each.text.strip()) for each in tokens)


def _pieces(body: Sequence[TexToken]) -> Iterator[Piece]:
    stream, depth, term = Stream(body), 0, list[TexToken]()
    while stream.pending:
        token = stream.pending.pop()
        text, tokens, kind = token.text.strip() or " ", [token], "term"
        if text == "\\," and term and term[-1].text[-1:].isdigit():
            term.append(token)  # it may part the thousands of a number
            continue
        if _SPACE.fullmatch(token.text) or _SPACE.fullmatch(text):
            term.append(token.saying(" "))  # so that `a b` does not become the name `ab`
            continue
        if _DROPPED.fullmatch(text):
            stream.take("*")
            dropped = stream.argument()
            if text == "\\tag" and (has_relation(dropped) or may_qualify(text_of(dropped))):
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
            alone = text != "\\boxed" or has_relation(inside)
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
            if text == "\\begin{array}" and stream.peek() == "\\right":
                tokens += stream.argument()
                if stream.take("."):  # it closes the brace of a list of cases
                    tokens.append(token.saying("."))
                    depth = max(0, depth - 1)
                else:
                    stream.push([tokens.pop()])
        elif text in ("\\stackrel", "\\overset", "\\underset"):
            above, below = stream.argument(), stream.argument()
            tokens += [*_braced(token, above), *_braced(token, below)]
            kind = "relation" if has_relation(below) else kind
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


def rows_of(body: Sequence[TexToken]) -> Iterator[list[Piece]]:
    row: list[Piece] = []
    for piece in _pieces(body):
        if piece.kind == "row":
            yield row
            row = []
        else:
            row.append(piece)
    yield row


def without_layout(pieces: Sequence[Piece]) -> list[Piece]:
    return [each for each in pieces if each.kind not in ("gap", "column")]


def trimmed(pieces: Sequence[Piece]) -> list[Piece]:
    """Without layout, or the punctuation at the end."""
    kept = without_layout(pieces)
    while kept and (kept[-1].kind == "comma" or _is_stop(kept[-1])):
        kept.pop()
    return kept


def _is_stop(piece: Piece) -> bool:
    return text_of(piece.tokens[2:-1] if piece.kind == "text" else piece.tokens) in (".", ",")
