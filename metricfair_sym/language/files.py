"""The text of a file, read without loading the parser."""

from pathlib import Path

from ..errors import InputError

MAX_SOURCE_CHARACTERS = 5_000_000

_PACKAGE = Path(__file__).resolve().parent.parent
# In a wheel the proofs lie inside the package; in a checkout, beside it.
SHIPPED = next(each for each in (_PACKAGE / "proofs", _PACKAGE.parent / "proofs") if each.is_dir())
LIBRARY = SHIPPED / "library" / "fairness.proof"


def read_text(path: Path, limit: int = MAX_SOURCE_CHARACTERS) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"cannot read {path}: it is not UTF-8 text; save it as UTF-8") from None
    if len(text) > limit:
        raise InputError(f"{path} is past the limit of {limit:,} characters")
    return text
