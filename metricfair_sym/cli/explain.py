"""`metricfair explain`."""

from __future__ import annotations

from .. import api
from ..errors import printable
from ..report import terminal
from .common import Commands, Options, command, emit, search_options, warn_if_uncertified


def _explain(options: Options) -> int:
    from ..report.explanation import explanation_lines
    from ..report.explanation_json import explanation_json

    with terminal.progress_bar("checking") as progress:
        explanation = api.explain(
            options.paths,
            name=options.name,
            necessity=options.necessity,
            html=options.html,
            latex=options.latex,
            detail=options.detail,
            progress=progress,
            **search_options(options),
        )
    written = [f"wrote {printable(each)}" for each in (options.html, options.latex) if each]
    lines = [*written, explanation.summary()] if written else explanation_lines(explanation)
    warn_if_uncertified(options, explanation)
    emit(options, lambda: explanation_json(explanation), lines)
    return explanation.exit_code


def add(commands: Commands) -> None:
    sub = command(
        commands,
        _explain,
        "say why each step holds or fails, in the terminal, as a page or in LaTeX",
        "--name theorem_10_or_printed",
        "lemmas.proof --name or_two --necessity",
        "--html paper.html --latex paper.tex",
    )
    sub.add_argument("paths", nargs="*", metavar="PATH", help="a .proof file or a folder")
    sub.add_argument(
        "--name", action="append", default=[], help="only this result; may be repeated"
    )
    sub.add_argument(
        "--necessity",
        action="store_true",
        help="drop each assumption in turn, and look for a counterexample",
    )
    sub.add_argument("--html", metavar="FILE", help="write one self-contained page")
    sub.add_argument(
        "--latex", metavar="FILE", help="write the statements and their steps, for pdflatex"
    )
    sub.add_argument(
        "--detail", action="store_true", help="in the LaTeX, also say why each step holds"
    )
