"""A symbol in its scope: a variable, an application, or a factor before a bracket."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from .cursor import Node, Text
from .names import LETTERS, Names, Symbol, is_digit, letter
from .tokens import UPRIGHT, Sign

CLOSING = {"(": ")", "[": "]", r"\{": r"\}"}
_USUAL_FUNCTIONS = re.compile(r"([fghFGHPEQ]|[pP]hi|[pP]si|Gamma|zeta|sigma|l)(_.*)?'*")
_LABEL = re.compile(r"_(?:\{(\w+)\}|(\w))")
_ORDERS = ("O", "o", "Theta", "Omega", "O_tilde", "Theta_tilde", "Omega_tilde")
_WORDS = {
    *"exp log ln sqrt abs min max sin cos tan tanh sinh cosh sum and or not if eps Pr Var".split(),
    *"TP FP TN FN".split(),
    *[name[1:] for name in LETTERS if len(name) > 3],
}


class LatexScope(Protocol):
    """What the names at a formula's place stand for."""

    def plain(self, name: str) -> str: ...

    def declares(self, name: str) -> bool: ...

    def arity(self, name: str, *, called: bool = False) -> int: ...

    def left_after(self, name: str, count: int) -> int: ...

    def varies_within(self, index: str, name: str) -> bool: ...

    def has_narrow_sort(self, name: str) -> bool: ...

    def arity_of_sort(self, sort: Node) -> int: ...


@dataclass
class Index:
    """A name that the formula binds."""

    name: str
    uses: int = 0
    arity: int = 0  # if it is a function


