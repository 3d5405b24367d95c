"""Find the backdrop, plain or a painted chequer, and clear it where it reaches the edge.

On a sheet the edge is every cell's, since sprites that touch shut pockets of backdrop in. The
colours are chosen once for all cells and frames, or else each solid tile would be a backdrop.
"""

from collections.abc import Sequence

import numpy as np

from depixel.arrays import Pixels, flooded, packed, rim_of, unpacked
from depixel.colour import hex_of
from depixel.options import Options
from depixel.read.chequer import without_chequer
from depixel.read.colours import LEAST, commonest, like, noise_of
from depixel.read.sheet import area, ruled_boxes


def backdrop_colour(
    pictures: Sequence[Pixels], noise: int = 0, is_asked: bool = False
) -> Pixels | None:
    """The colour, perhaps clear, that has over half of these pictures' edge, if one has.

    Where a backdrop `is_asked` for, a colour's share of the corners is added, and three
    quarters will do for the sum: a tightly cropped sprite's outline can hold most of the edge.
    """
    if not pictures:
        return None
    rim = np.concatenate([side for p in pictures for side in (p[0], p[-1], p[:, 0], p[:, -1])])
    corners = np.concatenate([p[[0, 0, -1, -1], [0, -1, 0, -1]] for p in pictures])
    parts, least = ((rim, corners), 0.75) if is_asked else ((rim,), 0.5)
    if is_asked and sum((part[:, 3] < 128).mean() for part in parts) > least:
        return np.zeros(4, np.uint8)

    def share(colour: Pixels) -> float:
        return float(sum(like(part, colour, noise).mean() for part in parts))

    colour = max(map(commonest, parts), key=share)
    return colour if share(colour) > least else None


def without_backdrop(
    frames: Pixels, options: Options, noise: int
) -> tuple[Pixels, list[str], list[str]]:
    """The frames with their backdrop made clear, and notes and warnings."""
    outer = rim_of(frames[0])
    inner, cells = np.zeros_like(outer), []
    for place in (area(box) for row in ruled_boxes(frames[0], options)[0] for box in row):
        inner[place] = rim_of(inner[place])
        cells += [frame[place] for frame in frames]
    frames, notes = without_chequer(frames, inner | outer, noise)
    if notes:
        return frames, notes, []
    noise = noise or noise_of(frames, frames[:, outer])
    found = [backdrop_colour(list(frames), noise, is_asked=True)]
    # A colour that hardly enters the cells is that of the rules between them.
    if found[0] is None or like(frames[:, inner], found[0], noise).mean() < LEAST:
        found.append(backdrop_colour(cells, noise, is_asked=True))
    if not (colours := [colour for colour in found if colour is not None]):
        return frames, [], ["no backdrop was removed, as no colour fills the edge; try --key COLOR"]
    if not (painted := [colour for colour in colours if colour[3]]):
        return frames, [], []
    is_open = np.any([frames[..., 3] == 0, *(like(frames, c, noise) for c in painted)], axis=0)
    note = f"removed a backdrop of {' and '.join(map(hex_of, painted))}"
    return unpacked(packed(frames) * ~flooded(is_open, inner | outer)), [note], []
