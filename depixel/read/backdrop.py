"""Find the backdrop, plain or a painted chequer, and clear it where it reaches the edge.

On a sheet the edge is every cell's, since sprites that touch shut pockets of backdrop in. The
colours are chosen once for all cells and frames, or else each solid tile would be a backdrop.
"""

import numpy as np

from depixel.arrays import Mask, Pixels, flooded, packed, unpacked
from depixel.options import Options
from depixel.read import chequer
from depixel.read.atlas import Box
from depixel.read.matching import LEAST, commonest, hex_of, like, noise_of
from depixel.read.sheet import cut

PLAIN = 0.75
"""A plain backdrop's least share of the edge and share of the corners, added up. The corners
count because a tightly cropped sprite's outline can hold most of the edge."""


def without_chequer(frames: Pixels, options: Options) -> tuple[Pixels, list[str]]:
    """A file's own pixels without a painted chequer, and a note if there was one.

    This comes before the art's grid is looked for: in a screenshot the squares are off that grid,
    and hide it. Cells are measured in art pixels, so a sheet has to wait for `without_backdrop`.
    """
    if not options.remove_background or options.cells:
        return frames, []
    return chequer.removed(frames, _rims(frames, [_whole(frames)])[0], 0)


def without_backdrop(
    frames: Pixels, options: Options, noise: int
) -> tuple[Pixels, list[str], list[str]]:
    """The frames with their backdrop made clear, and notes and warnings."""
    outer, outer_corners = _rims(frames, [_whole(frames)])
    inner, inner_corners = _rims(frames, [cell.box for cell in cut([frames[0]], options)[0]])
    frames, notes = chequer.removed(frames, inner | outer, noise)
    if notes:
        return frames, notes, []
    noise = noise or noise_of(frames, frames[:, outer])
    colours = _plain(frames, outer, outer_corners, noise)
    # A colour that hardly enters the cells is that of the rules between them.
    if not colours or like(frames[:, inner], colours[0], noise).mean() < LEAST:
        colours += _plain(frames, inner, inner_corners, noise)
    if not colours:
        return frames, [], ["no backdrop was removed, as no colour fills the edge; try --key COLOR"]
    if not (painted := [colour for colour in colours if colour[3]]):
        return frames, [], []
    is_open = np.any([frames[..., 3] == 0, *(like(frames, c, noise) for c in painted)], axis=0)
    note = f"removed a backdrop of {' and '.join(map(hex_of, painted))}"
    return unpacked(packed(frames) * ~flooded(is_open, inner | outer)), [note], []


def _whole(frames: Pixels) -> Box:
    return 0, 0, frames.shape[2], frames.shape[1]


def _rims(frames: Pixels, boxes: list[Box]) -> tuple[Mask, Mask]:
    """The outermost pixels of the boxes, and their corners."""
    edge, corner = np.zeros((2, *frames.shape[1:3]), bool)
    for x, y, width, height in boxes:
        rows, columns = [y, y + height - 1], [x, x + width - 1]
        edge[rows, x : x + width] = edge[y : y + height, columns] = True
        corner[np.ix_(rows, columns)] = True
    return edge, corner


def _plain(frames: Pixels, edge: Mask, corner: Mask, noise: int) -> list[Pixels]:
    """The colour that fills this edge, which may be clear, if one does."""
    rim, corners = frames[:, edge], frames[:, corner]
    if (rim[..., 3] < 128).mean() + (corners[..., 3] < 128).mean() >= PLAIN:
        return [np.zeros(4, np.uint8)]

    def share(colour: Pixels) -> float:
        return float(like(rim, colour, noise).mean() + like(corners, colour, noise).mean())

    colour = max(commonest(rim), commonest(corners), key=share)
    return [colour] if share(colour) >= PLAIN else []
