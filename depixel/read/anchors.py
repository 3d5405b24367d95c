"""Hints follow their places when the source gets a margin, gains a frame or is rearranged.

An anchor describes the edges round a place, in a wide square and in a narrow one, and says which of
the places that look the same it is. Colours do not count, so a new palette changes nothing.
"""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from depixel.arrays import Indices, Pixels, packed
from depixel.read.hints import Anchor, Hints, Place

_RADII = 12, 3
"""The wide square tells frames and cells apart. The narrow one outlasts a change further off; at 2,
so many places look alike that one hint in a hundred went astray."""


def followed(hints: Hints, frames: Sequence[Pixels]) -> tuple[Hints, list[str]]:
    """The hints at the places that their anchors describe, and warnings.

    Only a hint whose place was not found keeps its anchor.
    """
    looks = _looks(frames) if hints.anchors else []
    found = {place: _found(place, anchor, looks) for place, anchor in hints.anchors.items()}
    lost = {place: hints.anchors[place] for place, new in found.items() if not new}
    warnings = [f"the art has changed round the hint at {place}; check it" for place in lost]
    if moved := {place: new for place, new in found.items() if new and new != place}:
        warnings.append(f"the art has moved, and {len(moved)} of its hints moved with it")
    diagonals = {moved.get(place, place): join for place, join in hints.diagonals.items()}
    corners = {moved.get(place, place): sharp for place, sharp in hints.corners.items()}
    return replace(hints, diagonals=diagonals, corners=corners, anchors=lost), warnings


def anchored(hints: Hints, frames: Sequence[Pixels]) -> Hints:
    """The hints after they have followed the art, anchored to it as it is now."""
    hints, _ = followed(hints, frames)
    places = [*hints.diagonals, *hints.corners]
    looks = _looks(frames) if places else []
    return replace(hints, anchors={p: (*_anchor(p, looks),) for p in places} | {**hints.anchors})


def _looks(frames: Sequence[Pixels]) -> list[Indices]:
    return [np.stack([_checksums(frame, radius) for frame in frames]) for radius in _RADII]


def _checksums(pixels: Pixels, radius: int) -> Indices:
    """For each pixel corner, its look: a checksum of where neighbouring pixels differ near it."""
    colours = packed(pixels)
    # A margin is most likely of the corner's colour.
    colours = np.pad(colours, radius, constant_values=colours[0, 0])
    own = colours[:-1, :-1]
    sums = (own != colours[:-1, 1:]) + np.uint32(2) * (own != colours[1:, :-1])
    for axis, base in enumerate([0x9E3779B1, 0x85EBCA6B]):  # large, odd, and fixed by stored files
        weights = np.full(2 * radius - 1, base, np.uint32).cumprod(dtype=np.uint32)
        sums = sliding_window_view(sums, len(weights), axis) @ weights
    return np.asarray(sums)


def _anchor(place: Place, looks: list[Indices]) -> Iterator[int]:
    """The picture's size, and for each square its look, its rank and how many have that look."""
    if len(_own(place, looks[0])):
        yield _size(place, looks[0])
        for sums in looks:
            look = int(_own(place, sums).max())
            alike = _alike(place, look, sums)
            rank = (alike == (place.frame or 0, place.y, place.x)).all(axis=1).argmax()
            yield from (look, int(rank), len(alike))


def _found(place: Place, anchor: Anchor, looks: list[Indices]) -> Place | None:
    for sums, (look, rank, count) in zip(looks, (anchor[1:4], anchor[4:]), strict=True):
        if anchor[0] == _size(place, sums) and look in _own(place, sums):
            return place
        if rank < len(alike := _alike(place, look, sums)) == count:
            frame, y, x = alike[rank].tolist()
            return place._replace(x=x, y=y, frame=None if place.frame is None else frame)
    return None


def _own(place: Place, sums: Indices) -> Indices:
    """The place's look in each of its frames; none if it lies outside the picture."""
    frames = sums if place.frame is None else sums[place.frame : place.frame + 1]
    return frames[:, place.y : place.y + 1, place.x : place.x + 1].ravel()


def _alike(place: Place, look: int, sums: Indices) -> Indices:
    """Frame, y and x of each place with this look. For a hint in all frames, any frame will do."""
    same = sums == look
    return np.argwhere(same.any(axis=0, keepdims=True) if place.frame is None else same)


def _size(place: Place, sums: Indices) -> int:
    return zlib.crc32(repr(sums.shape[place.frame is None :]).encode())
