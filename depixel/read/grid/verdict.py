"""Whether lines that fit are an enlargement's, or a pattern in native art.

Only what is drawn is evidence, and what is drawn twice counts once: neither a wide canvas nor a
long fence makes a grid more likely.
"""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import Literal

import numpy as np

from depixel.arrays import Array, Indices, Pixels, packed
from depixel.read.colours import count_edges
from depixel.read.grid import losses, sampling
from depixel.read.grid.lattice import SLACK
from depixel.read.grid.search import LEAST_COUNT, LEAST_DRIFTING, Fit
from depixel.read.grid.side import Side

Verdict = Literal["sure", "likely", "no"]

LEAST_CUTS = 6
"""With fewer edges along a side, a picture is a box, a cross or an arrow, at its own size."""

_BITS = 8
"""One native picture in 2⁸ would have its cuts on such lines by chance."""

_STAIRS, _KINDS = 4, 7
"""Steps in outlines that set a drawing apart from boxes, or else different rows and columns that
set dithered or boxy art apart from a chequer."""

_STAIRS_PER_RESIDUAL = 150
"""The worse the lines fit, the more of a drawing they have to bring out."""

_NOISE, _LOOSE = 0.025, 0.1
"""Residuals: what grain or JPEG explains, and what a blend or oblong pixels get by chance."""

_CLEAR_EDGE = 8
"""Levels of lightness that grain does not reach."""

_MOST_LOST, _SPECKS = 0.1, 0.0001
"""What may be discarded, in art pixels for each edge of the art: with a caption, or by a grid that
is only suggested; and from the rest of a clean file."""

_STRAY, _LEAST_RESIDUAL, _NOISY_RESIDUAL = 0.0003, 0.01, 0.2
"""A noisy file may lose this over its residual, since the better the lines fit, the more that is
off them is the noise; and the range of residuals for which that holds."""


def weigh(sides: tuple[Side, Side], x: Fit, y: Fit) -> Verdict:
    """Whether to act on these lines, only to suggest them, or neither."""
    return (_weigh_inexact if x.residual or y.residual else _weigh_exact)(sides, x, y)


def _weigh_exact(sides: tuple[Side, Side], x: Fit, y: Fit) -> Verdict:
    art = sampling.picked(sides[0].frames, x, y)
    one_sided = 1 in (x.axis.pitch, y.axis.pitch)
    bits = _bits(art, x), _bits(art.swapaxes(1, 2), y)
    # Each side of an oblong pixel has a size of its own to prove.
    proof = sum(bits) if one_sided or x.axis.matches(y.axis) else min(bits)
    stairs, straight, kinds = _measure(art, _CLEAR_EDGE * one_sided)
    # Stripes, and isometric or hexagonal tiles, have only straight slopes.
    slanted = straight > 0.65 * stairs
    varied = kinds >= _KINDS and _is_large(sides, x, y)
    drawing = stairs >= _STAIRS and not slanted
    if one_sided:
        # It is the fine detail along one side that makes its absence along the other strange.
        drawing &= _count_thin(art, 2 if x.axis.pitch == 1 else 1) >= _STAIRS
    # Lines can pass off a frame one pixel wide as art pixels that the file's edge has cut.
    framed = all(side.changed[:, 1:-1, [0, -1]].all() for side in sides)
    if proof >= _BITS and not framed and (drawing or (varied and not one_sided)):
        return "sure"
    plain = x.is_whole and y.is_whole and x.axis.pitch == y.axis.pitch
    cuts = sum(len(side.cuts) - 1 for side in sides)
    return "likely" if plain and cuts * math.log2(x.axis.pitch) >= _BITS else "no"


def _bits(art: Pixels, fit: Fit) -> float:
    """How unlikely it is that all the different cuts between its columns are on these lines."""
    axis, columns = fit.axis, _numbered(packed(art).T)
    count = len({(a, b) for a, b in pairwise(columns) if a != b})
    # A fractional pitch can be bent to fit, the more finely the more lines there are.
    bent = 0 if fit.is_whole else 0.6 * math.log2(axis.length)
    return (count - 1) * math.log2(axis.pitch / max(3 * axis.spread, 1)) - bent


