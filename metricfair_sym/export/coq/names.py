"""Coq identifiers for the user's names."""

from collections.abc import Container

from .script import FUNCTIONS, GENERATED

_KEYWORDS = """_ as at by cofix else end exists exists2 fix for forall fun if in is let match mod of
    return then using where with IF If Axiom CoFixpoint Definition Fixpoint Hypothesis Parameter
    Prop SProp Set Theorem Type Variable Eval Inline""".split()
_VOCABULARY = "R True False individual someone Certificate Prelude".split()
_RESERVED = frozenset([*_KEYWORDS, *_VOCABULARY, *FUNCTIONS.values()])


def identifier(name: str, *taken: Container[str]) -> str:
    """The name, with primes until it is free. The kernel allows only letters that Coq does."""
    name = name.replace(".", "_")
    while name in _RESERVED or GENERATED.fullmatch(name) or any(name in each for each in taken):
        name += "'"
    return name
