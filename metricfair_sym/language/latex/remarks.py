"""Whether words beside a formula only give a reason, or may limit what it claims."""

from __future__ import annotations

import re

_REASON = re.compile(r"\W*(by|since|because|as(?! (long|soon))|using|from)\b", re.IGNORECASE)
_PROVISO = re.compile(
    r"\b(if|when(ever)?|provided|unless|assum(e|ing)|suppos(e|ing)|long as|once|onwards?"
    r"|grows|tends|up to|with (high )?probability)\b"
    r"|\b(for|where)\b.*([<>=\\]|large|small|positive|negative)"
    r"|\bas\b.*\\(to|(long)?rightarrow|downarrow|uparrow)\b|\bon\W*$",
    re.IGNORECASE,
)
_QUALIFIER = re.compile(
    r"\b(iff|for|where|with|while|under|only|otherwise|else|assum\w*|suppos\w*|given|not|never|or"
    r"|except|almost|a\.[se]|w\.\w|whp|on|in|at|case|mod|modulo|s\.t|such|subject|soon as"
    r"|all|every|each|any|some|eventually|asymptotically|approx\w*|roughly|times|plus|minus"
    r"|integers?|whole|natural|real|fixed|(non)?(positive|negative|zero)|even|odd|false|fails)\b"
    r"|(?<!\\)\b(large|small)\b|\\(forall|exists)",
    re.IGNORECASE,
)
_OTHER_SENSE = re.compile(r"(\\\w+\b|[{} ])*(d|D|law|dist\w*|[pP])[.{} ]*")


def has_proviso(words: str) -> bool:
    return bool(_PROVISO.search(words))


def is_reason(words: str) -> bool:
    """Such as `by Jensen`, but not `by Jensen, if x > 0` or `as n grows`."""
    return bool(_REASON.match(words)) and not has_proviso(words)


def may_qualify(words: str) -> bool:
    return not is_reason(words) and (has_proviso(words) or bool(_QUALIFIER.search(words)))


def changes_relation(note: str) -> bool:
    """Whether the note above a relation makes it another, such as equality in distribution."""
    return (
        bool(_OTHER_SENSE.fullmatch(note))
        or has_proviso(note)
        or bool(re.search(r"w\.h\.p|\\to\b", note))
    )
