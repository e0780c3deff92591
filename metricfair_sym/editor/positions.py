"""Positions. Ours count characters from 1; the protocol's count the agreed code units from 0."""

from __future__ import annotations

from collections.abc import Sequence

from lsprotocol.types import Position, Range
from pygls.workspace import PositionCodec

from ..errors import Place


def to_position(place: Place, codec: PositionCodec) -> Position:
    return Position(place.line - 1, codec.client_num_units(place.text[: place.column - 1]))


def to_range(place: Place, codec: PositionCodec, length: int | None = None) -> Range:
    """So many characters from a place or, by default, the rest of its line."""
    end = len(place.text.rstrip()) + 1 if length is None else place.column + length
    last = place._replace(column=max(end, place.column))
    return Range(to_position(place, codec), to_position(last, codec))


def from_position(
    lines: Sequence[str], position: Position, codec: PositionCodec
) -> tuple[int, int]:
    """The line and the column. A position past the end of a line stands for its end."""
    text = lines[position.line] if position.line < len(lines) else ""
    units = min(position.character, codec.client_num_units(text))
    return position.line + 1, codec.position_from_client_units(
        [text], Position(0, units)
    ).character + 1
