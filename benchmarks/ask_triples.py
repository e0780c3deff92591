"""Asks Triples for a sum of squares, and prints `unsat` if it finds one, as a solver would.

The file holds a JSON list of three, in SymPy's syntax: the expressions to be shown nonnegative,
those assumed nonnegative, and those assumed zero. Triples is under the GPL and is no dependency
of the project: `pip install triples` adds it to the benchmark.
"""

import json
import sys
from pathlib import Path

from sympy import sympify
from triples import sum_of_squares

if __name__ == "__main__":
    gaps, nonnegative, zero = sympify(json.loads(Path(sys.argv[1]).read_text("utf-8")))
    found = all(sum_of_squares(gap, nonnegative, zero) is not None for gap in gaps)
    print("unsat" if found else "unknown")
