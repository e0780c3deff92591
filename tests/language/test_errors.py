"""Bad usage and bad input: exit 2, with the place, the line and the cause."""

from pathlib import Path

import pytest

# The `@` marks where the error points.
FILES = {
    "lemma a fix x : real show @y > 0": "`y` is not declared",
    "lemma a fix x : @rael show x > 0": "did you mean `real`",
    "lemma a fix x : real show 2@x > 0": "a product needs `*`",
    "lemma a fix x : real show @(x > 0": "never closed",
    "lemma a fix x : real show x @$ 0": "no meaning",
    "lemma a fix x : real show x >@": "an expression is expected",
    "lemma a fix x : real show @x + 1": "is expected here",
    "lemma a fix x @x : real show x > 0": "twice",
    "lemma a fix C : classifier show C(@1) > 0": "individual",
    "lemma a fix C : classifier show @add_fair(C)": "needs 2 arguments",
    "lemma a show 1 > 0 expect @unknown": "expect proved or",
    "lemma a show 1 > 0 expect @uncertified": "expect proved or",
    "lemma a show 1 > 0 lemma @a show 2 > 0": "already defined",
    "def @AND(x) = x": "already defined",
    "lemma a fix @mult_fair : real show 1 > 0": "already defined",
    "@axiom a show false": "found `axiom`",
    "lemma a show false proof have false by @a qed": "no fact or earlier lemma",
    "lemma a fix x : real show x = x proof induction @x qed": "needs a `nat`",
    "lemma a show 1 > 0 proof take @1 qed": "`exists`",
    "lemma a show 1 > 0 proof @suppose 1 > 0 qed": "`suppose` needs",
    "lemma a show 1 > 0 proof calc 1 < 2 @> 0 qed": "does not chain",
    "lemma a show 1 > 0 proof hole @have 1 > 0 qed": "nothing is left",
    "lemma a fix x : real show x > 0 @counterexample let x = 0": "under `expect refuted`",
    "lemma a show @sin(1) > 0": "no trigonometric functions",
    "lemma a show @e^2 > 0": "`exp(1)`",
    "lemma a fix n : @int show n = n": "use `nat`",
    "lemma a fix a : nat -> real show a@[1] > 0": "`a(i)`",
    "lemma a show 1 > 0 @implies 2 > 0": "write `->`",
    "lemma a show 2@e > 0": "a product needs `*`",
    "lemma a show sum(i in 1..3, f@(i)) > 0": "`sum` is written `sum(i in 1..k: a(i))`",
    "lemma a show prod(i = 1@..3: i) > 0": "`prod` is written",
    "lemma a show forall u v, C@(u) > 0": "`forall` is written",
    "def f(x : real) @:= x": "`def` is written",
    "import @groups": '`import "groups"`',
    "lemma a fix k : nat show k = k proof induction on @k qed": "`induction k`",
    "lemma a show 1 > 0 proof @sorry qed": "`hole` leaves",
    "lemma a show 1 > 0 proof have 2 > 0@": "or `qed`, but the text ends",
    "lemma a fix n : @size show n > 0": 'it needs `import "groups"`',
    "lemma a show @d_max(1) > 0": 'it needs `import "families"`',
    "lemma a show 1 > 0 proof have 2 > 0 by @transport qed": 'it needs `import "groups"`',
    '@import "nowhere"': "nowhere.proof",
    '@import "mine"': "circle",
    "lemma a show @1e99999999 > 0": "past the limit",
}


@pytest.mark.parametrize(("marked", "cause"), FILES.items())
def test_an_error_in_a_file(command, write, marked, cause):
    line, column = marked.replace("@", ""), marked.index("@") + 1
    write(f"# A comment.\n{line}\n")
    outcome = command("check", "mine.proof")
    heading, shown, mark = outcome.err.splitlines()
    assert outcome.code == 2
    assert outcome.out == "" or "already defined" in outcome.err  # the first one is judged
    assert heading.startswith(f"mine.proof:2:{column}: ")
    assert cause in heading
    assert shown.strip() == line
    assert mark.index("^") == shown.index(line) + column - 1


def test_an_error_in_an_imported_file_points_there(command, write):
    write("def f(x) = y", "other.proof")
    write('import "other" lemma a show 1 > 0')
    assert command("check", "mine.proof").err.startswith("other.proof:1:12: ")


def test_an_error_in_an_assumption_is_also_given_as_json(command):
    outcome = command("prove", "x > 0", "--assume", "x > 1", "--assume", "2x > 1", "--json")
    assert outcome.code == 2
    assert outcome.err.startswith("<assumption 2>:1:2: ")
    assert (outcome.json["line"], outcome.json["column"]) == (1, 2)


@pytest.mark.parametrize(
    "arguments",
    [
        ["frobnicate"],
        ["prove"],
        ["prove", ""],
        ["prove", "sin(x) <= 1"],
        ["prove", "x > 0", "--asume", "x > 1"],
        *[["prove", "1 < 2", "--timeout", each] for each in ("0", "-1", "nan", "inf", "soon")],
        ["prove", "1 < 2", "--certificate", "no/such/folder.json"],
        ["check", "missing.proof"],
        ["check", "."],
        ["verify"],
        ["verify", "missing.json"],
    ],
)
def test_bad_usage(command, arguments):
    outcome = command(*arguments)
    assert (outcome.code, outcome.out) == (2, "")
    assert outcome.err.strip()
    assert "Traceback" not in outcome.err


@pytest.mark.parametrize(("data", "cause"), [(b"", "no lemma"), (b"\xff\xfe", "UTF-8")])
def test_a_file_with_nothing_to_read(command, data, cause):
    Path("mine.proof").write_bytes(data)
    outcome = command("check", "mine.proof")
    assert outcome.code == 2
    assert cause in outcome.err


def test_a_claim_is_never_run_as_python(command):
    assert command("prove", "open('touched', 'w').close() == 0").code == 2
    assert not Path("touched").exists()
