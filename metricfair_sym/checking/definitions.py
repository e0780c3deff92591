"""Noticing a certificate that gives a library's name another meaning."""

import re
from pathlib import Path

from ..files.paths import LIBRARY, read_text
from ..kernel.printing import show_definition
from ..kernel.terms import Term
from ..kernel.verify import Verification

# The library starts each item at the margin and indents the rest of it, so its definitions are
# found without parsing its proofs, which would take longer than most verifications.
_ITEM = re.compile(r'^import "(?P<file>.+)"|^def (?P<name>\w+).*(?:\n+[ )].*)*', re.MULTILINE)


def _sources() -> dict[str, str]:
    """The text of each definition in any file of the library, after those that it uses."""
    texts: dict[str, str] = {}
    seen: set[Path] = set()

    def read(path: Path) -> None:
        if path not in seen:
            seen.add(path)
            for item in _ITEM.finditer(read_text(path)):
                if item["file"]:
                    read(path.with_name(item["file"]).with_suffix(".proof"))
                else:
                    texts[item["name"]] = item[0]

    for path in LIBRARY, *sorted(LIBRARY.parent.glob("*.proof")):
        read(path)
    return texts


def shipped_definitions() -> dict[str, Term]:
    from ..language.modules import Loader
    from ..language.source import Source

    text = "\n".join(["prelude", *_sources().values()])
    return Loader().read(Source("the library", text)).definitions


def differing_definitions(verification: Verification) -> list[str]:
    used = [
        (result.file, *each)
        for result in verification.results
        for each in result.definitions.items()
    ]
    shared = used and _sources().keys() & {name for _, name, _ in used}
    ours = {k: show_definition(v) for k, v in shipped_definitions().items()} if shared else {}
    return [
        f"{file} defines `{name}` differently from the library, which has: {ours[name]}"
        for file, name, text in dict.fromkeys(used)
        if name in ours and text != ours[name]
    ]
