"""What stands to the side of a formula: a remark, a condition or another claim."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..latex.remarks import may_qualify
from .rows import Piece, has_relation, trimmed
from .tokens import TexToken, text_of

_CONDITION = re.compile(
    r"(if|for( all| every| each| any)?|when|whenever|provided( that)?|assuming|[as][so] long as)\b"
)
_UNIVERSAL = re.compile(r"(for (all|every|any)|\\forall)( ,| [a-zA-Z]| \\[a-z]+)+")
ASIDE = re.compile(r"[(\[]? ?\\(text|mbox|eqref|ref|cite|square|qed|blacksquare|ast|star|dagger)")
NUMBERING = re.compile(r"\( ?(\d[\d. ]*|(\*|\\ast|\\star|\\dagger| )+)\)")
_RUN = re.compile(r"\\?[a-zA-Z]+ ?= ?[01] ?,.*(dots|\. ?\. ?\.)")
_CONNECTIVES = {"and": "\\land", "or": "\\lor"}
_MAX_LAYOUT = 50  # gaps and column signs in a row that are looked past


def split_off_side(row: list[Piece]) -> tuple[list[Piece], list[Piece]]:
    """A row's formula, and what stands to the side of it."""
    last, related = "", False
    for at, piece in enumerate(row):
        kinds = [each.kind for each in row[at : at + _MAX_LAYOUT]]
        following = next((kind for kind in kinds if kind not in ("gap", "column")), "")
        if last in ("term", "comma", "text"):
            apart = piece.kind in ("gap", "column") and following in ("term", "text")
            begun = related or row[0].kind != "term" or following == "text"
            words = piece.kind == "text" and related and is_prose(piece)
            if (apart and begun) or words or (related and kinds[:2] == ["column"] * 2):
                return row[:at], row[at:]
        related |= piece.kind == "relation"
        last = last if piece.kind in ("gap", "column") else piece.kind
    return row, []


def is_prose(text: Piece) -> bool:
    """As against a name, such as `\\text{PPV}`."""
    words = "".join(each.text for each in text.tokens[2:-1])
    return bool(re.match(r"\s*(\(|and\b|\S+\s+\S)", words) or may_qualify(words))


def words_of(pieces: Sequence[Piece]) -> list[TexToken]:
    """With `\\text` and its dollars taken off."""
    inner = [p.tokens[2:-1] if p.kind in ("text", "prose") else p.tokens for p in pieces]
    spaced = [t for each in inner if each for t in (*each, each[-1].saying(" "))]
    return [each for each in spaced if each.text not in ("$", "\\(", "\\)")]


def is_universal(words: list[TexToken]) -> bool:
    """`for all x`, which every name that is fixed already is."""
    return bool(_UNIVERSAL.fullmatch(text_of(words).strip("() ,."))) and not has_relation(words)


def is_claim(side: list[Piece]) -> bool:
    """A second column, or an equation that does more than give a name its value."""
    at = next(at for at, each in enumerate(side) if each.kind == "relation")
    left = trimmed(side[:at])
    compound = any(each.kind == "operator" or each.tokens[0].text in ("^", "(") for each in left)
    aligned = bool(left) and side[at - 1].kind == "column"
    return aligned or (compound and text_of(side[at].tokens) == "=")


def condition_in(words: list[TexToken]) -> list[TexToken]:
    """The formula of `if x > 0`, `\\forall x \\in [0, 1]` or `(x > 0)`."""
    kept = [each for each in words if not each.text.isspace()]
    bracketed = kept[0].text == "(" and kept[-1].text == ")"
    bracketed = bracketed and not any(each.text in ("(", ")") for each in kept[1:-1])
    kept = kept[1:-1] if bracketed else kept
    found = _CONDITION.match(" ".join(each.text for each in kept[:3]))
    lead = len(found[0].split()) if found else int(text_of(kept[:1]) == "\\forall")
    formula = [t.saying(_CONNECTIVES.get(t.text, t.text)) for t in kept[lead:]]
    worded = any(each.text.isalpha() and len(each.text) > 1 for each in formula)
    marked = lead or bracketed or _RUN.match(text_of(formula))
    return formula if marked and has_relation(formula) and not worded else []
