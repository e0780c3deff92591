"""Sums, products, powers and functions. Where print leaves the grouping open, it is refused."""

from __future__ import annotations

import re
from abc import abstractmethod

from .cursor import Node
from .names import is_digit, starts_name
from .symbols import CLOSING, Symbols
from .tokens import END, INDICATOR, UPRIGHT, Sign

_FUNCTIONS = (r"\exp", r"\log", r"\tanh", r"\sinh", r"\cosh")
_FOLDS = (r"\sum", r"\prod", r"\max", r"\min")
_BARS = ("|", "big|", "Big|", "bigg|", "Bigg|")
_GROUPS = ("{", r"\underbrace", r"\boxed")
_OPENERS = (r"\frac", r"\sqrt", r"\binom", r"\lvert", r"\begin{cases}", INDICATOR)
_INFIX = (r"\over", r"\choose")
_POSITIVE_PART = (("_", "+"), ("^", "+"), ("_", "{", "+", "}"), ("^", "{", "+", "}"))
_GAP = r"(?:\{,\}|\\,)"
_NUMERAL = re.compile(
    rf"(?:[1-9][0-9]{{0,2}}(?:{_GAP}[0-9]{{3}})+(?![0-9])|[0-9]+)(?:\.[0-9]+)?|\.[0-9]+"
)


