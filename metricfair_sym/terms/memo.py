"""A cache for functions that recurse over terms."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)
_Value = TypeVar("_Value")


def memoized(size: int) -> Callable[[Callable[[Key], _Value]], Callable[[Key], _Value]]:
    """Cache a function of one argument, and start afresh whenever `size` values are held.

    `functools.lru_cache` calls through C, and from Python 3.12 such calls nest only some hundreds
    deep, whatever the recursion limit. So do `f(*args)`, `map` and generators: avoid them too.
    """

    def decorate(function: Callable[[Key], _Value]) -> Callable[[Key], _Value]:
        values: dict[Key, _Value] = {}

        @wraps(function)
        def cached(key: Key) -> _Value:
            try:
                return values[key]
            except KeyError:
                pass
            value = function(key)
            if len(values) >= size:
                values.clear()
            values[key] = value
            return value

        return cached

    return decorate
