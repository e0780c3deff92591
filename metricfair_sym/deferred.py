"""Modules that are loaded on first use, so that an easy claim waits only for what it needs."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any


class DeferredModule:
    """Stands for a module, which is loaded when one of its names is first read."""

    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __getattr__(self, name: str) -> Any:
        return vars(self).setdefault(name, getattr(import_module(self.__name__), name))


class DeferredName:
    """A dotted path to a function, whose module is loaded when it is first called."""

    def __init__(self, path: str) -> None:
        self._path = path

    def __getattr__(self, name: str) -> DeferredName:
        if name.startswith("_"):
            raise AttributeError(name)
        return DeferredName(f"{self._path}.{name}")

    def __call__(self, *arguments: object, **keywords: object) -> Any:
        return resolved(self._path)(*arguments, **keywords)


@cache
def resolved(path: str) -> Any:
    module, _, name = path.rpartition(".")
    return getattr(import_module(module), name)


if TYPE_CHECKING:
    import highspy as highspy
    import numpy as numpy
else:
    highspy, numpy = DeferredModule("highspy"), DeferredModule("numpy")
