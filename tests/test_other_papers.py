"""The results from other papers. test_shipped.py checks each file against its certificate."""

import pytest
from support import ROOT

import metricfair_sym as mf

EXAMPLES = ROOT / "proofs" / "examples"
MAIN_RESULTS = {
    "chouldechova": "error_rates chouldechova",
    "kleinberg": "kleinberg kleinberg_features",
    "awareness": """post_processing_keeps_tv post_processing_keeps_ratio tv_against_ratio
        exponential_mechanism_is_lipschitz""",
    "adaptive_composition": "two_rounds any_rounds",
    "concentrated": "pure_implies_zcdp",
    "threshold": "threshold at_least_one at_least_all",
}


@pytest.mark.slow
@pytest.mark.parametrize("stem", MAIN_RESULTS)
def test_the_main_results_are_certified_and_not_vacuous(stem, searches):
    report = mf.check(EXAMPLES / f"{stem}.proof", save=False)
    assert report.exit_code == 0
    assert not searches
    for name in MAIN_RESULTS[stem].split():
        assert (report[name].verdict, report[name].satisfiable) == ("proved", True), name


@pytest.mark.slow
def test_steps_that_cite_lemmas_about_sums_are_found_afresh():
    report = mf.check(EXAMPLES / "kleinberg.proof", fresh=True, save=False, timeout=30)
    assert report.exit_code == 0


def test_the_manual_lists_each_file():
    page = (ROOT / "docs" / "examples.md").read_text(encoding="utf-8")
    assert not [path.name for path in EXAMPLES.glob("*.proof") if f"`{path.name}`" not in page]
