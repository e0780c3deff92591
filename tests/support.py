"""What several test files share."""

import os
import subprocess
import sys
from pathlib import Path

import metricfair_sym as mf

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "tests" / "examples"
PATIENCE = 120  # seconds for a search that should succeed, ample on a slow machine


def prove(claim, *assume):
    return mf.prove(claim, assume=assume, timeout=PATIENCE)


def verdicts(results):
    return [each.verdict for each in results]


def python(*arguments, **options):
    """Runs a new interpreter on this checkout."""
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        text=True,
        timeout=5 * PATIENCE,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
    )
