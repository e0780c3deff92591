"""Imports run one way."""

import ast
import sys
from importlib.util import resolve_name

import pytest
from support import ROOT, python

PACKAGE = ROOT / "metricfair_sym"
LAYERS = ["kernel", "errors", "display", "language", "search", "checking", "optimum", "fairness"]
LAYERS += ["parity", "explaining", "report", "api", "cli", "pytest_plugin"]
SOURCES = sorted(path for path in PACKAGE.rglob("*.py") if path.parent != PACKAGE) + [
    PACKAGE / f"{name}.py" for name in ("errors", "display", "api", "pytest_plugin")
]


def imports(path):
    package = ".".join(path.parent.relative_to(ROOT).parts)
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (each.name.split(".") for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from ([*module.split("."), each.name] for each in node.names)


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: str(path.relative_to(PACKAGE)))
def test_a_module_imports_nothing_above_it(path):
    layer = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
    used = {name[1] for name in imports(path) if name[0] == PACKAGE.name}
    assert used <= set(LAYERS[: LAYERS.index(layer) + 1])
    if layer == "kernel":
        assert {name[0] for name in imports(path)} <= {PACKAGE.name, *sys.stdlib_module_names}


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
