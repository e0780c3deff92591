"""How to write what a newcomer probably meant. Each hint is the tail of an error message."""

from __future__ import annotations

import re

from ..files.paths import LIBRARY, import_for

_TRIGONOMETRY = "there are no trigonometric functions"
_ROUNDING = "name a whole number and assume bounds on it, as in `whole(n) and n <= x < n + 1`"
_FACTORIAL = "the factorial of `n` is `factorial(n)`"
_INSTEAD = {
    word: advice
    for words, advice in {
        "sin cos tan arctan atan": _TRIGONOMETRY,
        "floor ceil": _ROUNDING,
        "e": "Euler's number is `exp(1)`",
        "int integer": "use `nat`, a range such as `-5..5`, or a `real` with `whole(x)`",
        "... …": "a range has two dots, as in `1..5`, and a long sum is `sum(i in 1..k: ...)`",
        "!": _FACTORIAL,
        "[": "an index goes in round brackets, as in `a(i)`",
        "{": "only round brackets group",
        "\\": "LaTeX goes between dollar signs",
        "$": "a formula in LaTeX ends with another `$`",
        "&": "write `and`",
        "implies": "write `->`",
        "iff": "write `<->`",
        "in": "a sort is claimed as in `(x : prob)`",
        "cases": "start each case with `case`",
        "sorry admit": "`hole` leaves a goal open",
        "then hence thus so": "`have` states a step",
        "definition define": "a definition starts with `def`",
    }.items()
    for word in words.split()
}
# Each construct's first word, what follows it while its head is unfinished, and an example.
_FORMS = (
    ("sum|prod", r"\s*\((?:[^:()]|\([^:()]*\))*", "{}(i in 1..k: a(i))"),
    ("forall|exists|fun", r"\b[^:\n]*", "{} x in real: ..."),
    ("def|let", r"\b[^=\n]*", "{} f(x : real) = ..."),
    ("import", r"\s*", '{} "groups"'),
    ("induction", r"[ \t]+on[ \t]+", "{} k"),
)
_LIKE_A_FACTORIAL = re.compile(r"\s+(?![0\s])|prod\b|(6|24|120|720|5040|40320|362880+)\b|\w\*")
_LOOK_BACK = 200  # characters


def instead(word: str) -> str:
    """For a word or a sign that other notations have."""
    return f"; {_INSTEAD[word]}" if word in _INSTEAD else ""


def may_be_factorial(before: str, after: str, constant: bool) -> bool:
    """Whether a `!=` between these texts may be `!` and `=`. Its left side may be `constant`."""
    if numeral := re.search(r"(?<![\w.'^])(?<!\*\*)[0-9]+\Z", before):
        return constant or numeral[0] not in ("0", "1", "2")
    count = re.search(r"(?<![\w)])([kmnKMN]|\([-+*0-9kmnKMN ]+\))\Z", before)
    return bool(count and (constant or _LIKE_A_FACTORIAL.match(after)))


def form(before: str) -> str:
    """For an error in the head of a construct, given the text up to it."""
    recent = re.sub(r'#[^\n]*|"[^"\n]*"', " ", before)[-_LOOK_BACK:]
    for words, head, example in _FORMS:
        if found := re.search(rf"\b({words}){head}\Z", recent):
            return f"; `{found[1]}` is written `{example.format(found[1])}`"
    return ""


def missing_import(name: str) -> str:
    """For a definition or a lemma in a file of the library that has to be imported."""

    start = re.compile(
        rf"^(?:def|lemma|theorem|corollary|proposition) {re.escape(name)}\b", re.MULTILINE
    )
    for path in sorted(LIBRARY.parent.rglob("*.proof")):
        if start.search(path.read_text("utf-8")):
            return f'; it needs `import "{import_for(path)}"`'
    return ""
