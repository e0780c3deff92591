"""Proof files: their imports, definitions and results."""

from __future__ import annotations

import os
import re
import threading
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path

from ..errors import InputError, Place
from ..files.paths import LIBRARY, SHIPPED, TOPICS, import_for, read_text
from ..kernel.limits import Rejected, allowance
from ..kernel.meaning import sequent
from ..kernel.printing import definitions
from ..kernel.terms import FALSE, INDIVIDUAL, Term, make, var
from ..kernel.theorems import Model
from ..terms.named import bind, describe, name_of, renaming, replace, statement, unused_name
from .drafts.files import drafts_among, is_tex
from .expressions import Expressions, suggestion
from .index import stored_index
from .plan import ORIGINS, Block, Defined, Example, Fact, Lemma, Module, Origin, Premises
from .proofs import Planner, memberships, new_label
from .recursion import definition_parts
from .sheet_limits import Limits
from .source import Node, Source
from .spelling import plain_name

EXPECTABLE = ("proved", "refuted", "undefined", "vacuous", "flawed")
MAX_IMPORT_DEPTH = 100

Stamp = tuple[int, ...] | None

_library_files: dict[Path, Module] = {}
_library_stamps: dict[Path, Stamp] = {}
_library_lock = threading.Lock()


def stamp(path: Path) -> Stamp:
    """What changes when a file is saved, or None if there is no file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def library() -> Module:
    """What is in scope in every file."""
    with _library_lock:
        if LIBRARY not in _library_files:
            loader = Loader(building=True)
            loader.load(LIBRARY)
            _library_files.update(loader.loaded)
    return _library_files[LIBRARY]


def refresh_library() -> None:
    """Have it read again if it has been edited."""
    with _library_lock:
        if any(stamp(path) != seen for path, seen in _library_stamps.items()):
            _library_files.clear()
            _library_stamps.clear()


def _visible_files(folder: Path) -> Iterator[Path]:
    for home, folders, names in os.walk(folder):
        folders[:] = [each for each in folders if not each.startswith(".")]
        yield from (Path(home, each) for each in names if not each.startswith("."))


def proof_files_in(folder: Path) -> list[Path]:
    named = (each for each in _visible_files(folder) if each.suffix.lower() == ".proof")
    return sorted(each for each in named if each.is_file())


def proof_files(paths: Iterable[Path]) -> list[Path]:
    """The files that these files and folders stand for."""
    found: list[Path] = []
    for path in paths:
        inside = [*proof_files_in(path), *drafts_among(sorted(_visible_files(path)))]
        if path.is_dir() and not inside:
            raise InputError(f"there is no .proof file in {path}, and no .tex file with a mark")
        found += inside if path.is_dir() else [path]
    return found


class Loader:
    """Reads each file once."""

    def __init__(self, *, building: bool = False) -> None:
        self._building = building  # the library itself
        self.loaded: dict[Path, Module] = {}
        # Of each file that was looked for, as it then was.
        self.stamps = _library_stamps if building else ChainMap({}, _library_stamps)
        self._open: list[Path] = []

    def look_at(self, path: Path) -> Path:
        self.stamps.setdefault(path, stamp(path))
        return path

    def load(self, path: Path, wanted_at: Place | None = None, *, recover: bool = False) -> Module:
        """With `recover`, a fault in an item is put in `errors` and the others are read."""
        key = self.look_at(path).resolve()
        if key in self._open:
            circle = " -> ".join(each.name for each in [*self._open[self._open.index(key) :], key])
            raise InputError(f"the imports go in a circle: {circle}", wanted_at)
        if len(self._open) > MAX_IMPORT_DEPTH:
            raise InputError(f"imports are nested past the limit of {MAX_IMPORT_DEPTH}", wanted_at)
        if key.parent == LIBRARY.parent and not self._building:
            library()
        if key not in self.loaded and key not in _library_files:
            self._open.append(key)
            try:
                self.loaded[key] = self._read_file(path, key, recover)
            finally:
                self._open.pop()
        module = self.loaded.get(key) or _library_files[key]
        if module.errors and not recover:
            raise module.errors[0]
        return module

    def _read_file(self, path: Path, key: Path, recover: bool) -> Module:
        source = Source(str(path), read_text(path))
        if LIBRARY.parent in key.parents and (index := stored_index(key)):
            from .indexed_file import IndexedFile  # which is a `File`

            with allowance(float("inf")):
                return IndexedFile(self, source, path, index).read()
        return self.read(source, path, recover=recover)

    def paper(self) -> list[Module]:
        """The paper's files, after those of the library that they rest on."""
        modules = [self.load(path) for path in proof_files([SHIPPED / "paper"])]
        used = _library_files | self.loaded
        return [*[used[path] for path in sorted(used) if used[path].in_library], *modules]

    def read(
        self, source: Source, path: Path | None = None, *, recover: bool | None = None
    ) -> Module:
        """The module for a text, which need not be saved. A `.tex` path makes it a draft.

        `recover` is as for `load`, and is the default for a text that has a path.
        """
        with allowance(float("inf")):
            if path is not None and is_tex(path):
                from .draft_file import Draft  # which reads its marks with `File`

                return Draft(self, source, path).read()
            if path is not None if recover is None else recover:
                from .recovery import RecoveringFile  # which is a `File`

                return RecoveringFile(self, source, path).read()
            return File(self, source, path).read()


