"""Asks a solver whether a composition can exceed a bound: `unsat` means that the bound holds.

`write CASE.json` prints the question as SMT-LIB; `z3 FILE` and `cvc5 FILE` answer it. It is
polynomial, with a variable for each exp(d). For an infinite bound it asks for a witness.
Each command imports only what it needs, since its start-up is timed.
"""

import json
import math
import sys
from collections import Counter
from functools import cache
from itertools import product
from pathlib import Path


def uses(formula):
    return [formula.name] if formula.name else [n for part in formula.args for n in uses(part)]


def probability(formula, leaves):
    """Right if each repeated name is 0 or 1 in `leaves`."""
    parts = [probability(part, leaves) for part in formula.args]
    if formula.op in ("name", "not"):
        return 1 - parts[0] if parts else leaves[formula.name]
    if formula.op in ("and", "or"):
        return math.prod(parts) if formula.op == "and" else 1 - math.prod(1 - p for p in parts)
    exactly = [1]
    for p in parts:
        exactly = [a * (1 - p) + b * p for a, b in zip([*exactly, 0], [0, *exactly], strict=True)]
    return sum(exactly[1::2] if formula.op == "xor" else exactly[formula.count :])


def acceptance(formula, leaves):
    repeated = [name for name, count in Counter(uses(formula)).items() if count > 1]
    draws = [dict(zip(repeated, b, strict=True)) for b in product((0, 1), repeat=len(repeated))]
    return sum(
        math.prod(leaves[name] if bit else 1 - leaves[name] for name, bit in draw.items())
        * probability(formula, leaves | draw)
        for draw in draws
    )


def write(case: str) -> str:
    import z3

    from metricfair_sym.compose.model.reading import read_pipeline
    from metricfair_sym.kernel.limits import allowance

    text, notion, distances, bound = json.loads(case)
    claim = None if bound == "inf" else bound
    pipeline = read_pipeline(text, notion, distances=distances, claim=claim)
    additive = notion == "additive"

    @cache
    def value(term, raised):
        """The term or, if `raised`, its exponential."""
        op, args = term.op, term.args
        if op == "var" and raised != additive:
            return z3.Real(term.data[0])
        if op == "num" and (not raised or term.data == 0):
            return z3.RealVal(1 if raised else str(term.data))
        if op == ("log" if raised else "exp"):
            return value(args[0], not raised)
        if op == "neg":
            return 1 / value(args[0], True) if raised else -value(args[0], False)
        if op == "mul" and raised and args[0].op == "num" and isinstance(args[0].data, int):
            power = math.prod([value(args[1], True)] * abs(args[0].data))
            return power if args[0].data > 0 else 1 / power
        a, b = [value(arg, raised) for arg in args]
        if op in ("max", "min"):
            return z3.If(a >= b if op == "max" else a <= b, a, b)
        if raised:
            return {"add": a * b, "sub": a / b}[op]
        return {"add": a + b, "sub": a - b, "mul": a * b, "div": a / b}[op]

    def sides(u, v):
        return [(u, v), (v, u), (1 - u, 1 - v), (1 - v, 1 - u)][: 4 if notion == "two-sided" else 2]

    def fair(u, v, size):
        return z3.And([a <= (b + size if additive else b * size) for a, b in sides(u, v)])

    solver = z3.Solver()
    at = [{name: z3.Real(f"{name}_{side}") for name in pipeline.classifiers} for side in "uv"]
    with allowance(math.inf):
        for name, classifier in pipeline.classifiers.items():
            u, v, size = at[0][name], at[1][name], value(classifier.distance, not additive)
            solver.add(u >= 0, u <= 1, v >= 0, v <= 1, fair(u, v, size))
            solver.add([size > 0, size <= 1] if additive else [size > 1])
        u, v = [acceptance(pipeline.formula, side) for side in at]
        if claim is None:
            solver.add(z3.Or([z3.And(a > 0, b == 0) for a, b in sides(u, v)]))
        else:
            solver.add(z3.Not(fair(u, v, value(pipeline.claim, not additive))))
    return "(set-logic QF_NRA)\n" + solver.to_smt2()


def ask_z3(question: str) -> str:
    import z3

    solver = z3.Solver()
    solver.from_string(question)
    return str(solver.check())


def ask_cvc5(question: str) -> str:
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, question, "question")
    answer = ""
    while not (command := parser.nextCommand()).isNull():
        answer = command.invoke(solver, parser.getSymbolManager())
    return answer.strip()


if __name__ == "__main__":
    action = {"write": write, "z3": ask_z3, "cvc5": ask_cvc5}[sys.argv[1]]
    print(action(Path(sys.argv[2]).read_text("utf-8")))
