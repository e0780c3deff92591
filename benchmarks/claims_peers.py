"""A claim as a question for Z3, cvc5, Coq or Triples.

Z3 has no exponential, so it gets the sign, tangent and monotonicity facts of each one that occurs.
A peer may take every term to have a value, which `metricfair` has to prove. Triples is asked only
for the weak form of a strict claim.
"""

import json
from fractions import Fraction
from itertools import combinations, permutations

from metricfair_sym.kernel.meaning import sequent
from metricfair_sym.kernel.terms import ONE, ZERO, make, num, subterms, var
from metricfair_sym.language.claims import ClaimReader
from metricfair_sym.terms.literals import flatten

SIGNS = {"add": "+", "sub": "-", "mul": "*", "div": "/", "le": "<=", "lt": "<", "eq": "="}
SMT = SIGNS | {"neg": "-", "implies": "=>", "if": "ite", "and": "and true", "or": "or false"}
COQ = SIGNS | {"implies": "->", "and": "/\\", "or": "\\/"}
COQ_FUNCTIONS = {"neg": "-", "not": "~", "log": "ln", "abs": "Rabs", "min": "Rmin", "max": "Rmax"}
SYMPY_FUNCTIONS = {"neg": "-", "sqrt": "sqrt", "abs": "Abs", "min": "Min", "max": "Max"}
COQ_PROOF = """Proof. intros. unfold Rabs, Rmin, Rmax in *.
repeat match goal with
| |- context [if ?test then _ else _] => destruct test
| _ : context [if ?test then _ else _] |- _ => destruct test
end; repeat split; first [lra | nra | psatz R 2 | psatz R 4]. Qed."""


def is_whole_power(term):
    return term.op == "pow" and isinstance(term.args[1].data, int) and term.args[1].data > 0


class Question:
    """SMT-LIB, with a name and its defining facts for each term that the solver lacks."""

    def __init__(self, has_exp):
        self.has_exp, self.names, self.facts, self.powers = has_exp, {}, [], {}

    def named(self, term):
        name = self.names[term] = f"x{len(self.names)}"
        value, inner = var(name + "'"), term.args[0] if term.args else None
        self.names[value] = name
        if term.op == "sqrt":
            self.facts += [make("le", ZERO, value), make("eq", make("mul", value, value), inner)]
        elif term.op == "pow":
            raised = make("pow", value, num(term.args[1].data.denominator))
            self.facts += [make("le", ZERO, value), make("eq", raised, inner)]
        elif term.op == "log":
            self.facts.append(make("eq", make("exp", value), inner))
        elif term.op == "exp":
            self.facts += [make("lt", ZERO, value), make("le", make("add", ONE, inner), value)]
            self.powers[inner] = value
        return name

    def text(self, term):
        op, args = term.op, term.args
        if term in self.names:
            return self.names[term]
        if op == "num":
            size = f"(/ {abs(term.data.numerator)}.0 {term.data.denominator}.0)"
            return size if term.data >= 0 else f"(- {size})"
        if op in ("var", "sqrt", "log") or (op == "exp" and not self.has_exp):
            return self.named(term)
        if is_whole_power(term):
            return f"(* 1.0 {' '.join([self.text(args[0])] * args[1].data)})"
        if op == "pow" and args[1].op == "num":
            exponent = Fraction(args[1].data)
            if exponent < 0:
                return self.text(make("div", ONE, make("pow", args[0], num(-exponent))))
            if exponent.numerator == 1:
                return self.named(term)
            root = make("pow", args[0], num(Fraction(1, exponent.denominator)))
            return self.text(make("pow", root, num(exponent.numerator)) if exponent else ONE)
        if op == "pow":
            return self.text(make("exp", make("mul", args[1], make("log", args[0]))))
        if op == "abs":
            return self.text(make("max", args[0], make("neg", args[0])))
        if op in ("min", "max"):
            return self.text(make("if", make("le", *args), *(args if op == "min" else args[::-1])))
        return f"({SMT.get(op, op)} {' '.join(map(self.text, args))})"

    def write(self, stated):
        self.facts += [*stated.hypotheses, stated.defined, make("not", stated.claim)]
        asserted = [self.text(each) for each in self.facts]  # which grows as it is read
        for (x, a), (y, b) in combinations({ZERO: ONE, **self.powers}.items(), 2):
            for op in ("lt", "le"):
                asserted.append(f"(= {self.text(make(op, x, y))} {self.text(make(op, a, b))})")
            for (s, p), (t, q) in permutations([(x, a), (y, b)]):
                tangent = make("mul", p, make("add", ONE, make("sub", t, s)))
                asserted.append(self.text(make("le", tangent, q)))
        native = self.has_exp and not is_algebraic(stated)
        head = (
            "(set-option :nl-ext-tplanes true)(set-logic ALL)" if native else "(set-logic QF_NRA)"
        )
        names = [f"(declare-const {name} Real)" for name in dict.fromkeys(self.names.values())]
        return "\n".join([head, *names, *[f"(assert {each})" for each in asserted], "(check-sat)"])


def for_coq(stated):
    names = {each: f"x{n}" for n, each in enumerate(stated.variables)}

    def text(term):
        op, parts = term.op, [text(each) for each in term.args]
        if op in ("var", "num"):
            return names.get(term) or f"({term.data})"
        if op == "pow":
            whole = is_whole_power(term)
            return f"({parts[0]} ^ {term.args[1].data})" if whole else f"(Rpower {' '.join(parts)})"
        if op in COQ:
            return f"({f' {COQ[op]} '.join(parts) or op == 'and'})"
        return f"({COQ_FUNCTIONS.get(op, op)} {' '.join(parts)})"

    goal = " -> ".join(map(text, [*stated.hypotheses, stated.claim]))
    bound = "".join(f"forall {name} : R, " for name in names.values())
    return f"Require Import Reals Psatz. Open Scope R_scope.\nGoal {bound}{goal}.\n{COQ_PROOF}"


def for_triples(stated):
    names = {each: f"x{n}" for n, each in enumerate(stated.variables)}

    def text(term):
        op, parts = term.op, [text(each) for each in term.args]
        if op in ("var", "num"):
            return names.get(term) or f"({term.data})"
        if op in SYMPY_FUNCTIONS:
            return f"{SYMPY_FUNCTIONS[op]}({', '.join(parts)})"
        return f"({(SIGNS | {'pow': '**'})[op].join(parts)})"

    def gaps(formulas, *relations):
        return [text(make("sub", *each.args[::-1])) for each in formulas if each.op in relations]

    given, claimed = flatten(stated.hypotheses), flatten([stated.claim])
    if not is_algebraic(stated) or any(each.op not in ("le", "lt") for each in claimed):
        return None
    return json.dumps([gaps(claimed, "le", "lt"), gaps(given, "le", "lt"), gaps(given, "eq")])


def read(claim):
    reader = ClaimReader()
    assumed = reader.assumptions(claim["assume"])
    return sequent(reader.result("claim", assumed, reader.read(claim["show"], "claim")).statement)


def is_algebraic(stated):
    return not any(
        each.op in ("exp", "log") or (each.op == "pow" and each.args[1].op != "num")
        for each in subterms(stated.claim, *stated.hypotheses)
    )


def question(peer, stated):
    """None for a claim with a quantifier or a sum, and for what is outside the peer's field."""
    if any(each.op == "lam" for each in subterms(stated.claim, *stated.hypotheses)):
        return None
    if peer in ("z3", "cvc5"):
        return Question(peer == "cvc5").write(stated)
    return for_coq(stated) if peer == "coq" else for_triples(stated)
