"""From a template to a page. Whatever a template prints is escaped, unless it is typeset."""

from __future__ import annotations

import re
from base64 import b64encode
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


def _typeset(term: Term | None, punctuation: str = "") -> Markup:
    """None is infinity, as it is for a distance."""
    return Markup("<math><mi>∞</mi></math>" if term is None else mathml(term, punctuation))


def _prose(text: str) -> Markup:
    """Text in which backquotes mark code."""
    pieces = re.split("`([^`]+)`", printable(text))
    code = Markup("<code>%s</code>")
    return Markup().join([code % each if at % 2 else each for at, each in enumerate(pieces)])


def _shown(value: object) -> object:
    return printable(value) if type(value) is str else value


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text("utf-8")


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
    script = _asset("page.js") + _asset("geometry.js") + _asset("figure.js")
    environment.globals |= {
        "style": Markup(_asset("page.css")),
        "script": Markup(script),
        # The page's policy lets no other script run.
        "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
    }
    return environment


def render(template: str, **values: object) -> str:
    with allowance(inf):
        return _environment().get_template(template).render(values)
