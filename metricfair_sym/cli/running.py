"""Reading the arguments, running the command that they name, and its exit code."""

from __future__ import annotations

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from ..errors import Disagreement, InputError, refusing_excess
from .common import EXITS, SHIELD, Options, complain
from .signals import Signalled, stoppable

_COMMANDS = "check prove best compose groups explain find verify export course lsp".split()


class _Once(argparse.Action):
    """Stores a value. Given a second one, argparse's own action would drop the first."""

    given = False

    def __call__(
        self, parser: argparse.ArgumentParser, options: Options, value: Any, name: str | None = None
    ) -> None:
        earlier = getattr(options, self.dest)
        if self.given and value != earlier:
            parser.error(f"{name} takes one value, and is given twice: `{earlier}`, `{value}`")
        self.given = True
        setattr(options, self.dest, value)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, _Once)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}\nSee `{self.prog} --help`.")


def _parser(first: str) -> argparse.ArgumentParser:
    """If the first argument names a command, no other is loaded."""
    parser: argparse.ArgumentParser = _Parser(
        prog="metricfair",
        description="Checks proofs about fair classifiers, and gives a certificate or an exact\n"
        "counterexample.",
        epilog='examples:\n  metricfair check\n  metricfair prove "exp(x) >= 1 + x"\n\n' + EXITS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name in [first] if first in _COMMANDS else _COMMANDS:
        import_module(f".{name}", __package__).add(commands)
    return parser


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"metricfair-sym {version('metricfair-sym')}")
        parser.exit()


def _parse(arguments: Sequence[str]) -> Options:
    """A formula may start with a minus sign. Such an argument is shielded from argparse."""

    def is_formula(text: str) -> bool:
        option = text == "-h" or (
            text.startswith("--") and text[2:].partition("=")[0].replace("-", "").isalpha()
        )
        return text.startswith("-") and text != "--" and not option

    def bare(value: Any) -> Any:
        if isinstance(value, list):
            return [bare(each) for each in value]
        return value.removeprefix(SHIELD) if isinstance(value, str) else value

    try:
        options = _parser(arguments[0]).parse_args(
            [SHIELD + each if is_formula(each) else each for each in arguments]
        )
    except InputError as error:
        raise InputError(error.cause.replace(SHIELD, "").replace("\\x00", "")) from None
    return Options(**{key: bare(value) for key, value in vars(options).items()})


def _leave_unfreed() -> None:
    """Freeing each term at the end is slow, so hold them in a cycle that is never collected."""
    kept: list[object] = [
        vars(module).copy()
        for name, module in list(sys.modules.items())
        if name.startswith("metricfair_sym.")
    ]
    kept.append(kept)
    gc.freeze()


def run(arguments: Sequence[str]) -> int:
    atexit.register(_leave_unfreed)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # it reserves memory for each core
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with stoppable(), refusing_excess():
            options = _parse(arguments or ["--help"])
            return int(options.run(options))
    except InputError as error:
        complain(error, as_json="--json" in arguments)
        return 2
    except Disagreement as error:
        complain(InputError(str(error)), as_json="--json" in arguments)
        return 4
    except KeyboardInterrupt as stop:
        print("metricfair: interrupted", file=sys.stderr)
        return stop.code if isinstance(stop, Signalled) else 130
    except OSError as error:  # standard output is closed or full
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            print(f"metricfair: {error.strerror}", file=sys.stderr)
        return 2
