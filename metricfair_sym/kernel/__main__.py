"""`python -m metricfair_sym.kernel FILE...`: check certificates on the standard library alone."""

import argparse
import io
import json
import sys
from pathlib import Path

from .verify import verify_files
from .wildcards import matching_paths


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m metricfair_sym.kernel",
        description="Check certificates with no solver. Exits 1 if one is invalid or empty.",
        epilog="example: python -S -m metricfair_sym.kernel proofs/theorem_10.cert.json",
    )
    parser.add_argument("files", metavar="FILE", nargs="+", help="a certificate")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, a pipe has a narrow code page
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        verification = verify_files(
            [Path(path) for each in options.files for path in matching_paths(each)]
        )
    except OSError as error:
        parser.error(f"cannot read {error.filename!r}: {error.strerror}")
    print(json.dumps(verification.to_json()) if options.json else "\n".join(verification.lines()))
    return 0 if verification.valid else 1


if __name__ == "__main__":
    sys.exit(main())
