"""The `metricfair` command: its options, and what each command prints."""

from __future__ import annotations

import argparse
import gc
import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from . import api
from .errors import InputError, printable
from .report import terminal

_EXITS = """\
exit codes: 0 proved, or as expected; 1 refuted, undefined, vacuous, flawed or invalid;
2 bad usage or input; 3 unknown or uncertified"""

Options = argparse.Namespace


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}\nSee `{self.prog} --help`.")


def _emit(options: Options, data: Callable[[], dict[str, Any]], lines: Iterable[str]) -> None:
    print(json.dumps(data(), indent=2) if options.json else "\n".join(lines), flush=True)


def _check(options: Options) -> int:
    with terminal.progress_bar("checking") as progress:
        report = api.check(
            options.paths,
            fresh=options.fresh,
            timeout=options.timeout,
            save=not options.no_save,
            certificate=options.certificate,
            progress=progress,
        )
    for warning in report.warnings:
        print(f"metricfair: {warning}", file=sys.stderr)
    _emit(options, report.to_json, terminal.report_lines(report, verbose=options.verbose))
    return report.exit_code


def _prove(options: Options) -> int:
    with terminal.progress_bar("searching"):
        result = api.prove(
            options.claim,
            assume=options.assume,
            timeout=options.timeout,
            certificate=options.certificate,
        )
    _emit(options, result.to_json, terminal.claim_lines(result))
    return result.exit_code


def _compose(options: Options) -> int:
    from .fairness.reading import read_pipeline
    from .language.source import Source, read_text
    from .report.composition import composition_lines

    file = options.file
    pipeline = read_pipeline(
        options.formula if file is None else Source(file, read_text(Path(file))),
        options.notion,
        distances=options.distance,
        table=options.distances,
        ranges=options.range,
        claim=options.claim,
    )
    with terminal.progress_bar("composing"):
        result = api.decide_pipeline(pipeline, options.timeout, options.certificate)
    _emit(options, result.to_json, composition_lines(result))
    return result.exit_code


def _assignment(text: str) -> tuple[str, str]:
    name, sign, value = text.partition("=")
    if not sign:
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, but found `{text}`")
    return name, value


def _verify(options: Options) -> int:
    from .checking.definitions import differing_definitions

    verification = api.verify(options.files)
    warnings = differing_definitions(verification)
    lines = [
        *map(printable, verification.lines()),
        *[terminal.paint(f"warning: {w}", "open") for w in warnings],
    ]
    _emit(options, lambda: verification.to_json() | {"warnings": warnings}, lines)
    return 0 if verification.valid else 1


