"""Input that is huge, odd or damaged, and runs that are cut short."""

import json
import os
import re
import signal
import subprocess
import sys
import warnings
from importlib import import_module
from pathlib import Path

import pytest
import sympy
from support import PATIENCE, ROOT, prove, python

import metricfair_sym as mf
from metricfair_sym.export.coq.intervals import MAX_EXPONENT
from metricfair_sym.kernel.terms import FALSE, TRUE, make, var
from metricfair_sym.language import expressions
from metricfair_sym.language.claims import ClaimReader
from metricfair_sym.language.to_sympy import to_sympy
from metricfair_sym.search.counterexamples.candidates import climbed_points

posix = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and limits")
LEMMA = "lemma mine \"Squares\" # a comment\n  fix x' : real\n  show x'^2 >= 0\n"
TABLE = "g,s,x\na,0.1,1\nb,0.2,2\n"
GROUPS = ["groups", "people.csv", "--group", "g", "--score", "s", "--features", "x"]
COMPOSE = ["compose", "A & B", "--notion", "multiplicative"]
x = sympy.Symbol("x")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["prove", "1e999999999 > 0"], "10,000 digits"),
        (["prove", "(" * 200_000 + "x" + ")" * 200_000 + " > 0"], "brackets are nested"),
        (["prove", "x > 0", "--timeout", "nan"], "the timeout"),
        (["best", "k", "10^10^10 <= k"], "more digits"),
        (["best", "k", "-" * 2000 + "x <= k"], "1,000 parts"),
        ([*COMPOSE, "--distance", "A=10^10^10"], "too large"),
        ([*COMPOSE, "--distance", "A=(a+b+c+d+e)^1001"], "too large"),
        ([*GROUPS, "--weights", "1e999999999"], "exponent"),
        (["check", "a" * 5000], "too long"),
        (["verify", "."], "directory"),
        (["verify", "a\0b"], "cannot be the path"),
        (["prove", "1 > 0", "--certificate", "/"], "directory"),
    ],
    ids=lambda each: each if isinstance(each, str) else each[0],
)
def test_refusals(command, write, arguments, cause):
    write(TABLE, "people.csv")
    outcome = command(*arguments)
    assert outcome.code == 2
    assert cause in outcome.err


@pytest.mark.parametrize("run", ["not ", "-", "x^", "x > 0 -> ", "forall y in real: "])
def test_a_long_run_of_operators(monkeypatch, run):
    monkeypatch.setattr("metricfair_sym.language.syntax.parsing.MAX_PENDING", 300)
    with pytest.raises(mf.InputError, match="operators are nested"):
        mf.prove(run * 400 + "x > 0")


def test_nested_quantifiers():
    nested = "".join(f"forall y{n} in real: " for n in range(expressions.MAX_BINDER_DEPTH + 1))
    with pytest.raises(mf.InputError, match="quantifiers are nested"):
        mf.prove(nested + "x > 0")


