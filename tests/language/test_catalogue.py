"""The probability lemmas: in scope by one import, and read only on demand."""

import pytest
from support import PATIENCE, python

import metricfair_sym as mf
from metricfair_sym.kernel.meaning import sequent
from metricfair_sym.kernel.printing import show_definition
from metricfair_sym.language.modules import Loader
from metricfair_sym.search.logic.relevance import suggestions

IMPORT = 'import "probability"\n'
POST_PROCESSING = """
lemma mine
  fix n m : nat, p q : dist(n), K : 1..n -> dist(m), eps delta : real
  assume dp(p, q, eps, delta)
  show dp(push(p, K), push(q, K), eps, delta)
"""
OWN_DIST = "def dist(x : real) = x > 0\n"


def used(result):
    return {each.name for each in result.theorem.lemmas}


@pytest.mark.slow
def test_the_search_applies_one_unasked_and_the_certificate_serves_again(check, searches):
    assert "post_processing" in used(check(IMPORT + POST_PROCESSING)["mine"])
    searches.clear()
    assert check(IMPORT + POST_PROCESSING)["mine"].verdict == "proved"
    assert not searches


@pytest.mark.slow
def test_it_needs_no_import_for_that(check):
    report = check("""
        def tv(k : nat, a b : 1..k -> real) = sum(j in 1..k: abs(a(j) - b(j)))/2
        lemma mine
          fix k : nat, a b : 1..k -> prob
          assume sum(j in 1..k: a(j)) = 1 and sum(j in 1..k: b(j)) = 1
          show tv(k, a, b) <= 1
    """)
    assert "tv_at_most_one" in used(report["mine"])


@pytest.mark.slow
def test_it_can_be_switched_off(write, monkeypatch):
    monkeypatch.setenv("METRICFAIR_WITHOUT", "probability")
    path = write(IMPORT + "lemma mine fix n : nat, p q : dist(n) show tv(p, q) <= 1")
    python("-m", "metricfair_sym", "check", "--timeout", str(PATIENCE), path)
    assert "tv_at_most_one" not in path.with_suffix(".cert.json").read_text()


@pytest.mark.slow
def test_a_sheet_withholds_one_unless_it_is_listed(check):
    text = "lemma mine fix n : nat, p q : dist(n) show tv(p, q) <= 1"
    text += " proof have tv(p, q) <= 1 by tv_at_most_one qed"
    assert check(f"{IMPORT}allow facts 9\n{text}")["mine"].verdict != "proved"
    assert check(f'{IMPORT}allow facts 9\ncite "probability"\n{text}')["mine"].verdict == "proved"


@pytest.mark.parametrize("start", [IMPORT + OWN_DIST, OWN_DIST + IMPORT, IMPORT + 'import "own"\n'])
def test_the_users_definition_takes_a_name_and_changes_no_other(write, start):
    write(OWN_DIST, "own.proof")
    claim = "lemma {} fix K : 1..2 -> 1..2 -> real show markov_kernel(2, 2, K) and {}"
    mine = Loader().load(write(start + claim.format("gibbs", "dist(1)")))
    plain = Loader().load(write(IMPORT + claim.format("other", "1 > 0"), "plain.proof"))
    assert show_definition(mine.definitions["dist"]) == OWN_DIST.strip()
    assert sequent(mine.lemmas["gibbs"].statement) == sequent(plain.results[0].statement)


def test_a_file_beside_wins(write):
    write(OWN_DIST, "probability.proof")
    module = Loader().load(write(IMPORT))
    assert module.catalogue is None
    assert "tv" not in module.definitions


@pytest.mark.parametrize(
    "text", ["show factorial(3) = 6", "show true proof have true by tv_at_most_one qed"]
)
def test_a_missing_import_is_named(write, text):
    with pytest.raises(mf.InputError, match='import "probability"'):
        Loader().load(write(f"lemma mine {text}"))


@pytest.mark.parametrize(("bound", "fit"), [("1", "concludes"), ("2", "same folds")])
def test_suggestions_for_a_goal(write, bound, fit):
    text = f"{IMPORT}lemma mine fix n : nat, p q : dist(n) show tv(p, q) <= {bound}"
    goal = sequent(Loader().load(write(text)).results[0].statement).claim
    best = suggestions(goal)[0]
    assert (best.name, best.needs, best.fit) == ("tv_at_most_one", "probability", fit)


@pytest.mark.slow
def test_a_goal_may_follow_from_one_by_algebra(check):
    report = check("""
        import "probability"
        lemma mine
          fix n : nat, p q : dist(n)
          assume abs_continuous(p, q) and kl(p, q) <= 1/50
          show tv(p, q) <= 1/10
    """)
    assert "pinsker" in used(report["mine"])
