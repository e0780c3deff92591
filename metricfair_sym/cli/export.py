"""`metricfair export`."""

from __future__ import annotations

from .. import api
from ..errors import InvalidCertificate, printable
from .common import Commands, Options, command, emit


def _export(options: Options) -> int:
    try:
        api.export(options.certificate, to=options.to, output=options.output, force=options.force)
    except InvalidCertificate as error:
        data = {"valid": False, "errors": [error.cause]}
        emit(options, lambda: data, [printable(f"invalid: {error.cause}")])
        return 1
    data = {"valid": True, "to": options.to, "output": options.output}
    emit(options, lambda: data, [printable(f"wrote {options.output}")])
    return 0


def add(commands: Commands) -> None:
    sub = command(
        commands,
        _export,
        "write a certificate for another checker",
        "lemmas.json --to coq --output Lemmas.v",
        "lemmas.json --to smtlib --output lemmas.smt2",
        searches=False,
        exits="exit codes: 0 written; 1 the certificate is invalid; 2 bad usage or input",
    )
    sub.add_argument("certificate", help="from check, prove, best or compose")
    sub.add_argument("--to", required=True, type=str.lower, choices=["coq", "smtlib"])
    sub.add_argument("--output", required=True, metavar="FILE")
