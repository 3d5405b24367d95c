"""The places in one frame that a hint can change, each as the hint that would keep it as it is."""

from collections.abc import Iterator, MutableMapping

import numpy as np

from depixel.arrays import Pixels, packed
from depixel.bitmap import Bitmap
from depixel.conversion.arrangement import Arrangement
from depixel.conversion.hinting import CODES
from depixel.options import Options
from depixel.read.hints import JOINS, SIDES, colour_name
from depixel.scene import OUTSIDE, Scene
from depixel.trace.choices import Choices, choices

_SIDE_NAMES = {way: name for name, way in SIDES.items()}


def pixel_corners(
    whole: Arrangement,
    frame: int,
    kind: str,
    options: Options,
    known: MutableMapping[Bitmap, Choices],
) -> Iterator[dict[str, object]]:
    """Diagonals or corners. `known` keeps what was traced for this from call to call."""
    key, values = ("sharp", (True, False)) if kind == "corners" else ("join", JOINS)
    meanings = {CODES[value]: value for value in values}
    cells = [cell for cell in whole.cells if not cell.squares]
    for cell in cells:
        bitmap, (left, top, width, height) = cell.frames[frame], cell.box
        if (bare := whole.unpadded.get(bitmap, bitmap)) not in known:
            known[bare] = choices(bitmap, options)
        codes = getattr(known[bare], kind)
        for y, x in np.argwhere(codes).tolist():
            at = left + x - options.padding, top + y - options.padding
            # A corner on a cell's edge may be its neighbour's too.
            side = _SIDE_NAMES[(x == 0) - (x == width), (y == 0) - (y == height)]
            place: dict[str, object] = {"at": at, key: meanings[codes[y, x]]}
            yield place | {"side": side} if side and len(cells) > 1 else place


def colour_pairs(scene: Scene, pixels: Pixels) -> list[dict[str, object]]:
    """Each two of the source's colours that meet: whether they blend, and the spans between."""
    colours, sides = packed(scene.colours), scene.regions.reshape(-1, 2)
    # A hint cannot name a colour that was mixed from a dither.
    named = np.isin(colours, packed(pixels)) & (scene.colours[:, 3] > 0)
    pairs = np.sort(colours[sides], axis=1)
    usable = (named[sides] & (sides != OUTSIDE)).all(axis=1) & (pairs[:, 0] != pairs[:, 1])
    boundaries: dict[tuple[int, ...], list[int]] = {}
    for boundary in np.flatnonzero(usable).tolist():
        boundaries.setdefault(tuple(pairs[boundary].tolist()), []).append(boundary)
    spans = np.split(np.ascontiguousarray(scene.spans).view(float), scene.span_starts[1:-1])
    return [
        {
            "pair": [colour_name(colour) for colour in pair],
            "blend": bool(scene.soft[own].any()),
            "spans": np.concatenate([spans[boundary] for boundary in own]).round(2).tolist(),
        }
        for pair, own in boundaries.items()
    ]
