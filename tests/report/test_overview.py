"""The main results and slips of a paper, as data and on one screen."""

import pytest

from metricfair_sym.explain.origins import main_results, papers, slips
from metricfair_sym.report.overview import overview_lines

PAPER = """
    section "2 Squares" of "A. Author, Squares"

    theorem main "Squares"
      fix a : real
      show a^2 >= 0
      origin paper "Theorem 1" "No square is negative"

    theorem aside
      show 1 < 2
      origin paper "Remark 2"

    section "3 Halves"

    lemma printed "Squaring never shrinks"
      fix a : real
      assume 2*a = 1 or a >= 1
      show a^2 >= a
      expect refuted
      origin fault "Lemma 3"

    lemma mended
      fix a : real
      assume a >= 1
      show a^2 >= a
      repairs printed
      origin repair "Lemma 3" "Assume a >= 1"
"""


def overview(report):
    return "\n".join(overview_lines(report))


def test_a_users_paper_is_read_from_its_file(check):
    report = check(PAPER)
    assert papers(report) == [report["mended"].lemma.paper] == ["A. Author, Squares"]
    assert main_results(report) == [("Theorem 1", "No square is negative.", "main", "proved")]
    (slip,) = slips(report)
    assert (slip.place, slip.printed) == ("Lemma 3", "Squaring never shrinks.")
    assert (slip.counterexample, slip.repair) == ("a = 1/2", "Assume a >= 1.")
    assert (slip.faults, slip.repairs, slip.repaired) == (("printed",), ("mended",), True)
    assert "1 slip in print, with a proved repair." in overview(report)


def test_without_a_gist_the_theorems_are_the_main_results(check):
    report = check(PAPER.replace('"No square is negative"', ""))
    assert [each.says for each in main_results(report)] == ["Squares.", "aside."]


def test_a_repair_that_fails_is_not_offered(check):
    report = check(PAPER.replace("assume a >= 1", "assume a >= 0"))
    (slip,) = slips(report)
    assert (slip.repair, slip.repairs, slip.repaired) == ("", ("mended",), False)
    text = overview(report)
    assert "No repair is proved." in text
    assert "Not as expected:\n  refuted     mended" in text


def test_a_main_result_that_fails_is_not_said_to_stand(check):
    text = overview(check(PAPER.replace("a^2 >= 0", "a^2 > 0")))
    assert "Not every main result is proved.\n  refuted  Theorem 1" in text
    assert "at a = 0" in text


@pytest.mark.parametrize(
    ("old", "new"),
    [('"Lemma 3"', '"Theorem 3"'), ("assume a >= 1", "assume a >= 0"), ("1 < 2", "2 < 1")],
    ids=["a theorem is false", "a slip has no repair", "another claim fails"],
)
def test_the_main_results_stand_only_if_nothing_else_is_amiss(check, old, new):
    assert "The main results stand." in overview(check(PAPER))
    assert "Main results:\n  proved  Theorem 1" in overview(check(PAPER.replace(old, new)))


def test_a_supposed_fault_that_holds_is_no_slip(check):
    report = check(PAPER.replace("2*a = 1 or ", ""))
    assert not slips(report)
    assert "proved      printed  Squaring never shrinks (expected refuted)" in overview(report)


@pytest.mark.slow
def test_the_shipped_paper_fits_one_screen(command):
    outcome = command("check")
    lines = outcome.out.splitlines()
    assert outcome.code == 0
    assert len(lines) <= 40
    assert max(map(len, lines)) <= 100
    assert "Milan Mossé" in lines[0]
    assert {"The main results stand.", "6 slips in print, each with a proved repair."} <= {*lines}
    assert "proposition_14_printed" in command("check", "--verbose").out
