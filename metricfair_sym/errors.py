"""The errors that users see, and the places that they point to."""

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from .kernel.limits import TooLarge

_SHOWN_WIDTH = 160


def printable(text: str) -> str:
    """Text with its control characters spelled out, so that a terminal shows it as text."""
    return "".join(
        ascii(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cf", "Cs") and c != "\n" else c
        for c in text.replace("\t", " ")
    )


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


class Place(NamedTuple):
    """A position in a file or an argument, with the text of its line."""

    file: str
    line: int
    column: int
    text: str

    def excerpt(self) -> str:
        """The line, or the part of it near the column, with a mark under the column."""
        start = max(0, self.column - 1 - _SHOWN_WIDTH // 2) if len(self.text) > _SHOWN_WIDTH else 0
        before = printable(self.text[start : self.column - 1])
        return f"    {printable(self.text[start : start + _SHOWN_WIDTH])}\n    {' ' * len(before)}^"


class MetricFairError(Exception):
    """The family of every error that this package raises on purpose."""


class Disagreement(MetricFairError):
    """Z3 denies what the kernel has accepted, so one of them, or our reading, is at fault."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


class InputError(MetricFairError, ValueError):
    """Bad usage or input. `result` has what could be done all the same, if anything."""

    result: Any = None

    def __init__(self, cause: str, place: Place | None = None) -> None:
        self.cause, self.place = cause, place
        if place is None:
            super().__init__(printable(cause))
        else:
            heading = printable(f"{place.file}:{place.line}:{place.column}: {cause}")
            super().__init__(f"{heading}\n{place.excerpt()}")

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback, as the fault is in the input."""
        return str(self).split("\n")

    def to_json(self) -> dict[str, Any]:
        return {"error": self.cause, **(self.place._asdict() if self.place else {})}

    @property
    def brief(self) -> str:
        """The cause and its line, for where the file is known."""
        return f"line {self.place.line}: {self.cause}" if self.place else self.cause


class InvalidCertificate(InputError):
    """A certificate is needed, and the kernel does not accept this one."""


class OutputError(InputError):
    """The work was done, and is in `result`, but a file that was asked for is not written."""

    def __init__(self, cause: str, result: Any = None) -> None:
        super().__init__(cause)
        self.result = result


@contextmanager
def refusing_excess() -> Iterator[None]:
    """Input that is too much for the kernel or the machine is bad input, wherever that shows."""
    try:
        yield
    except TooLarge as error:
        raise InputError(str(error)) from None
    except RecursionError:
        raise InputError("the input is nested too deep") from None
    except MemoryError:
        raise InputError("the memory ran out") from None
