"""The page on what is trusted keeps up with the kernel."""

from pathlib import Path

import pytest

from metricfair_sym.kernel import limits
from metricfair_sym.kernel.axioms import AXIOMS
from metricfair_sym.kernel.certificate import Certificate
from metricfair_sym.kernel.rules import RULES
from metricfair_sym.kernel.theorems import VERDICTS

PAGE = (Path(__file__).parents[2] / "docs" / "kernel.md").read_text(encoding="utf-8")


def section(title):
    return PAGE.split(f"\n## {title}\n")[1].split("\n## ")[0]


@pytest.mark.parametrize(
    ("title", "names"), [("Rules", RULES), ("Axioms", AXIOMS), ("Verdicts", VERDICTS)]
)
def test_the_table_has_one_row_for_each(title, names):
    rows = [line for line in section(title).splitlines() if line.startswith("| `")]
    assert [row.split("`")[1] for row in rows] == list(names)


@pytest.mark.parametrize("name", [name for name in vars(limits) if name.startswith("MAX_")])
def test_the_page_gives_the_limit(name):
    assert f"| `{name}` | {getattr(limits, name):,} |" in section("Limits")


def test_the_example_certificate_is_valid():
    certificate = Certificate(PAGE.split("```json\n")[1].split("```")[0])
    assert [certificate.check(each, {}).verdict for each in certificate.entries] == ["proved"]
