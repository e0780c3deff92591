"""A lemma of the library is parsed only when it is wanted, and then reads as in its file."""

from dataclasses import replace

import pytest

from metricfair_sym.errors import InputError
from metricfair_sym.files.paths import LIBRARY, read_text
from metricfair_sym.language import modules
from metricfair_sym.language.catalogue import Catalogue
from metricfair_sym.language.index import index_path
from metricfair_sym.language.indexed_file import IndexedLemma, index_of, store_index
from metricfair_sym.language.modules import Loader
from metricfair_sym.language.plan import Lemma
from metricfair_sym.language.source import Source

FILES = sorted(LIBRARY.parent.rglob("*.proof"))
TEXT = """import "base"
lemma a show f(1) < 2
lemma b fix g : real show g < g + 3
def g(x : real) = x
lemma c show true proof have f(1) < 2 by a qed
"""


def outline(lemma):
    claims = lemma.proof.claims() if lemma.proof else []
    steps = [
        (c.fact.formula, c.fact.place, [e.source.key for e in c.by if isinstance(e.source, Lemma)])
        for c in claims
        if c.by
    ]
    told = lemma.kind, lemma.title, lemma.comment, lemma.section, lemma.expected
    return lemma.key, lemma.place, told, steps, list(lemma.library)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_the_index_is_current_and_serves_as_the_file_does(path):
    current = read_text(index_path(path)) == index_of(path).text()
    assert current, "run `metricfair check proofs/library`"
    lazy = Loader().load(path)
    whole = Loader().read(Source(str(lazy.path), read_text(path)), lazy.path)
    assert all(isinstance(each, IndexedLemma) and each.module is lazy for each in lazy.results)
    assert list(map(outline, lazy.results[::-1])) == list(map(outline, whole.results[::-1]))
    assert lazy.definitions == whole.definitions


@pytest.fixture
def indexed(write, monkeypatch):
    """A file in a folder that counts as the library's."""
    modules.library()
    write("def f(x : real) = x", "library/topics/base.proof")
    path = write(TEXT, "library/topics/one.proof")
    always = path.resolve().parents[1] / LIBRARY.name
    monkeypatch.setitem(modules._library_files, always, modules.library())
    monkeypatch.setattr(modules, "LIBRARY", always)
    store_index(path)
    return path


def test_only_what_is_asked_for_is_parsed(indexed):
    module = Loader().load(indexed)
    assert module.lemmas["c"].proof.body[0].by[0].source is module.lemmas["a"]
    assert [each.name for each in module.results if "scope" in vars(each)] == ["a", "c"]
    assert module.lemmas["b"].place.line == 3  # where `g` is not yet defined


def test_a_lemma_that_is_not_yet_parsed_can_be_copied_with_a_change(indexed):
    lemmas = Loader().load(indexed).lemmas
    changed = replace(lemmas["c"], statement=lemmas["a"].statement)
    assert changed.proof is lemmas["c"].proof
    assert changed.packed is lemmas["a"].statement


def test_an_edit_to_the_file_is_noticed(indexed):
    indexed.write_text("\n" + TEXT)
    assert Catalogue(indexed.parent)["c"].place.line == 6


def test_an_edit_to_an_import_is_noticed(indexed):
    before = Loader().load(indexed).lemmas["a"].statement
    indexed.with_name("base.proof").write_text("def f(x : real) = 2*x")
    assert Loader().load(indexed).lemmas["a"].statement is not before


def test_a_card_that_states_something_else_is_refused(indexed):
    index = index_of(indexed)
    index.cards[0] = index.cards[0]._replace(rows=index.cards[1].rows)
    index_path(indexed).write_text(index.text())
    with pytest.raises(InputError, match="does not match"):
        _ = Loader().load(indexed).lemmas["a"].proof


def test_an_index_outside_the_library_is_not_read(write):
    path = write("lemma a show 1 < 2")
    store_index(path)
    assert type(Loader().load(path).lemmas["a"]) is Lemma
