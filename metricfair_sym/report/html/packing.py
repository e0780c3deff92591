"""What is folded away on a large page is stored compressed, and the page's script unpacks it.

MathML takes about ten times the bytes of the formula that it shows, and nearly all are repeats.
"""

from __future__ import annotations

import json
import re
import zlib
from base64 import b64encode

MAX_PLAIN = 400_000  # characters of a page that is left as it is

# A template puts these around what a reader has to unfold. Escaped text cannot contain them.
_OPEN, _CLOSE = "<!--fold-->", "<!--/fold-->"


def packed(page: str) -> str:
    """The page without its marks and, if it is large, with each outermost fold packed."""
    pieces = re.split(f"({_OPEN}|{_CLOSE})", page)
    if len(page) <= MAX_PLAIN:
        return "".join(pieces[::2])
    shown, folds, depth = list[str](), list[list[str]](), 0
    for piece in pieces:
        if piece == _OPEN and not depth:
            shown.append("<p data-fold></p>")
            folds.append([])
        if piece in (_OPEN, _CLOSE):
            depth += 1 if piece == _OPEN else -1
        else:
            (folds[-1] if depth else shown).append(piece)
    texts = json.dumps(["".join(each) for each in folds], ensure_ascii=False)
    data = b64encode(zlib.compress(texts.encode(), 9)).decode()
    return "".join(shown).replace("</main>", f'<data id="folds" value="{data}"></data></main>')
