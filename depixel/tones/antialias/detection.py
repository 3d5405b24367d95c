"""Whether a picture has a renderer's anti-aliasing."""

from collections.abc import Sequence

import numpy as np

from depixel.arrays import Array, Colours, Indices, chunks, packed
from depixel.bitmap import Bitmap
from depixel.tones.antialias.pixel_list import CENTRE, CLEAR, PixelList
from depixel.tones.antialias.rendered import Unmixing

# A renderer leaves at least this many colours that fill no 2×2 block, and this many for each ink.
_LEAST_COLOURS, _COLOURS_PER_INK = 10, 3
# An icon on the grid leaves fewer, but then this many steps of its silhouette are soft.
_SOFT_STEPS = 3
# Bare steps that are put down to chance: this many, and one for so many soft pixels.
_CHANCE, _PIXELS_PER_STEP = 2, 20
# From this alpha to none is a whole edge: a bare one in one step, and a soft one in two.
_NEARLY_OPAQUE = 200
# The least share of a rendered figure that is solid, or else translucent.
_SOLID, _TRANSLUCENT = 0.05, 0.35
# The least share of its colours that lie between opposite neighbours, this far from both. A thin
# curve has a crest for each two flanks, and not every flank shows.
_ON_EDGES, _STEP = 0.3, 12
# The error up to which a mixture explains its pixel.
_EXPLAINED = 4
# `auto` needs this much of colours per ink times flatness. `undo` needs this many colours per ink,
# and this flatness if the picture has bare steps too. An icon needs just this flatness.
_SURE, _ASKED, _FLAT_IF_HARD, _FLAT_IF_ICON = 3, 2.5, 0.6, 0.9


def unmixed_if_rendered(bitmaps: Sequence[Bitmap], asked: bool) -> Unmixing | None:
    """The cheap tests come first. The last one is how well the unmixing went."""
    pictures = [packed(bitmap.pixels) for bitmap in bitmaps]
    palette, uses = np.unique(np.concatenate(pictures, axis=None), return_counts=True)
    inks, is_icon = _inks_among_many(pictures, palette), _is_icon(bitmaps, palette)
    if inks is None and not is_icon:
        return None
    is_hard = inks is not None and _has_staircases(pictures, inks, uses[~np.isin(palette, inks)])
    if is_hard and not asked:
        return None
    image = PixelList.of(bitmaps)
    hard_silhouette = _has_hard_silhouette(image)
    is_hard |= hard_silhouette
    if not asked and (is_hard or not _has_soft_edges(image)):
        return None
    unmixing = Unmixing(image, hard_silhouette)
    unmixing.solve()
    colours, flat = _colours_per_ink(unmixing), _flatness(unmixing)
    if is_icon and colours and flat >= _FLAT_IF_ICON:
        return unmixing
    if asked:
        return unmixing if colours >= _ASKED and (flat >= _FLAT_IF_HARD or not is_hard) else None
    return unmixing if colours * flat >= _SURE else None


def _inks_among_many(pictures: list[Colours], palette: Colours) -> Colours | None:
    """The colours that fill a 2×2 block, if the others are as many as a renderer leaves."""
    if len(palette) <= _LEAST_COLOURS:
        return None
    blocks = [(p[:-1, :-1], p[:-1, 1:], p[1:, :-1], p[1:, 1:]) for p in pictures]
    solid = [a[(a == b) & (a == c) & (a == d)] for a, b, c, d in blocks]
    inks: Colours = np.unique(np.concatenate([*solid, np.zeros(1, np.uint32)]))
    are_many = len(palette) - len(inks) >= max(_LEAST_COLOURS, _COLOURS_PER_INK * (len(inks) - 1))
    return inks if are_many else None


def _is_icon(bitmaps: Sequence[Bitmap], palette: Colours) -> bool:
    """Whether the silhouette's steps are soft, and all else keeps to the grid."""
    if not ((palette >> 24) % 255).any():
        return False
    soft = bare = 0
    for bitmap in bitmaps:
        alpha = np.pad(bitmap.pixels[..., 3].astype(int), 1, "edge")
        across, down = alpha[1:-1, 2:] - alpha[1:-1, :-2], alpha[2:, 1:-1] - alpha[:-2, 1:-1]
        slopes = np.minimum(np.abs(across), np.abs(down)) >= _NEARLY_OPAQUE
        soft += int((slopes & (alpha[1:-1, 1:-1] % 255 > 0)).sum())
        bare += _bare_steps(packed(bitmap.pixels)).shape[1]
    return soft >= _SOFT_STEPS and not _too_many(bare, soft)


def _has_staircases(pictures: list[Colours], inks: Colours, soft_uses: Indices) -> bool:
    """Whether inks meet in bare steps, which a renderer would have softened."""
    steps = np.hstack([_bare_steps(picture) for picture in pictures])
    return _too_many(np.isin(steps, inks).all(axis=0).sum(), soft_uses.sum())


def _has_hard_silhouette(image: PixelList) -> bool:
    alpha = image.palette[image.colours, 3]
    cover = np.digitize(alpha, [1, _NEARLY_OPAQUE])
    steps = np.hstack([_bare_steps(own) for own in image.split(cover)])
    return _too_many((np.ptp(steps, axis=0) == 2).sum(), (cover == 1).sum())


def _has_soft_edges(image: PixelList) -> bool:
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


def _colours_per_ink(unmixing: Unmixing) -> float:
    """How many of the picture's colours each ink does away with."""
    colours, labels = unmixing.image.colours, unmixing.labels
    gone = colours[(labels != colours) & ~unmixing.fixed & (unmixing.errors <= _EXPLAINED)]
    inks = labels[unmixing.flat | ~unmixing.fixed]
    return np.count_nonzero(np.bincount(gone)) / np.count_nonzero(np.bincount(inks))


def _flatness(unmixing: Unmixing) -> float:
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


def _bare_steps(picture: Array) -> Array:
    """(2, steps): the two values at each step of a staircase. A square corner is no such step.

    A A
    A B     or B A, or either on its side
    B B
    """
    steps = []
    for rows in picture, picture.T:
        left, right = rows[:, :-1], rows[:, 1:]
        is_level = left == right
        y, x = np.nonzero(is_level[:-2] & ~is_level[1:-1] & is_level[2:])
        outer = np.sort([left[y, x], left[y + 2, x]], axis=0)
        is_step = (outer == np.sort([left[y + 1, x], right[y + 1, x]], axis=0)).all(axis=0)
        steps.append(outer[:, is_step])
    return np.hstack(steps)


def _too_many(steps: int, soft_pixels: int) -> bool:
    return bool(steps > _CHANCE + soft_pixels / _PIXELS_PER_STEP)
