"""Wildcards in arguments, which the shells of Windows leave to the program."""

import glob
import os


def matching_paths(pattern: str) -> list[str]:
    """The paths that `*` and `?` match. A path that exists, or matches none, stands for itself."""
    if os.path.lexists(pattern) or "\0" in pattern:
        return [pattern]
    return sorted(glob.glob(pattern.replace("[", "[[]"))) or [pattern]
