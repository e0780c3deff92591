"""Each report says how a result stands to its paper, and blames the paper only for its faults."""

import re

import pytest

SOURCE = """
theorem slip
  fix x : real
  show x^2 > 0
  expect refuted
  origin fault "Lemma 1"

theorem slip_again
  fix x : real
  show abs(x) > 0
  expect refuted
  origin fault "Lemma 1"

theorem mended
  fix x : real
  show x^2 >= 0
  repairs slip, slip_again
  origin repair "Lemma 1"

theorem no_slip_after_all
  show 1 < 2
  origin fault "Lemma 2"

theorem too_far
  fix x : real
  show x^2 >= x
  expect refuted
  origin reading "<b>50% of $3</b>"

theorem near_enough
  fix x : real
  show x^2 + 1 >= x
  repairs too_far
  origin addition "Section 3"

theorem tempting
  fix x : real
  show x >= 0
  expect refuted
  origin conjecture "Section 4"

theorem unmarked
  show 2 < 1
  expect refuted

theorem unmarked_mended
  show 2 > 1
  repairs unmarked
"""
FAULTS = "1 fault in print: Lemma 1."
OTHERS = "no fault of it: 1 stronger reading, 1 rejected conjecture."


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "review.proof"
    path.write_text(SOURCE, "utf-8")
    return path


@pytest.mark.parametrize("name", ["check", "explain"])
def test_the_terminal_names_origins_and_counts_one_slip_once(command, source, name):
    outcome = command(name, source)
    assert outcome.code == 0
    said = " ".join(outcome.out.split())
    assert FAULTS in said
    assert OTHERS in said
    assert "<b>50% of $3</b>: a stronger reading, which the paper does not claim" in said
    assert "Section 4: a conjecture that the paper itself rejects" in said
    plain = said.lower().replace("`", "")
    assert "repaired by mended" in plain
    assert "in its place stands near_enough" in plain
    assert "repaired by near_enough" not in plain
    assert "repairs too_far" not in plain


def test_a_file_without_origins_says_nothing_of_a_paper(command, source):
    source.write_text(re.sub(r"  origin .*\n", "", SOURCE), "utf-8")
    for name in ("check", "explain"):
        assert not re.search("paper|in print", command(name, source).out.replace(str(source), ""))


def test_json_has_the_same_origins_for_both_commands(command, source):
    checked, explained = (
        {each["name"]: each["origin"] for each in command(name, source, "--json").json["results"]}
        for name in ("check", "explain")
    )
    assert checked == explained
    assert explained["tempting"] == {"kind": "conjecture", "place": "Section 4"}
    assert explained["unmarked"] is None


def test_latex_heads_a_reading_as_one(command, source):
    target = source.with_suffix(".tex")
    command("explain", source, "--latex", target, "--detail")
    written = target.read_text("utf-8")
    assert re.findall(r"\\begin\{(refuted.*?)\}", written) == [
        "refuted",
        "refuted",
        "refuted-reading",
        "refuted-conjecture",
        "refuted",
    ]
    assert r"50\% of \$3" in written
    command("explain", source, "--latex", target)
    headings = re.findall(r"\\paragraph\{(.*?)\}", target.read_text("utf-8"))
    assert {"False statement", "Stronger reading", "Rejected conjecture"} <= set(headings)


def test_the_page_calls_only_a_claim_printed_or_repaired(command, source):
    target = source.with_suffix(".html")
    command("explain", source, "--html", target)
    page = target.read_text("utf-8")
    kickers = {name: over for over, name in re.findall(r'"kicker">([\w ]+) <code>(\w+)', page)}
    assert kickers == {
        "slip": "As printed",
        "slip_again": "As printed",
        "mended": "Repaired theorem",
        "no_slip_after_all": "As printed",
        "too_far": "Stronger reading",
        "near_enough": "theorem",
        "tempting": "Rejected conjecture",
        "unmarked": "theorem",
        "unmarked_mended": "Repaired theorem",
    }
    assert "1 slip in print" in page
    assert "1 stronger reading and 1 rejected conjecture" in page
    assert "&lt;b&gt;50% of $3&lt;/b&gt;: a stronger reading" in page
    assert "<b>50%" not in page
