"""What lies beyond the canvas: transparency round a sprite, or more of a scene or a tile."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from depixel.arrays import Colours, Pixels, packed
from depixel.options import Border, Options

FAINT = 16
"""An alpha under this is the last of a glow or a shadow, and counts as clear."""

CLEAR_RIM = 0.2
"""The share of its rim that a sprite leaves clear: half that of the most tightly cropped real
sprite measured."""

STRAIGHT = 3
"""The pixels for which a bar keeps its width, to count as running into the edge."""


def choose_border(frames: Sequence[Pixels], options: Options) -> Border:
    """The border that was asked for; for `auto`, one choice for all the frames."""
    if options.border != "auto":
        return options.border
    clear = reduce(np.minimum, (frame[..., 3] for frame in frames)) < FAINT
    rim = np.concatenate([clear[0], clear[-1], clear[:, 0], clear[:, -1]])
    # A button or a crate fills its canvas but for the rounded corners.
    corners = [clear[0, 0], clear[0, -1], clear[-1, 0], clear[-1, -1]].count(True)
    if corners < 2 and rim.mean() < CLEAR_RIM:
        return "extend"
    if rim.all():
        return "clear"
    # Each side in turn is at the top.
    sides = [np.rot90(packed(frames[0]) * ~clear, turns) for turns in range(4)]
    touched = [side for side in sides if side[0].any()]
    bars = sum(np.diff(side[0] > 0, prepend=False, append=False).sum() // 2 for side in touched)
    is_tile = _repeats(sides[0]) or _repeats(sides[1]) or (bars > 1 and all(map(_is_cut, touched)))
    return "extend" if is_tile else "clear"


def _repeats(colours: Colours) -> bool:
    """Whether the last row, followed by the first, has a shape that the picture shows within.

    A ladder's or a mesh's has. A ball's first and last rows are narrower than any others.
    """
    drawn = colours > 0
    if not (drawn[0].any() and drawn[-1].any()):
        return False
    is_seam = ((drawn[1:-2] == drawn[-1]) & (drawn[2:-1] == drawn[0])).all(axis=1)
    return bool(is_seam.any()) and not (_is_outlined(colours) and _is_outlined(colours[::-1]))


def _is_cut(colours: Colours) -> bool:
    """Whether all that meets the top runs straight into it, as at a fence's end or a bend."""
    drawn = colours[:STRAIGHT] > 0
    return len(colours) > STRAIGHT and bool((drawn == drawn[0]).all()) and not _is_outlined(colours)


def _is_outlined(colours: Colours) -> bool:
    """Whether the top row is of one colour, and closes others in."""
    top, below = colours[:2, colours[0] > 0]
    return bool(np.ptp(top) == 0 and below[below != top].any())
