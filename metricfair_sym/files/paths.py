"""The text of a file, read without loading the parser."""

import errno
from os import PathLike
from pathlib import Path

from ..errors import InputError

MAX_SOURCE_CHARACTERS = 5_000_000

_PACKAGE = Path(__file__).resolve().parent.parent
# In a wheel the proofs lie inside the package; in a checkout, beside it.
SHIPPED = next(each for each in (_PACKAGE / "proofs", _PACKAGE.parent / "proofs") if each.is_dir())
LIBRARY = SHIPPED / "library" / "fairness.proof"
TOPICS = SHIPPED / "library" / "probability"  # whose lemmas come with the file of that name
_NOT_TEXT = "it is not UTF-8 text; if it is UTF-16 or Latin-1, save it as UTF-8"


def import_for(path: Path) -> str:
    """What to import for the names of a shipped file that is not always in scope."""
    return TOPICS.name if path.parent == TOPICS or path.stem == "counting" else path.stem


def as_path(given: object) -> Path:
    """A path that the system can look up, though there may be nothing there yet."""
    if not isinstance(given, str | PathLike):
        raise InputError(f"the path of a file is expected, not {type(given).__name__}")
    try:
        Path(given).stat()
    except ValueError as error:
        raise InputError(f"{given} cannot be the path of a file: {error}") from None
    except OSError as error:
        if error.errno not in (errno.ENOENT, errno.ENOTDIR):
            raise InputError(f"cannot reach {str(given)[:300]}: {error.strerror}") from None
    return Path(given)


def read_text(path: Path, limit: int = MAX_SOURCE_CHARACTERS) -> str:
    try:
        with as_path(path).open(encoding="utf-8-sig") as file:
            text = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"cannot read {path}: {_NOT_TEXT}") from None
    if "\0" in text:  # as in UTF-16 with no byte-order mark, which decodes without an error
        raise InputError(f"cannot read {path}: {_NOT_TEXT}")
    if len(text) > limit:
        raise InputError(f"{path} is past the limit of {limit:,} characters")
    return text
