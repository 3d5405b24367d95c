"""Know the chequer that editors paint for transparency, when it has become part of the picture."""

from itertools import combinations

import numpy as np

from depixel.arrays import Array, Floats, Mask, Pixels, flooded, packed, unpacked
from depixel.colour import hex_of
from depixel.read.colours import LEAST, between, commonest, like, noise_of

BLUR = 2
"""The pixels on either side of a square's side that a noisy picture blurs."""

FAINT = 96
"""Editors paint chequers in two colours within this many levels. A bolder one needs more evidence,
since a black outline that is cropped tightly on white looks like three squares each way."""

FAINT_FIT, BOLD_FIT, BOLD_SQUARES = 0.75, 0.97, 4
"""The share of its pixels that must follow the pattern, and the whole squares a bold one shows."""


def without_chequer(frames: Pixels, edge: Mask, noise: int) -> tuple[Pixels, list[str]]:
    """The frames without a chequer that reaches this edge, and a note if there was one."""
    rest = rim = frames[:, edge].reshape(-1, 4)
    noise = noise or noise_of(frames, rim)
    colours: list[Pixels] = []
    # The art's outline may be commoner on the edge than the squares are.
    while len(rest) and len(colours) < 3:
        colours.append(commonest(rest))
        rest = rest[~like(rest, colours[-1], noise)]
    likely = [c for c in colours if c[3] and like(rim, c, noise).mean() >= LEAST]
    for a, b in combinations(likely, 2):
        if (chequer := _squares_of(frames, edge, a, b, noise)) is not None:
            note = f"removed a painted chequer of {hex_of(a)} and {hex_of(b)}"
            return unpacked(packed(frames) * ~chequer), [note]
    return frames, []


def _squares_of(frames: Pixels, edge: Mask, a: Pixels, b: Pixels, noise: int) -> Mask | None:
    """The pixels of a chequer of these colours that reach the edge, if they make one."""
    contrast = int(np.abs(a.astype(int) - b).max())
    is_a, is_b = (like(frames, colour, min(noise, contrast // 2)) for colour in (a, b))
    is_clear = frames[..., 3] == 0
    # Where there is noise, the squares' sides are blurred too.
    reached = flooded(is_clear | (between(frames, a, b, noise) if noise else is_a | is_b), edge)
    signs = (is_a.astype(np.int8) - is_b) * reached
    patterns = np.stack([_pattern(frame.astype(np.float32)) for frame in signs])
    fits = signs * patterns > 0
    least_fit, least_squares = (FAINT_FIT, 0) if contrast <= FAINT else (BOLD_FIT, BOLD_SQUARES)
    squares = max(_regular_squares(pattern, 1 + BLUR * bool(noise)) for pattern in patterns)
    if squares < least_squares or fits.sum() < least_fit * np.abs(signs).sum():
        return None
    if noise:
        fits = ~_grown(~_grown(fits))
    # White art on a grey square is no backdrop, and shields the white art behind it.
    return flooded(reached & (fits | is_clear | (patterns == 0)), edge)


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
