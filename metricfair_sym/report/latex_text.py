"""Users' text, as LaTeX that prints it."""

from __future__ import annotations

import re
import unicodedata

from ..errors import printable

_MAX_WORD = 30  # a longer word may be broken anywhere
_MAX_TEXT = 2000

_SYMBOLS = {
    **{each: "\\" + each for each in "#$%&{}_"},
    **{each: f"{{{each}}}" for each in "[]"},
    **{each: rf"\texttt{{\char{ord(each)}}}" for each in '"\\^~'},
    **{each: rf"\ensuremath{{{each}}}" for each in "<>|"},
    "`": "{`}", "\n": r"\newline{}", "…": r"\dots{}",
    "–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''",
    **{
        sign: rf"\ensuremath{{\{name}}}"
        for sign, name in zip("≤≥≠·×→∞∈", "le ge ne cdot times to infty in".split(), strict=True)
    },
    "−": "$-$", "ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "æ": r"\ae{}",
}  # fmt: skip
_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_ACCENTS = dict(zip(_MARKS, "`'^~=u.\"rHvc", strict=True))
_GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
        "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega".split(),
        strict=True,
    )
)


def _character(character: str) -> str:
    """In ASCII, with a code point for what pdflatex's own fonts lack."""
    if character in _SYMBOLS or character.isascii():
        return _SYMBOLS.get(character, character)
    if character in _GREEK:
        return rf"\ensuremath{{\{_GREEK[character]}}}"
    parts = unicodedata.normalize("NFD", character)
    if parts[0].isascii() and parts[0].isalpha() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"


def text(words: str) -> str:
    """Any text, as LaTeX that prints it and does nothing else."""
    shown = printable(words if len(words) <= _MAX_TEXT else words[:_MAX_TEXT] + "…")
    return " ".join(
        (r"\allowbreak{}" if len(word) > _MAX_WORD else "").join(map(_character, word))
        for word in shown.split(" ")
    )


def code(words: str) -> str:
    return rf"\texttt{{{text(words)}}}"


def message(words: str) -> str:
    """Text in which names may be set off by backquotes."""
    parts = re.split("`([^`]+)`", words)
    return "".join(code(part) if at % 2 else text(part) for at, part in enumerate(parts))