def test_circles_and_odd_imports(command, write):
    write('import "b"', "a.proof")
    write('import "a"', "b.proof")
    assert "circle" in command("check", "a.proof").err
    assert command("check", write("lemma a show 1 > 2 proof have 1 > 2 by a qed")).code == 2
    assert "neither beside" in command("check", write(f'import "{"a" * 5000}"')).err


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "it is empty"),
        (b'{"format": 1, "results": [', "cut short"),
        (b'{"format": 2}', "format 2"),
        ('{"format": 1}'.encode("utf-16"), "not UTF-8"),
        (b"[" * 200_000, "nested too deep"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_damaged_certificate(command, data, cause):
    Path("c.json").write_bytes(data)
    for arguments in ["verify"], ["export", "--to", "coq", "--output", "C.v"]:
        outcome = command(*arguments, "c.json")
        assert outcome.code == 1
        assert cause in outcome.out
    assert os.listdir() == ["c.json"]


@pytest.mark.parametrize("number", [sympy.Float(2) ** 10**9, sympy.Integer(2) ** 10**6], ids="FI")
def test_a_vast_sympy_number(number):
    with pytest.raises(mf.InputError, match="limit"):
        mf.prove(sympy.Gt(x, number, evaluate=False))


def test_a_sympy_float_keeps_its_size():
    assert prove(x > 0, x >= sympy.Float(2) ** -5000).verdict == "proved"
    assert prove(x > 10**400, x >= sympy.Float(2) ** 5000).verdict == "proved"


def test_a_shared_part_of_a_sympy_expression_is_read_once():
    doubled = x
    for _ in range(100):
        doubled = sympy.Basic.__new__(sympy.Max, doubled, doubled)
    assert ClaimReader().real(doubled, "value").depth == 101


@pytest.mark.parametrize("text", ["2*10^10^10 + 1", "exp(10^10*log(10))", "(10^9999)^9999"])
def test_a_vast_value_goes_to_sympy_as_written(text):
    value = to_sympy(ClaimReader().real(text, "value"))
    assert value.has(sympy.Pow, sympy.exp)


@pytest.mark.parametrize("claim", [TRUE, make("not", FALSE)], ids=["true", "not false"])
def test_climbing_meets_no_invalid_number(claim):
    y = var("y")
    formula = make("and", make("lt", make("log", y), y), make("or", claim, make("lt", y, y)))
    with warnings.catch_warnings(action="error"):
        assert next(climbed_points(formula, [y], 2))[0] > 0


# A small stack makes recursion through C crash at a depth that is quick to reach.
SHALLOW = """
import threading, metricfair_sym as mf
def run():
    mf.explain("mine.proof", html="a.html", latex="a.tex", certificate="a.json", timeout=120)
    mf.export("a.json", to="coq")
    mf.mark("mine.proof", against="mine.proof", timeout=120)
    print("done")
threading.stack_size(2**19)
(thread := threading.Thread(target=run)).start()
thread.join()
"""


@pytest.mark.slow
def test_a_deep_statement_does_not_overflow_the_stack(write):
    deep = "x = 1 or " + "-" * 2500 + "x > 0"
    write(f"exercise e fix x : real assume {deep} show {deep}")
    assert python("-c", SHALLOW).stdout == "done\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes",
    [
        {"\n": "\r\n", "lemma": "\ufefflemma"},
        {"\n": "\r"},
        {" ": "\t"},
        {" ": "\u00a0"},
        {" ": "\u200b \u200e"},
        {'"S': "“S", 's"': "s”", "'": "’"},
        {'"S': "„S", 's"': "s“"},
    ],
    ids=ascii,
)
def test_pasted_text_reads_as_clean_text(command, write, changes):
    def saved(text, name):
        for old, new in changes.items():
            text = text.replace(old, new)
        Path(name).write_bytes(text.encode())
        return name

    (result,), (clean,) = mf.check(saved(LEMMA, "odd.proof")), mf.check(write(LEMMA))
    assert (result.verdict, result.statement) == ("proved", clean.statement)
    answer = saved(LEMMA + "proof\n  have x'*x' >= 0\nqed\n", "answer.proof")
    assert command("check", answer, "--against", "mine.proof").code == 0
    formula = saved("# both\nA & # and\n  B\n", "formula.txt")
    assert command("compose", "--file", formula, *COMPOSE[2:]) == command(*COMPOSE)


def test_a_comment_in_a_claim_ends_at_any_line_end():
    assert prove("x^2 >= 0 # and so\r and x > 0").verdict == "refuted"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "latin-1"])
def test_another_encoding(command, encoding):
    Path("mine.proof").write_bytes((LEMMA + "# Mossé" * (encoding == "latin-1")).encode(encoding))
    for arguments in ["check"], ["compose", "--notion", "additive", "--file"]:
        outcome = command(*arguments, "mine.proof")
        assert outcome.code == 2
        assert "save it as UTF-8" in outcome.err


WRITERS = [
    ["prove", "x^2 >= 0", "--certificate"],
    ["check", "mine.proof", "--certificate"],
    ["check", "mine.proof", "--against", "mine.proof", "--csv"],
    ["explain", "mine.proof", "--html"],
    ["explain", "mine.proof", "--latex"],
    [*COMPOSE, "--html"],
    [*GROUPS, "--classifier"],
    [*GROUPS, "--certificate"],
    ["export", ROOT / "proofs" / "library" / "reals.cert.json", "--to", "smtlib", "--output"],
    ["course"],
]


