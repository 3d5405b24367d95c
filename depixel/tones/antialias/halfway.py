"""An artist's anti-aliasing: short runs of an in-between colour at the steps of a staircase.

    A A A A A A A      The two outer colours touch at both ends of the run of h.
    B B h h A A A      The two sides of a band of shading never do.
    B B B B B B B

One such pixel may be an accident of texture, so a colour is judged by how it is used throughout.
"""

from dataclasses import dataclass, fields, replace
from itertools import combinations

import numpy as np

from depixel.arrays import LUMA, Floats, Indices, Mask, chunks, components, greatest_of_each, sums
from depixel.tones.antialias.mixtures import WHOLE, Mixtures
from depixel.tones.antialias.pixel_list import CENTRE, CLEAR, SIDES, PixelList

# A window's rim in order, so that the odd places are its sides, and the way to each.
_RING = [0, 1, 2, 5, 8, 7, 6, 3]
_WAYS = np.array([-1 - 1j, -1j, 1 - 1j, 1, 1 + 1j, 1j, -1 + 1j, -1])
_PAIRS = np.array(list(combinations(range(8), 2))).T

# With more colours than this, nobody picked them.
_MOST_COLOURS = 4096
# Artists pick a halfway colour by its lightness, so hue counts this much less.
_HUE = 0.5
# What an opaque pixel on a clear background was meant to blend with.
_PAGE = (170, 170, 170, 255)
# A halfway colour has at least this share of each end, and is off the line between them by at
# most this share of its length, and this distance.
_LEAST_SHARE, _OFF_LINE, _FAR = 0.1, 0.22, 45
# This far off the line it has another hue, and shows even at the lightness of an end. Such specks
# count if they are this share of the colour's lone pixels.
_OTHER_HUE, _SPECK_SHARE = 15, 0.75
# The longest run at a step, and the least distance between its ends.
_RUN, _CONTRAST = 6, 60
# An outline is darker than this, and its halfway pixels are this near the line to the backdrop.
_DARK, _OFF_OUTLINE = 64, 20
# A line is this much darker than its fringe.
_LINE = 90
# A colour's runs at steps count if there are this many, and they are this share of its short runs.
_LEAST_CASES, _HABIT, _BOLD_HABIT = 4, 0.55, 0.35
# A blend is this near the midpoint, and this share of its pixels lie between its two ends.
_EXACT, _BLEND_SHARE = 2, 0.6


@dataclass(frozen=True)
class _Between:
    """Each case of a pixel whose colour lies between those of two of its neighbours."""

    pixel: Indices
    first: Indices
    second: Indices
    share: Floats
    """Of the second colour, which is the later in the palette."""
    contrast: Floats
    off_line: Floats

    def __getitem__(self, cases: Indices | Mask) -> "_Between":
        return _Between(*(getattr(self, field.name)[cases] for field in fields(self)))


