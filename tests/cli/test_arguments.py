"""Arguments mean the same in every shell, and none is dropped."""

import os
import shutil
import subprocess
import sys

import pytest
from support import ROOT, python


@pytest.mark.parametrize(
    "line",
    [
        "compose A --notion additive --notion multiplicative",
        "compose A --notion additive --claim 1 --cl=2",
        "prove x>0 --timeout 1 --timeout 2",
        "prove x>0 --certificate a --certificate b",
        "check --against a --against b",
        "export a --to coq --to smtlib --output b",
        "groups t.csv --group g --score p --score q",
        "compose A --notion additive --distance A=1 --distance A=2",
        "compose A --notion additive --range A=0 --range A=1",
    ],
)
def test_two_values_for_one_thing_are_refused(command, line):
    outcome = command(*line.split())
    assert outcome.code == 2
    assert "twice" in outcome.err


def test_repeated_lists_add_up(command, write):
    write("g,x,y,p\nF,0,0,0.5\nM,1,2,0.6\n", "t.csv")
    line = "groups t.csv --group g --score p --features x --features y --weights 1 --weights 3"
    assert command(*line.split(), "--json").json["pairs"][0]["emd"] == "7"


def test_wildcards_are_expanded(command, write):
    for name in "a", "b":
        write(f"lemma {name} show 1 < 2", f"[1]/{name}.proof")
    assert [r["name"] for r in command("check", "[1]/*.proof", "--json").json["results"]] == [*"ab"]
    assert len(command("verify", "[1]/?.cert.json", "--json").json["results"]) == 2
    assert python("-m", "metricfair_sym.kernel", "*/*.json").returncode == 0
    assert "*.none" in command("check", "*.none").err


def test_the_kernel_prints_to_a_narrow_code_page(command, write):
    write("lemma l fix ř : real show ř^2 >= 0")
    command("check", "mine.proof")
    shutil.copy("mine.cert.json", "ř.json")
    run = subprocess.run(
        [sys.executable, "-m", "metricfair_sym.kernel", "ř.json"],
        env=os.environ | {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert (run.returncode, run.stderr) == (0, b"")
    assert b"\\u0159" in run.stdout


def test_a_worker_reads_no_job_from_descriptor_0():
    script = (
        "import os; from metricfair_sym.search.workers.worker import _private_pipes;"
        "jobs, replies = _private_pipes(); print('noise', flush=True);"
        "replies.write(b'[' + os.read(0, 9) + b']' + jobs.read()); replies.flush()"
    )
    assert python("-c", script, input="job").stdout == "[]job"
