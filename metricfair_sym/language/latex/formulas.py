"""A whole formula: comparisons, connectives, quantifiers, cases, and the remark at its end."""

from __future__ import annotations

import re
from collections.abc import Callable

from ...errors import InputError
from .cursor import Node
from .names import is_digit, starts_name
from .ranges import RELATIONS, Ranges
from .remarks import is_reason, may_qualify
from .symbols import Index
from .tokens import END, UPRIGHT, WORDS, Sign

_QUANTIFIERS = (r"\forall", r"\exists")
_NEGATED = {r"\nleq": r"\le", r"\ngeq": r"\ge", r"\nless": "<", r"\ngtr": ">", r"\notin": r"\in"}
_MATHEMATICS = re.compile(r"\b[b-z]\b|[$<>=]|\\[lg]e")
_COUNTERS = re.compile("[ijkmn]")


def _is_simple(node: Node) -> bool:
    return all(
        each.data not in ("add", "sub", "mul", "pow", "call", "bars", "fold")
        for each in node.iter_subtrees()
    )


class FormulaReader(Ranges):
    def whole(self) -> Node:
        self._drop_remarks()
        formula = self._qualified()
        if not self.sees(END):
            if self.next.apart and self.next.text != WORDS and self._starts_factor():
                cause = "what follows this gap may be a factor, a condition or another formula; "
                raise self.refusal(self.next, cause + r"write `\cdot`, `\text{if}` or `\text{and}`")
            raise self.unexpected("an operator or a relation that is read")
        return formula

    def _drop_remarks(self) -> None:
        """Drop the final punctuation, and each remark that ends a line and sets no condition."""
        for at in range(len(self.signs) - 2, 0, -1):
            sign, follows = self.signs[at : at + 2]
            if follows.text != END and not follows.new_line:
                continue
            if sign.text in (".", ",", ";") and follows.text == END:
                del self.signs[at]
            elif sign.text == ")" and self.signs[at - 2].text == "(" and self.signs[at - 2].wide:
                if at > 2 and self._is_remark(self.signs[at - 1], apart=True):
                    self.signs[at - 2 : at + 1] = (
                        [Sign(".", sign.start, "")] * 2 * (follows.text == END)
                    )
            elif self._is_remark(sign, sign.wide) and self.signs[at - 1].text not in (
                *RELATIONS,
                "+",
                "-",
                r"\cdot",
            ):
                del self.signs[at]

    def _is_remark(self, sign: Sign, apart: bool) -> bool:
        if sign.text not in (WORDS, UPRIGHT) or self.is_known(sign.words):
            return False
        if is_reason(words := sign.words):
            return True
        is_aside = apart or words.startswith("(")
        return is_aside and not (may_qualify(words) or _MATHEMATICS.search(words))

    def bracketed(self, closing: str) -> Node:
        return self._statement(lists=closing != ")")

    def _qualified(self) -> Node:
        r"""A statement, and the `\forall` or `\text{if}` that follows it."""
        first, depth, split = self.next, 0, None
        for at, sign in enumerate(self.signs):
            depth += (sign.text in ("(", "[", "{", r"\begin{cases}")) - (
                sign.text in (")", "]", "}", r"\end{cases}")
            )
            leads = not at or self.signs[at - 1].text in (
                ":",
                r"\land",
                r"\lor",
                r"\neg",
                r"\implies",
                r"\iff",
            )
            if (
                not depth
                and not leads
                and sign.text in (*_QUANTIFIERS, "if", "for", "wherever")
                and (first.text not in _QUANTIFIERS or sign.text == "wherever")
            ):
                split = at
                break
        if split is None:
            return self._statement()
        self.at = split
        head = self.take()
        if not self._binds(head):
            condition, end, self.at = self._statement(), self.at, 0
            result = self.node("implies", first, condition, self._statement())
        else:
            binders, guards = self._binders()
            end, self.at = self.at, 0
            result = self._quantified(head, binders, guards, self._statement())
        self.accept(",")
        if self.at != split:
            raise self.unexpected("an operator or a relation that is read")
        self.at = end
        return result

    def _binds(self, head: Sign) -> bool:
        """Whether what follows this word introduces names, or else is a condition."""
        if head.text in _QUANTIFIERS:
            return True
        if head.text == "wherever":
            return self._sees_new_names()
        return head.text == "for" and self._sees_index_range()

    def _sees_index_range(self) -> bool:
        start = self.at
        found = starts_name(self.next) and self.names() and self.index_range()
        self.at = start
        return bool(found)

    def _sees_new_names(self) -> bool:
        """Whether the rest gives the ranges of names, of which none is declared."""
        start, outer, spent = self.at, len(self.bound), set(self.spent)
        try:
            self._binders()
            names = [self.scope.plain(each.name) for each in self.bound[outer:]]
            taken = [name for name in names if self.scope.declares(name) or name in ("e", "pi")]
            return self.sees(END) and not taken
        except InputError:
            return False
        finally:
            self.at, self.spent = start, spent
            del self.bound[outer:]

    def _binders(self) -> tuple[Node, list[Node]]:
        """The names after a quantifier, which it binds, and the conditions on them."""
        first, binders, guards = self.next, [], []
        while True:
            sign, names = self.next, self.names()
            sort = self._sort_after_in() or self.index_range()
            arity = self.scope.arity_of_sort(sort) if sort else 0
            self.bound += [Index(name, arity=arity) for name in names]
            members = [self.named(name, sign) for name in names]
            if sort is None and self.accept(r"\in"):
                start, kind = self.at, self.number_set()
                sort = self.named_sort("nat" if kind == "N" else "real", sign)
                if kind not in ("N", "R") or self.sees("_"):
                    self.at = start
                    guards.append(self.membership(members))
            elif sort is None:
                for name in names:
                    if _COUNTERS.fullmatch(name) or self.scope.has_narrow_sort(name):
                        raise self.refusal(sign, rf"say with `\in` what `{name}` ranges over")
                if self.next.text in RELATIONS:
                    if self.next.text in (r"\ne", "=") and starts_name(self.ahead()):
                        raise self.refusal(sign, "name each variable before the condition on them")
                    text, bound = self.take().text, self.sum()
                    guards += [self.compared(sign, each, text, bound) for each in members]
            tokens = [each.children[0] for each in members]
            binders.append(self.node("binder", sign, self.node("names", sign, *tokens), sort))
            if not self._sees_another_binder():
                return self.node("binders", first, *binders), guards
            self.take()

    def _sort_after_in(self) -> Node | None:
        start = self.at
        sort = self.sort() if self.accept(r"\in") else None
        self.at = self.at if sort else start
        return sort

    def sum(self) -> Node:
        r"""Or a function, such as `i \in [n] \mapsto 2 i`."""
        start, first = self.at, self.next
        if (
            starts_name(first)
            and r"\mapsto" in self.source.text[first.start : self.signs[-1].start]
        ):
            name = self.symbol().whole
            if name and (sort := self._sort_after_in()) and self.accept(r"\mapsto"):
                names = self.node("names", first, self.token("NAME", name, first))
                binders = self.node("binders", first, self.node("binder", first, names, sort))
                self.bound.append(Index(name))
                with self.nested():
                    body = self.sum()
                self.bound.pop()
                return self.node("fun", first, binders, body)
            self.at = start
        return super().sum()

    def _sees_another_binder(self) -> bool:
        rest = [each.text for each in self.signs[self.at :]]
        is_last = self.signs[0].text not in _QUANTIFIERS or ":" in rest
        return (
            self.sees(",")
            and starts_name(self.ahead())
            and self.ahead(2).text == r"\in"
            and is_last
        )

    def _quantified(self, head: Sign, binders: Node, guards: list[Node], body: Node) -> Node:
        del self.bound[-sum(len(each.children[0].children) for each in binders.children) :]
        if head.text == r"\exists":
            return self.node("exists", head, binders, self.joined("and_", head, [*guards, body]))
        if guards:
            body = self.node("implies", head, self.joined("and_", head, guards), body)
        return self.node("forall", head, binders, body)

    def _statement(self, *, lists: bool = True) -> Node:
        first, left = self.next, self._connected(r"\lor", lists)
        if self.next.text not in (r"\implies", r"\iff"):
            return left
        result = self.node(self.take().text[1:], first, left, self._connected(r"\lor", lists))
        if self.next.text in (r"\implies", r"\iff"):
            raise self.refusal(
                self.next, "a chain of arrows may be steps or one statement; add brackets"
            )
        return result

    def _connected(self, connective: str, lists: bool) -> Node:
        first = self.next
        parts: list[Node] = []
        while not parts or self.accept(connective) or self.accept(",", connective):
            parts.append(
                self._connected(r"\land", lists) if connective == r"\lor" else self._negation(lists)
            )
        return self.joined("or_" if connective == r"\lor" else "and_", first, parts)

    def _negation(self, lists: bool) -> Node:
        head = self.next
        if head.text not in (r"\neg", *_QUANTIFIERS):
            return self._comparisons() if lists else self.comparison()
        with self.nested():
            if self.take().text == r"\neg":
                return self.node("not_", head, self._negation(lists))
            binders, guards = self._binders()
            parted = any(map(self.accept, ":,.")) or self.next.apart
            if not parted and self.next.text not in _QUANTIFIERS:
                raise self.unexpected("`:`")
            return self._quantified(head, binders, guards, self._statement(lists=lists))

    def _sees_item(self) -> bool:
        """Whether a comma comes next, and then more of a list."""
        others = (
            *_QUANTIFIERS,
            "if",
            "for",
            "wherever",
            "otherwise",
            r"\land",
            r"\lor",
            r"\end{cases}",
            END,
        )
        return self.sees(",") and self.ahead().text not in others and not self.ahead().new_line

    def _comparisons(self) -> Node:
        """Comparisons with commas between them."""
        first, parts = self.next, [self.comparison(lists=True)]
        while self._sees_item():
            ends_in_name, comma = parts[-1].children[-1], self.take()
            sign = self.next
            if is_digit(sign) and is_digit(self.signs[self.at - 2]) and sign.start == comma.end:
                raise self.refusal(
                    comma, "this comma may be part of a number; write it without one"
                )
            if not _is_simple(parts[0]):
                cause = "what follows this comma may be a condition or a second statement; write "
                raise self.refusal(comma, cause + r"`\text{if}` or `\text{and}`")
            parts.append(self.comparison(lists=True))
            if getattr(ends_in_name, "data", "") == "name" and starts_name(sign) and not sign.wide:
                cause = (
                    "the bounds may hold of both names beside this comma, or of one each; write "
                )
                raise self.refusal(comma, cause + r"`x, y \in [a, b]` or `\text{and}`")
        return self.joined("and_", first, parts)

    def comparison(self, *, lists: bool = False) -> Node:
        first, subjects = self.next, [self.side()]
        while lists and self._sees_item() and subjects[-1].data not in ("number", "comparison"):
            self.take()
            subjects.append(self.side())
        sign = self.next
        if negated := self.accept(r"\not") or sign.text in _NEGATED:
            sign = self.next
        text = _NEGATED.get(sign.text, sign.text)
        if text == r"\in":
            self.take()
            result = self.membership(subjects)
        elif text == "=" and (sort := self._sees_run() and self.index_range()):
            tests = [self.node("is_", sign, each, sort) for each in subjects]
            result = self.joined("and_", sign, tests)
        elif text in RELATIONS:
            links = self._links(text)
            if (negated and len(links) > 2) or (len(links) > 2 and len(subjects) > 1):
                raise self.refusal(
                    sign, r"this chain may be read in two ways; part it with `\text{and}`"
                )
            result = self.joined(
                "and_", first, [self.node("comparison", first, each, *links) for each in subjects]
            )
        elif negated or len(subjects) > 1:
            raise self.unexpected("a relation")
        else:
            return subjects[0]
        if negated and len(subjects) > 1:
            raise self.refusal(sign, "this may be denied of each or of all; state each by itself")
        return self.node("not_", first, result) if negated else result

    def _sees_run(self) -> bool:
        return any(self.ahead(at).text == r"\dots" for at in range(3, 6))

    def _links(self, text: str) -> list[Node]:
        links: list[Node] = []
        unequal = 0
        while text in RELATIONS:
            sign, start = self.take(), self.at
            if (unequal := unequal + (text == r"\ne")) > 1:
                raise self.refusal(
                    sign, r"a chain of `\ne` may mean that all differ; state each pair"
                )
            self.spent = {name for name in self.spent if not self.scope.declares(name)}
            links += [self.relation(text, sign), self.side()]
            text = self.next.text
            gaps = [e for e in self.signs[start + 1 : self.at] if e.apart and e.text == "-"]
            if gaps and text in RELATIONS and not self.next.new_line:
                raise self.refusal(
                    gaps[-1], "this `-` may go on with the formula, or start another"
                )
        return links

    def cases(self, head: Sign) -> Node:
        """The first case that holds gives the value. Where none holds, there is no value."""
        rows = []
        result = self.node("div", head, self.number("1", head), self.number("0", head))
        while not self.accept(r"\end{cases}"):
            value = self._value()
            self.accept(",")
            if self.accept("otherwise"):
                result = value
                self._skip_punctuation()
                self.expect(r"\end{cases}")
                break
            if not (self.accept("if") or self.accept("for") or self.next.wide):
                raise self.unexpected("`&` and a condition")
            rows.append((self._row(self._statement), value))
            self._skip_punctuation()
            if not (self.next.new_line or self.sees(r"\end{cases}")):
                raise self.unexpected(r"`\\`")
        for condition, value in rows[::-1]:
            result = self.node("if_", head, condition, value, result)
        return result

    def _skip_punctuation(self) -> None:
        self.at += self.next.text in (",", ".", ";")

    def _value(self) -> Node:
        return self._row(self.sum, cell=True)

    def _row(self, read: Callable[[], Node], *, cell: bool = False) -> Node:
        """Read no further than the end of the row or the cell, though a `-` starts the next."""
        later = range(self.at + 1, len(self.signs))
        ends = (at for at in later if self.signs[at].new_line or (cell and self.signs[at].wide))
        end = next(ends, len(self.signs) - 1)
        held = self.signs[end]
        if held.text not in ("+", "-"):
            return read()
        self.signs[end] = Sign(END, held.start, "")
        found = read()
        self.signs[end] = held
        return found
