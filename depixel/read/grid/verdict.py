"""Whether lines that fit are an enlargement's, or a pattern in native art."""

import math
from typing import Literal

import numpy as np

from depixel.arrays import Indices, Mask, Pixels
from depixel.read.grid import sampling
from depixel.read.grid.lattice import SLACK, Axis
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

_CLEAR_EDGE, _CLEAR_CORNER = 32, 128
"""Levels that grain does not reach: in the sum of the channels, at an edge and at a corner."""

_LOST_PER_STAIR = 6
"""Corners that may be given up for each stair to spare. A caption costs few; a sheet of tiles or a
native sprite on a coarse backdrop, many."""


def weigh(sides: tuple[Side, Side], x: Fit, y: Fit) -> Verdict:
    """Whether to act on these lines, only to suggest them, or neither."""
    return (_weigh_inexact if x.residual or y.residual else _weigh_exact)(sides, x, y)


def _weigh_exact(sides: tuple[Side, Side], x: Fit, y: Fit) -> Verdict:
    # A fractional pitch can be bent to fit, the more finely the longer the side is.
    bits = sum(
        (len(side.cuts) - 1) * math.log2(f.axis.pitch / max(3 * f.axis.spread, 1))
        - (0 if f.is_whole else 0.6 * math.log2(side.length))
        for side, f in zip(sides, (x, y), strict=True)
    )
    one_sided = 1 in (x.axis.pitch, y.axis.pitch)
    art = sampling.picked(sides[0].frames, x, y)
    stairs, straight, kinds = _measure(art, _CLEAR_EDGE * one_sided)
    # Stripes, and isometric or hexagonal tiles, have only straight slopes.
    slanted = straight > 0.65 * stairs
    varied = kinds >= _KINDS and min(art.shape[1:3]) >= LEAST_COUNT
    if bits < _BITS or (one_sided and slanted):
        return "no"
    if (varied and not one_sided) or (stairs >= _STAIRS and not slanted):
        return "sure"
    return "likely" if x.is_whole and x.axis.pitch == y.axis.pitch else "no"


def _weigh_inexact(sides: tuple[Side, Side], x: Fit, y: Fit) -> Verdict:
    residual, smooth = max(x.residual, y.residual), x.how.smooth or y.how.smooth
    pitch, square = min(x.axis.pitch, y.axis.pitch), x.axis.matches(y.axis)
    # Lines that are fine, oblong or drifting have more freedom to fit by chance.
    fine, free = pitch < LEAST_DRIFTING - SLACK, x.axis.spread or y.axis.spread or not square
    if min(x.axis.count, y.axis.count) < LEAST_COUNT or (fine and free):
        return "no"
    if (residual > _LOOSE and (smooth or not square)) or min(
        map(_count_lines, sides, (x, y))
    ) < LEAST_CUTS:
        return "no"
    needed = _STAIRS + int(residual * _STAIRS_PER_RESIDUAL * (1 + 12 / pitch if free else 1))
    needed *= 3 if fine and not smooth else 1
    art = sampling.solved(sides[0].frames, x, y)
    stairs, _, kinds = _measure(art, _CLEAR_EDGE)
    if residual < _NOISE and kinds >= _KINDS and not fine:
        needed = min(needed, stairs)
    if stairs < needed:
        return "no"
    faint = _CLEAR_CORNER * any(side.is_grainy for side in sides)
    lost = 0 if smooth else _count_hidden(_corners(sides[0].frames, faint), x.axis, y.axis)
    kept = np.count_nonzero(_corners(art, faint))
    if lost <= min(kept / 2, _LOST_PER_STAIR * (stairs - needed)):
        return "sure"
    return "likely" if stairs > 10 * needed and lost < 2 * kept and pitch > 2.5 else "no"


def _count_lines(side: Side, fit: Fit) -> int:
    """The lines that have a strong edge. A frame round a soft picture fits any two."""
    strong = side.edges[:-1] > 0.4 * side.edges.max()
    return len(np.unique(np.rint(fit.axis.places[strong])))


def _count_hidden(corners: Mask, x: Axis, y: Axis) -> float:
    """The corners within art pixels, going by their middles, which rules and ringing miss."""
    across, down = (np.abs((a.places[:-1] + 0.5 / a.pitch) % 1 - 0.5) < 0.2 for a in (x, y))
    middles = corners[:, down][..., across]
    return np.count_nonzero(middles) * corners.size / max(middles.size, 1)


def _measure(art: Pixels, faint: int) -> tuple[int, int, int]:
    """The art's stairs, those of them in a row at 45°, and its different rows or columns.

    At a stair an edge ends, and goes on one pixel aside. Slopes and curves have them. Boxes,
    stripes and chequers do not, and may well be native.
    """
    stairs, straight, kinds, tones = 0, 0, [], _tones(art)
    for values in (tones, tones.swapaxes(1, 2)):
        slopes = np.diff(values, axis=2)
        signs = (slopes > faint).astype(np.int8) - (slopes < -faint)
        kinds.append(len({row.tobytes() for frame in signs for row in frame}))
        for edges in (signs > 0, signs < 0, signs[..., ::-1] > 0, signs[..., ::-1] < 0):
            edges = np.pad(edges, [(0, 0), (0, 0), (2, 2)])
            ends, starts = edges[:, :-1] & ~edges[:, 1:], edges[:, 1:] & ~edges[:, :-1]
            # In a chequer, the edge goes on at both sides.
            steps = ends[..., 1:-2] & starts[..., 2:-1] & ~starts[..., :-3] & ~ends[..., 3:]
            stairs += int(np.count_nonzero(steps))
            straight += int(np.count_nonzero(steps[:, 1:, 1:] & steps[:, :-1, :-1]))
    return stairs, straight, min(kinds)


def _tones(frames: Pixels) -> Indices:
    """The sum of the premultiplied channels."""
    light = np.einsum("...k->...", frames[..., :3], dtype=np.int32)
    tones: Indices = ((light + 255) * frames[..., 3] // 255).astype(np.int16)
    return tones


def _corners(frames: Pixels, faint: int) -> Mask:
    """Where an edge turns, ends or meets another."""
    corners: Mask = np.abs(np.diff(np.diff(_tones(frames), axis=1), axis=2)) > faint
    return corners
