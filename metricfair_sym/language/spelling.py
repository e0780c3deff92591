"""Names and exponents as they are pasted from a paper, and their plain forms."""

from __future__ import annotations

import re
import unicodedata

_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (?:FINAL )?([A-Z]+)")
# Signs that differ only in how they are typed: primes, lowered digits, and the micro sign.
_TYPING = str.maketrans("′’₀₁₂₃₄₅₆₇₈₉µ", "''0123456789μ")
# Unicode has no raised alpha or epsilon, so these Latin letters of the same shape stand in.
_RAISED = str.maketrans("ɑɛ−", "αε-")


def _greek(letter: str) -> str | None:
    """The name of a Greek letter, in whatever typeface."""
    plain = unicodedata.normalize("NFKC", letter)
    if len(plain) > 1 or not (found := _GREEK.fullmatch(unicodedata.name(plain, ""))):
        return None
    word = found[2].lower().replace("lamda", "lambda")
    return word.capitalize() if found[1] == "CAPITAL" else word


def plain_name(name: str) -> str:
    """`α₁` as `alpha1`. A raised letter is left as it is, and so is no part of a valid name."""
    if name.isascii():
        return str(name)  # a token is a subclass of str
    return "".join(
        letter
        if unicodedata.decomposition(letter).startswith("<super>")
        else _greek(letter) or unicodedata.normalize("NFKC", letter)
        for letter in _typed(name)
    )


def _typed(name: str) -> str:
    return unicodedata.normalize("NFC", name).translate(_TYPING)


def lowered(run: str) -> str:
    """A run of raised characters as it would stand on the line: `ⁿ⁺¹` as `n+1`."""
    return unicodedata.normalize("NFKC", run).translate(_RAISED)


def _same_name(first: str, second: str) -> bool:
    """Whether two spellings with one plain form are also one name to a reader.

    A Greek letter is the same as its name. `𝒜` and `A`, or `ϕ` and `φ`, may well be two things.
    """
    first, second = sorted([_typed(first), _typed(second)], key=str.isascii)
    spelled_out = "".join(_greek(letter) or letter for letter in first)
    return second in (first, spelled_out)


class Spellings:
    """How each name of one statement has been spelled."""

    def __init__(self) -> None:
        self._seen: dict[str, set[str]] = {}

    def copy(self) -> Spellings:
        other = Spellings()
        other._seen = {name: set(each) for name, each in self._seen.items()}
        return other

    def rival(self, spelling: str) -> str | None:
        """An earlier spelling of the same plain name, that a reader would take for another."""
        seen = self._seen.get(plain_name(spelling), ())
        return next(
            (e for e in sorted(seen) if e != spelling and not _same_name(e, spelling)), None
        )

    def add(self, spelling: str) -> str | None:
        """Record a spelling. Gives the cause if it cannot be told from another name."""
        if rival := self.rival(spelling):
            return (
                f"`{spelling}` and `{rival}` would both be read as `{plain_name(spelling)}`; "
                "spell one name one way, or rename one of the two"
            )
        self._seen.setdefault(plain_name(spelling), set()).add(str(spelling))
        return None