@pytest.mark.slow
@pytest.mark.parametrize("arguments", WRITERS, ids=lambda each: f"{each[0]}{each[-1]}")
@pytest.mark.parametrize(
    ("fault", "code"), [(OSError(28, "No space left on device"), 2), (KeyboardInterrupt(), 130)]
)
def test_a_write_that_fails_leaves_nothing(command, write, monkeypatch, arguments, fault, code):
    def write_half(path, data):
        with path.open("wb") as file:
            file.write(data[: len(data) // 2])
        raise fault

    write(LEMMA), write(TABLE, "people.csv")
    monkeypatch.setattr(Path, "write_bytes", write_half)
    assert command(*arguments, "output").code == code
    assert sorted(os.listdir()) == ["mine.proof", "people.csv"]


# Its worker says when it is in mid-search, on the standard error that it shares with the command.
BUSY = """
import sys
from metricfair_sym import cli
from metricfair_sym.search.workers import launch
launch._START = launch._START.replace("w.serve()", '''import time
import metricfair_sym.search.strategy as s
s.Strategy.run = lambda self: [print("busy", file=sys.stderr, flush=True), time.sleep(3600)]
w.serve()''')
sys.exit(cli.main(sys.argv[1:]))
"""


@pytest.mark.slow
@posix
@pytest.mark.parametrize(
    ("arguments", "send", "name", "code"),
    [
        (["prove", "x > 0"], "kill", "SIGINT", 130),
        (["check", "mine.proof"], "killpg", "SIGINT", 130),
        (["check", "mine.proof"], "kill", "SIGTERM", 143),
        (["prove", "x > 0"], "kill", "SIGKILL", -9),
    ],
)
@pytest.mark.allows("fault")
def test_a_signal_leaves_no_process_and_no_file(write, arguments, send, name, code):
    write(LEMMA)
    with subprocess.Popen(
        [sys.executable, "-c", BUSY, *arguments, "--timeout", "3600", "--certificate", "c.json"],
        env=os.environ | {"PYTHONPATH": str(ROOT), "METRICFAIR_DEBUG": "1"},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        assert process.stderr.readline() == "busy\n"
        getattr(os, send)(process.pid, signal.Signals[name])
        _, errors = process.communicate(timeout=PATIENCE)  # until every worker has closed it
    assert process.returncode == code
    assert "Traceback" not in errors
    assert os.listdir() == ["mine.proof"]


@pytest.mark.slow
@posix
def test_a_vast_power_under_a_cap_on_memory():
    import resource

    outcome = python(
        *["-m", "metricfair_sym", "prove", "10^10^10 > 0", "--json", "--timeout", PATIENCE],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (4 * 10**9,) * 2),
    )
    assert json.loads(outcome.stdout)["verdict"] == "proved"


STATED = {
    "Characters in a proof": "files.paths.MAX_SOURCE_CHARACTERS",
    "Nested brackets": "language.source.MAX_BRACKET_DEPTH",
    "Signs and operands": "language.syntax.parsing.MAX_PENDING",
    "Nested quantifiers": "language.expressions.MAX_BINDER_DEPTH",
    "Nested proofs": "language.proofs.MAX_NESTING",
    "Nested imports": "language.modules.MAX_IMPORT_DEPTH",
    "Digits in a numeral": "language.expressions.MAX_NUMERAL_DIGITS",
    "Distinct parts": "best.question.MAX_PARTS",
    "Seconds": "checking.clock.MAX_TIMEOUT",
    "Kernel work to": "compose.model.reading.MAX_DISTANCE_WORK",
    "Bytes in a CSV": "files.tables.MAX_TABLE_BYTES",
    "Rows above": "files.tables.MAX_TITLE_ROWS",
}


def test_the_stated_limits_are_the_real_ones():
    page = (ROOT / "docs" / "limits.md").read_text("utf-8")
    rows = re.findall(r"^\| (.*) \| ([\d,]+) \|$", page, re.M)
    for (what, figure), (start, constant) in zip(rows, STATED.items(), strict=True):
        module, _, name = constant.rpartition(".")
        assert what.startswith(start)
        assert figure == f"{getattr(import_module(f'metricfair_sym.{module}'), name):,}"
    assert f"From 1e-{MAX_EXPONENT} to 1e{MAX_EXPONENT} " in page
