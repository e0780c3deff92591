"""A stored certificate is used just where the kernel accepts it for the file as it stands."""

import json
from pathlib import Path

import pytest

import metricfair_sym as mf

STORED = Path("mine.cert.json")
TEXT = """
def twice(t : real) = 2*t
lemma a
  fix x y : real
  assume one: x >= 1
  assume two: y >= x
  show twice(y) >= 2
proof
  have y >= 1 by one, two
qed
"""


def test_a_second_check_starts_no_search_even_if_the_lines_have_moved(check, searches):
    check(TEXT)
    searches.clear()
    assert check("# A new comment.\n" + TEXT)[0].verdict == "proved"
    assert not searches


def test_fresh_searches_again(check, searches):
    check(TEXT)
    searches.clear()
    assert check(TEXT, fresh=True)[0].verdict == "proved"
    assert searches


def test_no_save(command, write):
    assert command("check", write(TEXT), "--no-save").code == 0
    assert not STORED.exists()


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("twice(y) >= 2", "twice(y) >= 3", "refuted"),
        ("2*t", "t", "refuted"),
        ("x >= 1", "x >= 0", "flawed"),
        ("have y >= 1", "have y > 1", "flawed"),
        ("by one, two", "by two", "unknown"),
    ],
)
def test_a_stale_certificate_is_not_believed(check, old, new, verdict):
    assert check(TEXT)[0].verdict == "proved"
    assert [check(TEXT.replace(old, new))[0].verdict for _ in range(2)] == [verdict, verdict]


def test_a_change_in_an_imported_file_is_noticed(check, write):
    text = 'import "other" lemma a show c > 0'
    write("def c = 1", "other.proof")
    assert check(text)[0].verdict == "proved"
    write("def c = -1", "other.proof")
    assert check(text)[0].verdict == "refuted"


def with_each_result(text, **changes):
    data = json.loads(text)
    return json.dumps(data | {"results": [each | changes for each in data["results"]]})


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: "",
        lambda text: "[]",
        lambda text: text[: len(text) // 2],
        lambda text: with_each_result(text, proof=[]),
        lambda text: with_each_result(text, verdict="vacuous"),
        lambda text: with_each_result(text, statement=0),
    ],
)
def test_a_damaged_certificate_is_replaced(check, damage):
    check(TEXT)
    STORED.write_text(damage(STORED.read_text()))
    assert check(TEXT)[0].verdict == "proved"
    assert mf.verify(STORED).valid


def test_a_certificate_that_cannot_be_stored_is_only_a_warning(command, write):
    STORED.mkdir()
    outcome = command("check", write(TEXT))
    assert outcome.code == 0
    assert "cannot write" in outcome.err


def test_a_step_that_cites_a_slip_is_stored_too_until_the_slip_is_mended(check, searches):
    text = """
        lemma a fix x : real assume x >= {} show x >= 0
        proof have slip: x >= 2 have x^2 >= 4 by slip qed
    """
    check(text.format(1))
    searches.clear()
    assert [step.verdict for step in check(text.format(1))[0].steps] == ["refuted", "unknown"]
    assert not searches
    assert check(text.format(2))[0].verdict == "proved"


def test_a_proof_stored_under_another_statement_is_searched_for_again(check, searches):
    text = "lemma a fix x : real show x^2 >= 0 lemma b fix x : real show x^2 >= 1"
    check(text)
    data = json.loads(STORED.read_text())
    true, false = data["results"]
    data["results"] = [true, true | {"name": "b", "statement": false["statement"]}]
    STORED.write_text(json.dumps(data))
    searches.clear()
    assert [each.verdict for each in check(text)] == ["proved", "refuted"]
    assert len(searches) == 1
    assert mf.verify(STORED).valid


def test_an_imported_lemma_is_stored_with_the_file_that_cites_it(check, write, searches):
    text = 'import "other" lemma b show twice(5) >= 2 proof have twice(5) >= 2 by a(1, 5) qed'
    write(TEXT, "other.proof")
    check(text)
    searches.clear()
    assert check(text).exit_code == 0
    assert not searches
    assert [each.name for each in mf.verify(STORED).results] == ["b"]
    write(TEXT.replace("have y >= 1", "have y > 1"), "other.proof")
    assert check(text)[0].verdict == "unknown"


def test_a_certificate_is_not_written_over_its_source(command, write):
    path = write(TEXT)
    assert command("check", path, "--certificate", path).code == 2
    assert path.read_text() == TEXT.lstrip()


def test_stored_results_need_no_thread(check, monkeypatch):
    check(TEXT)
    monkeypatch.delattr("threading.Thread.start")
    assert check(TEXT)[0].verdict == "proved"


def test_a_search_may_begin_in_the_middle_of_a_stored_proof(check, searches):
    first, last = "lemma first show 1 < 2\n", "lemma last show 2 < 3\n"
    check(first + TEXT + last)
    searches.clear()
    seen = []
    longer = TEXT.replace("qed", "  have y + x >= 2\nqed")
    report = check(first + longer + last, progress=lambda *at: seen.append(at))
    assert [each.verdict for each in report] == ["proved"] * 3
    assert len(report[1].steps) == 2
    assert len(searches) == 2  # for the new step, and for `qed`, which now has one more fact
    assert seen == [(0, 3), (1, 3), (2, 3)]
