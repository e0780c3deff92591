"""`metricfair compose`."""

from __future__ import annotations

import argparse
from pathlib import Path

from .. import api
from ..errors import InputError
from ..report import terminal
from .common import Commands, Options, command, emit, warn_if_uncertified


def _compose(options: Options) -> int:
    api.warm_up(if_spare=True)
    from ..compose.model.reading import read_pipeline
    from ..files.paths import read_text
    from ..language.source import Source
    from ..report.composition import composition_lines

    file = options.file
    bare = list(dict.fromkeys(each for each in options.notion if "=" not in each))
    if bare[1:]:
        raise InputError(f"`--notion` is given twice for the answer: {bare[0]} and {bare[1]}")
    if not bare:
        raise InputError("the answer needs a notion too: add a `--notion` with no name")
    pipeline = read_pipeline(
        options.formula if file is None else Source(file, read_text(Path(file))),
        bare[-1],
        distances=options.distance,
        table=options.distances,
        ranges=options.range,
        notions=[_assignment(each) for each in options.notion if "=" in each],
        deltas=options.delta,
        at=options.at,
        claim=options.claim,
    )
    with terminal.bar_if_slow("composing"):
        result = api.decide_pipeline(
            pipeline,
            options.timeout,
            options.certificate,
            options.html,
            [file, options.distances],
            options.force,
        )
    warn_if_uncertified(options, result)
    emit(options, result.to_json, composition_lines(result))
    return result.exit_code


def _assignment(text: str) -> tuple[str, str]:
    name, sign, value = text.partition("=")
    if not sign:
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, but found `{text}`")
    return name, value


def add(commands: Commands) -> None:
    sub = command(
        commands,
        _compose,
        "find the least distance at which a pipeline of fair classifiers is fair",
        '"(A & B) | C" --notion multiplicative',
        '"A & B" --notion additive --claim "max(d_A, d_B)"',
        '"atleast(2, A, B, C)" --notion two-sided --distance A=0.1 --distance "B=log(2)"',
        '"(T & A) | (~T & B)" --notion additive --range T=1/2',
        '"A | B" --notion additive --notion B=multiplicative',
        '"A & B" --notion multiplicative --delta A=s --delta B=t',
        "--file pipeline.txt --distances distances.csv --notion additive",
    )
    formula = sub.add_mutually_exclusive_group(required=True)
    formula.add_argument(
        "formula",
        nargs="?",
        help="names joined by &, |, ~, xor(...), atleast(m, ...), majority(...) and if-then-else",
    )
    formula.add_argument("--file", metavar="FILE", help="read the formula from this file")
    sub.add_argument(
        "--notion",
        required=True,
        action="append",
        metavar="[NAME=]NOTION",
        help="additive, multiplicative or two-sided: of one classifier, or with no name, "
        "of the answer and all the others",
    )
    for option, shape, about in [
        ("--distance", "NAME=VALUE", "a classifier's distance (default d_NAME)"),
        ("--delta", "NAME=VALUE", "what is added to its multiplicative or two-sided conditions"),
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
        "--distances",
        metavar="FILE",
        help="a CSV or .xlsx table with the columns name and distance, "
        "and any of notion, delta, low and high",
    )
    sub.add_argument("--at", metavar="DISTANCE", help="find the least delta at this distance")
    sub.add_argument("--claim", metavar="BOUND", help="decide whether this bound holds")
    sub.add_argument("--html", metavar="FILE", help="write a page that draws the result here")
