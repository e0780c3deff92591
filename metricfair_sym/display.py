"""How results behave at a Python prompt: in a notebook, and as the condition of an `if`."""

from typing import ClassVar


class Displayed:
    """A result that a notebook typesets."""

    def _repr_html_(self) -> str:
        # The one import that runs upward. Jupyter asks the result, and `report` has the answer.
        from .report.notebook import fragment

        return fragment(self)


class NoTruthValue:
    """Refuses `if result:`, which a refuted claim would pass. `_instead` says what to write."""

    _instead: ClassVar[str]

    def __bool__(self) -> bool:
        raise TypeError(f"`{type(self).__name__}` has no truth value; {self._instead}")
