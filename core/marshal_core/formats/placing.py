"""Choosing where in a file something new goes, so that two people's additions merge."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar
from zlib import crc32

from marshal_core.formats.files import encode

T = TypeVar("T")
# Two additions collide about once in this many times, if the file has that many places for them.
ENOUGH_PLACES = 32


def chosen_by(name: str, places: Sequence[T]) -> T:
    """One of some places, always the same for a name.

    git cannot merge two additions at one place, as the end of a list would be.
    """
    return places[crc32(encode(name)) % len(places)]


def near(kin: Sequence[int], count: int) -> list[int]:
    """The positions of something's kin among `count` places, and if they are few, the nearest others too."""
    if len(kin) >= ENOUGH_PLACES:
        return sorted(kin)
    around = {at + step for at in kin or [count - 1] for step in range(-ENOUGH_PLACES, ENOUGH_PLACES + 1)}
    distances = ((min(abs(at - own) for own in kin or [count - 1]), at) for at in around if 0 <= at < count)
    return sorted(at for _, at in sorted(distances)[:ENOUGH_PLACES])
