"""Find the backdrop, plain or a painted chequer, and clear it where it reaches the edge.

On a sheet the edge is every cell's, since sprites that touch shut pockets of backdrop in. The
colours are chosen once for all cells and frames, or else each solid tile would be a backdrop.
"""

from itertools import combinations

import numpy as np

from depixel.arrays import components, packed, unpacked
from depixel.kinds import Array, Floats, Mask, Pixels
from depixel.options import Options
from depixel.read.atlas import Box
from depixel.read.sheet import cut

NOISE = 16
"""The levels by which a JPEG's or a generated picture's backdrop strays from its colour."""

BLUR = 2
"""The pixels on either side of a square's side that such a picture blurs."""

PLAIN = 0.75
"""A plain backdrop's least share of the edge and share of the corners, added up. The corners
count because a tightly cropped sprite's outline can hold most of the edge."""

LEAST = 0.1
"""The least share of the edge for a colour to be a part of the backdrop."""

FAINT = 96
"""Editors paint chequers in two colours within this many levels. A bolder one needs more evidence,
since a black outline that is cropped tightly on white looks like three squares each way."""

FAINT_FIT, BOLD_FIT, BOLD_SQUARES = 0.75, 0.97, 4
"""The share of its pixels that must follow the pattern, and the whole squares a bold one shows."""


def without_chequer(frames: Pixels, options: Options) -> tuple[Pixels, list[str]]:
    """A file's own pixels without a painted chequer, and a note if there was one.

    This comes before the art's grid is looked for: in a screenshot the squares are off that grid,
    and hide it. Cells are measured in art pixels, so a sheet has to wait for `without_backdrop`.
    """
    if not options.remove_background or options.cells:
        return frames, []
    return _without_chequer(frames, _rims(frames, [_whole(frames)])[0], 0)


def without_backdrop(
    frames: Pixels, options: Options, noise: int
) -> tuple[Pixels, list[str], list[str]]:
    """The frames with their backdrop made clear, and notes and warnings."""
    outer, outer_corners = _rims(frames, [_whole(frames)])
    inner, inner_corners = _rims(frames, [cell.box for cell in cut([frames[0]], options)[0]])
    frames, notes = _without_chequer(frames, inner | outer, noise)
    if notes:
        return frames, notes, []
    noise = noise or _noise(frames, frames[:, outer])
    colours = _plain(frames, outer, outer_corners, noise)
    # A colour that hardly enters the cells is that of the rules between them.
    if not colours or _like(frames[:, inner], colours[0], noise).mean() < LEAST:
        colours += _plain(frames, inner, inner_corners, noise)
    if not colours:
        return frames, [], ["no backdrop was removed, as no colour fills the edge; try --key COLOR"]
    if not (painted := [colour for colour in colours if colour[3]]):
        return frames, [], []
    is_open = np.any([frames[..., 3] == 0, *(_like(frames, c, noise) for c in painted)], axis=0)
    note = f"removed a backdrop of {' and '.join(map(hex_of, painted))}"
    return unpacked(packed(frames) * ~_reached(is_open, inner | outer)), [note], []


def between(pixels: Pixels, a: Pixels, b: Pixels, noise: int = 0) -> Mask:
    """Where red, green and blue each lie between those of two colours, give or take `noise`."""
    inside = np.ones(pixels.shape[:-1], bool)
    for channel, ends in enumerate(zip(a[:3].tolist(), b[:3].tolist(), strict=True)):
        levels = pixels[..., channel]
        inside &= (levels >= max(min(ends) - noise, 0)) & (levels <= min(max(ends) + noise, 255))
    return inside


def hex_of(colour: Pixels) -> str:
    return f"#{bytes(colour[:3]).hex()}"


def _like(pixels: Pixels, colour: Pixels, noise: int) -> Mask:
    like: Mask = between(pixels, colour, colour, noise) & (pixels[..., 3] == colour[3])
    return like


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


def _commonest(pixels: Pixels) -> Pixels:
    colours, counts = np.unique(packed(pixels), return_counts=True)
    commonest: Pixels = unpacked(colours)[counts.argmax()]
    return commonest


