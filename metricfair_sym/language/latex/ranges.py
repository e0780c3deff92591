r"""The limits of `\sum`, `\prod`, `\max` and `\min`, and the sets after `\in`."""

from __future__ import annotations

from abc import abstractmethod

from .arithmetic import Arithmetic
from .cursor import Node
from .names import starts_name
from .symbols import Index
from .tokens import UPRIGHT, Sign

RELATIONS = {r"\le": "LE", "<": "LT", r"\ge": "GE", ">": "GT", r"\ne": "NE", "=": "EQ"}
_ASCENDING = (r"\le", "<")


class Ranges(Arithmetic):
    @abstractmethod
    def comparison(self) -> Node: ...

    def relation(self, text: str, sign: Sign) -> Node:
        if text == "=":
            return self.node("equals", sign)
        return self.node("relation", sign, self.token(RELATIONS[text], text, sign))

    def compared(self, sign: Sign, left: Node, text: str, right: Node) -> Node:
        return self.node("comparison", sign, left, self.relation(text, sign), right)

    def names(self) -> list[str]:
        found = [self.name()]
        while self.sees(",") and starts_name(self.ahead()):
            self.take()
            found.append(self.name())
        return found

    def between(self, sign: Sign, low: Node, high: Node) -> Node:
        return self.node("sort", sign, low, high, None)

    def _run(self) -> Node | None:
        r"""The sort of `1, \dots, n` or `1, 2, \dots, n`, if that comes next."""
        start, first = self.at, self.next
        ends = [self.sum()]
        if self.accept(",") and not self.sees(r"\dots"):
            ends.append(self.sum())
            self.accept(",")
        digits = [str(each.children[0]) for each in ends if each.data == "number"]
        if (len(ends) == 1 or digits in (["0", "1"], ["1", "2"])) and self.accept(r"\dots"):
            self.accept(",")
            return self.between(first, ends[0], self.sum())
        self.at = start
        return None

    def whole_numbers(self) -> Node | None:
        r"""The sort of `[n]` or `\{1, \dots, n\}`, if that comes next."""
        start, first = self.at, self.next
        if self.accept("["):
            high = self.sum()
            if self.accept("]"):
                return self.between(first, self.number("1", first), high)
        elif self.accept(r"\{") and (sort := self._run()):
            self.expect(r"\}")
            return sort
        self.at = start
        return None

    def index_range(self) -> Node | None:
        r"""The sort of `\in [n]` or `= 1, \dots, n`, if that comes next."""
        start = self.at
        sort = self.whole_numbers() if self.accept(r"\in") else self.accept("=") and self._run()
        self.at = self.at if sort else start
        return sort or None

    def number_set(self) -> str | None:
        r"""The letter of `\mathbb{R}` or the like, if that comes next."""
        for name in "RNZ":
            if self.accept(r"\mathbb", name) or self.accept(r"\mathbb", "{", name, "}"):
                return name
        return None

    def named_sort(self, name: str, sign: Sign) -> Node:
        return self.node("sort", sign, self.named(name, sign), None, None)

    def sort(self) -> Node | None:
        r"""A sort such as `\mathrm{prob}` or `[n] \to \mathbb{R}`, if one comes next."""
        start, first = self.at, self.next
        if first.text == UPRIGHT:
            sort = self.named_sort(self.take().words, first)
        elif (kind := self.number_set()) in ("N", "R"):
            sort = self.named_sort("nat" if kind == "N" else "real", first)
        else:
            sort = None if kind else self.whole_numbers()
        if sort and self.accept(r"\to"):
            with self.nested():
                sort.children[2] = self.sort()
            if sort.children[2] is None:
                raise self.unexpected("a sort")
        if not sort or self.next.text in ("_", "^"):
            self.at = start
            return None
        return sort

    def membership(self, members: list[Node]) -> Node:
        r"""That each is in the set which comes next, after `\in`."""
        sign, tests = self.next, []
        bounds: list[tuple[str, Node]] = []
        if sort := self.sort():
            tests = [self.node("is_", sign, each, sort) for each in members]
        elif kind := self.number_set():
            if self.accept("_", "{"):
                if self.next.text not in (r"\ge", ">"):
                    raise self.refusal(
                        sign, r"this set may hold 0 or not; write `_{\ge 0}` or `_{> 0}`"
                    )
                bounds = [(self.take().text, self.sum())]
                self.expect("}")
            if kind == "Z":
                tests = [self.call("whole", sign, each) for each in members]
            elif kind == "N" or not bounds:
                sort = self.named_sort("nat" if kind == "N" else "real", sign)
                tests = [self.node("is_", sign, each, sort) for each in members]
        elif self.accept(r"\{"):
            values = self.listed(r"\}")
            options = [[self.compared(sign, e, "=", value) for value in values] for e in members]
            tests = [self.joined("or_", sign, each) for each in options]
        else:
            tests = self._interval(members)
        tests += [self.compared(sign, each, *bound) for each in members for bound in bounds]
        return self.joined("and_", sign, tests)

    def _interval(self, members: list[Node]) -> list[Node]:
        sign = self.next
        if not (self.accept("[") or self.accept("(")):
            raise self.unexpected(r"an interval, `[n]`, a list in `\{...\}` or `\mathbb{R}`")
        low = None if self.accept("-", r"\infty") else self.sum()
        self.expect(",")
        high = None if self.accept(r"\infty") or self.accept("+", r"\infty") else self.sum()
        if not (self.accept("]") or self.accept(")")):
            raise self.unexpected("`]` or `)`")
        if (low is None and sign.text == "[") or (high is None and self.last.text == "]"):
            raise self.refusal(sign, r"this interval holds `\infty`, which is no real number")
        below = [low, self.relation(r"\le" if sign.text == "[" else "<", sign)] if low else []
        above = (
            [self.relation(r"\le" if self.last.text == "]" else "<", sign), high] if high else []
        )
        if not below and not above:
            return [self.node("is_", sign, e, self.named_sort("real", sign)) for e in members]
        return [self.node("comparison", sign, *below, each, *above) for each in members]

    def fold(self, head: Sign) -> Node:
        scripts: dict[str, int] = {}
        while self.next.text in {"_", "^"} - scripts.keys():
            mark = self.take().text
            scripts[mark] = self.at
            self.skip_argument()
        body, outer = self.at, len(self.bound)
        high = self._reread(scripts["^"], self.argument) if "^" in scripts else None
        self.at = scripts.get("_", body)
        if "_" not in scripts or not self.accept("{") or not (ranges := self._limits(high)):
            cause = rf"`{head.written}` needs both limits, as in `_{{i=1}}^n` or `_{{i \in [n]}}`"
            raise self.refusal(head, cause)
        self.at = body
        first, term = self.next, self.product()
        mine, before = self.bound[outer:], self.trailing_uses[outer:]
        if head.text != r"\sum" and before == [each.uses for each in mine]:
            cause = f"`{head.written}` may run over all of `{self.since(first)}`, or stop before "
            raise self.refusal(head, cause + "its last factor; add brackets")
        del self.bound[outer:]
        self.spent |= {each.name for each in mine}
        name = self.token("NAME", head.text[1:], head)
        return self.node("fold", head, name, self.node("ranges", head, *ranges), term)

    def _limits(self, high: Node | None) -> list[Node]:
        """The ranges below the sign, whose indices it binds. Empty if a limit is missing."""
        first, stacked = self.next, self.accept(r"\substack", "{")
        start, sorts = self.at, []
        if starts_name(first := self.next):
            names = self.names()
            if high is not None and self.accept("="):
                sort = self.between(first, self.sum(), high)
            else:
                sort = self.index_range() if high is None else None
            sorts = [(name, sort) for name in names if sort]
        if not sorts and high is None:
            self.at = start
            sorts = self._chain()
        if not sorts:
            return []
        self.bound += [Index(name) for name, _ in sorts]
        conditions = []
        while self.accept(",") or self.accept(":") or (stacked and self.next.new_line):
            conditions.append(self.comparison())
        self.expect("}")
        ranges = [
            self.node("range", first, self.token("NAME", n, first), s, None) for n, s in sorts
        ]
        ranges[-1].children[2] = self.joined("and_", first, conditions) if conditions else None
        return ranges

    def _chain(self) -> list[tuple[str, Node]]:
        r"""The indices of `1 \le i < j \le n`, each with its range."""
        first, low = self.next, self.sum()
        lows: list[tuple[str, Node]] = []
        one = self.number("1", first)
        while self.next.text in _ASCENDING:
            strict, start = self.take().text == "<", self.at
            names = self.names() if starts_name(self.next) else []
            if not names or self.next.text not in _ASCENDING:
                self.at = start
                high = self.node("sub", first, self.sum(), one) if strict else self.sum()
                return [(name, self.between(first, each, high)) for name, each in lows]
            if (len(names) > 1 and lows) or (len(lows) > 1 and lows[-1][1] is lows[-2][1]):
                break
            lows += (
                [(name, low) for name in names]
                if not strict
                else [(name, self.node("add", first, low, one)) for name in names[:1]]
            )
            if strict and len(names) > 1:
                break
            low = self.named(names[0], first)
        return []
