"""One small claim for each of several methods, whose certificates differ much in their shape."""

from support import PATIENCE

import metricfair_sym as mf


def _each(term, join=" + ", count=14):
    return "(" + join.join(term.replace("#", str(n)) for n in range(1, count + 1)) + ")"


def _cyclic(term, names):
    return " + ".join(term.format(*names[n:], *names[:n]) for n in range(len(names)))


def _positive(names):
    return " and ".join(f"{each} > 0" for each in names)


LOSS = "eps*sqrt(2*k*log(1/delta))"

# By method, a claim and what it assumes.
SPECIMENS = {
    "splitting": ("(a + b)*(x + y)*(1/a + 9/b)*(1/x + 4/y) >= 144", _positive("abxy")),
    "substitution": ("1/a^5 + 1/b^5 + 3/c^5 >= 5/(a*b*c^3)", _positive("abc")),
    "monotonicity": ("min((a + b)^2, x^3 + y^3 + z^3) >= min(4*a*b, 3*x*y*z)", _positive("abxyz")),
    "circuits": ("a + b + c + d + 32/(a*b*c*d) >= 10", _positive("abcd")),
    "Engel": (_cyclic("{0}/({1} + {2})", "abcdef") + " >= 3", _positive("abcdef")),
    "orderings": (
        _cyclic("1/(-1/{0} - 1/{1})", "abc") + " >= -(a + b + c)/2",
        _positive("abc"),
    ),
    "tangent lines": (
        _cyclic("{0}^3 - {0}^4/20", "abcdef") + " >= 5.7",
        _positive("abcdef") + " and a + b + c + d + e + f = 6",
    ),
    "weights": (_cyclic("{0}/sqrt({0}^2 + 15*{1}*{2})", "abc") + " >= 3/4", _positive("abc")),
    "abstraction": (
        f"{LOSS} + k*eps*(exp(eps) - 1) <= 2*{LOSS}",
        f"0 < eps <= 1 and k >= 1 and 0 < delta <= 1/3 and 2*{LOSS} <= 1",
    ),
    "blocks": (f"{_each('x#')}^2 <= 14*{_each('x#^2')}", ""),
    "means": (f"{_each('x#')}/14 >= {_each('x#', '*')}^(1/14)", _each("x# >= 0", " and ")),
    "linear bounds": (f"abs({_each('x#')}) <= {_each('abs(x#)')}", ""),
    "evaluation": ("sum(i in 1..301: 1/i) < 6.286", ""),
}


def proved_specimen(method, **options):
    claim, assumption = SPECIMENS[method]
    result = mf.prove(claim, assume=[assumption] if assumption else [], timeout=PATIENCE, **options)
    assert result.verdict == "proved"
    return result
