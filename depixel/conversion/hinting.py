"""Hints, which are placed in the whole picture, go to the cells and frames that they lie in."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from depixel.arrays import packed
from depixel.bitmap import FALLING, NEITHER, RISING, Bitmap
from depixel.options import Options
from depixel.read import Picture
from depixel.read.anchors import followed
from depixel.read.hints import SIDES, Hints, Place, colour_name
from depixel.read.sheet import Cell
from depixel.trace.choices import Choices, choices

CODES = {"falling": FALLING, "rising": RISING, "none": NEITHER, True: 1, False: -1}
_TURNED = {"falling": "rising", "rising": "falling"}
_MISSING = {"diagonals": "no diagonal can be chosen", "corners": "no curve turns"}

_Marks = dict[Place, tuple[int, int, int]]
"""Each hint's x and y in a bitmap, and its code."""

# For as long as a marked bitmap is in use, the same marks give that very one. So repeated cells and
# held poses are traced once, and the editor traces only what a click has touched.
_MARKED: WeakValueDictionary[object, Bitmap] = WeakValueDictionary()
_POSSIBLE: WeakKeyDictionary[Bitmap, Choices] = WeakKeyDictionary()


def hinted(
    cells: Sequence[Cell], hints: Hints, picture: Picture, options: Options
) -> tuple[list[Cell], list[str]]:
    """The cells with the hints in their bitmaps, and a warning for each that does not apply."""
    hints, warnings = followed(hints, picture.frames)
    placed = {"diagonals": hints.diagonals, "corners": hints.corners}
    applied: set[tuple[str, Place]] = set()

    def with_hints(cell: Cell, frame: int) -> Bitmap:
        own = {kind: _within(cell, frame, entries) for kind, entries in placed.items()}
        if not any(own.values()):
            return cell.frames[frame]
        bitmap = _marked(cell.frames[frame], own, options)
        for kind, marks in own.items():
            possible = getattr(_POSSIBLE[bitmap], kind)
            applied.update((kind, place) for place, (x, y, _) in marks.items() if possible[y, x])
        return bitmap

    frames = range(len(picture.frames))
    cells = [replace(cell, frames=tuple(with_hints(cell, n) for n in frames)) for cell in cells]
    stale = [
        f"{_MISSING[kind]} at {place}"
        for kind, entries in placed.items()
        for place in entries
        if (kind, place) not in applied
    ]
    stale += [
        f"the picture has no {colour_name(colour)}"
        for colour in dict.fromkeys(colour for pair in blends(hints, picture) for colour in pair)
        if not any((packed(frame) == colour).any() for frame in picture.frames)
    ]
    return cells, warnings + [f"a hint no longer applies: {why}" for why in stale]


def blends(hints: Hints, picture: Picture) -> dict[tuple[int, int], bool]:
    """The hints on colours, which may name them by the numbers in a file with a colour profile."""
    meant = ((sorted(map(picture.colour_meant, pair)), its) for pair, its in hints.colours.items())
    return {(low, high): blend for (low, high), blend in meant if low != high}


def _within(cell: Cell, frame: int, hints: Mapping[Place, Any]) -> _Marks:
    """The hints in one frame of a cell. One for this frame or cell alone comes last, and wins."""
    left, top, width, height = cell.box
    found = {}
    for place, value in hints.items():
        x, y, (across, down) = place.x - left, place.y - top, SIDES[place.side]
        if cell.turned:
            x, y, across, down, value = y, height - x, down, -across, _TURNED.get(value, value)
        is_inside = 0 <= x + across / 2 <= width and 0 <= y + down / 2 <= height
        if is_inside and place.frame in (None, frame):
            found[place] = x, y, CODES[value]
    return dict(sorted(found.items(), key=lambda hint: (hint[0].frame is not None, hint[0].side)))


def _marked(bitmap: Bitmap, hints: dict[str, _Marks], options: Options) -> Bitmap:
    key = bitmap, *(tuple(marks.values()) for marks in hints.values())
    if marked := _MARKED.get(key):
        return marked
    arrays: dict[str, Any] = {}
    for kind, marks in hints.items():
        given, shape = getattr(bitmap, kind), np.add(bitmap.pixels.shape[:2], 1)
        arrays[kind] = np.zeros(shape, np.int8) if given is None else given.copy()
        for x, y, code in marks.values():
            arrays[kind][y, x] = code
    marked = _MARKED[key] = replace(bitmap, **arrays)
    # Where a hint applies is the same for every method, so the quickest is asked.
    _POSSIBLE[marked] = choices(marked, replace(options, curves="plain"))
    return marked
