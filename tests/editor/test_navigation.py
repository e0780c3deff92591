"""Hover, go-to-definition, completion and the outline. `‸` marks the cursor."""

from pathlib import Path

import pytest
from documents import at_cursor, read

from metricfair_sym.editor.completion import completions
from metricfair_sym.editor.navigation import outline, target_at

TEXT = """\
section "First"
# Twice as much.
def double(x : real) = 2*x

lemma early "A title"
  fix x y : real, n : nat
  assume pos: x > 0
  let K = double(x)
  show K > 0 and sum(i in 1..n: i) >= 0 and forall z in prob: z >= 0
proof
  have outer: K > x
  proof
    have inner: x > 0   by pos
  qed
  have K > 0   by outer
qed

section "Second"
lemma late
  fix x : prob
  show x >= 0
proof
  have x >= 0   by early(x + 1)
qed
"""


@pytest.mark.parametrize(
    ("use", "line", "text"),
    [
        ("2*‸x", 3, "x : real"),
        ("pos: ‸x", 6, "x y : real"),
        ("show ‸x", 20, "x : prob"),
        ("early(‸x", 20, "x : prob"),
        ("outer: K‸", 8, "let K = double(x)"),
        ("K = dou‸ble", 3, "# Twice as much.\ndef double(x : real) = 2*x"),
        ("n: ‸i", 9, "i in 1..n"),
        ("prob: ‸z", 9, "z in prob"),
        ("by ‸pos", 7, "assume pos: x > 0"),
        ("by ‸outer", 11, "have outer: K > x"),
        ("by ‸early", 5, "\n".join(TEXT.split("\n")[4:9])),
    ],
)
def test_a_name_leads_to_where_it_is_introduced(use, line, text):
    found = target_at(*at_cursor(TEXT.replace(use.replace("‸", ""), use)))
    assert (found.start.line, found.text) == (line, text)


@pytest.mark.parametrize(
    ("text", "file"),
    [
        ("lemma a fix C : classifier, d : metric show ‸add_fair(C, d)", "fairness.proof"),
        ('import "groups" lemma a fix n : ‸size show n > 0', "groups.proof"),
        ('import "counting" lemma a show true proof have true by ‸pascal qed', "counting.proof"),
    ],
)
def test_a_shipped_name_leads_into_its_file(text, file):
    start, end, said = target_at(*at_cursor(text))
    name = start.text[start.column - 1 : end.column - 1]
    assert Path(start.file).name == file
    assert f"‸{name}" in text
    assert name in said


def test_a_link_after_a_by_has_values_again():
    text = "lemma t fix x : prob assume a: x > 0 show true proof calc 0 < x by a <= 2*‸x qed"
    assert target_at(*at_cursor(text)).text == "x : prob"


def offered(text, kind):
    return [each.text for each in completions(*at_cursor(text)) if each.kind == kind]


@pytest.mark.slow
def test_a_probability_lemma_is_offered_and_found():
    text = 'import "probability"\nlemma a show true proof have true by ‸\nqed'
    name = next(iter(read(text.replace("‸", "hole")).module.catalogue))
    assert name in offered(text, "lemma")
    found = target_at(*at_cursor(text.replace("‸", f"‸{name}")))
    assert Path(found.start.file).parent.name == "probability"
    assert name in found.start.text


@pytest.mark.parametrize(
    ("steps", "labels"),
    [
        ("have b: x > 0 by ‸", "a"),
        ("have b: x > 0\nhave x > 0 by a, ‸\nqed", "b"),
        ("have b: x > 0 proof have c: x > 0 qed\nhave x > by ‸\nhave d: true qed", "b a"),
        ("have b: x > 0 proof have c: x > 0 have true by ‸", "c a"),
        ("case b: x > 1 have c: true\ncase d: x <= 1 have true by ‸", "d a"),
        ("induction n base have b: true have true by ‸", "b a"),
        ("induction n base have b: true step have true by I‸", "IH a"),
        ("obtain y with b: y > x have base: true calc c: x = x by ‸", "base b a"),
        ("have true by a(x, ‸", ""),
        ("have true by a(x), ‸", "a"),
        ("have true by # a, ‸", ""),
        ("have true by a\nhave ‸", ""),
    ],
)
def test_the_labels_in_scope_are_offered_while_the_step_is_half_typed(steps, labels):
    head = "lemma t fix x : real, n : nat assume a: x > 0 show true\nproof\n"
    assert offered(head + steps, "label") == labels.split()


def test_methods_and_hole_come_only_straight_after_by():
    head = "lemma t show true proof have true by "
    assert {"hole", "method squares"} <= set(offered(head + "‸", "keyword"))
    assert "bisect" in offered(head + "method bi‸", "keyword")
    assert offered(head + "a, ‸", "keyword") == []


def test_a_sheet_limits_the_lemmas_on_offer():
    text = (
        "{}\nlemma helper show true\nlemma t {} show true proof have true by ‸\nlemma z show true"
    )
    everything = offered(text.format("", ""), "lemma")
    reals = offered(text.format('cite "reals"', ""), "lemma")
    assert {"helper"} < set(reals) < set(everything)
    assert not {"t", "z"} & set(everything)
    assert offered(text.format("allow facts 2", ""), "lemma") == ["helper"]
    assert offered(text.format("", f"cite {reals[1]}"), "lemma") == reals[:2]


def test_the_outline_keeps_a_result_that_does_not_parse():
    found = outline(read(TEXT + "lemma broken show 1 +"))
    assert [(each.name, [child.name for child in each.children]) for each in found] == [
        ("First", ["double", "early"]),
        ("Second", ["late", "broken"]),
    ]


@pytest.mark.slow
def test_any_half_of_a_file_can_be_asked_about():
    for end in range(0, len(TEXT), 3):
        for text in (TEXT[:end] + "‸", "‸" + TEXT[end:]):
            document, line, column = at_cursor(text)
            found = target_at(document, line, column)
            assert found is None or found.text
            assert all(each.text for each in completions(document, line, column))
            assert all(each.name for each in outline(document))
