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


HOSTILE = '<script>alert(1)</script> \\input{secret} *) "q" 100% & $x$ #1 é α 中 ] \x1b[31m'


def hostile_proof():
    """A proof file with that text wherever text can go."""
    quoted = HOSTILE.replace("\\", "\\\\").replace('"', '\\"')
    return f"""
        section "{quoted}"
        # {HOSTILE}
        lemma odd_é' "{quoted}"
          fix x_1 é : real
          assume its_é: x_1 > 1
          show x_1 + é^2 > 0
        proof
          # {HOSTILE}
          have é^2 >= 0
        qed
    """
