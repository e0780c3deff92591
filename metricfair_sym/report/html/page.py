"""From a template to a page. Whatever a template prints is escaped, unless it is typeset."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files
from math import inf

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ...errors import printable
from ...kernel.limits import allowance
from ...kernel.terms import Term
from ..typeset import mathml

_FIGURES = ("geometry", "figure", "composition")  # the assets of a page that has sliders


def _typeset(term: Term | None, punctuation: str = "") -> Markup:
    """None is infinity, as it is for a distance."""
    return Markup("<math><mi>∞</mi></math>" if term is None else mathml(term, punctuation))


def _prose(text: str) -> Markup:
    """Text in which backquotes mark code, as in Markdown."""
    pieces = re.split("(?<!`)(`+)(?!`) ?(.+?) ?(?<!`)\\1(?!`)", printable(text), flags=re.S)
    del pieces[1::3]
    code = Markup("<code>%s</code>")
    return Markup().join([code % each if at % 2 else each for at, each in enumerate(pieces)])


def _shown(value: object) -> object:
    return printable(value) if type(value) is str else value


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"math": _typeset, "prose": _prose}
    return environment


def _joined(names: Sequence[str], suffix: str) -> str:
    folder = files(__package__) / "assets"
    found = [folder / (name + suffix) for name in names]
    return "".join(each.read_text("utf-8") for each in found if each.is_file())


def render(template: str, **values: object) -> str:
    """A page has the common styles and scripts, and those that are named as its template is."""
    own = template.removesuffix(".html")
    drawn = _FIGURES if own in _FIGURES or values.get("lesson") else ()
    names = list(dict.fromkeys(["page", "formulas", *drawn, own]))
    script = _joined(names, ".js")
    assets = {
        "style": Markup(_joined(names, ".css")),
        "script": Markup(script),
        # The page's policy lets no other script run.
        "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
    }
    with allowance(inf):
        return _environment().get_template(template).render(values | assets)
