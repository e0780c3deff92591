"""The signs of a formula, each under one spelling, without what only shapes it on the page."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from ...errors import InputError
from .remarks import changes_relation, is_reason, may_qualify

MAX_FORMULA_CHARACTERS = 20_000

Refusal: TypeAlias = Callable[[int, str], InputError]  # from an offset and a cause

END, WORDS, UPRIGHT, INDICATOR = "the end", "<words>", "<upright>", "<indicator>"
_STANDS_FOR = {"indicator": INDICATOR, "cases": r"\begin{cases}", "cases_end": r"\end{cases}"}
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_ARGUMENT = rf"\s*(?:{_GROUP}|\\[A-Za-z]+|[^\s{{}}\\])"
_SIGN = re.compile(
    rf"""(?P<wide>\\q?quad(?![A-Za-z])|\\hspace\*?{_GROUP}|\\hfill|&)
    |(?P<line>\\\\\*?(?:\[[-.\d\s]+[a-z]{{2}}\])?)
    |(?P<blank>\s+|~|\\[,;:!>\s]|(?<![0-9])%[^\n]*\n
        |\\(?:label|[hv]?phantom|(?:text)?color)\s*{_GROUP}
        |\\(?:begin|end)\{{(?:aligned|split|gathered)\}}
        |\\(?:(?:display|text|script)style|(?:no)?limits|nonumber|notag|qedhere|allowbreak
            |enspace|thinspace|mathstrut)(?![A-Za-z]))
    |\\tag\*?\s*(?P<tag>{_GROUP})
    |\\(?:stackrel|overset|underset)(?P<note>{_ARGUMENT})\s*
        (?P<brace>\{{\s*)?(?P<under>[=<>]|\\(?:[lgn]eq?(?:slant)?|iff|implies)\b)(?(brace)\s*\}})
    |\\(?P<font>text(?:rm|it|sf|tt|sc|bf|up|normal)?|mbox|math(?:rm|it|sf|tt)|operatorname\*?)
        \s*(?P<words>{_GROUP}|(?<=\s)[A-Za-z])
    |\{{\\rm\s+(?P<roman>[A-Za-z]+)\}}
    |(?P<indicator>\\(?:mathbbm?|mathds|mathbf|boldsymbol|bm)\s*(?:1|\{{\s*1\s*\}})
        |\\mathbb\s*(?:I|\{{I\}}))
    |(?P<cases>\\left\s*\\\{{\s*\\begin\s*\{{array\}}\s*\{{[lcr\s]+\}})
    |(?P<cases_end>\\end\s*\{{array\}}\s*\\right\s*\.)
    |\\m?(?P<size>left|right|[bB]igg?[lrm]?|(?<=m)iddle)(?![A-Za-z])\s*(?P<fence>\\[A-Za-z]+|\\.|.)
    |\\(?:begin|end)\{{[A-Za-z*]+\}}|\\[A-Za-z]+|\\.|\.\.\.|<=|>=|:=|\{{,\}}|.""",
    re.VERBOSE | re.DOTALL,
)
_SPELLINGS = {
    other: first
    for first, *others in map(
        str.split,
        r"""\le \leq \leqslant \leqq <= ≤ ⩽
        \ge \geq \geqslant \geqq >= ≥ ⩾
        \ne \neq ≠
        < \lt
        > \gt
        - −
        \cdot \times * \ast · × ⋅
        / \div
        \frac \tfrac \dfrac \cfrac \nicefrac \sfrac
        \binom \tbinom \dbinom
        \log \ln
        | \vert
        \| \Vert \lVert \rVert
        \{ \lbrace
        \} \rbrace
        [ \lbrack
        ] \rbrack
        \dots \ldots \cdots \dotsc \dotsb \dotsm ... …
        \land \wedge ∧
        \lor \vee ∨
        \neg \lnot ¬
        \implies \Rightarrow \Longrightarrow ⇒
        \iff \Leftrightarrow \Longleftrightarrow \leftrightarrow ⇔
        \in ∈
        : \colon
        ' ′ ’
        \underbrace \overbrace
        \begin{cases} \begin{dcases}
        \end{cases} \end{dcases}""".splitlines(),
    )
    for other in others
}
_CONNECTIVES = {
    phrase: sign
    for sign, phrases in {
        r"\land": "and",
        r"\lor": "or",
        r"\neg": "not",
        r"\iff": "iff,if and only if",
        r"\implies": "implies",
        r"\forall": "for all,for every,for each,for any",
        r"\exists": "for some,there is,there exists",
        "if": "if,when,whenever,provided,provided that,as long as,so long as",
        "for": "for",
        "wherever": "wherever",
        "otherwise": "otherwise,else,o.w",
    }.items()
    for phrase in phrases.split(",")
}
_WORD = re.compile(r"[A-Za-z](?:[A-Za-z0-9]|\\?_)*")
_OPERATORS = ("exp", "log", "ln", "tanh", "sinh", "cosh", "min", "max", "sin", "cos", "tan", "Pr")


@dataclass(frozen=True)
class Sign:
    text: str
    start: int
    written: str
    words: str = ""  # of a text or an upright name
    wide: bool = False  # whether a `\quad` or the like comes before it
    new_line: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.written)

    @property
    def apart(self) -> bool:
        return self.wide or self.new_line


def _fence(size: str, fence: str) -> str:
    """A bar keeps what its size tells of which bar it pairs with."""
    if (fence := _SPELLINGS.get(fence, fence)) != "|":
        return size + fence if fence == "." else fence
    if size == "left" or size.endswith("l"):
        return r"\lvert"
    return r"\rvert" if size == "right" or size.endswith("r") else f"{size}|"


def _text(words: str, font: str) -> tuple[str, str]:
    """The sign for some words, and what they say."""
    bare = " ".join(re.sub(r"\\[,; ]|~", " ", words).split())
    is_gate = bare in ("AND", "OR", "NOT")
    if not is_gate and (connective := _CONNECTIVES.get(bare.lower().strip(",. "))):
        return connective, bare
    if bare in _OPERATORS:
        return _SPELLINGS.get(f"\\{bare}", f"\\{bare}"), bare
    if _WORD.fullmatch(bare if font.startswith("math") else words):
        return UPRIGHT, bare.replace("\\", "")
    return (bare, "") if bare in ("", ".", ",") else (WORDS, bare)


def signs(text: str, start: int, end: int, refusal: Refusal) -> list[Sign]:
    """Those of `text[start:end]`, and then `END`."""
    if end - start > MAX_FORMULA_CHARACTERS:
        raise refusal(
            start, f"this formula is past the limit of {MAX_FORMULA_CHARACTERS:,} characters"
        )
    found: list[Sign] = []
    wide = new_line = False
    for match in _SIGN.finditer(text, start, end):
        sign, words = match["under"] or match[0], ""
        inside: list[Sign] = []
        if match["note"] and changes_relation(match["note"].strip()):
            raise refusal(match.start(), "this note may change the relation or set a condition")
        if tag := match["tag"]:
            states = re.search(r"[<>=]|\\([lgn]eq?|in)\b", tag) and not is_reason(tag)
            if not (states or may_qualify(tag)):
                continue
            raise refusal(match.start(), "this tag may carry a condition; state it as a formula")
        if match.lastgroup in _STANDS_FOR:
            sign = _STANDS_FOR[match.lastgroup]
        elif match["font"]:
            body = match["words"][1:-1] or match["words"].strip("{}")
            sign, words = _text(body, match["font"])
            condition = re.fullmatch(r"([^$]+)\$([^$]+)\$[\s.,]*", body)  # `if $x > 0$`
            if condition and (lead := _text(condition[1], "text")[0]) in _CONNECTIVES.values():
                first, last = [match.start("words") + 1 + at for at in condition.span(2)]
                sign, inside = lead, signs(text, first, last, refusal)[:-1]
        elif match["roman"]:
            sign, words = _text(match["roman"], "mathrm")
        elif match["size"]:
            sign = _fence(match["size"], match["fence"])
        if match["wide"] or match["blank"] or not sign:
            wide |= bool(match["wide"])
        elif match["line"]:
            new_line = True
        else:
            found.append(
                Sign(_SPELLINGS.get(sign, sign), match.start(), match[0], words, wide, new_line)
            )
            found += inside
            wide = new_line = False
    return [*found, Sign(END, end, "")]
