"""Hints, which are placed in the whole picture, go to the cells and frames that they lie in."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from depixel.arrays import Indices, packed
from depixel.bitmap import FALLING, NEITHER, RISING, Bitmap
from depixel.options import Options
from depixel.read import Picture
from depixel.read.hints import Hints, Place, colour_name
from depixel.read.sheet import Cell
from depixel.trace.choices import choices

_CODES = {"falling": FALLING, "rising": RISING, "none": NEITHER, True: 1, False: -1}
_TURNED = {"falling": "rising", "rising": "falling"}
_MISSING = {"diagonals": "no diagonal can be chosen", "corners": "no curve turns"}


def hinted(
    cells: Sequence[Cell], hints: Hints, picture: Picture, options: Options
) -> tuple[list[Cell], list[str]]:
    """The cells with the hints in their bitmaps, and a warning for each that does not apply."""
    placed = {"diagonals": hints.diagonals, "corners": hints.corners}
    # A hint for one frame comes after one for all frames, and so overrides it.
    ordered = {
        kind: sorted(entries.items(), key=lambda hint: hint[0].frame is not None)
        for kind, entries in placed.items()
    }
    # Where a hint applies is the same for every method.
    quickest = replace(options, curves="plain")
    applied: set[tuple[str, Place]] = set()
    # A sheet's repeated cells and an animation's held poses are still traced once.
    known: dict[object, tuple[Bitmap, Any]] = {}

    def with_hints(cell: Cell, frame: int) -> Bitmap:
        bitmap = cell.frames[frame]
        own = {kind: _within(cell, frame, entries) for kind, entries in ordered.items()}
        if not any(own.values()):
            return bitmap
        key = bitmap, *(tuple(entries.values()) for entries in own.values())
        if key not in known:
            changed = replace(
                bitmap,
                diagonals=_marked(bitmap, bitmap.diagonals, own["diagonals"]),
                corners=_marked(bitmap, bitmap.corners, own["corners"]),
            )
            known[key] = changed, choices(changed, quickest)
        bitmap, possible = known[key]
        for kind, entries in own.items():
            applied.update(
                (kind, p) for p, (x, y, _) in entries.items() if getattr(possible, kind)[y, x]
            )
        return bitmap

    frames = range(len(picture.frames))
    cells = [replace(cell, frames=tuple(with_hints(cell, n) for n in frames)) for cell in cells]
    stale = [
        f"{_MISSING[kind]} at ({x}, {y})" + f" in frame {frame}" * (frame is not None)
        for kind, entries in placed.items()
        for x, y, frame in entries
        if (kind, (x, y, frame)) not in applied
    ]
    stale += [
        f"the picture has no {colour_name(colour)}"
        for colour in dict.fromkeys(colour for pair in hints.colours for colour in pair)
        if not any((packed(frame) == colour).any() for frame in picture.frames)
    ]
    return cells, [f"a hint no longer applies: {why}" for why in stale]


def _within(
    cell: Cell, frame: int, hints: Sequence[tuple[Place, Any]]
) -> dict[Place, tuple[int, int, int]]:
    """Those of the hints that lie in one frame of a cell: x and y in its bitmap, and their code."""
    left, top, width, height = cell.box
    found = {}
    for place, value in hints:
        x, y = place.x - left, place.y - top
        if cell.turned:
            x, y, value = y, height - x, _TURNED.get(value, value)
        if place.frame in (None, frame) and 0 <= x <= width and 0 <= y <= height:
            found[place] = x, y, _CODES[value]
    return found


def _marked(
    bitmap: Bitmap, marks: Indices | None, hints: Mapping[Place, tuple[int, int, int]]
) -> Indices:
    height, width = bitmap.pixels.shape[:2]
    marks = np.zeros((height + 1, width + 1), np.int8) if marks is None else marks.copy()
    for x, y, code in hints.values():
        marks[y, x] = code
    return marks
