"""The VS Code extension: its colours follow the grammar, and its panel keeps text as text."""

import html
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXTENSION = ROOT / "editors" / "vscode"


def test_the_coloured_keywords_are_those_of_the_grammar():
    grammar = (ROOT / "metricfair_sym" / "language" / "syntax" / "grammar.lark").read_text("utf-8")
    colours = json.loads((EXTENSION / "proof.tmLanguage.json").read_text("utf-8"))
    coloured = set()
    for rule in colours["patterns"]:
        words = re.match(r"(\(\?i\))?\\b\(([a-z|]+)\)\\b", rule.get("match", ""))
        if words and rule.get("name") != "support.type.metricfair":
            coloured |= {(word, "i" if words[1] else "") for word in words[2].split("|")}
    assert coloured == set(re.findall(r'"([a-z]+)"(i?)', grammar))


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_goal_panel_keeps_text_as_text():
    text = "<i>a &lt; b</i>"
    answer = dict.fromkeys(["result", "goal", "verdict", "message"], text)
    answer |= {"variables": {text: text}, "facts": [{"label": text, "line": 1, "formula": text}]}
    script = f"console.log(require('./src/page').goalPage({json.dumps(answer)}))"
    page = subprocess.check_output(["node", "-e", script], cwd=EXTENSION, text=True)
    assert "<i>" not in page
    assert html.unescape(page).count(text) == 8
