"""Imports run one way."""

import ast
import sys
from collections import Counter
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest
from support import ROOT, python

import metricfair_sym as mf

PACKAGE = ROOT / "metricfair_sym"
# From the bottom up. Each imports only itself and the rows before it.
LAYERS = [
    {"kernel"},
    {"deferred", "errors", "display", "methods"},
    {"terms", "files", "notions"},
    {"tactics", "language"},
    {"search"},
    {"checking"},
    {"best", "compose", "course", "explain", "find", "groups"},
    {"export", "report"},
    {"api", "editor"},
    {"cli", "magic", "pytest_plugin"},
    {"__init__", "__main__"},
]
SOURCES = sorted(PACKAGE.rglob("*.py"))
# The one exception: Jupyter asks a result for its HTML, which only `report` can make.
NOTEBOOK_HOOK = PACKAGE / "display.py", ["report", "notebook", "fragment"]


def imports(path):
    """Each name that a file imports, wherever in the file, as a list of its parts."""
    package = ".".join(path.parent.relative_to(ROOT).parts)
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (each.name.split(".") for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from ([*module.split("."), each.name] for each in node.names)


def own_imports(path):
    own = [name[1:] for name in imports(path) if name[0] == PACKAGE.name]
    return [name for name in own if (path, name) != NOTEBOOK_HOOK]


def folder_of(name):
    """The deepest folder on the way to a name. A file at the top is a folder of its own."""
    depth = max(n for n in range(len(name) + 1) if PACKAGE.joinpath(*name[:n]).is_dir())
    return tuple(name[: depth or 1])


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: str(path.relative_to(PACKAGE)))
def test_a_module_imports_nothing_above_it(path):
    own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
    row = next(at for at, names in enumerate(LAYERS) if own in names)
    assert {name[0] for name in own_imports(path)} <= {own}.union(*LAYERS[:row])
    if own == "kernel":
        assert {name[0] for name in imports(path)} <= {PACKAGE.name, *sys.stdlib_module_names}


@pytest.mark.parametrize("depth", [2, 9])
def test_no_folders_import_each_other(depth):
    order = TopologicalSorter()
    for path in SOURCES:
        own = folder_of(path.relative_to(PACKAGE).with_suffix("").parts)[:depth]
        order.add(own, *{folder_of(name)[:depth] for name in own_imports(path)} - {own})
    assert ("kernel",) in order.static_order()  # which raises, naming a cycle, if there is one


@pytest.mark.parametrize("name", ["best", "compose", "explain", "export", "find", "groups"])
def test_a_folder_does_not_hide_the_function_of_its_name(name):
    __import__(f"metricfair_sym.{name}")
    assert getattr(mf, name) is getattr(mf.api, name)


@pytest.mark.slow
def test_checking_stored_certificates_loads_no_solver():
    script = "import sys, metricfair_sym as mf; print(mf.check().exit_code, *sys.modules)"
    code, *loaded = python("-c", script).stdout.split()
    assert code == "0"
    assert not {"z3", "sympy", "highspy", "numpy"} & set(loaded)


@pytest.mark.parametrize(
    "arguments", [["--help"], ["verify", ROOT / "proofs" / "library" / "fairness.cert.json"]]
)
def test_help_and_verify_load_no_solver_and_start_no_search(arguments):
    run = python("-X", "importtime", "-m", "metricfair_sym", *arguments)
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert run.returncode == 0
    assert "metricfair_sym.cli" in loaded
    assert not {"z3", "sympy", "highspy", "clarabel", "numpy", "metricfair_sym.search"} & loaded


def test_no_two_public_classes_share_a_name():
    trees = [ast.parse(path.read_text("utf-8")) for path in SOURCES]
    names = Counter(n.name for tree in trees for n in tree.body if isinstance(n, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1 and name[0] != "_"] == []
