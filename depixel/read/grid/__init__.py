"""Enlarged copies: decide whether a file is one, and take the art's own pixels from it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from depixel.arrays import packed, unpacked
from depixel.errors import InputError
from depixel.kinds import Indices, Mask, Pixels
from depixel.read.colours import changes
from depixel.read.grid import approximate, exact, sampling
from depixel.read.grid.approximate import Fit, Lines
from depixel.read.grid.lattice import Axis, Grid

__all__ = ["Art", "recover"]

_LINES, _LINE_PIXELS = 48, 1 << 16
"""The most rows, or columns, on which a grid is tested, and the most pixels in them: enough to
average out JPEG's noise, and the same short time for the largest file."""

_STAIRS = 4
"""Steps in its outlines that set a drawing apart from boxes: one for each side of a shape."""

_CUTS = 6
"""With fewer cuts along a side, a picture is a cross or an arrow of bars, at its own size."""

_KINDS = 12
"""Different rows, and columns, that set dithered or noisy art apart from a chart of colours."""

_LARGE = 96
"""In a sharp file with a shorter side, what is off a grid is the artist's detail, not a caption."""

_GAIN = 3
"""Steps on the grid for each finer detail that it gives up. A caption costs few; a native
sprite on a coarse backdrop, many."""


@dataclass(frozen=True, eq=False)
class Art:
    frames: Pixels
    grid: Grid
    notes: tuple[str, ...] = ()
    noise: int = 0
    """How many levels its colours may be off the artist's."""


def recover(frames: Pixels, pitch: Literal["auto"] | float) -> Art:
    """The art in frames with axes (frame, row, column, channel), on one grid for all of them."""
    height, width = frames.shape[1:3]
    native = Art(frames, Grid(Axis(width, 1.0), Axis(height, 1.0)))
    if pitch == 1:
        return native
    if pitch != "auto":
        return _stated(frames, pitch)
    found = _detected(frames)
    if found is None:
        return native
    if isinstance(found, Art):
        return found
    note = f"this may be enlarged {_factor(found)}×; if so, pass --grid {_factor(found)}"
    return Art(frames, native.grid, (note,))


def _stated(frames: Pixels, pitch: float) -> Art:
    height, width = frames.shape[1:3]
    if pitch > max(width, height):
        raise InputError(f"--grid {pitch:g} is larger than the picture, {width}×{height} pixels")
    across, down = changes(frames)
    if grid := exact.place(_cuts(across, down), (width, height), pitch):
        return Art(sampling.picked(frames, grid), grid)
    return _sampled(frames, approximate.place(*_lines(frames, across, down), pitch))


def _detected(frames: Pixels) -> Art | float | None:
    """The art if the evidence is strong, the pitch if it is only suspected."""
    height, width = frames.shape[1:3]
    across, down = changes(frames)
    cuts = _cuts(across, down)
    if min(map(len, cuts)) < _CUTS:
        return None
    if grid := exact.find(cuts, (width, height)):
        art = sampling.picked(frames, grid)
        drawn = _count_stairs(art) >= _STAIRS or _count_kinds(art) >= _KINDS
        return _announced(Art(art, grid)) if drawn else grid.pitch
    if min(width, height) < approximate.LEAST_COUNT * approximate.LEAST_PITCH:
        return None
    return _estimated(frames, *_lines(frames, across, down))


def _estimated(frames: Pixels, rows: Lines, columns: Lines) -> Art | float | None:
    """The same for a file that is no exact enlargement."""
    small = min(frames.shape[1:3]) < _LARGE
    sharp = approximate.roughness(rows, columns) > approximate.ROUGH
    if small and sharp and not (rows.grainy or columns.grainy):
        return None
    fit, misfit = approximate.find(rows, columns) or (None, 1.0)
    if fit is None or misfit > approximate.SUSPECT:
        return None
    art = _sampled(frames, fit)
    if approximate.roughness(*_lines(art.frames, *changes(art.frames))) < approximate.BLURRED:
        return None
    # Noise that is left hides the steps between colours, but not those between light and dark.
    tones = _two_tone(art.frames)
    stairs = max(_count_stairs(art.frames), _count_stairs(tones))
    spoiled = approximate.spoiled(rows, columns, fit) * art.frames[..., 0].size
    drawn = (stairs >= _STAIRS or _count_kinds(tones) >= _KINDS) and stairs >= _GAIN * spoiled
    if misfit > approximate.SURE or not drawn or (small and not art.noise):
        return fit.grid.pitch
    return _announced(art, ", with estimated colours" if art.noise else ", without finer detail")


def _cuts(across: Mask, down: Mask) -> tuple[Indices, Indices]:
    return np.flatnonzero(across.any(axis=(0, 1))) + 1, np.flatnonzero(down.any(axis=(0, 2))) + 1


def _lines(frames: Pixels, across: Mask, down: Mask) -> tuple[Lines, Lines]:
    """Rows and columns from all over the frames, leaving out those of one colour."""

    def spread(lines: Pixels, changed: Mask) -> Lines:
        busy = changed.any(axis=2)
        frame, line = np.nonzero(busy if busy.any() else ~busy)
        count = min(len(line), _LINES, max(_LINE_PIXELS // lines.shape[2], 1))
        chosen = (2 * np.arange(count) + 1) * len(line) // (2 * count)
        return Lines.of(lines[frame[chosen], line[chosen]])

    return spread(frames, across), spread(frames.swapaxes(1, 2), down.swapaxes(1, 2))


def _sampled(frames: Pixels, fit: Fit) -> Art:
    if fit.error and (fit.how.smooth or sampling.is_noisy(frames, fit.grid)):
        return Art(sampling.restored(frames, fit.grid, fit.how), fit.grid, noise=sampling.NOISE)
    return Art(sampling.picked(frames, fit.grid), fit.grid)


def _count_stairs(frames: Pixels) -> int:
    """Places where an edge ends and another starts one pixel aside, as along a slope or a curve.

    Boxes, frames, stripes and chequers have none, so they may well be drawn at their own size.
    """
    across, down = changes(frames)
    count = 0
    for edges in (across, down.swapaxes(1, 2)):
        ends, starts = edges[:, :-1] & ~edges[:, 1:], edges[:, 1:] & ~edges[:, :-1]
        steps = ends[..., 1:] & starts[..., :-1] | ends[..., :-1] & starts[..., 1:]
        count += int(np.count_nonzero(steps))
    return count


def _two_tone(frames: Pixels) -> Pixels:
    weight = frames.sum(axis=3, dtype=np.uint16)
    return unpacked(weight > weight.mean())


def _count_kinds(frames: Pixels) -> int:
    """How many different rows there are, or columns if they are fewer."""
    colours = packed(frames)
    sides = (colours, colours.swapaxes(1, 2))
    return min(len({line.tobytes() for frame in side for line in frame}) for side in sides)


def _announced(art: Art, caveat: str = "") -> Art:
    note = (
        f"enlarged {_factor(art.grid.pitch)}×: tracing the art's own "
        f"{art.grid.x.count}×{art.grid.y.count} pixels{caveat}; --grid 1 takes the file as it is"
    )
    return Art(art.frames, art.grid, (note,), art.noise)


def _factor(pitch: float) -> str:
    """Exact enough to be typed back for a picture a thousand art pixels wide."""
    return f"{round(pitch, 4):g}"
