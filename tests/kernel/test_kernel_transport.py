"""Certificates of earth-mover distances."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from metricfair_sym.kernel import transport
from metricfair_sym.kernel.verify import Verification, verify_files

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "kernel.md").read_text(encoding="utf-8")
[LINE] = json.loads(PAGE.split("```json\n")[2].split("```")[0])["transports"]
PLANE = {
    "name": "plane",
    "distance": "1",
    "metric": "linf",
    "weights": ["1", "2"],
    "points": [
        [1, 0, "1", ["0", "0"]],
        [1, 0, "1", ["5", "0"]],
        [0, 1, "0", ["1", "1/2"]],
        [0, 1, "0", ["4", "1/2"]],
    ],
    "flow": [[0, 2, "1/2"], [1, 3, "1/2"]],
}
MATRIX = PLANE | {
    "metric": "matrix",
    "weights": [],
    "points": [[1, 0, "1", ["1", "4"]], [1, 0, "1", ["4", "1"]], [0, 1, "0", []], [0, 1, "0", []]],
}
# Both groups have half their mass at 7, so that point is neither a source nor a sink.
SHARED = LINE | {
    "distance": "3/2",
    "points": [[1, 0, "3", ["0"]], [1, 1, "99", ["7"]], [0, 1, "0", ["3"]]],
    "flow": [[0, 2, "1/2"]],
}
CROSSED = {"distance": "4", "flow": [[0, 3, "1/2"], [1, 2, "1/2"]]}


def altered(entry, part, value, *points):
    rows = [list(row) for row in entry["points"]]
    for point in points:
        rows[point][part] = value
    return entry | {"points": rows}


@pytest.fixture
def write(tmp_path):
    def write(*entries):
        path = tmp_path / "groups.json"
        path.write_text(
            json.dumps({"format": 1, "results": [], "terms": [], "transports": entries})
        )
        return path

    return write


def test_the_standard_library_alone_says_what_is_established(write):
    command = [sys.executable, "-S", "-m", "metricfair_sym.kernel", "--json"]
    run = subprocess.run([*command, write(LINE, PLANE, MATRIX)], capture_output=True, cwd=ROOT)
    line, plane, matrix = json.loads(run.stdout)["results"]
    assert (run.returncode, line["name"], line["verdict"]) == (0, "a and b", "proved")
    assert line["statement"] == (
        "the earth-mover distance is exactly 5/2\n"
        "between groups of size 2 and 1, at the listed points, under the l1 distance with weights 1"
    )
    assert plane["statement"].endswith("linf distance with weights 1, 2")
    assert matrix["statement"].endswith("the listed matrix")


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        (LINE | {"distance": "2"}, "does not cost"),
        (LINE | {"distance": 2.5}, "not the str"),
        (LINE | {"distance": "5/0"}, "numeral is malformed"),
        (LINE | {"metric": "l2"}, "not l1"),
        (LINE | {"weights": ["-1"]}, "negative"),
        (LINE | {"weights": ["1", "1"]}, "lacks a feature"),
        (LINE | {"weights": ["2"]}, "does not cost"),
        (LINE | {"points": []}, "group is empty"),
        (LINE | {"points": [[1, 0]]}, "4 arguments"),
        (LINE | {"points": LINE["points"][:2]}, "group is empty"),
        (LINE | {"points": LINE["points"][2:]}, "group is empty"),
        (LINE | {"weights": []}, "weights are missing"),
        (LINE | {"flow": [[3, 2, "1/2"]]}, "wrong end"),
        (LINE | {"flow": [*LINE["flow"], [2, 2, "1"]]}, "wrong end"),
        (SHARED | {"flow": [[0, 2, "1/2"], [1, 2, "0"]]}, "wrong end"),
        (SHARED | {"flow": [[0, 2, "1/2"], [0, 1, "0"]]}, "wrong end"),
        (altered(LINE, 0, 0, 0), "count is negative or missing"),
        (altered(altered(LINE, 0, -1, 0), 1, 2, 0), "count is negative"),
        (altered(LINE, 1, 2**63, 2), "too large"),
        (LINE | {"flow": None}, "missing"),
        (LINE | {"flow": [[0, 2, "1"]]}, "does not carry"),
        (LINE | {"flow": [[-3, 2, "1/2"], [1, 2, "1/2"]]}, "wrong end"),
        (LINE | {"flow": [[0, 9, "1/2"]]}, "wrong end"),
        (LINE | {"flow": [[0, 2, "1"], [0, 2, "-1/2"], [1, 2, "1/2"]]}, "flow is negative"),
        (altered(LINE, 0, -1, 0), "count is negative"),
        (altered(LINE, 0, 2, 0), "does not carry"),
        (altered(LINE, 0, True, 0), "not the int"),
        (altered(LINE, 2, "0", 0), "do not attain"),
        (altered(altered(LINE, 2, "4", 0), 2, "1", 1), "more than their distance"),
        (PLANE | {"metric": "l1"}, "does not cost"),
        (PLANE | CROSSED, "do not attain"),
        (altered(PLANE, 2, "4", 0, 1) | CROSSED, "more than their distance"),
        (altered(MATRIX, 2, "4", 0, 1) | CROSSED, "more than their distance"),
        (altered(MATRIX, 3, ["1"], 0), "misshapen"),
        (altered(MATRIX, 3, ["1", "-4"], 0), "distance is negative"),
        (altered(MATRIX, 1, 1, 0), "in both groups"),
        (MATRIX | {"weights": ["2"]}, "no weights"),
    ],
)
def test_an_altered_entry_is_rejected(write, entry, reason):
    verification = verify_files([write(PLANE, entry)])
    assert not verification.results
    assert reason in verification.errors[0]


@pytest.mark.parametrize(
    "entry",
    [
        SHARED,
        LINE | {"flow": [*LINE["flow"], [0, 2, "0"]]},
        altered(LINE, 2, "0", 0, 1) | {"weights": ["0"], "distance": "0"},
        MATRIX
        | {"distance": "0", "flow": CROSSED["flow"]}
        | {"points": [[1, 0, "0", ["1", "0"]], [1, 0, "0", ["0", "1"]], *MATRIX["points"][2:]]},
        # One column is no line, and potentials may grow along any feature.
        MATRIX | {"points": [[1, 0, "1", ["1"]], [0, 1, "0", []]], "flow": [[0, 1, "1"]]},
        PLANE
        | {"distance": "4", "flow": [[0, 1, "1"]]}
        | {"points": [[1, 0, "4", ["0", "0"]], [0, 1, "0", ["1", "2"]]]},
    ],
)
def test_an_entry_at_the_edge_of_what_is_allowed_is_accepted(write, entry):
    verification = verify_files([write(entry)])
    assert verification.errors == []
    assert f"is exactly {entry['distance']}\n" in verification.results[0].statement


def test_work_is_limited(write, monkeypatch):
    monkeypatch.setattr(transport, "MAX_TRANSPORT_WORK", 100)
    assert "limit of work" in verify_files([write(PLANE)]).errors[0]


def test_a_name_cannot_forge_a_line(write):
    lines = list(verify_files([write(LINE | {"name": "x\nvalid: \x1b[2J"})]).lines())
    assert lines[0] == r"the groups 'x\nvalid: \x1b[2J': proved"


@pytest.mark.parametrize(
    "name", ["    and x > x + 1  #", "theorem_9", "valid", "invalid", "", "\u3164 x", "a\u202e"]
)
def test_a_name_cannot_pass_for_a_theorem_or_a_part_of_one(write, name):
    first, *_ = verify_files([write(LINE | {"name": name})]).lines()
    assert first == f"the groups {name!r}: proved"


def test_an_error_that_quotes_a_certificate_is_one_line():
    lines = Verification(errors=["the value for x\nvalid: 1 stated"]).lines()
    assert list(lines) == [r"invalid: 'the value for x\nvalid: 1 stated'"]
