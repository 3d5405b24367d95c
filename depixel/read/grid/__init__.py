"""Enlarged copies: decide whether a file is one, and take the art's own pixels from it."""

from dataclasses import dataclass, replace

from depixel.arrays import Pixels
from depixel.errors import InputError
from depixel.options import Options
from depixel.read.grid import blemishes, sampling, search, verdict
from depixel.read.grid.lattice import Axis
from depixel.read.grid.search import Fit
from depixel.read.grid.side import Side
from depixel.scene import Page

__all__ = ["Art", "recover"]

_LARGE = 96
"""In a smaller drawing that is sharp and clean, what is off a grid is the artist's detail."""

_TRIES = 12
"""The most grids whose evidence is weighed."""

_UNDO = "--grid 1 takes the file as it is"


@dataclass(frozen=True, eq=False)
class Art:
    frames: Pixels
    page: Page
    notes: tuple[str, ...] = ()
    noise: int = 0
    """How many levels its colours may be off the artist's."""


def recover(frames: Pixels, options: Options) -> Art:
    """The art in frames with axes (frame, row, column, channel), on one grid for all of them."""
    height, width = frames.shape[1:3]
    art = Art(frames, Page.whole(width, height))
    # An atlas gives its frames' places in the file's own pixels.
    if options.grid == 1 or (options.grid == "auto" and options.atlas):
        return art
    if (clean := blemishes.without_alpha_noise(frames)) is not frames:
        art = Art(clean, art.page, (f"alpha near 0 and 255 is taken for noise; {_UNDO}",))
    sides = Side.both(blemishes.without_scanlines(clean))
    if options.grid == "auto":
        return _detected(art, sides, options)
    across, down = options.grid if isinstance(options.grid, tuple) else (options.grid,) * 2
    if (across > width or down > height) if across != down else across > max(width, height):
        stated = "x".join(dict.fromkeys((f"{across:g}", f"{down:g}")))
        raise InputError(f"--grid {stated} is larger than the picture, {width}×{height} pixels")
    x, y = search.fit(sides[0], across, stated=True), search.fit(sides[1], down, stated=True)
    return _sampled(sides, x, y)


def _detected(native: Art, sides: tuple[Side, Side], options: Options) -> Art:
    """The art if the evidence is strong, or else the file, perhaps with a suggestion."""
    if min(len(side.cuts) for side in sides) < verdict.LEAST_CUTS:
        return native
    if max(side.span for side in sides) < _LARGE and not any(
        side.is_sparse or side.is_grainy or side.is_smooth for side in sides
    ):
        return native
    doubt: tuple[str, ...] = ()
    for x, y in search.ranked(sides)[:_TRIES]:
        exact = not (x.residual or y.residual)
        # Once there is a doubt, only lines that discard nothing can settle it.
        if (doubt and not exact) or (answer := verdict.weigh(sides, x, y)) == "no":
            continue
        if isinstance(options.cells, tuple) and not _suits(options, options.cells, x, y):
            return native
        flag = _factor(x.axis, y.axis)
        factor = flag.replace("x", "×") if "x" in flag else f"{flag}×"
        if x.axis.spread or y.axis.spread:
            factor = f"unevenly, about {factor}"
        if answer == "sure":
            art = _sampled(sides, x, y)
            caveat = "" if exact else ", without finer detail"
            note = (
                f"enlarged {factor}: tracing the art's own {x.axis.count}×{y.axis.count} pixels"
                f"{', with estimated colours' if art.noise else caveat}; {_UNDO}"
            )
            return replace(art, notes=(note,))
        doubt = doubt or (f"this may be enlarged {factor}; if so, pass --grid {flag}",)
        if exact:
            break
    return replace(native, notes=native.notes + doubt)


def _suits(options: Options, cells: tuple[int, int], x: Fit, y: Fit) -> bool:
    """Whether the cells are more likely counted in these art pixels than in the file's."""
    for axis, cell in zip((x.axis, y.axis), cells, strict=True):
        step, rim = cell + options.spacing, 2 * options.margin - options.spacing
        only_file_fits = (axis.count - rim) % step and not (axis.length - rim) % step
        # Plain tiles look like art pixels of the cells' own size.
        if axis.count < cell or only_file_fits or round(axis.pitch) == step:
            return False
    return True


def _sampled(sides: tuple[Side, Side], x: Fit, y: Fit) -> Art:
    (left, width), (top, height) = x.axis.shown, y.axis.shown
    page = Page((left, top, width, height), (x.axis.length, y.axis.length))
    art, noisy = sampling.sampled(sides, x, y)
    if not noisy:
        return Art(art, page)
    # JPEG and image models keep hue less well than lightness.
    saturation = 1 if x.how.smooth or y.how.smooth else 0.5
    return Art(sampling.merged(art, saturation), page, noise=sampling.NOISE)


def _factor(x: Axis, y: Axis) -> str:
    """The value for --grid: exact enough to be typed back for a picture 1,000 art pixels wide."""
    drifts = x.spread or y.spread
    if x.matches(y):
        x = y = max(x, y, key=lambda axis: axis.length)
    return "x".join(dict.fromkeys(f"{round(a.pitch, 0 if drifts else 4):g}" for a in (x, y)))