def _noise(frames: Pixels, rim: Pixels) -> int:
    """NOISE if the edge's commonest colour has more shades than an artist would give it."""
    colour = _commonest(rim)
    on_rim, in_all = (
        len(np.unique(packed(pixels)[_like(pixels, colour, NOISE // 2)]))
        for pixels in (rim, frames[0])
    )
    # A JPEG is clean in the blocks that hold only backdrop.
    return NOISE if on_rim > 3 or in_all > 16 else 0


def _plain(frames: Pixels, edge: Mask, corner: Mask, noise: int) -> list[Pixels]:
    """The colour that fills this edge, which may be clear, if one does."""
    rim, corners = frames[:, edge], frames[:, corner]
    if (rim[..., 3] < 128).mean() + (corners[..., 3] < 128).mean() >= PLAIN:
        return [np.zeros(4, np.uint8)]

    def share(colour: Pixels) -> float:
        return float(_like(rim, colour, noise).mean() + _like(corners, colour, noise).mean())

    colour = max(_commonest(rim), _commonest(corners), key=share)
    return [colour] if share(colour) >= PLAIN else []


def _without_chequer(frames: Pixels, edge: Mask, noise: int) -> tuple[Pixels, list[str]]:
    rest = rim = frames[:, edge].reshape(-1, 4)
    noise = noise or _noise(frames, rim)
    colours: list[Pixels] = []
    # The art's outline may be commoner on the edge than the squares are.
    while len(rest) and len(colours) < 3:
        colours.append(_commonest(rest))
        rest = rest[~_like(rest, colours[-1], noise)]
    likely = [c for c in colours if c[3] and _like(rim, c, noise).mean() >= LEAST]
    for a, b in combinations(likely, 2):
        if (chequer := _chequer(frames, edge, a, b, noise)) is not None:
            note = f"removed a painted chequer of {hex_of(a)} and {hex_of(b)}"
            return unpacked(packed(frames) * ~chequer), [note]
    return frames, []


def _chequer(frames: Pixels, edge: Mask, a: Pixels, b: Pixels, noise: int) -> Mask | None:
    """The pixels of a chequer of these colours that reach the edge, if they make one."""
    is_a, is_b, is_clear = _like(frames, a, noise), _like(frames, b, noise), frames[..., 3] == 0
    # Where there is noise, the squares' sides are blurred too.
    reached = _reached(is_clear | (between(frames, a, b, noise) if noise else is_a | is_b), edge)
    signs = (is_a.astype(np.int8) - is_b) * reached
    patterns = np.stack([_pattern(frame.astype(np.float32)) for frame in signs])
    fits = signs * patterns > 0
    is_faint = np.abs(a.astype(int) - b).max() <= FAINT
    least_fit, least_squares = (FAINT_FIT, 0) if is_faint else (BOLD_FIT, BOLD_SQUARES)
    squares = max(_regular_squares(pattern, 1 + BLUR * bool(noise)) for pattern in patterns)
    if squares < least_squares or fits.sum() < least_fit * np.abs(signs).sum():
        return None
    if noise:
        fits = ~_grown(~_grown(fits))
    # White art on a grey square is no backdrop, and shields the white art behind it.
    return _reached(reached & (fits | is_clear | (patterns == 0)), edge)


def _regular_squares(pattern: Array, slack: int) -> int:
    """The whole squares in a row and a column; -1 unless both alternate, mostly at one size."""
    y, x = np.unravel_index(np.abs(pattern).argmax(), pattern.shape)
    if np.ptp(pattern[y]) < 2 or np.ptp(pattern[:, x]) < 2:
        return -1
    line = np.concatenate([[0], pattern[y], [0], pattern[:, x], [0]])
    starts = np.flatnonzero(np.diff(line)) + 1
    lengths, signs = np.diff(starts), line[starts[:-1]]
    # The picture's edge, or the art, may cut a square short.
    is_whole = signs * line[starts[:-1] - 1] * line[starts[1:]] != 0
    if not is_whole.any():
        # Two squares each way are little evidence, so every row and column must agree.
        return 0 if pattern.all() else -1
    size = np.median(lengths[is_whole])
    is_wrong = (lengths > size + slack) & (signs != 0) | is_whole & (lengths < size - slack)
    return int(is_whole.sum()) if is_wrong.sum() <= is_whole.sum() / 4 else -1


def _grown(mask: Mask) -> Mask:
    """By BLUR pixels each way."""
    mask = mask.copy()
    for view in [mask, mask.swapaxes(1, 2)] * BLUR:
        view[:, 1:] |= view[:, :-1]
        view[:, :-1] |= view[:, 1:]
    return mask


def _pattern(signs: Floats) -> Array:
    """The chequer of 1 and -1 that is most like `signs`, in which 0 is unknown.

    A chequer is a sign for each row times a sign for each column, whatever the sizes of its
    squares. Each of the two is voted on in turn, starting from the best known row.
    """
    columns = signs[np.abs(signs).sum(axis=1).argmax()]
    for _ in range(3):
        rows = np.sign(signs @ columns)
        columns = np.sign(rows @ signs)
    return np.outer(rows.astype(np.int8), columns.astype(np.int8))


def _reached(open_: Mask, edge: Mask) -> Mask:
    """The open pixels with a way to the edge by their sides: a diagonal outline stops a flood."""
    starts = open_.copy()
    starts[..., 1:] &= ~open_[..., :-1]
    # Rows of open pixels are the nodes, so that a plain backdrop makes a small graph.
    runs = starts.cumsum(dtype=np.int32).reshape(open_.shape)
    meet = open_[:, 1:] & open_[:, :-1] & (starts[:, 1:] | starts[:, :-1])
    parts = components(int(runs.max()) + 1, runs[:, :-1][meet], runs[:, 1:][meet])
    is_reached = np.isin(parts, parts[runs[open_ & edge]])
    reached: Mask = open_ & is_reached[runs]
    return reached