def _parser() -> _Parser:
    parser = _Parser(
        prog="metricfair",
        description="Checks proofs about fair classifiers, and gives a certificate or an exact\n"
        "counterexample.",
        epilog='examples:\n  metricfair check\n  metricfair prove "exp(x) >= 1 + x"\n\n' + _EXITS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    def command(
        run: Callable[[Options], int], about: str, *examples: str, searches: bool = True
    ) -> _Parser:
        name = run.__name__.strip("_")
        shown = "".join(f"  metricfair {name} {each}".rstrip() + "\n" for each in examples)
        sub = commands.add_parser(
            name,
            help=about,
            description=f"{about[0].upper()}{about[1:]}.",
            epilog=f"examples:\n{shown}\n{_EXITS}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        sub.set_defaults(run=run)
        sub.add_argument("--json", action="store_true", help="print one JSON object")
        if searches:
            sub.add_argument(
                "--timeout",
                type=float,
                default=10,
                metavar="SECONDS",
                help="for each result (default 10)",
            )
            sub.add_argument(
                "--certificate", metavar="FILE", help="write all that is established here"
            )
        return sub

    sub = command(
        _check,
        "check proof files, or the paper that ships with the package",
        "",
        "--fresh",
        "lemmas.proof --certificate lemmas.json",
    )
    sub.add_argument("paths", nargs="*", metavar="PATH", help="a .proof file or a folder")
    sub.add_argument("--fresh", action="store_true", help="search for everything again")
    sub.add_argument("--no-save", action="store_true", help="write no .cert.json beside the files")
    sub.add_argument("--verbose", action="store_true", help="show every statement and step")

    sub = command(
        _prove,
        "decide a claim about real numbers",
        '"exp(x) <= 1/(1 - x)" --assume "x < 1"',
        '"x/x = 1" --json',
    )
    sub.add_argument("claim", help="every name in it is a real number")
    sub.add_argument(
        "--assume", action="append", default=[], metavar="FORMULA", help="may be repeated"
    )

    sub = command(
        _compose,
        "find the least distance at which a pipeline of fair classifiers is fair",
        '"(A & B) | C" --notion multiplicative',
        '"A & B" --notion additive --claim "max(d_A, d_B)"',
        '"atleast(2, A, B, C)" --notion two-sided --distance A=0.1 --distance "B=log(2)"',
        '"(T & A) | (~T & B)" --notion additive --range T=1/2',
        "--file pipeline.txt --distances distances.csv --notion additive",
    )
    formula = sub.add_mutually_exclusive_group(required=True)
    formula.add_argument(
        "formula", nargs="?", help="names joined by &, |, ~, xor(...) and atleast(m, ...)"
    )
    formula.add_argument("--file", metavar="FILE", help="read the formula from this file")
    sub.add_argument("--notion", required=True, help="additive, multiplicative or two-sided")
    for option, shape, about in [
        ("--distance", "NAME=VALUE", "a classifier's distance (default d_NAME)"),
        ("--range", "NAME=LOW..HIGH", "limit its probabilities; one value makes it a coin"),
    ]:
        sub.add_argument(
            option,
            action="append",
            default=[],
            type=_assignment,
            metavar=shape,
            help=f"{about}; may be repeated",
        )
    sub.add_argument(
        "--distances", metavar="FILE", help="a CSV or .xlsx table with the columns name, distance"
    )
    sub.add_argument("--claim", metavar="BOUND", help="decide whether this bound holds")

    sub = command(
        _verify, "check certificates with the kernel alone", "lemmas.json", searches=False
    )
    sub.add_argument("files", nargs="+", metavar="FILE")
    return parser


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"metricfair-sym {version('metricfair-sym')}")
        parser.exit()


def _parse(arguments: Sequence[str]) -> Options:
    """A formula may start with a minus sign. Such an argument is shielded from argparse."""
    shield = "\0"

    def is_formula(text: str) -> bool:
        option = text == "-h" or (
            text.startswith("--") and text[2:].partition("=")[0].replace("-", "").isalpha()
        )
        return text.startswith("-") and text != "--" and not option

    def bare(value: Any) -> Any:
        if isinstance(value, list):
            return [bare(each) for each in value]
        return value.removeprefix(shield) if isinstance(value, str) else value

    try:
        options = _parser().parse_args(
            [shield + each if is_formula(each) else each for each in arguments]
        )
    except InputError as error:
        raise InputError(error.cause.replace(shield, "").replace("\\x00", "")) from None
    return Options(**{key: bare(value) for key, value in vars(options).items()})


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    gc.set_threshold(200_000)  # terms are many and form no cycles, so collecting them is wasted
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options = _parse(arguments or ["--help"])
        return int(options.run(options))
    except InputError as error:
        print(error if error.place else f"metricfair: {error}", file=sys.stderr)
        if "--json" in arguments:
            print(
                json.dumps({"error": error.cause, **(error.place._asdict() if error.place else {})})
            )
        return 2
    except KeyboardInterrupt:
        print("metricfair: interrupted", file=sys.stderr)
        return 130
    except OSError as error:  # standard output is closed or full
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            print(f"metricfair: {error.strerror}", file=sys.stderr)
        return 2
