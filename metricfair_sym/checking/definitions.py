"""Noticing a certificate that gives a library's name another meaning."""

from ..kernel.printing import show_definition
from ..kernel.verify import Verification
from ..language.modules import shipped_definitions


def differing_definitions(verification: Verification) -> list[str]:
    used = [
        (result.file, *each)
        for result in verification.results
        for each in result.definitions.items()
    ]
    ours = shipped_definitions() if used else {}
    return [
        f"{file} defines `{name}` differently from the library, which has: "
        f"{show_definition(ours[name])}"
        for file, name, text in dict.fromkeys(used)
        if name in ours and text != show_definition(ours[name])
    ]
