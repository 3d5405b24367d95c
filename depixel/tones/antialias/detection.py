"""Whether a picture has a renderer's anti-aliasing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from depixel.arrays import chunks, packed
from depixel.bitmap import Bitmap
from depixel.tones.antialias.pixel_list import CENTRE, CLEAR, DOWN, LEFT, RIGHT, UP, PixelList
from depixel.tones.antialias.rendered import Unmixing

# A renderer leaves at least this many colours that fill no 2×2 block, and this many for each ink.
_LEAST_COLOURS, _COLOURS_PER_INK = 10, 3
# Bare steps that are put down to square corners: this many, and one for so many soft pixels.
_CORNERS, _PIXELS_PER_CORNER = 4, 10
# The least share of a rendered figure that is solid, or else translucent.
_SOLID, _TRANSLUCENT = 0.05, 0.35
# The least share of its colours that lie between opposite neighbours, this far from both.
_ON_EDGES, _STEP = 0.4, 12
# The error up to which a mixture explains its pixel.
_EXPLAINED = 4
# `auto` needs this much of colours per ink times flatness. `undo` needs this many colours per ink,
# and this flatness if the picture has bare steps too.
_SURE, _ASKED, _FLAT_IF_HARD = 3, 2.5, 0.6


def unmixed_if_rendered(bitmaps: Sequence[Bitmap], asked: bool) -> Unmixing | None:
    """The cheap tests come first. The last one is how well the unmixing went."""
    first = signs(bitmaps)
    if not first.many_colours or (first.staircases and not asked):
        return None
    image = PixelList.of(bitmaps)
    hard_silhouette = has_hard_silhouette(image)
    is_hard = first.staircases or hard_silhouette
    if not asked and (is_hard or not has_soft_edges(image)):
        return None
    unmixing = Unmixing(image, hard_silhouette)
    unmixing.solve()
    colours, flat = colours_per_ink(unmixing), flatness(unmixing)
    if asked:
        return unmixing if colours >= _ASKED and (flat >= _FLAT_IF_HARD or not is_hard) else None
    return unmixing if colours * flat >= _SURE else None


@dataclass(frozen=True)
class Signs:
    """What can be told without unmixing, and so at next to no cost."""

    many_colours: bool
    staircases: bool
    """Solid colours meet in bare steps, which a renderer would have softened."""


def signs(bitmaps: Sequence[Bitmap]) -> Signs:
    pictures = [packed(bitmap.pixels) for bitmap in bitmaps]
    palette, uses = np.unique(np.concatenate(pictures, axis=None), return_counts=True)
    colours = len(palette)
    if colours <= _LEAST_COLOURS:
        return Signs(False, False)
    blocks = [(p[:-1, :-1], p[:-1, 1:], p[1:, :-1], p[1:, 1:]) for p in pictures]
    a, b, c, d = (np.concatenate([block[n].ravel() for block in blocks]) for n in range(4))
    alike = (a == b).astype(np.int8) + (b == d) + (d == c) + (c == a)
    solid = np.unique(np.append(a[alike == 4], np.uint32(0)))
    if colours - len(solid) < max(_LEAST_COLOURS, _COLOURS_PER_INK * (len(solid) - 1)):
        return Signs(False, False)
    # Three pixels of one colour, and one of another.
    step = (alike == 2) & ((a == d) | (b == c))
    fours = np.array([a[step], b[step], c[step], d[step]])
    # A search is quicker here than np.isin, which would sort all the pixels.
    bare = (solid.take(np.searchsorted(solid, fours), mode="clip") == fours).all(axis=0)
    return Signs(True, _too_many(bare.sum(), uses[~np.isin(palette, solid)].sum()))


def has_soft_edges(image: PixelList) -> bool:
    """Whether some of the figure is solid or it is all thin lines, and its colours lie on edges."""
    solid, alpha = image.solid(), image.palette[image.colours, 3]
    figure = alpha > 0
    if solid[figure].mean() < _SOLID and (alpha[figure] < 255).mean() < _TRANSLUCENT:
        return False
    on_edge, loose = np.zeros(len(image.palette), bool), np.flatnonzero(~solid)
    for part in chunks(len(loose)):
        window = image.colours[image.around[loose[part]].T]
        steps = image.values[window] - image.values[window[CENTRE]]
        sizes = np.linalg.norm(steps, axis=2)
        # Reversed, a window has each neighbour's opposite in its place.
        opposed = (steps * steps[::-1]).sum(axis=2) < -0.9 * sizes * sizes[::-1]
        on_edge[window[CENTRE, (opposed & (np.minimum(sizes, sizes[::-1]) > _STEP)).any(0)]] = True
    return bool(on_edge.mean() >= _ON_EDGES)


def has_hard_silhouette(image: PixelList) -> bool:
    alpha = image.palette[image.colours, 3]
    clear = (alpha == 0)[image.around.T]
    steps = (alpha == 255) & (clear[UP] | clear[DOWN]) & (clear[LEFT] | clear[RIGHT])
    return _too_many(steps.sum(), ((alpha > 0) & (alpha < 255)).sum())


def colours_per_ink(unmixing: Unmixing) -> float:
    """How many of the picture's colours each ink does away with."""
    colours, labels = unmixing.image.colours, unmixing.labels
    gone = colours[(labels != colours) & ~unmixing.fixed & (unmixing.errors <= _EXPLAINED)]
    inks = labels[unmixing.flat | ~unmixing.fixed]
    return np.count_nonzero(np.bincount(gone)) / np.count_nonzero(np.bincount(inks))


def flatness(unmixing: Unmixing) -> float:
    """The share of pixels that have one paint, less twice the share that no mixture explains.

    Texture and shading can be unmixed too, after a fashion, but few of their pixels are pure.
    Only those in or beside what was unmixed count, or a wide backdrop would vouch for anything.
    """
    near = (~unmixing.fixed)[unmixing.image.around].any(axis=1)
    figure = near & (unmixing.labels != CLEAR) & (unmixing.flat | ~unmixing.fixed)
    inks, shares = unmixing.mixtures.inks[figure], unmixing.mixtures.shares[figure]
    painted = shares * (inks != CLEAR)
    pure = painted.max(axis=1) > 0.9 * painted.sum(axis=1)
    unexplained = ((unmixing.errors > _EXPLAINED) | unmixing.no_edge)[figure]
    return float((pure.sum() - 2 * unexplained.sum()) / max(len(pure), 1))


def _too_many(steps: int, soft_pixels: int) -> bool:
    return bool(steps > _CORNERS + soft_pixels / _PIXELS_PER_CORNER)
