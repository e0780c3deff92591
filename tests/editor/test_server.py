"""`metricfair lsp`, through a protocol client."""

import pytest

pytestmark = pytest.mark.slow

ERROR, WARNING = 1, 2
SLIP = """lemma slip
  fix x y : real
  assume h: x >= 1
  show x^2 + y^2 >= 1
proof
  have a: x^2 >= 1 by h
  have b: y^2 > 0
  have x^2 + y^2 >= 1 by a, b
qed
"""
SOUND = SLIP.replace("> 0", ">= 0")


def marks(diagnostics, severity=None):
    return [(e.range.start.line, e.severity) for e in diagnostics if severity in (None, e.severity)]


def test_a_slip_is_one_error_with_its_counterexample_until_it_is_mended(client, tmp_path):
    found = client.open(SLIP)
    assert marks(found, ERROR) == [(6, ERROR)]
    assert "y = 0" in found[0].message
    assert marks(client.change("\n".join(["# moved", SLIP])), ERROR) == [(7, ERROR)]
    client.send(SOUND)
    assert client.verdicts() == dict.fromkeys([0, 5, 6, 7], "proved")
    assert client.diagnostics[client.uri("mine.proof")] == []
    client.send("# moved\n" + SOUND)
    assert client.verdicts() == dict.fromkeys([1, 6, 7, 8], "proved")
    goal = client.goal(7)
    assert (goal.result, goal.goal, goal.verdict) == ("slip", "y^2 >= 0", "proved")
    assert [(each.label, each.line) for each in goal.facts] == [("h", 4), ("a", 7)]
    assert client.goal(0) is None
    assert not list(tmp_path.iterdir())