class Arithmetic(Symbols):
    _open_bars: tuple[str, ...] = ()
    _bar_could_open = False  # whether a bar that was taken to close might open a pair instead
    trailing_uses: list[int]  # of each bound name, before the last factor of the last product

    @abstractmethod
    def bracketed(self, closing: str) -> Node: ...

    @abstractmethod
    def fold(self, head: Sign) -> Node: ...

    @abstractmethod
    def cases(self, head: Sign) -> Node: ...

    def side(self) -> Node:
        self._bar_could_open = False
        return self.sum()

    def sum(self) -> Node:
        first, total = self.next, self.product()
        while self.next.text in ("+", "-"):
            total = self.node(
                "add" if self.take().text == "+" else "sub", first, total, self.product()
            )
        return total

    def _starts_factor(self) -> bool:
        sign = self.next
        if sign.text in _BARS:
            return sign.text not in self._open_bars[-1:]
        others = (*CLOSING, *_FUNCTIONS, *_FOLDS, *_GROUPS, *_OPENERS)
        return sign.text in others or starts_name(sign) or is_digit(sign)

    def product(self) -> Node:
        first, divisor, uses = self.next, None, None
        result = self._signed()
        while True:
            sign, before = self.next, [each.uses for each in self.bound]
            if sign.text in (r"\cdot", "/"):
                self.take()
                divisor = self.next if sign.text == "/" else None
                result = self.node("div" if divisor else "mul", first, result, self._signed())
            elif self._starts_factor() and not sign.apart:
                result = self.node("mul", first, result, self._juxtaposed(first, divisor))
            else:
                self.trailing_uses = uses or []
                return result
            uses = before

    def _juxtaposed(self, first: Sign, divisor: Sign | None) -> Node:
        sign, left = self.next, self.since(first)
        under = self.since(divisor) if divisor else ""
        after_number = is_digit(self.last) and self.signs[self.at - 2].text not in ("^", "_")
        if sign.text in _BARS and self._bar_could_open:
            raise self.refusal(sign, r"these bars pair in two ways; write `\lvert` and `\rvert`")
        if (
            sign.text == UPRIGHT
            and sign.written.startswith(r"\text")
            and not self.is_known(sign.words)
        ):
            raise self.refusal(
                sign, rf"`{sign.written}` may be a remark or a factor; write `\cdot`"
            )
        factor = self._power()
        right = self.since(sign)
        if divisor:
            above = left.removesuffix(under)
            raise self.ambiguous(divisor, f"{above}({under} {right})", f"({left}) {right}")
        if after_number and is_digit(sign):
            raise self.ambiguous(sign, left + right, rf"{left} \cdot {right}")
        if after_number and sign.text == r"\frac" and re.fullmatch(r"\\\w+[{}\d\s]+", right):
            raise self.ambiguous(sign, f"{left} + {right}", rf"{left} \cdot {right}")
        return factor

    def _signed(self) -> Node:
        sign = self.next
        with self.nested():
            if self.accept("-"):
                return self.node("neg", sign, self._signed())
            return self._signed() if self.accept("+") else self._power()

    def _power(self) -> Node:
        first, base = self.next, self._atom()
        if self.accept("!"):
            if self.sees("!") or (self.sees("=") and self.next.start == self.last.end):
                raise self.refusal(self.last, r"write `\ne` for `≠`, or a space after a factorial")
            base = self.call("factorial", first, base)
        if self.accept("^"):
            base = self.node("pow", first, base, self.exponent(base.data == "number"))
        return base

    def argument(self) -> Node:
        """As TeX takes it: a group, or else one sign."""
        sign = self.next
        with self.nested():
            if self.accept("{"):
                return self._enclosed("}")
            if is_digit(sign):
                return self.number(self.take().text, sign)
            if starts_name(sign):
                return self.variable(self.symbol(scripts=False).stem, sign)
            if sign.text in (r"\frac", r"\sqrt"):
                return self._atom()
        raise self.unexpected("one sign, or a group in braces")

    def _enclosed(self, closing: str) -> Node:
        outer, self._open_bars = self._open_bars, (*self._open_bars, closing)
        inside = self.bracketed(closing) if closing == ")" else self.sum()
        if closing == "}" and self.next.text in _INFIX:
            sign, parts = self.take(), (inside, self.sum())
            is_fraction = sign.text == r"\over"
            inside = (
                self.node("div", sign, *parts)
                if is_fraction
                else self.call("binomial", sign, *parts)
            )
        self.expect(closing)
        self._open_bars = outer
        return inside

    def listed(self, closing: str, separators: tuple[str, ...] = (",",)) -> list[Node]:
        outer, self._open_bars = self._open_bars, ()
        parts, self._open_bars = super().listed(closing, separators), outer
        return parts

    def _atom(self) -> Node:
        sign = self.next
        if starts_name(sign):
            return self.occurrence()
        if numeral := _NUMERAL.match(self.source.text, sign.start, self.signs[-1].start):
            return self._numeral(numeral)
        if sign.text not in _BARS and not self._starts_factor():
            raise self.unexpected("a number, a name or a bracket that is read")
        self.take()
        if sign.text in CLOSING:
            return self._brackets(sign)
        if sign.text in (*_BARS, r"\lvert"):
            return self._bars(sign)
        if sign.text in _GROUPS:
            return self._group(sign)
        if sign.text in _FUNCTIONS:
            return self._function(sign)
        if sign.text in _FOLDS:
            if sign.text in (r"\max", r"\min") and self.next.text in CLOSING:
                return self.call(sign.text[1:], sign, *self.listed(CLOSING[self.take().text]))
            return self.fold(sign)
        if sign.text == INDICATOR:
            return self._indicator(sign)
        if sign.text == r"\frac":
            return self._fraction(sign)
        if sign.text == r"\binom":
            return self.call("binomial", sign, self.argument(), self.argument())
        if sign.text == r"\sqrt":
            if not self.accept("["):
                return self.call("sqrt", sign, self.argument())
            power = self.node("div", sign, self.number("1", sign), self._enclosed("]"))
            return self.node("pow", sign, self.argument(), power)
        return self.cases(sign)

    def _numeral(self, numeral: re.Match[str]) -> Node:
        first, digits = self.next, re.sub(_GAP, "", numeral[0])
        if (re.match(r"0[0-9]|\.", digits) and self.at and is_digit(self.last)) or re.match(
            "0[0-9]", digits
        ):
            raise self.refusal(first, "a number does not start here; write it without a comma")
        while self.next.start < numeral.end():
            self.take()
        if scale := re.compile("[eE]([-+]?[0-9]+)").match(self.source.text, numeral.end()):
            raise self.ambiguous(
                first, rf"{digits} \cdot 10^{{{scale[1]}}}", f"{digits} e {scale[1]}"
            )
        number = self.number(digits, first)
        return (
            self.node("div", first, number, self.number("100", first))
            if self.accept(r"\%")
            else number
        )

    def _brackets(self, sign: Sign) -> Node:
        inside = self._enclosed(CLOSING[sign.text])
        if any(self.accept(*mark) for mark in _POSITIVE_PART):
            if (
                self.last.text == "+"
                and self.signs[self.at - 2].text == "^"
                and self._starts_factor()
            ):
                raise self.refusal(self.last, "only this sign is raised; write `^{...}`")
            return self.call("max", sign, inside, self.number("0", sign))
        if sign.text != "(" and inside.data == "name":
            raise self.refusal(
                sign, f"`{self.since(sign)}` may be a set or an index; write `(...)`"
            )
        if inside.data == "fun" and self.accept("("):
            return self.node("apply", sign, inside, self.node("arguments", sign, *self.listed(")")))
        return inside

    def _indicator(self, sign: Sign) -> Node:
        """1 where the statement in brackets or in the subscript holds, and 0 elsewhere."""
        closings = ["}"] if self.accept("_", "{") else []
        if self.next.text in CLOSING and not (closings and self.sees("(")):
            closings.append(CLOSING[self.take().text])
        if not closings:
            cause = f"`{sign.written}` is read only as an indicator, with a statement in brackets"
            raise self.refusal(sign, cause)
        outer, self._open_bars = self._open_bars, ()
        event, self._open_bars = self.bracketed("]"), outer
        for closing in closings[::-1]:
            self.expect(closing)
        return self.node("if_", sign, event, self.number("1", sign), self.number("0", sign))

    def _bars(self, sign: Sign) -> Node:
        doubled = sign.text == "|" and self.sees("|")
        inside = self._enclosed(r"\rvert" if sign.text == r"\lvert" else sign.text)
        if doubled and inside.data == "bars":
            raise self.refusal(sign, "`||x||` is a norm, and there are no vectors")
        if sign.text in _BARS and self._starts_factor() and self.next.text not in _BARS:
            self._bar_could_open = True
        return self.node("bars", sign, inside)

    def _group(self, sign: Sign) -> Node:
        """Braces do not print, so they are read only where brackets would change nothing."""
        before = self.signs[self.at - 2].text if self.at > 1 else END
        if sign.text != "{":
            self.expect("{")
        start, inside = self.at, self._enclosed("}")
        visible = (
            self.signs[start].text in CLOSING and self.signs[self.at - 2].text in CLOSING.values()
        )
        visible &= (inside.line, inside.column) != self.source.position(self.signs[start].start)
        if sign.text == r"\underbrace" and self.next.text in ("_", "^"):
            self.take()
            self.skip_argument()
        is_term = before in (END, "+", "=", "<", ">", r"\le", r"\ge", "{", ",", *CLOSING)
        raised = self.next.text in ("^", "!")
        is_term &= not (raised or self._starts_factor() or self.next.text in ("/", r"\cdot"))
        loose = ("add", "sub", *(("mul", "div", "neg") if raised else ()))
        if inside.data in loose and not (
            visible or is_term or (self.signs[start].text == r"\frac" and inside.data == "div")
        ):
            raise self.refusal(sign, "braces do not print as brackets; write `(...)` to group this")
        return inside

    def _fraction(self, sign: Sign) -> Node:
        start = self.at
        above, below = self.skip_argument(), self.skip_argument()
        if (
            above
            and len(below) > 1
            and all((e.words or e.text) == "d" for e in (above[0], below[0]))
        ) and starts_name(below[1]):
            raise self.refusal(sign, "this may be a derivative, and derivatives are not read")
        self.at = start
        return self.node("div", sign, self.argument(), self.argument())

    def _function(self, head: Sign) -> Node:
        base = power = None
        for _ in range(2):
            if head.text == r"\log" and base is None and self.accept("_"):
                base = self.argument()
            elif power is None and self.accept("^"):
                power = self.exponent()
                if power.data != "number":
                    cause = f"`{self.since(head)}` may be a power, an inverse or an iterate; "
                    raise self.refusal(head, cause + "for a power, put brackets round the value")
        value = self.call(head.text[1:], head, self._operand(head))
        if base is not None:
            value = self.node("div", head, value, self.call("log", head, base))
        return value if power is None else self.node("pow", head, value, power)

    def _operand(self, head: Sign) -> Node:
        name, first = self.since(head), self.next
        if self.sees("{", "("):
            start, inside = self.at, self.skip_argument()
            if inside[-1].text == ")" and [each.text for each in inside].count("(") == 1:
                del self.signs[self.at - 1], self.signs[start]
            self.at = start
        if self.next.text in CLOSING:
            operand = self._enclosed(CLOSING[self.take().text])
            if self.sees("!") or (head.text == r"\log" and self.sees("^")):
                written, mark = self.since(first), "!" if self.sees("!") else "^n"
                raise self.ambiguous(head, f"({name}{written}){mark}", f"{name}({written}{mark})")
            return operand
        operand = self._signed()
        written, sign = self.since(first), self.next
        goes_on = (
            self._starts_factor() and not sign.apart and sign.text not in (*_FUNCTIONS, *_FOLDS)
        )
        if goes_on or self.accept("/"):
            self._power()
            rest = self.since(sign)
            raise self.ambiguous(head, f"{name}({written} {rest})", f"({name} {written}) {rest}")
        return operand