class Symbols(Names, ABC):
    def __init__(self, source: Text, start: int, end: int, scope: LatexScope) -> None:
        super().__init__(source, start, end)
        self.scope = scope
        self.bound: list[Index] = []
        self.spent: set[str] = set()  # the indices of sums that have ended

    @abstractmethod
    def sum(self) -> Node: ...

    @abstractmethod
    def argument(self) -> Node: ...

    def listed(self, closing: str, separators: tuple[str, ...] = (",",)) -> list[Node]:
        parts = [self.sum()]
        while any(map(self.accept, separators)):
            parts.append(self.sum())
        self.expect(closing)
        return parts

    def _reread(self, start: int, read: Callable[[], Node]) -> Node:
        resume, self.at = self.at, start
        found, self.at = read(), resume
        return found

    def _index(self, name: str) -> Index | None:
        return next(
            (e for e in self.bound[::-1] if self.scope.plain(e.name) == self.scope.plain(name)),
            None,
        )

    def is_known(self, name: str) -> bool:
        return bool(self._index(name)) or self.scope.declares(name)

    def _require_in_reach(self, name: str, sign: Sign) -> None:
        if name in self.spent and not self._index(name):
            cause = f"`{name}` is the index of a sum or product that ends before here, at `+` or "
            raise self.refusal(sign, cause + "`-`; put brackets round all that it runs over")

    def variable(self, name: str, sign: Sign) -> Node:
        self._require_in_reach(name, sign)
        if index := self._index(name):
            index.uses += 1
        return self.named(name, sign)

    def _join_letters(self) -> None:
        """Letters side by side are a product, unless they spell a name or a word."""
        first = self.next
        if not (first.text.isalpha() and len(first.text) == 1):
            return
        if self.at and self.last.end == first.start and re.fullmatch("[A-Za-z]", self.last.text):
            return
        run = re.compile("[A-Za-z]*").match(self.source.text, first.start, self.signs[-1].start)
        if not run or len(word := run[0]) < 2:
            return
        known = all(map(self.is_known, word))
        label = _LABEL.match(self.source.text, run.end())
        labelled = label and self.scope.declares(f"{word}_{label[1] or label[2]}")
        if (labelled or self.scope.declares(word)) and not known:
            self.signs[self.at : self.at + len(word)] = [
                Sign(UPRIGHT, first.start, word, word, first.wide, first.new_line)
            ]
            return
        in_order = list(word) == sorted(word)
        wordlike = word in _WORDS or (len(word) > (2 if word.isupper() else 4) and not in_order)
        if self.scope.declares(word) or (wordlike and not known):
            is_command = word in _WORDS - {"and", "or", "if"} and not word.isupper()
            name = rf"\{word}" if is_command else rf"\mathrm{{{word}}}"
            raise self.ambiguous(first, name, r" \cdot ".join(word))

    def occurrence(self) -> Node:
        """A symbol with its scripts and, if it is a function, its arguments."""
        self._join_letters()
        first, symbol = self.next, self.symbol()
        whole, called = symbol.whole, self.sees("(")
        if is_digit(self.next) and self.next.start == self.last.end and symbol.above is None:
            written, digit = self.since(first), self.next.text
            raise self.ambiguous(
                first, f"{written}{digit} as one name", rf"{written} \cdot {digit}"
            )
        if (index := self._index(symbol.head)) and index.arity and not self._index(whole or ""):
            below = symbol.below
            indices = self._reread(below, lambda: self._indices(symbol)) if below else []
            return self._application(first, symbol, symbol.head, indices)
        if whole and (index := self._index(whole)) and index.arity:
            return self._application(first, symbol, whole, [])
        takes_index = not self._index(symbol.head) and self.scope.arity(symbol.head)
        if symbol.below is not None and takes_index and not (whole and self.is_known(whole)):
            indices = self._reread(symbol.below, lambda: self._indices(symbol))
            return self._application(first, symbol, symbol.head, indices)
        if whole is None or self._is_indexed(symbol, whole):
            cause = (
                f"`{self.since(first)}` has an index, so `{self.scope.plain(symbol.head)}` must be "
            )
            raise self.refusal(first, cause + "declared as a function, such as `1..n -> real`")
        if not self._index(whole) and self.scope.arity(whole, called=called):
            return self._application(first, symbol, whole, [])
        if not self.is_known(whole):
            self._require_a_factor(first, whole)
        return self._raised(first, symbol, self.variable(whole, first))

    def _is_indexed(self, symbol: Symbol, whole: str) -> bool:
        letters = list(filter(None, map(letter, symbol.subscript)))
        if self._index(whole):
            return False
        return any(
            self._index(each) or each in self.spent or self.scope.varies_within(each, whole)
            for each in letters
        )

    def _indices(self, symbol: Symbol) -> list[Node]:
        first, parts = self.next, symbol.subscript
        if len(parts) > 1 and all(letter(each) or is_digit(each) for each in parts):
            several = self.scope.arity(symbol.head) >= len(parts)
            if all(map(letter, parts)) and several:
                self.take()
                return [self.argument() for _ in parts]
            if several or all(map(letter, parts)):
                texts = [each.written for each in parts]
                raise self.ambiguous(first, ",".join(texts), "(" + " ".join(texts) + ")")
        return self.listed("}") if self.accept("{") else [self.argument()]

    def _left_after(self, name: str, count: int) -> int:
        index = self._index(name)
        return max(0, index.arity - count) if index else self.scope.left_after(name, count)

    def _application(self, first: Sign, symbol: Symbol, name: str, given: list[Node]) -> Node:
        wanted = self._left_after(name, len(given)) if given else 1
        if wanted and symbol.above is not None and self.sees("("):
            cause = f"`{self.since(first)}` may be a power, an inverse or an iterate; for a power, "
            raise self.refusal(first, cause + "put the exponent after the arguments")
        while wanted and not self.next.apart and self.next.text in ("(", "["):
            given = given + self.listed(CLOSING[self.take().text], (",", ";", r"\|"))
            wanted = self._left_after(name, len(given))
        if given and self.sees("(") and letter(self.ahead()) and self.ahead(2).text in (")", ","):
            cause = f"`{self.since(first)}` takes no more arguments; in a product, write `\\cdot`"
            raise self.refusal(self.next, cause)
        applied = self.call(name, first, *given) if given else self.named(name, first)
        return self._raised(first, symbol, applied)

    def _raised(self, first: Sign, symbol: Symbol, base: Node) -> Node:
        if symbol.above is None:
            return base
        exponent = self._reread(
            symbol.above, lambda: self.exponent(self.scope.plain(symbol.head) == "e")
        )
        if exponent.data == "name" and not self.is_known(raised := exponent.children[0]):
            is_first = symbol.below is not None and symbol.above < symbol.below
            is_policy = symbol.head in ("V", "Q") and self.scope.plain(raised).startswith("pi")
            if is_first or is_policy:
                cause = f"`{self.since(first)}` may have a label or a power; for a power, put "
                raise self.refusal(first, cause + "brackets round the base")
        if first.written == r"\mathrm{e}" and symbol.whole == "e":  # even if `e` is a variable
            return self.call("exp", first, exponent)
        return self.node("pow", first, base, exponent)

    def exponent(self, of_constant: bool = False) -> Node:
        """What follows `^`, unless it may be a label or a transposition."""
        start, first = self.at, self.next
        parts = self.skip_argument()
        texts, follows = [each.text for each in parts], self.next
        bracketed = (
            len(texts) > 2 and texts[0] == "(" and texts.index(")") == len(texts) - 1
            if ")" in texts
            else False
        )
        word = texts == [UPRIGHT] and not self.is_known(parts[0].words)
        if not of_constant and ((bracketed and len(texts) <= 5) or word):
            cause = f"`^{self.since(first)}` may be a label or a power; write a label below the "
            raise self.refusal(first, cause + "line, and a power as a plain formula")
        if (
            texts == ["T"]
            and not self.is_known("T")
            and (letter(follows) or "math" in follows.text)
        ):
            raise self.refusal(first, r"`^T` may transpose; after a power, write `\cdot`")
        self.at = start
        return self.argument()

    def _require_a_factor(self, first: Sign, name: str) -> None:
        """An undeclared name before a bracket is a factor only if it does not look applied."""
        plain = self.scope.plain(name)
        is_set = first.text == r"\mathcal" and self.next.text in ("|", r"\rvert")
        if is_set or first.text in (r"\mathbf", r"\boldsymbol", r"\bm"):
            cause = (
                f"`{self.since(first)}` may be a vector or a set; declare it, or use a plain letter"
            )
            raise self.refusal(first, cause)
        if first.text == UPRIGHT and plain == "d" and letter(self.next):
            raise self.refusal(first, "this may be a differential, and those are not read")
        if plain == "Delta" and letter(self.next) and self.last is first and not self.next.apart:
            raise self.refusal(first, r"`\Delta` may mean a change; in a product, write `\cdot`")
        if self.next.text not in ("(", "[") or self.next.apart:
            return
        if plain in _ORDERS:
            cause = f"`{self.since(first)}(...)` hides a constant; state a bound with its constant"
            raise self.refusal(first, cause)
        depth, outer, inner = 0, [], []
        for at in range(self.at, len(self.signs) - 1):
            text = self.signs[at].text
            depth += (text in (*CLOSING, "{")) - (text in (*CLOSING.values(), "}"))
            if not depth:
                break
            inner.append(text)
            outer += [text] * (depth == 1)
        raised = self.signs[at + 1].text == "^" and len(inner) > 2
        needs_brackets = (
            raised
            or {"+", "-", "/", r"\frac", r"\sum"} & set(outer[2:])
            or outer[1:2] == [r"\frac"]
        )
        usual = _USUAL_FUNCTIONS.fullmatch(plain) or first.written.startswith(r"\operatorname")
        if plain == "e" and self.last is not first and "," not in outer:
            return
        if "," in outer or not needs_brackets or (usual and first.text not in inner):
            cause = f"`{self.since(first)}` may be a function or a factor; declare it as a function"
            raise self.refusal(first, cause + r", or write `\cdot` before the bracket")
