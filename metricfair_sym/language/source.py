"""Text, its parse tree, and what to say when it does not parse."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from ..errors import InputError, Place
from ..files.paths import MAX_SOURCE_CHARACTERS
from .hints import form, instead
from .latex_scope import ReaderScope
from .spelling import Spellings, lowered, plain_name
from .syntax.parsing import (
    END,
    MAX_PENDING,
    Actions,
    Grammar,
    TooDeep,
    UnexpectedToken,
    UnknownSign,
    grammar,
)
from .syntax.trees import Node as Node
from .syntax.trees import Token, Tree

MAX_BRACKET_DEPTH = 20_000

_GRAMMARS = {"file": "grammar", "claim": "grammar", "formula": "formula"}
_WORDS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "text in quotation marks",
    "_EQ": "`=`",
    "_TO": "`..`",
    END: "the end",
}


def terminal_pattern(name: str) -> str:
    """The regular expression for one kind of word in a proof file."""
    return grammar(_GRAMMARS["file"]).patterns[name]


def tokens(tree: Node) -> Iterator[Token]:
    parts = (child for each in tree.iter_subtrees() for child in each.children)
    return (each for each in parts if isinstance(each, Token))


class Source:
    """A file or an argument."""

    ending = "the text ends"

    def __init__(self, name: str, text: str) -> None:
        if len(text) > MAX_SOURCE_CHARACTERS:
            raise InputError(f"{name} is past the limit of {MAX_SOURCE_CHARACTERS:,} characters")
        self.name, self.text = name, re.sub(r"\r\n?", "\n", text)
        self._lines = self.text.split("\n")
        self._spellings: dict[int, Spellings] = {}  # of the statement that each formula is in

    def place(self, node: Node) -> Place:
        return self.at(getattr(node, "line", 1), getattr(node, "column", 1))

    def at(self, line: int, column: int) -> Place:
        return Place(self.name, line, column, self._lines[line - 1])

    def _at_offset(self, offset: int) -> Place:
        return self.at(*self.position(offset))

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *[found.end() for found in re.finditer("\n", self.text)]]

    @cached_property
    def words(self) -> frozenset[str]:
        """Those of the whole file, outside its comments."""
        return frozenset(map(plain_name, re.findall(r"[\w'′’]+", re.sub("#.*", "", self.text))))

    def position(self, offset: int) -> tuple[int, int]:
        """The line and the column."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def error_at(self, offset: int, cause: str) -> InputError:
        return InputError(cause, self._at_offset(offset))

    def comment_above(self, node: Node) -> str:
        """The text of the comment lines that stand directly above an item."""
        return self.comment_before(self.place(node).line)

    def comment_before(self, line: int) -> str:
        first = last = line - 1
        while first and self._lines[first - 1].lstrip().startswith("#"):
            first -= 1
        return " ".join(each.strip().lstrip("# ") for each in self._lines[first:last])

    def error(self, node: Node, cause: str) -> InputError:
        return InputError(cause, self.place(node))

    def parse(self, start: str, spellings: Spellings | None = None) -> Node:
        """The tree of the whole text. `spellings` has the names of the statement so far."""
        bare_latex = (
            start == "claim"
            and "\\" in self.text
            and "$" not in re.sub(r"\\text\{[^{}]*\}", "", self.text)
        )
        if bare_latex:
            whole = Token.of("LATEX", self.text, 0, 1, 1)
            tree: Node = Tree("claim", [Tree("latex", [whole])])
        else:
            tree = self.tree(start)
        if start != "file":
            self.require_distinct(tree, spellings or Spellings())
        elif not self.text.isascii() or "\\" in self.text:
            defined = Spellings()
            for item in tree.children:
                self.require_distinct(item, defined.copy())
                if item.data == "definition":
                    defined.add(item.children[0])
        return tree

    def require_distinct(self, tree: Node, spellings: Spellings) -> None:
        for token in sorted(tokens(tree), key=lambda each: each.start_pos):
            if token.type == "LATEX":
                self._spellings[token.start_pos] = spellings
            raised = filter(str.isalpha, lowered(token)) if token.type == "SUPERSCRIPT" else ()
            for spelling in [token] if token.type == "NAME" else raised:
                if cause := spellings.add(spelling):
                    raise self.error(token, cause)

    def latex(self, formula: Token, scope: ReaderScope) -> Node:
        """The tree of a formula in LaTeX."""
        from .latex.formulas import FormulaReader

        start, end = self._inside(formula)
        tree = FormulaReader(self, start, end, scope).whole()
        self.require_distinct(tree, self._spellings.get(formula.start_pos) or Spellings())
        return tree

    @staticmethod
    def _inside(formula: Token) -> tuple[int, int]:
        found = re.fullmatch(r"(?s)\s*(?:(\$\$?)|\\[(\[])(.*)(?(1)\1|\\[)\]])\s*", formula)
        start, end = found.span(2) if found else (0, len(formula))
        return start + formula.start_pos, end + formula.start_pos

    def _latex_name(self, token: Token, allowed: Actions) -> Token:
        """A name in LaTeX as a name. Between dollar signs it is one where no formula may stand."""
        from .latex.names import Names

        if token.type == "LATEX" and ("LATEX" in allowed or "NAME" not in allowed):
            return token
        name = Names(self, *self._inside(token)).only_name()
        return Token.of("NAME", name, token.start_pos, token.line, token.column)

    def exponent(self, run: Token) -> Node:
        """The tree of a run of raised characters, with every part of it placed at the run."""
        plain = lowered(run)
        unclear = InputError(
            f"the exponent `{run}` is unclear; write it after `^`, with `*` in a product",
            self.place(run),
        )
        if re.search(r"[^\W\d]\s*\w|=", plain):  # `ᵃᵇ` may be a name or a product
            raise unclear
        product = re.sub(r"(?<=[\w)])(?=\(|[^\W\d])", "*", plain)
        try:
            tree = Source(self.name, product).tree("claim")
        except InputError:
            raise unclear from None
        for part in [*tree.iter_subtrees(), *tokens(tree)]:
            part.line, part.column = run.line, run.column
        return tree.children[0]

    def tree(self, start: str) -> Node:
        return self._parsed(start, 0, len(self.text), self._unclosed_brackets())

    def items_on(self, first: int, last: int) -> list[Node]:
        """Those on some lines of a file that is known to parse."""
        end = self._line_starts[last - 1] + len(self._lines[last - 1])
        return list(self._parsed("file", self._line_starts[first - 1], end, []).children)

    def _parsed(self, start: str, offset: int, end: int, unclosed: list[int]) -> Node:
        parser = grammar(_GRAMMARS[start])
        try:
            return parser.parse(start, self.text, offset, end, self._latex_name)
        except UnknownSign as error:
            sign = "..." if self.text.startswith("...", error.offset) else self.text[error.offset]
            cause = f"`{sign}` has no meaning here{instead(sign)}"
            raise self.error_at(error.offset, cause) from None
        except UnexpectedToken as error:
            raise self._unexpected(parser, error, unclosed) from None
        except TooDeep as error:
            cause = f"operators are nested past the limit of {MAX_PENDING:,}"
            raise self.error(error.token, cause) from None

    def _unclosed_brackets(self) -> list[int]:
        opened: list[int] = []
        for found in re.finditer(r'#[^\n]*|"[^"\n]*"|\$[^$]*\$|[()]', self.text):
            if found[0] == "(":
                opened.append(found.start())
                if len(opened) > MAX_BRACKET_DEPTH:
                    cause = f"brackets are nested past the limit of {MAX_BRACKET_DEPTH:,}"
                    raise InputError(cause, self._at_offset(found.start()))
            elif found[0] == ")" and opened:
                opened.pop()
        return opened

    def _unexpected(
        self, parser: Grammar, error: UnexpectedToken, unclosed: list[int]
    ) -> InputError:
        token, expected = error.token, error.expected
        ended = token.type == END
        offset = len(self.text.rstrip()) if ended else token.start_pos
        place, found = self._at_offset(offset), self.ending if ended else f"found `{token}`"
        if "RPAR" in expected and unclosed and unclosed[0] < offset:
            return InputError("this `(` is never closed", self._at_offset(unclosed[0]))
        same_line = self.text[:offset].rpartition("\n")[2].strip()
        if "_TIMES" in expected and token.type in ("NAME", "NUMBER") and same_line:
            hint = instead(token) if len(token) > 1 else ""  # `2e` is a product
            hint = hint or "; a product needs `*`"
            return InputError(f"an operator is missing before `{token}`{hint}", place)
        if "NUMBER" in expected:
            return InputError(f"an expression is expected, but {found}", place)
        if "_TIMES" in expected:  # any operator could go on; name only what else could
            signs = {t for t in expected if not re.match(r"[A-Z]{2,}$|\$", t) or len(t) == 2}
            expected -= signs - {"_EQ"} | {"AND", "PLUS", "LPAR", "SUPERSCRIPT", "_EQ"}
        if "TILDE" in expected:
            return InputError(f"a classifier is expected, but {found}", place)
        if "AMPERSAND" in expected:
            return InputError(f"`&` or `|` is expected, but {found}", place)
        words = sorted(self._word(parser, terminal) for terminal in expected)
        if {"HAVE", "QED"} <= expected:
            words = ["a step, such as `have` or `calc`,", "`qed`"]
        hint = form(self.text[:offset]) or ("" if ended else instead(token))
        wanted = " or ".join(words) or "an operator"
        return InputError(f"expected {wanted}, but {found}{hint}", place)

    @staticmethod
    def _word(parser: Grammar, terminal: str) -> str:
        if terminal in _WORDS:
            return _WORDS[terminal]
        literal = parser.literals.get(terminal)
        return f"`{literal}`" if literal else terminal.strip("_").lower()
