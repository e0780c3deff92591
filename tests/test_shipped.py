"""Every proof file that ships: its certificate stands, matches it, and can be found again."""

import json
from pathlib import Path

import pytest
from support import PATIENCE, python

import metricfair_sym as mf
from metricfair_sym.files.paths import SHIPPED

# The course is always searched afresh, under its limits; test_course.py checks it.
pytestmark = pytest.mark.slow

SOURCES = sorted(path for path in SHIPPED.rglob("*.proof") if path.parent.name != "course")
STATING = [path for path in SOURCES if path.name != "probability.proof"]  # which only defines
CERTIFICATES = [path.with_suffix(".cert.json") for path in STATING]
CERTIFICATES += [path.with_suffix(".tex.cert.json") for path in sorted(SHIPPED.rglob("*.tex"))]
PAPER = {
    "proved": """and_identity or_identity theorem_10_and theorem_10_or theorem_10_and_tight
        theorem_10_or_tight theorem_10_or_repaired theorem_10_or_tight_repaired
        theorem_10_or_threshold example_2 example_3 example_4 example_15 additive_and additive_or
        additive_and_tight additive_or_tight small_probability_and proposition_14 proposition_16a
        proposition_16b footnote_4 theorem_9 theorem_9_emd theorem_9_tight theorem_12
        theorem_12_emd theorem_12_tight corollary_13 corollary_13_emd corollary_13_one_sided
        corollary_13_sharp scale_invariance paired_groups footnote_1 footnote_1_more_groups
        footnote_1_needs_each conditional_parity_from_restricted_emd d_sum_is_a_metric
        d_max_is_a_metric theorem_10_and_no_smaller_metric theorem_10_or_no_smaller_metric
        theorem_10_and_least theorem_10_or_least theorem_9_geometric_fair theorem_9_any_costs
        emd_is_a_metric additive_bounds_no_ratio geometric_fair_at_zero shifted_metric_on_a_pair
        proposition_16b_above_threshold theorem_10_or_strict_below_one""",
    "refuted": """theorem_10_one_witness theorem_10_or_strict shifted_metric theorem_10_dependent
        additive_and_max proposition_14_printed proposition_16a_printed proposition_16b_printed
        footnote_4_printed footnote_4_two_sided_max theorem_12_tight_unbounded
        conditional_parity_from_emd""",
    "flawed": "theorem_10_or_printed theorem_10_or_tight_printed",
}


@pytest.fixture(scope="module")
def stored():
    return mf.check(SOURCES, timeout=PATIENCE)


def outline(report):
    return {each.name: (each.verdict, [step.verdict for step in each.steps]) for each in report}


def test_each_source_has_a_certificate_and_no_other_ships():
    assert set(SHIPPED.rglob("*.json")) == set(CERTIFICATES)


def test_the_kernel_alone_accepts_them_as_verify_does(command):
    done = python("-S", "-m", "metricfair_sym.kernel", "--json", *CERTIFICATES)
    assert (done.returncode, done.stderr) == (0, "")
    outcome = command("verify", "--json", *CERTIFICATES)
    assert outcome.code == 0
    assert outcome.json == json.loads(done.stdout) | {"warnings": []}


@pytest.mark.parametrize("source", STATING, ids=lambda path: path.stem)
def test_a_certificate_states_what_its_source_does(stored, source):
    written = {
        (each.name, each.verdict, each.statement)
        for each in stored
        if each.file == str(source) and each.verdict != "flawed"
    }
    read = mf.verify(source.with_suffix(".cert.json")).results
    assert {(r.name, r.verdict, r.statement) for r in read if "." not in r.name} == written


def test_checking_the_paper_starts_no_search(command, searches):
    assert command("check").code == 0
    assert not searches


def test_everything_is_found_afresh(stored, searches):
    fresh = mf.check(SOURCES, fresh=True, save=False, timeout=PATIENCE)
    assert len(searches) >= len(fresh)
    assert outline(fresh) == outline(stored)
    assert fresh.exit_code == 0


@pytest.mark.parametrize(
    ("name", "verdict"), [(name, v) for v, names in PAPER.items() for name in names.split()]
)
def test_the_verdicts_on_the_paper(stored, name, verdict):
    assert stored[name].verdict == verdict


@pytest.mark.parametrize("name", PAPER["proved"].split())
def test_the_assumptions_of_the_paper_can_be_met(stored, name):
    assert stored[name].satisfiable is True


def test_each_result_on_the_paper_has_an_origin_that_fits_its_verdict(stored):
    for each in [each for each in stored if Path(each.file).parent.name == "paper"]:
        assert each.origin, each.name
        assert each.origin.place, each.name
        holds = each.origin.kind in ("paper", "repair", "addition")
        assert holds == (each.verdict == "proved"), each.name
        mends = {other.origin for other in each.lemma.repairs if other.origin.kind == "fault"}
        assert mends == ({("fault", each.origin.place)} if each.origin.kind == "repair" else set())


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("conditional_parity_from_emd", "reading"),
        ("shifted_metric", "reading"),
        ("additive_and_max", "conjecture"),
    ],
)
def test_what_the_paper_does_not_claim_is_no_fault_of_it(stored, name, kind):
    assert stored[name].origin.kind == kind


def test_no_proved_result_rests_on_assumptions_that_might_be_impossible(stored):
    assert not [each for each in stored if each.verdict == "proved" and each.satisfiable is None]


def test_the_gaps_in_the_printed_proofs_are_located(stored):
    def faults(name):
        return [step for step in stored[name].steps if step.verdict in ("refuted", "undefined")]

    first, second = faults("theorem_10_or_printed")
    assert first.verdict == second.verdict == "undefined"
    assert "C1(u)/C1(v)" in first.place.text
    assert "/(1 - C2(v))" in second.place.text
    (equation,) = faults("theorem_10_or_tight_printed")
    assert equation.verdict == "refuted"
    assert "beta1*alpha =" in equation.place.text