def _weigh_inexact(sides: tuple[Side, Side], x: Fit, y: Fit) -> Verdict:
    residual, smooth = max(x.residual, y.residual), x.how.smooth or y.how.smooth
    pitch, square = min(x.axis.pitch, y.axis.pitch), x.axis.matches(y.axis)
    # Lines that are fine, oblong or drifting have more freedom to fit by chance.
    fine, free = pitch < LEAST_DRIFTING - SLACK, x.axis.spread or y.axis.spread or not square
    if (fine and free) or (residual > _LOOSE and (smooth or not square)):
        return "no"
    if not _is_large(sides, x, y) or not all(map(_shows_lines, sides, (x, y))):
        return "no"
    art, noisy = sampling.sampled(sides, x, y)
    needed = _STAIRS + int(residual * _STAIRS_PER_RESIDUAL * (1 + 12 / pitch if free else 1))
    needed *= 3 if fine and not smooth else 1
    lost = losses.discarded(sides[0].frames, art, x, y, noisy)
    beyond_caption = losses.without_caption(lost, *sides[1].cuts[[0, -1]])
    # A caption's letters are no evidence for the grid that would blot them out.
    caption = y.axis.places[(lost & ~beyond_caption).any(axis=1) & (not noisy)].astype(np.intp)
    stairs, _, kinds = _measure(np.delete(art, caption, axis=1), _CLEAR_EDGE)
    if stairs < needed and not (residual < _NOISE and kinds >= _KINDS and not fine):
        return "no"
    detail = count_edges(art) / len(art) * x.axis.pitch * y.axis.pitch
    if lost.sum() > _MOST_LOST * detail:
        return "no"
    allowed = _STRAY / max(residual, _LEAST_RESIDUAL) if noisy else _SPECKS
    if beyond_caption.sum() <= allowed * detail and not (noisy and residual > _NOISY_RESIDUAL):
        return "sure"
    return "likely" if stairs > 3 * needed else "no"


def _is_large(sides: tuple[Side, Side], x: Fit, y: Fit) -> bool:
    """Whether enough art pixels are drawn on, counting one round the figure."""
    return min(sides[0].span / x.axis.pitch, sides[1].span / y.axis.pitch) > LEAST_COUNT - 2.5


def _shows_lines(side: Side, fit: Fit) -> bool:
    """Whether enough lines have a strong edge, and two of them are neighbours.

    A frame round a soft picture fits any two lines, and soft tiles any fraction of their size.
    """
    strong = side.edges[:-1] > 0.4 * side.edges.max()
    lines = np.unique(np.rint(fit.axis.places[strong]))
    return len(lines) >= LEAST_CUTS and 1 in np.diff(lines)


def _numbered(lines: Iterable[Array]) -> Indices:
    """A number for each row or column, which is the same for those that are alike."""
    numbers: dict[bytes, int] = {}
    return np.array([numbers.setdefault(line.tobytes(), len(numbers)) for line in lines])


def _count_thin(art: Pixels, axis: int) -> int:
    """The pixels that stand out from both their neighbours along this axis."""
    slopes = np.diff(np.moveaxis(losses.tones(art), axis, 0), axis=0)
    signs = np.sign(slopes) * (np.abs(slopes) > _CLEAR_EDGE)
    return int(np.count_nonzero(signs[1:] * signs[:-1] < 0))


def _measure(art: Pixels, faint: int) -> tuple[int, int, int]:
    """The art's stairs, those of them in a row at 45°, and its different rows or columns.

    At a stair an edge ends, and goes on one pixel aside. Slopes and curves have them. Boxes,
    stripes and chequers do not, and may well be native.
    """
    stairs, straight, kinds, tones = 0, 0, [], losses.tones(art)
    for values in (tones, tones.swapaxes(1, 2)):
        slopes = np.diff(values, axis=2)
        signs = (slopes > faint).astype(np.int8) - (slopes < -faint)
        rows = _numbered(signs.reshape(-1, signs.shape[2])).reshape(signs.shape[:2])
        kinds.append(int(rows.max()) + 1)
        # Two rows that meet again elsewhere have nothing new to show.
        is_new = np.zeros(rows[:, 1:].shape, bool)
        is_new.flat[np.unique(rows[:, 1:] * rows.size + rows[:, :-1], return_index=True)[1]] = True
        for edges in (signs > 0, signs < 0, signs[..., ::-1] > 0, signs[..., ::-1] < 0):
            edges = np.pad(edges, [(0, 0), (0, 0), (2, 2)])
            ends, starts = edges[:, :-1] & ~edges[:, 1:], edges[:, 1:] & ~edges[:, :-1]
            # In a chequer, the edge goes on at both sides.
            steps = ends[..., 1:-2] & starts[..., 2:-1] & ~starts[..., :-3] & ~ends[..., 3:]
            stairs += int(np.count_nonzero(steps[is_new]))
            straight += int(
                np.count_nonzero((steps[:, 1:, 1:] & steps[:, :-1, :-1])[is_new[:, 1:]])
            )
    return stairs, straight, min(kinds)
