"""How a result is headed in LaTeX. Only what is proved is called a theorem."""

from __future__ import annotations

from ..explain.model import ExplainedResult
from ..explain.origins import unclaimed

THEOREMS = r"""\newtheorem{theorem}{Theorem}
\newtheorem{lemma}[theorem]{Lemma}
\newtheorem{corollary}[theorem]{Corollary}
\newtheorem{proposition}[theorem]{Proposition}
\theoremstyle{definition}
\newtheorem{example}[theorem]{Example}
\newtheorem{exercise}[theorem]{Exercise}
"""
FAULTS = {
    "refuted": "False statement",
    "refuted-reading": "Stronger reading",
    "refuted-conjecture": "Rejected conjecture",
    "undefined-claim": "Statement with no value",
    "vacuous": "Vacuous statement",
    "flawed": "Statement with a flawed proof",
    "unproved": "Unproved statement",
}
_KINDS = ("theorem", "lemma", "corollary", "proposition", "example", "exercise")
_ENVIRONMENTS = {
    "refuted": "refuted",
    "undefined": "undefined-claim",
    "vacuous": "vacuous",
    "flawed": "flawed",
}


def environment_of(result: ExplainedResult) -> str:
    if result.verdict == "proved":
        return result.kind if result.kind in _KINDS else "theorem"
    if result.verdict == "refuted" and result.origin and unclaimed(result):
        return f"refuted-{result.origin.kind}"
    return _ENVIRONMENTS.get(result.verdict, "unproved")
