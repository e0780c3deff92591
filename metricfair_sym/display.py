"""How a result shows itself in a notebook, without its layer importing the reports."""

from collections.abc import Callable
from typing import ClassVar


class Displayed:
    """`api`, through which every result is made, supplies `typeset`."""

    typeset: ClassVar[Callable[[object], str]]

    def _repr_html_(self) -> str:
        return Displayed.typeset(self)
