"""The snippets of each page run, in order, in one folder.

- `sh`: each line is a command. It exits 0, unless its comment ends in `exit N`.
- `python`: a doctest.
- `proof`: a file whose results are as expected. `proof NAME` saves it under that name.
  If its first line is a comment that ends in `exit N`, checking it exits with that.

A block in any other language is not run: `bash` is for installing, testing and benchmarks.
"""

import doctest
import re
import shlex

import pytest
from support import ROOT, python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SNIPPET = re.compile(r"^```(sh|python|proof)(?: (\S+))?\n(.*?)^```$", re.M | re.S)


def page_name(page):
    return page.name


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if SNIPPET.search(page.read_text("utf-8"))], ids=page_name
)
def test_snippets(page, command, write):
    for language, name, text in SNIPPET.findall(page.read_text("utf-8")):
        if language == "proof":
            outcome = command("check", write(text, name or "snippet.proof"))
            stated = re.match(r"#.*\bexit (\d)\n", text)
            assert outcome.code == (int(stated[1]) if stated else 0), outcome.out + outcome.err
        elif language == "python":
            session = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
            failed, attempted = doctest.DocTestRunner().run(session)
            assert attempted > failed == 0
        else:
            for line in text.splitlines():
                program, *arguments = shlex.split(line, comments=True)
                assert program in ("metricfair", "python")
                own = program == "metricfair"
                code = command(*arguments).code if own else python(*arguments).returncode
                stated = re.search(r"#.*\bexit (\d)$", line)
                assert code == (int(stated[1]) if stated else 0), line


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^):#]+)[)#]", page.read_text("utf-8"))
    assert [each for each in targets if not (page.parent / each).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
