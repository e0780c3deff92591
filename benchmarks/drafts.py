"""The CPU time to read a LaTeX source of 50 pages. Run it as `python benchmarks/drafts.py`."""

import time
from pathlib import Path

from metricfair_sym.language.modules import Loader, library
from metricfair_sym.language.source import Source

PAGES = 50
PREAMBLE = r"\newcommand{\eps}{\varepsilon} \newcommand{\abs}[1]{\left|#1\right|} \begin{document}"
PROSE = "Let $a_i \\le e^\\eps b_i$ for each \\emph{fair} classifier, as in \\cite{them}.\n" * 40
MARKS = """% metricfair: fix a_1 a_2 b_1 : prob, \\eps : real
% metricfair: assume $\\eps \\ge 0$ and $a_1 \\le e^\\eps b_1$
"""
DISPLAY = r"""\begin{align*}
  \abs{a_1 + a_2 - a_1 a_2} &= a_1 (1 - a_2) + a_2 \\
    &\le e^\eps b_1 (1 - a_2) + a_2 && \text{by fairness} \\
    &\le e^\eps \left( b_1 + a_2 - b_1 a_2 \right).
\end{align*}
"""


def main() -> None:
    library()
    text = PREAMBLE + (PROSE + DISPLAY + (MARKS + DISPLAY) * 2) * PAGES
    start = time.process_time()
    module = Loader().read(Source("draft.tex", text), Path("draft.tex"))
    seconds = time.process_time() - start
    counts = f"{len(module.results)} displays read, {len(module.unread)} refused"
    print(f"{len(text):,} characters, {counts}: {seconds:.2f} s")


if __name__ == "__main__":
    main()
