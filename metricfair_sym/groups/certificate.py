"""Certificates of earth-mover distances. They hold no score, and no trace of the rows' order."""

import json
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from ..errors import InputError
from ..kernel.certificate import FORMAT, Certificate
from ..kernel.limits import MAX_CERTIFICATE_BYTES, MAX_TRANSPORT_WORK, TooLarge
from ..kernel.printing import numeral
from ..kernel.transport import check_transport
from .space import Features, Space
from .transport import Transport
from .whole import WholeArray


def _width(space: Features, points: WholeArray) -> int:
    """The kernel's work for an arc from here is at least the features that vary and are not 0."""
    sample = [space.features(point) for point in points[:: 1 + len(points) // 50].tolist()]
    varying = [axis for axis in zip(*sample, strict=True) if len(set(axis)) > 1]
    return max((sum(map(bool, place)) for place in zip(*varying, strict=True)), default=0)


def require_certifiable(space: Space, sources: WholeArray, sinks: WholeArray) -> None:
    """Refuse, before it is solved, a transport that is sure to be past the kernel's limit."""
    if not isinstance(space, Features):
        return
    arcs, width = len(sources) * len(sinks), min(_width(space, sources), _width(space, sinks))
    if arcs * width > MAX_TRANSPORT_WORK:
        raise InputError(
            f"the table is too large for a certificate: {arcs:,} pairs of distinct points times "
            f"{width} features is past the kernel's limit of {MAX_TRANSPORT_WORK:,}; "
            "ask for no certificate, or round the features so that more rows coincide"
        )


def certificate_text(named: Sequence[tuple[str, Transport]]) -> str:
    """A certificate that the kernel has accepted."""
    entries = ",\n".join(json.dumps(_entry(*each), separators=(",", ":")) for each in named)
    text = f'{{"format": {FORMAT}, "results": [], "terms": [],\n"transports": [\n{entries}\n]}}\n'
    try:
        if len(text) > MAX_CERTIFICATE_BYTES:
            raise TooLarge(f"it is larger than {MAX_CERTIFICATE_BYTES:,} bytes")
        for entry in Certificate(text).transports:
            check_transport(entry)
    except TooLarge as error:
        raise InputError(f"the table is too large for a certificate: {error}") from None
    return text


def _entry(name: str, transport: Transport) -> dict[str, Any]:
    space, a, b = transport.space, transport.counts_a.tolist(), transport.counts_b.tolist()
    above, below = transport.source_potentials, transport.sink_potentials

    def distance(length: int) -> str:
        return numeral(Fraction(length, space.denominator))

    if isinstance(space, Features):
        sources = sinks = np.flatnonzero(transport.counts_a + transport.counts_b).tolist()
        factors, places = space.coordinates(sources)
        metric, weights = space.metric, [numeral(weight) for weight in factors]
        first_sink, potentials = 0, above | below
        points = [
            [a[p], b[p], distance(potentials.get(p, 0)), [numeral(x) if x else "0" for x in place]]
            for p, place in zip(sources, places, strict=True)
        ]
    else:
        metric, weights = "matrix", []
        block = space.lengths(np.array(list(above))[:, None], np.array(list(below)))
        rows, columns = (
            sorted(range(len(lines)), key=np.sort(lines).tolist().__getitem__)
            for lines in (block, block.T)
        )
        sources, sinks = (
            np.array(list(above))[rows].tolist(),
            np.array(list(below))[columns].tolist(),
        )
        first_sink = len(sources)
        points = [
            [a[p], 0, distance(above[p]), [distance(length) for length in row]]
            for p, row in zip(sources, block[rows][:, columns].tolist(), strict=True)
        ] + [[0, b[p], distance(below[p]), []] for p in sinks]
    starts = {point: at for at, point in enumerate(sources)}
    ends = {point: at for at, point in enumerate(sinks, first_sink)}
    flow = sorted(
        (starts[i], ends[j], numeral(Fraction(amount, transport.mass)))
        for i, j, amount in transport.flow
    )
    head = {"name": name, "distance": numeral(transport.distance), "metric": metric}
    return head | {"weights": weights, "points": points, "flow": flow}