def halfway_mixtures(image: PixelList, bold: bool) -> Mixtures:
    """Each pixel as itself, or as the two colours that it stands for.

    `bold` asks for less evidence.
    """
    same = image.same()
    thin = np.flatnonzero((image.colours != CLEAR) & (same.sum(axis=1) < 7))
    mixtures = Mixtures.pure(image.colours)
    if not len(thin) or len(image.palette) > _MOST_COLOURS:
        return mixtures
    parts = [_between(image, thin[part]) for part in chunks(len(thin))]
    cases = _Between(*(np.hstack([getattr(p, f.name) for p in parts]) for f in fields(_Between)))
    for found in (
        _fringes(image, cases),
        _at_steps(image, cases, same, bold),
        _specks(image, cases, same),
        _blends(image, cases),
    ):
        # The colour tells the share only roughly, and an even split must come out even.
        second = np.rint(found.share.clip(0, 1) * 8) * (WHOLE // 8)
        mixtures.inks[found.pixel, :2] = np.stack([found.first, found.second], axis=1)
        mixtures.shares[found.pixel, :2] = np.stack([WHOLE - second, second], axis=1)
    return mixtures


def _between(image: PixelList, pixels: Indices) -> _Between:
    ring = np.sort(_ring(image, pixels), axis=1)
    other = (np.diff(ring, axis=1, prepend=-1) != 0) & (ring != image.colours[pixels, None])
    row, pair = np.nonzero(other[:, _PAIRS[0]] & other[:, _PAIRS[1]])
    pixel, (first, second) = pixels[row], ring[row, _PAIRS[:, pair]]
    own, start, end = (_toned(image.values[c]) for c in (image.colours[pixel], first, second))
    start[(first == CLEAR) & (own[:, 3] == 255)] = _PAGE
    way, goal = end - start, own - start
    contrast = np.linalg.norm(way, axis=1) + 1e-9
    share = (way * goal).sum(axis=1) / contrast**2
    off_line = np.linalg.norm(goal - share[:, None] * way, axis=1)
    fits = (np.abs(share - 0.5) < 0.5 - _LEAST_SHARE * (off_line < _OTHER_HUE)) & (
        off_line <= np.minimum(_OFF_LINE * contrast, _FAR)
    )
    # Between two translucent colours lies a shadow's own fading.
    fits &= (image.palette[first, 3] == 255) | (image.palette[second, 3] == 255)
    return _Between(pixel, first, second, share, contrast, off_line)[fits]


def _at_steps(image: PixelList, cases: _Between, same: Mask, bold: bool) -> _Between:
    """Short runs at a step between two colours, or between an outline and the backdrop."""
    colours = image.colours
    run = _patches(image, same)
    short = np.bincount(run)[run] <= _RUN
    cases = cases[short[cases.pixel] & (cases.contrast >= _CONTRAST)]
    ring = _ring(image, cases.pixel)
    first, second = ring == cases.first[:, None], ring == cases.second[:, None]
    beside = np.array([first[:, 1::2].any(axis=1), second[:, 1::2].any(axis=1)])
    touches = (first & np.roll(second, 1, axis=1) | second & np.roll(first, 1, axis=1)).sum(axis=1)
    ends = np.minimum(2 - same[cases.pixel][:, SIDES].sum(axis=1), 2 - bold)
    # A lone pixel of an outer colour is a detail, such as a glint, and no side of an edge.
    joined = (same.sum(axis=1) > 1)[image.around[cases.pixel][:, _RING]]
    at_step = (first & np.roll(second, 4, axis=1))[:, 1::2].any(axis=1) & (touches >= ends)
    at_step &= (first & joined).any(axis=1) & (second & joined).any(axis=1)
    at_step &= (cases.first != CLEAR) | (image.palette[colours[cases.pixel], 3] < 255)

    counts = np.bincount(colours[:-1], minlength=len(image.palette))
    backdrop = CLEAR if counts[CLEAR] else counts.argmax()
    is_dark = _is_dark(image)
    on_outline = (cases.first == backdrop) & beside[0] & is_dark[cases.second] & (cases.share > 0.5)
    on_outline |= (
        (cases.second == backdrop) & beside[1] & is_dark[cases.first] & (cases.share < 0.5)
    )
    on_outline &= cases.off_line < _OFF_OUTLINE

    fits = at_step | on_outline
    runs = _best(cases[fits], (cases.off_line / cases.contrast - on_outline)[fits])
    is_whole = np.bincount(run[runs.pixel], minlength=run.max() + 1) == np.bincount(run)
    runs = runs[is_whole[run[runs.pixel]]]
    return _habitual(image, runs, short, _BOLD_HABIT if bold else _HABIT)


def _fringes(image: PixelList, cases: _Between) -> _Between:
    """Pale pixels in the crooks of a much darker line. Along a perfect diagonal they touch."""
    colours, luma = image.colours, _luma(image.values)
    rises = luma[cases.second] > luma[cases.first]
    light = np.where(rises, cases.second, cases.first)
    fits = (rises == (cases.share > 0.5)) & (cases.off_line < _OTHER_HUE) & (cases.first != CLEAR)
    cases, light = cases[fits], light[fits]
    sides = _ring(image, cases.pixel)[:, 1::2]
    line = (luma[sides] < luma[colours[cases.pixel], None] - _LINE) & (sides != CLEAR)
    fits = (line & np.roll(line, 1, axis=1)).any(axis=1) & (sides == light[:, None]).any(axis=1)
    fringes = _best(cases[fits], -cases.contrast[fits])
    # A fringe may have many colours of a pixel or two each, so they are counted together.
    fringes = _habitual(image, fringes, colours != CLEAR, _HABIT, least=1)
    return fringes if len(fringes.pixel) >= 2 * _LEAST_CASES else fringes[fringes.pixel[:0]]


def _specks(image: PixelList, cases: _Between, same: Mask) -> _Between:
    """Lone pixels along an outline, in a colour of the right lightness but another hue."""
    lone, is_dark = same.sum(axis=1) == 1, _is_dark(image)
    fits = lone[cases.pixel] & (is_dark[cases.first] != is_dark[cases.second])
    cases = cases[fits & (cases.first != CLEAR) & (cases.off_line >= _OTHER_HUE)]
    specks = _habitual(image, _best(cases, cases.off_line / cases.contrast), lone, _SPECK_SHARE)
    # At the silhouette a speck stands in for the outline, which would break without it.
    is_outer = (_ring(image, specks.pixel)[:, 1::2] == CLEAR).any(axis=1)
    return replace(specks, share=np.where(is_outer, is_dark[specks.second], specks.share))


def _blends(image: PixelList, cases: _Between) -> _Between:
    """All pixels, in runs of any length, of colours that were mixed for one edge each."""
    colours, count = image.colours, len(image.palette)
    miss = np.maximum(cases.off_line, np.abs(cases.share - 0.5) * cases.contrast)
    cases = cases[(miss <= _EXACT) & (cases.contrast > 6 * _EXACT)]
    if not len(cases.pixel):
        return cases
    triples = np.stack([colours[cases.pixel], cases.first, cases.second])
    (own, first, second), example, triple, seen = np.unique(
        triples, axis=1, return_index=True, return_inverse=True, return_counts=True
    )
    uses = np.bincount(colours)[own]
    is_blend = (seen >= _BLEND_SHARE * uses) & (
        np.bincount(colours, image.solid())[own] <= 0.3 * uses
    )
    # In an even ramp each band is the midpoint of its neighbours, and they of theirs.
    middles = own[seen >= _BLEND_SHARE / 2 * uses]
    is_blend &= ~np.isin(first, middles) & ~np.isin(second, middles)

    # Any palette may have a midpoint by chance. It takes several, or one that lies on all sides
    # of its shapes as no drop shadow does.
    ring = _ring(image, cases.pixel)
    across = (ring == cases.first[:, None]) @ _WAYS - (ring == cases.second[:, None]) @ _WAYS
    all_round = np.abs(sums(triple, across, len(own))) < 0.6 * np.bincount(triple, np.abs(across))
    found = len(np.unique(own[is_blend & (uses > 1)]))
    if found < count / 10 or (found < 3 and not (is_blend & all_round).any()):
        is_blend[:] = False

    own, example, seen = own[is_blend], example[is_blend], seen[is_blend]
    best = greatest_of_each(own, seen, cases.contrast[example])
    case_of = np.full(count, -1)
    case_of[own[best]] = example[best]
    pixels = np.flatnonzero(case_of[colours] >= 0)
    return replace(cases[case_of[colours[pixels]]], pixel=pixels)


def _best(cases: _Between, errors: Floats) -> _Between:
    """The case with the least error for each pixel."""
    return cases[greatest_of_each(cases.pixel, -errors, -cases.first, -cases.second)]


def _habitual(
    image: PixelList, cases: _Between, among: Mask, share: float, least: int = _LEAST_CASES
) -> _Between:
    """The cases in colours that are used so `least` times, and in this share of `among`."""
    colours = image.colours[cases.pixel]
    chances = np.bincount(image.colours, among)[colours]
    return cases[np.bincount(colours)[colours] >= np.maximum(least, share * chances)]


def _is_dark(image: PixelList) -> Mask:
    return (_luma(image.values) < _DARK) & (image.palette[:, 3] == 255)


def _ring(image: PixelList, pixels: Indices) -> Indices:
    return image.colours[image.around[pixels][:, _RING]]


def _luma(values: Floats) -> Floats:
    return (values[:, :3] * LUMA).sum(axis=1) / 1000


def _toned(values: Floats) -> Floats:
    luma = _luma(values)[:, None]
    return np.hstack([luma + _HUE * (values[:, :3] - luma), values[:, 3:]])


def _patches(image: PixelList, same: Mask) -> Indices:
    """Numbers for the patches of one colour that are joined by sides or corners."""
    pixel, place = np.nonzero(same[:, :CENTRE])
    return components(len(same), pixel, image.around[pixel, place])