class File:
    """Reads one file."""

    def __init__(self, loader: Loader, source: Source, path: Path | None) -> None:
        self.loader, self.source, self.module = loader, source, Module(path)
        self.module.in_library = path is not None and LIBRARY.parent in path.resolve().parents
        self.section: str | None = None
        self.paper: str | None = None
        self.library: dict[str, Lemma] | None = None  # None in the library itself
        self.limits: Limits | None = None  # on the results from here on
        self.items: list[Node] = []
        self.names: dict[Lemma, dict[str, Term]] = {}  # those that each statement introduces

    def read(self) -> Module:
        self.items = self.source.parse("file").children
        self.take(*self._after_prelude(self.items))
        return self.module

    def _after_prelude(self, items: list[Node]) -> list[Node]:
        """A file that does not start with `prelude` starts with the library."""
        if items and items[0].data == "prelude":
            return items[1:]
        self.module.definitions.update(library().definitions)
        self.library = library().lemmas
        return items

    def take(self, *items: Node) -> None:
        for item in items:
            with self.within_limits(item):
                getattr(self, f"_{item.data.rstrip('_')}")(item)

    @contextmanager
    def within_limits(self, item: Node) -> Iterator[None]:
        try:
            with allowance():
                yield
        except Rejected as error:
            raise self.source.error(item, str(error)) from None

    def _reader(self) -> Expressions:
        known = self.module.definitions
        if self.module.hidden:  # other definitions may still use them, and need a name for them
            rename = renaming(self.module.hidden, "library_", known)
            known = {name: rename(each) for name, each in known.items()}
        return Expressions(self.source, ChainMap({}, known))

    def _citable(self, always: Mapping[str, Lemma]) -> Mapping[str, Lemma]:
        lazy = self.module.catalogue
        return ChainMap(self.module.lemmas, always, {} if lazy is None else lazy)  # type: ignore[arg-type]

    def _prelude(self, node: Node) -> None:
        raise self.source.error(node, "`prelude` can only be the first word of a file")

    def _section(self, node: Node) -> None:
        title, paper = node.children
        self.section = text_of(title)
        self.paper = text_of(paper) if paper else self.paper

    def _allow(self, node: Node) -> None:
        self.limits = self._limited(self.limits, node)

    _cite = _allow

    def _limited(self, limits: Limits | None, node: Node) -> Limits:
        """The limits after an `allow` or a `cite` line."""
        limits = limits or Limits()
        if node.data == "allow":
            return limits.allowing(self.source, node)
        known = self._citable(self.library or {})
        for token in node.children:
            if token.type == "STRING":
                stem = Path(text_of(token).removesuffix(".proof")).name
                homes = {name: each.module.path for name, each in known.items()}
                names = {n for n, path in homes.items() if path and stem in file_names(path)}
                cause = f"no lemma in scope comes from a file named {token}"
            else:
                names = {name for name in [plain_name(token)] if name in known}
                cause = f"no earlier lemma is named `{token}`{suggestion(token, known)}"
            if not names:
                raise self.source.error(token, cause)
            limits = limits._replace(lemmas=limits.lemmas | {known[name].key for name in names})
        return limits

    def _import(self, node: Node) -> None:
        name = text_of(node.children[0])
        name += "" if name.lower().endswith(".proof") else ".proof"
        beside = self.module.path.parent if self.module.path else Path()
        folders = beside, LIBRARY.parent, SHIPPED / "paper"
        tried = (self.loader.look_at(each / name) for each in folders)
        path = next((each for each in tried if os.path.isfile(each)), None)
        if path is None:
            raise self.source.error(node, f"{name} is neither beside this file nor a shipped file")
        self._take_file(node, path)

    def _take_file(self, node: Node, path: Path) -> None:
        self._take_in(node, self.loader.load(path, self.source.place(node)))
        if path.resolve() == TOPICS.with_suffix(".proof") and not self.module.in_library:
            from .catalogue import catalogue  # which reads its files with this class

            self.module.catalogue = catalogue()

    def _take_in(self, node: Node, imported: Module) -> None:
        """Where a shipped name and the user's own meet, the user's stands."""
        module, borrowed = self.module, borrowed_from(imported)
        module.imports.append(imported)

        def clash(name: str) -> InputError:
            return self.source.error(node, f"this defines `{name}`, which is already defined")

        for name, definition in imported.definitions.items():
            if name in module.borrowed and name not in borrowed:
                self._give_up(name)
            if name in borrowed and name not in module.definitions:
                module.borrowed.add(name)
            if module.definitions.setdefault(name, definition) is not definition:
                if name not in borrowed or name in module.borrowed:
                    raise clash(name)
                module.hidden.add(definition)
        module.hidden = (module.hidden | imported.hidden) - set(module.definitions.values())
        for name, lemma in imported.lemmas.items():
            if (held := module.lemmas.setdefault(name, lemma)) is lemma:
                continue
            if _is_shipped(held.module) and not _is_shipped(lemma.module):
                module.lemmas[name] = lemma
            elif _is_shipped(held.module) == _is_shipped(lemma.module):
                raise clash(name)
        if imported.catalogue is not None:
            module.catalogue = imported.catalogue

    def _give_up(self, name: str) -> None:
        """Free the name of a definition from a shipped import."""
        self.module.borrowed.remove(name)
        self.module.hidden.add(self.module.definitions.pop(name))

    def _definition(self, node: Node) -> None:
        if plain_name(node.children[0]) in self.module.borrowed:
            self._give_up(plain_name(node.children[0]))
        reader = self._reader()
        name = reader.new_name(node.children[0])
        parameters, body = definition_parts(reader, name, node)
        definition = make("definition", *parameters, body, data=name)
        definitions(definition)
        self.module.definitions[name] = definition
        self.module.hidden.discard(definition)
        comment = self.source.comment_above(node)
        self.module.defined.append(Defined(definition, self.source.place(node), comment))

    def _result(self, node: Node) -> None:
        kind, token, title, *parts = node.children
        reader, scope = self._reader(), Premises()
        name = reader.name(token)
        held = self.module.lemmas.get(name)
        if held and (held.module is self.module or not _is_shipped(held.module)):
            raise self.source.error(token, f"`{name}` is already defined")
        shown = next(at for at, part in enumerate(parts) if part.data == "show")
        limits = self.limits
        for part in parts[:shown]:
            if part.data in ("allow", "cite"):
                limits = self._limited(limits, part)
            else:
                scope = self._premise(reader, scope, part)
        claim = reader.formula(parts[shown].children[0])
        result = self._stated(name, scope, claim, self.source.place(node))
        result.has_latex = any(node.find_data("latex"))
        result.kind, result.section = kind.children[0].lower(), self.section
        result.title, result.lets = text_of(title) if title else None, reader.lets()
        result.paper, result.comment = self.paper, self.source.comment_above(node)
        result.limits, self.names[result] = limits, dict(reader.names.maps[0])
        self._sequels(result, reader, sequels_of(self.source, parts[shown + 1 :]))
        self.module.lemmas[name] = result
        self.module.results.append(result)

    def _stated(self, name: str, scope: Premises, claim: Term, place: Place) -> Lemma:
        stated = statement(scope.declarations, [fact.formula for fact in scope.facts], claim)
        sequent(stated)
        definitions(stated)
        usable = dict(self.module.lemmas) if self.library is None else self.library
        return Lemma(name, stated, place, self.module, scope, library=usable)

    def _premise(self, reader: Expressions, scope: Premises, node: Node) -> Premises:
        if node.data == "let":
            reader.names[reader.new_name(node.children[0])] = reader.let(node)
            return scope
        if node.data == "fix":
            fixed = reader.binders(node.children, node, hide=False)
            members = memberships(reader.guards(fixed), self.source.place(node))
            return Premises((*scope.declarations, *fixed), (*scope.facts, *members))
        label, formula = node.children
        name = new_label(reader, scope, label.children[0]) if label else None
        return scope.plus(Fact(reader.formula(formula), self.source.place(node), name, True))

    def _sequels(self, result: Lemma, reader: Expressions, sequels: dict[str, Node]) -> None:
        if node := sequels.get("expect"):
            result.expected = node.children[0].lower()
            if result.expected not in EXPECTABLE:
                raise self.source.error(node.children[0], f"expect {' or '.join(EXPECTABLE)}")
        if node := sequels.get("origin"):
            kind, place, gist = node.children
            if kind.lower() not in ORIGINS:
                raise self.source.error(kind, f"an origin is one of {', '.join(ORIGINS)}")
            result.origin = Origin(kind.lower(), text_of(place))
            result.gist = text_of(gist) if gist else None
        for token in sequels["repairs"].children if "repairs" in sequels else []:
            result.repairs += (self._repaired(token),)
        if node := sequels.get("proof"):
            self._prove(result, reader, node)
        if node := sequels.get("counterexample"):
            if result.expected != "refuted" or result.proof:
                cause = "a counterexample goes under `expect refuted`, in place of a proof"
                raise self.source.error(node, cause)
            result.counterexample = self._example(result, node, result.statement.args[2])
        if node := sequels.get("instance"):
            result.instance = self._example(result, node, FALSE)

    def _repaired(self, token: Node) -> Lemma:
        if plain_name(token) not in self.module.lemmas:
            hint = suggestion(token, self.module.lemmas)
            raise self.source.error(token, f"no earlier result is named `{token}`{hint}")
        return self.module.lemmas[plain_name(token)]

    def _prove(self, result: Lemma, reader: Expressions, node: Node) -> None:
        lemmas = self._citable(result.library)
        claim, end = result.statement.args[2], self.source.place(node.children[1])
        proof = Planner(reader.inner(), lemmas, result.scope, claim, end)
        body = proof.plan(node.children[0].children)
        result.proof = Block(Fact(claim, end), result.scope, result.scope, (), (), body)

    def _example(self, result: Lemma, node: Node, claim: Term) -> Example:
        """Values at which the assumptions hold and `claim` fails."""
        _, listed, *lets, proof = node.children
        reader = self._reader()
        people = [reader.declare(t, make(INDIVIDUAL)) for t in (listed.children if listed else [])]
        for let in lets:
            reader.names[reader.new_name(let.children[0])] = reader.let(let)
        values: dict[Term, Term] = {}
        for declaration in result.scope.declarations:
            name, value = name_of(declaration), reader.names.get(name_of(declaration))
            if value is None or value.type != declaration.type:
                raise self.source.error(
                    node, f"`{name}` needs {describe(declaration.type)} as its value"
                )
            values[declaration.args[0]] = value
        model = Model(tuple(each.args[0] for each in people), tuple(values.values()))
        if proof is None:
            return Example(model, None)
        parts = [replace(fact.formula, values) for fact in result.scope.facts]
        parts += [] if claim is FALSE else [make("not", replace(claim, values))]
        place = self.source.place(node)
        facts = [Fact(each, place, background=True) for each in _exactly(model.individuals)]
        scope = Premises(tuple(people), tuple(facts))
        argument = self._stated(f"{result.name}.argument", scope, make("and", *parts), place)
        argument.limits = None if claim is FALSE else result.limits
        self._prove(argument, reader, proof)
        return Example(model, argument)


