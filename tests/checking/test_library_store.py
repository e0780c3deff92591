"""Only the used lemmas of a library certificate are read, and the kernel checks each of them."""

import json
from dataclasses import replace

import pytest

from metricfair_sym.checking.library_store import LibraryStore, stored_theorem
from metricfair_sym.checking.run import Run
from metricfair_sym.files.paths import LIBRARY
from metricfair_sym.kernel.limits import Rejected, allowance
from metricfair_sym.language.modules import Loader, library


def found(store, name):
    return list(store.entries(library().lemmas[name].statement, "statement"))


def copied(write, change):
    data = json.loads(LIBRARY.with_suffix(".cert.json").read_bytes())
    change(data)
    store = LibraryStore(write(json.dumps(data), "copy.cert.json").with_name("copy.proof"))
    store.load()
    store.expect("gap_not")
    return store


def test_a_lemma_is_checked_without_the_others(searches):
    run, lemma = Run(), library().lemmas["gap_not"]
    assert run.theorem(lemma).statement is lemma.statement
    assert not searches
    assert found(run.store(lemma.module), "gap_not")
    assert not found(run.store(lemma.module), "gap_and")


def test_a_wrong_proof_is_rejected(write):
    def swap(data):
        named = {each["name"]: each for each in data["results"]}
        named["gap_not"]["proof"] = named["gap_bounds"]["proof"]

    ((certificate, entry),) = found(copied(write, swap), "gap_not")
    with pytest.raises(Rejected), allowance():
        certificate.check(entry, {})


@pytest.mark.parametrize("row", [None, ["neg", 10**6], ["neg", 50]])
def test_damaged_terms_give_no_entry(write, row):
    def spoil(data):
        data["terms"] = [row] * len(data["terms"])

    assert not found(copied(write, spoil), "gap_not")


def test_a_stored_theorem_comes_with_all_that_it_cites():
    lemma = Loader().load(LIBRARY.with_name("compositions.proof")).lemmas["mult_pairs_reach"]
    theorem = stored_theorem(lemma)
    assert (theorem.name, theorem.statement) == lemma.key
    assert theorem.lemmas


def test_a_lemma_that_states_something_else_has_no_stored_theorem(write):
    (own,) = Loader().load(write("lemma gap_not show 2 < 1")).results
    assert stored_theorem(replace(own, module=library())) is None
