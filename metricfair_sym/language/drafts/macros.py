"""Following the author's macros, conditionals and inputs, without running TeX."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...files.paths import MAX_SOURCE_CHARACTERS, read_text
from .files import candidates
from .tokens import MARK, Stream, TexFile, TexToken, text_of, tokenize

MAX_INPUT_DEPTH = 20
MAX_INPUTS = 1_000
MAX_TOKENS_PER_USE = 20_000
MAX_TOKENS = 1_000_000  # that all uses of macros put in

END = "\\end{document}"

_COMMANDS = {"\\newcommand", "\\renewcommand", "\\providecommand", "\\DeclareRobustCommand"}
_UNFOLLOWED = re.compile(
    r"\\((New|Renew|Provide|Declare)(Expandable)?DocumentCommand|DeclarePairedDelimiterX(PP)?"
    r"|(re)?newcommandx|(re)?newrobustcmd|DeclareMathSymbol)"
)
_STRUCTURE = re.compile(r"\\(begin|end|\[|\]|\\|label|tag|eqref|ref|(sub)*section|chapter|text)")
_UNDECIDED = "this is under a conditional that only TeX can decide"
# These take their arguments before a macro among them is expanded, as in `\frac\top2`.
_ARGUMENTS = dict.fromkeys(["frac", "dfrac", "tfrac", "nicefrac", "binom", "dbinom", "tbinom"], 2)
_ARGUMENTS |= dict.fromkeys(["hat", "bar", "tilde", "mathrm", "mathbf", "operatorname"], 1)


class Macro(NamedTuple):
    body: Sequence[str] = ()
    arity: int = 0
    default: Sequence[TexToken] | None = None  # of the first argument, if that is optional
    paired: bool = False  # it takes a star or a size
    fault: str = ""  # why it cannot be followed


def _texts(tokens: Sequence[TexToken]) -> list[str]:
    return [each.text for each in tokens]


def _is_conditional(word: str, stream: Stream) -> bool:
    """One that ends in `\\fi`, as against `\\iff` or `\\ifthenelse{...}`."""
    return word.startswith("\\if") and word != "\\iff" and stream.peek() != "{"


class Expander:
    """Gives the tokens of a draft as TeX would meet them. `\\begin{x}` becomes one token."""

    def __init__(self, root: Path, look_at: Callable[[Path], Path]) -> None:
        self._root, self._look_at = root, look_at
        self.faults: list[InputError] = []  # inputs that could not be read
        self._scopes: list[dict[str, Macro | None]] = [{}]  # what each group must put back
        self._macros: dict[str, Macro | None] = {}
        self._environments: dict[str, tuple[Macro, Macro]] = {}
        self._flags: dict[str, bool] = {"\\iftrue": True, "\\iffalse": False}
        self._branches: list[bool] = []  # for each open conditional, whether it was decided
        self._open = [root.resolve()]
        self._inputs = self._characters = self._spent = 0

    def read(self, source: TexFile) -> Iterator[TexToken]:
        self._characters += len(source.text)
        return self._expanded(tokenize(source))

    def _mark(self, token: TexToken) -> list[TexToken]:
        """What a mark says, with its macros expanded, between two `%` tokens."""
        start = token.offset + len(re.split(f"({MARK})", token.text)[1])
        said = tokenize(token.source, start, token.offset + len(token.text))
        comment = next((at for at, each in enumerate(said) if each.text[0] == "#"), len(said))
        words = [each for each in said[:comment] if each.text[0] != "%"]
        return [token.saying("%"), *self._expanded(words), token.saying("%")]

    def _expanded(self, tokens: Sequence[TexToken]) -> Iterator[TexToken]:
        stream = Stream(tokens)
        pending, unread, allowed = stream.pending, len(tokens), 0
        while pending:
            if len(pending) <= unread:  # the next token is the author's, not a macro's
                unread, allowed = len(pending) - 1, self._spent + MAX_TOKENS_PER_USE
            token = pending.pop()
            text = token.text
            if text[0] != "\\":
                if text in ("{", "}"):
                    self._group(opens=text == "{")
                if text[0] == "%":
                    yield from self._mark(token)
                else:
                    yield token._replace(fault=_UNDECIDED) if False in self._branches else token
            elif (macro := self._macros.get(text)) and macro.fault:
                yield token._replace(fault=f"`{text}` {macro.fault}")
            elif self._spent > allowed:
                del pending[unread:]
                limit = f"the limit of {MAX_TOKENS_PER_USE:,} tokens"
                yield token._replace(fault=f"this macro expands past {limit}")
            elif macro:
                body = self._applied(macro, token, stream)
                unread = min(unread, len(pending))
                stream.push(body)
            elif text == "\\endinput":
                return
            else:
                made, following = self._command(token, stream)
                unread = min(unread, len(pending))
                stream.push(following)
                yield from made
                if made and made[-1].text == END:
                    return

    def _applied(self, macro: Macro, use: TexToken, stream: Stream) -> list[TexToken]:
        if macro.paired and not stream.take("*") and stream.peek() == "[":
            stream.option()
        arguments: list[Sequence[TexToken]] = []
        if macro.default is not None:
            given = stream.option()
            arguments.append(
                [use.saying(t.text) for t in macro.default] if given is None else given
            )
        arguments += [stream.argument() for _ in range(macro.arity - len(arguments))]
        named = {f"#{number}": each for number, each in enumerate(arguments, 1)}
        named["##"] = [use.saying("#")]
        self._spent += 1 + sum(len(named.get(text, "-")) for text in macro.body)
        if self._spent > MAX_TOKENS:
            raise use.error(f"the macros expand past the limit of {MAX_TOKENS:,} tokens in all")
        return [each for text in macro.body for each in named.get(text, [use.saying(text)])]

    def _group(self, *, opens: bool) -> None:
        if opens:
            self._scopes.append({})
        elif self._scopes[1:]:
            self._macros.update(self._scopes.pop())

    def _command(
        self, token: TexToken, stream: Stream
    ) -> tuple[Sequence[TexToken], Sequence[TexToken]]:
        """Carry one out. Gives the tokens that it stands for, and those to read next."""
        text = token.text
        if text in ("\\begin", "\\end"):
            name, opens = text_of(stream.argument()), text == "\\begin"
            self._group(opens=opens)
            if name in self._environments:
                return [], self._applied(self._environments[name][not opens], token, stream)
            return [token.saying(f"{text}{{{name}}}")], []
        if text in ("\\input", "\\include", "\\subfile", "\\usepackage", "\\RequirePackage"):
            return self._input(token, stream), []
        if text in ("\\ensuremath", "\\AtBeginDocument"):
            return [], stream.argument()
        if text[1:] in _ARGUMENTS and stream.peek() != "*":
            groups = [stream.argument() for _ in range(_ARGUMENTS[text[1:]])]
            return [token], [t for g in groups for t in (token.saying("{"), *g, token.saying("}"))]
        if text in ("\\begingroup", "\\endgroup"):
            self._group(opens=text == "\\begingroup")
        elif not (text == "\\xspace" or self._defines(text, stream) or self._branch(text, stream)):
            return [token], []
        return [], []

    # Definitions

    def _define(self, name: str, macro: Macro, *, everywhere: bool = False) -> None:
        if _STRUCTURE.fullmatch(name):
            return
        if False in self._branches:
            macro = Macro(fault="is defined under a conditional that only TeX can decide")
        if everywhere:
            for scope in self._scopes:
                scope.pop(name, None)
        else:
            self._scopes[-1].setdefault(name, self._macros.get(name))
        self._macros[name] = macro

    def _defines(self, word: str, stream: Stream) -> bool:
        """Take in a definition, if that word starts one."""
        everywhere = word in ("\\gdef", "\\xdef")
        if word == "\\global" and stream.peek() in ("\\def", "\\let", "\\edef"):
            word, everywhere = text_of(stream.argument()), True
        if word in ("\\newenvironment", "\\renewenvironment"):
            name = self._name(stream)
            ends = self._signed(stream), Macro(_texts(stream.argument()))
            if not re.fullmatch(r"document|(equation|align|gather|multline|eqnarray)\*?", name):
                self._environments[name] = ends
            return True
        if word in _COMMANDS:
            name, macro = self._name(stream), self._signed(stream)
            if word == "\\providecommand" and self._macros.get(name):
                return True
        elif word in ("\\def", "\\gdef", "\\edef", "\\xdef"):
            name, parameters = text_of(stream.argument()), text_of(stream.until("{"))
            macro = Macro(_texts(stream.until("}")), len(parameters) // 2)
            if word in ("\\edef", "\\xdef") or not "#1#2#3#4#5#6#7#8#9".startswith(parameters):
                macro = Macro(fault=f"is defined by a form of `{word}` that is not followed")
        elif word == "\\let":
            name, _, other = text_of(stream.argument()), stream.take("="), stream.argument()
            if text_of(other) in self._flags:
                self._flags[name] = self._flags[text_of(other)]
                return True
            # The space keeps the built-in meaning, even if the name is defined anew.
            macro = self._macros.get(text_of(other)) or Macro([text_of(other) + " "])
        elif word == "\\DeclareMathOperator":
            name = self._name(stream)
            macro = Macro(["\\operatorname", "{", *_texts(stream.argument()), "}"])
        elif word == "\\DeclarePairedDelimiter":
            name, left, right = self._name(stream), stream.argument(), stream.argument()
            body = ["\\left", *_texts(left), "#1", "\\right", *_texts(right)]
            macro = Macro(body, 1, paired=True)
        elif _UNFOLLOWED.fullmatch(word):
            name = self._name(stream)
            macro = Macro(fault=f"is defined by `{word}`, which is not followed")
            while stream.peek() in ("{", "["):
                _ = stream.option() if stream.peek() == "[" else stream.argument()
        else:
            return False
        self._define(name, macro, everywhere=everywhere)
        return True

    @staticmethod
    def _name(stream: Stream) -> str:
        stream.take("*")
        return text_of(stream.argument())

    @staticmethod
    def _signed(stream: Stream) -> Macro:
        """The `[2][default]{body}` of a definition."""
        count, default = text_of(stream.option() or []), stream.option()
        body = _texts(stream.argument())
        return Macro(body, int(count) if re.fullmatch("[0-9]", count) else 0, default)

    # Conditionals

    def _branch(self, word: str, stream: Stream) -> bool:
        """Follow a conditional, if that word is part of one."""
        setting = re.fullmatch(r"\\(.+)(true|false)", word)
        if word == "\\newif":
            self._flags[text_of(stream.argument())] = False
        elif word in self._flags:
            if self._flags[word] or self._skip(stream) == "\\else":
                self._branches.append(True)
        elif setting and (flag := f"\\if{setting[1]}") in self._flags:
            self._flags[flag] = setting[2] == "true"
        elif _is_conditional(word, stream):
            self._branches.append(False)
        elif word == "\\else" and self._branches:
            if self._branches[-1]:
                self._skip(stream)
                self._branches.pop()
        elif word == "\\fi" and self._branches:
            self._branches.pop()
        else:
            return False
        return True

    def _skip(self, stream: Stream) -> str:
        """Pass a branch that is not taken, and give the word that ends it."""
        depth, start = 0, stream.pending[-1:]
        while stream.pending:
            text = stream.pending.pop().text
            if text in ("\\else", "\\fi") and not depth:
                return text
            depth += (text in self._flags or _is_conditional(text, stream)) - (text == "\\fi")
        self.faults += [each.error("this conditional has no `\\fi`") for each in start]
        return ""

    # Inputs

    def _input(self, token: TexToken, stream: Stream) -> list[TexToken]:
        folders = self._root.parent, Path(token.source.name).parent
        if token.text in ("\\usepackage", "\\RequirePackage"):  # only the author's own are read
            stream.option()
            for name in text_of(stream.argument()).split(","):
                style = self._look_at(folders[0] / f"{name.strip()}.sty")
                if os.path.isfile(style) and style.resolve() not in self._open:
                    branches = list(self._branches)
                    self._file(token, style)
                    self._branches = branches
            return []
        braced, named = stream.peek() == "{", stream.argument()
        while not braced and stream.pending and not stream.pending[-1].text.isspace():
            named.append(stream.pending.pop())
        parts = [(self._macros.get(each.text) or Macro([each.text])).body for each in named]
        name = "".join(text for part in parts for text in part).strip('" ')
        path = next(filter(os.path.isfile, map(self._look_at, candidates(name, *folders))), None)
        if path is not None:
            return self._file(token, path)
        self.faults.append(token.error(f"there is no file `{name}` to input"))
        return []

    def _file(self, token: TexToken, path: Path) -> list[TexToken]:
        self._inputs += 1
        if path.resolve() in self._open:
            circle = " -> ".join(each.name for each in [*self._open, path])
            raise token.error(f"the inputs go in a circle: {circle}")
        if len(self._open) > MAX_INPUT_DEPTH:
            raise token.error(f"inputs are nested past the limit of {MAX_INPUT_DEPTH}")
        if self._inputs > MAX_INPUTS or self._characters > MAX_SOURCE_CHARACTERS:
            limits = f"{MAX_INPUTS:,} files or {MAX_SOURCE_CHARACTERS:,} characters"
            raise token.error(f"the inputs are past the limit of {limits}")
        try:
            source = TexFile(str(path), read_text(path))
        except InputError as error:
            self.faults.append(token.error(error.cause))
            return []
        self._open.append(path.resolve())
        tokens = list(self.read(source))
        self._open.pop()
        return [each for each in tokens if each.text != END]  # a subfile has an end of its own
