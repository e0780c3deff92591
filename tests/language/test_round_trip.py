"""What the kernel prints reads back as the statement that it checked."""

import pytest
from hypothesis import given
from oracle import claims, quickly, text
from support import EXAMPLES

from metricfair_sym.kernel.limits import allowance
from metricfair_sym.kernel.meaning import sequent
from metricfair_sym.kernel.printing import definitions, show, show_definition, show_statement
from metricfair_sym.kernel.terms import transform
from metricfair_sym.language.claims import ClaimReader
from metricfair_sym.language.modules import SHIPPED, Loader
from metricfair_sym.language.source import Source


@pytest.mark.slow
@quickly(300)
@given(claims)
def test_a_random_claim(claim):
    term = ClaimReader().read(text(claim), "claim")
    with allowance():
        printed = show(term)
    assert ClaimReader().read(printed, "claim") is term


def meaning(statement):
    """Its sequent, with each `and` of one part, which prints as that part, taken for it."""

    def bare(part, _):
        if part.op == "and" and len(part.args) == 1:
            return transform(part.args[0], bare)
        return None

    variables, hypotheses, *conclusion = sequent(statement)
    return variables, [transform(each, bare) for each in (*hypotheses, *conclusion)]


@pytest.mark.parametrize(
    "path",
    [*sorted(SHIPPED.rglob("*.proof")), *sorted(EXAMPLES.glob("*.proof"))],
    ids=lambda path: path.stem,
)
def test_each_statement_of_a_file_with_its_definitions(path):
    for lemma in Loader().load(path).results:
        with allowance():
            used = [show_definition(each) for each in definitions(lemma.statement)]
            printed = "\n".join(["prelude", *used, "lemma a", show_statement(lemma.statement)])
        (again,) = Loader().read(Source("printed", printed)).results
        with allowance():  # a sequent has no bound names, which may come back with a prime
            assert meaning(again.statement) == meaning(lemma.statement), printed


LATEX = {
    "/": r"\frac{{{}}}{{{}}}",
    "*": r"\left({}\right) \left({}\right)",
    "^": r"({})^{{{} }}",
    "neg": "-({})",
    "abs": r"\left|{}\right|",
    "sqrt": r"\sqrt{{{}}}",
    "not": r"\neg ({})",
    "if": r"\begin{{cases}} {1} & \text{{if }} {0} \\ {2} & \text{{otherwise}} \end{{cases}}",
}
SIGNS = {"<=": r"\leq", ">=": r"\ge", "!=": r"\neq", "and": r"\land", "or": r"\text{ or }"}
SIGNS |= {"->": r"\implies", "<->": r"\iff"}


def latex(tree):
    if not isinstance(tree, tuple):
        return str(tree)
    op, parts = tree[0], [latex(each) for each in tree[1:]]
    if op in LATEX:
        return LATEX[op].format(*parts)
    if op in ("min", "max") or len(parts) == 1:
        return rf"\{op}\bigl({', '.join(parts)}\bigr)"
    return f"({parts[0]}) {SIGNS.get(op, op)} ({parts[1]})"


@pytest.mark.slow
@quickly(300)
@given(claims)
def test_a_random_claim_in_latex(claim):
    plain = ClaimReader().read(text(claim), "claim")
    assert ClaimReader().read(f"${latex(claim)}$", "claim") is plain
