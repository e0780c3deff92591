"""`metricfair lsp`."""

from __future__ import annotations

import argparse
import os
import sys

from .common import Commands, Options


def _lsp(options: Options) -> int:
    from ..checking.clock import require_timeout
    from ..editor.server import create

    require_timeout(options.timeout)
    server = create(options.timeout)
    # The protocol gets descriptors of its own, so that nothing that is printed can enter it.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(sys.stderr.fileno(), 1)
    try:
        server.start_io(requests, replies)
    finally:
        server.session.end()
    return 0


def add(commands: Commands) -> None:
    sub = commands.add_parser(
        "lsp",
        help="serve an editor, by the Language Server Protocol",
        description="Serve an editor, by the Language Server Protocol on standard streams.",
        epilog="examples:\n  metricfair lsp\n  metricfair lsp --timeout 30\n\n"
        "exit codes: 0 the editor ended it; 2 bad usage",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    sub.set_defaults(run=_lsp)
    sub.add_argument(
        "--timeout", type=float, default=10, metavar="SECONDS", help="for each result (default 10)"
    )
    sub.add_argument("--stdio", action="store_true", help=argparse.SUPPRESS)  # clients add it