def sequels_of(source: Source, parts: Sequence[Node]) -> dict[str, Node]:
    """The parts after `show`, by their first words."""
    sequels: dict[str, Node] = {}
    for part in parts:
        word = part.children[0].children[0].lower() if part.data == "model" else part.data
        if sequels.setdefault(word, part) is not part:
            raise source.error(part, f"a result has only one `{word}`")
    return sequels


def _exactly(individuals: Sequence[Term]) -> list[Term]:
    """These are distinct, and there is no other individual."""
    anyone = var(unused_name("x", *individuals), INDIVIDUAL)
    one_of = make("or", *[make("eq", anyone, each) for each in individuals])
    listed = bind("forall", [make("declare", anyone, make(INDIVIDUAL))], one_of)
    distinct = [make("ne", *pair) for pair in combinations(individuals, 2)]
    return [listed, *distinct] if individuals else []


def _is_shipped(module: Module) -> bool:
    """The user's own may take a name from such a file, as more are ever added."""
    return module.path is not None and SHIPPED in module.path.resolve().parents


def borrowed_from(module: Module) -> set[str]:
    """Its definitions that come from shipped files, apart from those that are always in scope."""
    if not _is_shipped(module):
        return module.borrowed
    always = _library_files.get(LIBRARY)
    return module.definitions.keys() - always.definitions if always else set()


def file_names(path: Path) -> set[str]:
    """What a `cite` line may call a file."""
    return {path.stem, import_for(path)} if SHIPPED in path.parents else {path.stem}


def text_of(token: Node) -> str:
    return re.sub(r'\\(["\\])', r"\1", token[1:-1])
