"""The `%%proof` cell of IPython and Jupyter, which `%load_ext metricfair_sym` brings in."""

from __future__ import annotations

import re
from typing import Any

from .checking.results import Report
from .checking.run import DEFAULT_TIMEOUT
from .checking.texts import Notebook
from .errors import InputError, refusing_excess
from .language.source import Source

_OPTIONS = re.compile(r"\s*(?:--timeout[ =]+([0-9]+\.?[0-9]*))?\s*")


def register(shell: Any) -> None:
    notebook = Notebook()

    @refusing_excess()
    def proof(line: str, cell: str) -> Report | None:
        """Check the lemmas of this cell, which sees the `%%proof` cells that were run before it.

        `%%proof --timeout SECONDS` sets the time for each result.
        """
        if not (options := _OPTIONS.fullmatch(line)):
            raise InputError("`%%proof` takes only `--timeout SECONDS`; start on the next line")
        source = Source("<cell>", "\n" + cell)  # the first line of the cell is `%%proof`
        report = notebook.check(source, float(options[1] or DEFAULT_TIMEOUT))
        return report if report.results else None

    shell.register_magic_function(proof, "cell")
