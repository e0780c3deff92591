r"""Letters with their fonts, accents, subscripts and primes, as names: `\hat p_1` is `p_hat_1`.

A letter is spelled in Unicode, so that two typefaces of one letter can be told apart.
"""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass, field

from .cursor import Cursor
from .tokens import END, UPRIGHT, Sign

_LOWER = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "varsigma sigma tau upsilon varphi chi psi omega epsilon phi vartheta varrho varpi varkappa ell"
)
_UPPER = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
LETTERS = {
    f"\\{name}": letter
    for name, letter in zip(
        f"{_LOWER} {_UPPER}".split(), "αβγδεζηθικλμνξοπρςστυφχψωϵϕϑϱϖϰℓΓΔΘΛΞΠΣΥΦΨΩ", strict=True
    )
}
_ACCENTS = {
    r"\hat": "hat",
    r"\widehat": "hat",
    r"\bar": "bar",
    r"\overline": "bar",
    r"\tilde": "tilde",
    r"\widetilde": "tilde",
    r"\check": "check",
    r"\underline": "under",
}
_FONTS = {
    r"\mathcal": "BOLD SCRIPT",  # the one script alphabet of Unicode that has no gaps
    r"\mathfrak": "BOLD FRAKTUR",
    r"\mathbf": "BOLD",
    r"\boldsymbol": "BOLD ITALIC",
    r"\bm": "BOLD ITALIC",
}
_MARKS = {r"\prime": "'", "'": "'", r"\cdot": "_star", r"\star": "_star"}
_MARKS |= {"+": "_plus", "-": "_minus"}


def letter(sign: Sign) -> str | None:
    if sign.text == UPRIGHT:
        return sign.words
    is_letter = len(sign.text) == 1 and unicodedata.category(sign.text) in ("Ll", "Lu")
    return sign.text if is_letter else LETTERS.get(sign.text)


def is_digit(sign: Sign) -> bool:
    return len(sign.text) == 1 and sign.text in "0123456789"


def starts_name(sign: Sign) -> bool:
    return bool(letter(sign)) or sign.text in _ACCENTS or sign.text in _FONTS


@dataclass
class Symbol:
    """A letter and what is attached to it. Its scripts are given by where they start."""

    stem: str
    primes: str = ""
    subscript: list[Sign] = field(default_factory=list)
    below: int | None = None
    above: int | None = None

    @property
    def head(self) -> str:
        return self.stem + self.primes

    @property
    def whole(self) -> str | None:
        """The name of which the subscript is a part, if it can be one."""
        parts = [_label(each) for each in self.subscript if each.text not in "{}"]
        if not all(parts):
            return None
        return self.stem + "_" * bool(parts) + "".join(parts) + self.primes


def _label(sign: Sign) -> str:
    if is_digit(sign) or sign.text in (",", "_"):
        return sign.text.replace(",", "_")
    return letter(sign) or (sign.text[1:] if sign.text in (r"\max", r"\min") else "")


class Names(Cursor):
    def symbol(self, *, scripts: bool = True) -> Symbol:
        with self.nested():
            symbol = self._stem()
        while scripts:
            if self.accept("'"):
                symbol.primes += "'"
            elif symbol.below is None and self.accept("_"):
                symbol.below, symbol.subscript = self.at, self.skip_argument()
            elif symbol.above is None and self.accept("^"):
                start, marks = self.at, [_MARKS.get(each.text, "") for each in self.skip_argument()]
                if self.last.text in ("+", "-") and (starts_name(self.next) or is_digit(self.next)):
                    raise self.refusal(self.last, "only this sign is raised; write `^{...}`")
                if marks and all(marks):
                    symbol.primes += "'" * marks.count("'")
                    symbol.stem += "".join(marks).replace("'", "")
                else:
                    symbol.above = start
            else:
                break
        return symbol

    def _stem(self) -> Symbol:
        if not starts_name(self.next):
            raise self.unexpected("a name")
        if found := letter(sign := self.take()):
            return Symbol(found)
        symbol = self.symbol(scripts=(braced := self.accept("{")))
        if symbol.above is not None or (braced and not self.accept("}")):
            raise self.refusal(sign, f"`{sign.written}` is read only on one letter, as a name")
        if sign.text in _ACCENTS:
            symbol.stem += f"_{_ACCENTS[sign.text]}"
            return symbol
        described = unicodedata.name(symbol.stem[0]).split()
        try:
            styled = f"MATHEMATICAL {_FONTS[sign.text]} {described[1]} {described[-1]}"
            symbol.stem = unicodedata.lookup(styled) + symbol.stem[1:]
        except KeyError:
            raise self.refusal(sign, f"`{sign.written}` is not read on this letter") from None
        return symbol

    def name(self) -> str:
        """A name that is being introduced."""
        first, symbol = self.next, self.symbol()
        if symbol.whole is None or symbol.above is not None:
            raise self.refusal(first, f"`{self.since(first)}` is not a name")
        return symbol.whole

    def only_name(self) -> str:
        name = self.name()
        if not self.sees(END):
            raise self.unexpected("one name")
        return name
