"""Which pixels are ink: those of thin lines, but not of dots, shading, texture or solid areas.

A tone is a brightness from 0 to 255. For light lines it is turned over, so ink is always dark.
A pixel's depth is how much darker it is than both its sides, as a share of their tone: 0.86 for
black on white, and about 0.3 for an outline in a deep shade of its fill.
"""

from dataclasses import replace

import numpy as np

from depixel.arrays import LUMA, Array, Floats, Indices, Mask, components, packed, premultiplied
from depixel.draw.strokes.sites import Sites
from depixel.scene import OUTSIDE, Scene
from depixel.trace.stack import MARGIN

_VIVID = 0.25
"""The share of a colour's brightest channel in its tone, or pure blue would pass for black."""
_FLOOR = 40
"""Added to the sides' tone, so that one near black is not deep beside another."""
# Depths: the least that counts, what texture reaches, and what only ink reaches.
_SHALLOWEST, _TEXTURE, _STRONG = 0.12, 0.19, 0.5
# Of a line's region, this share of the thin pixels has depth, and at most that share is two thick.
_DEEP_SHARE, _THICK_SHARE = 0.6, 0.4
# Evidence is the sum of depths beyond texture's. Four black pixels on white are a line, and three a
# pupil. What hangs on a solid may be a limb, so it needs more to show that there are outlines.
_FAINT_REGION, _LINE, _LIMB = 0.6, 2.2, 7
# A picture has outlines if one line has this many pixels, or all have this share of its thin ones.
_LONG, _OUTLINED_SHARE = 48, 0.15
# Tones: a difference that can be seen, and the lightest that an outline's fringe has.
_SLIGHT, _DARK = 12, 128
# In pixels: the size of a speck, and the length of a solid area's tip.
_SPECK, _TAPER = 2, 8


def find_ink(scene: Scene, grid: Sites, light_too: bool) -> Mask:
    """Whether each pixel is ink. With `light_too`, lines lighter than their ground count too."""
    regions, stack = grid.regions, grid.stack
    # The extra entry is for OUTSIDE. Transparency is a ground for dark lines and for light ones.
    rgba = premultiplied(np.vstack([scene.colours, np.zeros(4, np.uint8)]))
    luma, alpha, count = rgba[:, :3] @ LUMA / 1000, rgba[:, 3], len(rgba)
    luma += _VIVID * (rgba[:, :3].max(axis=1) - luma)
    tones = np.array([luma + 255 - alpha, 255 - luma])
    thin = np.flatnonzero((alpha == 255)[regions] & ~grid.in_squares(regions, 2))
    dithered = _dithered(grid, thin, np.append(packed(scene.colours), 0)[regions])
    own, sizes = regions[thin], np.bincount(regions + 1, minlength=count + 1)[1:]
    # What lies beyond a frame is unknown, so the pixels along it have no say.
    is_framed, cells = np.array([c.border != "clear" for c in scene.labels]), stack.owners(thin)
    votes = ~is_framed[cells] | (regions[grid.around(thin)] != OUTSIDE).all(axis=0)
    depths = _depths(grid, thin, votes, tones, np.bincount(own, minlength=count) / sizes.clip(1))
    busy, ink = np.bincount(cells, minlength=len(is_framed)), np.zeros(len(regions), bool)
    for tone, depth in zip(tones[: 1 + light_too], depths, strict=False):
        is_line = np.bincount(own, votes * ((depth[thin] > 0) - _DEEP_SHARE), count) > 0
        marked, solid = _candidates(
            grid, is_line[regions] & ~dithered, tone, depth, sizes <= _SPECK
        )
        ink[_lines(grid, marked, solid, depth, busy)] = True
    ink[_eyes(grid, ink)] = False
    # A line that meets the frame goes on beyond it.
    image, boxes = ink.reshape(-1, stack.stride), [stack.tops[:-1], stack.heights, stack.widths]
    for top, height, width in np.transpose(boxes)[is_framed]:
        framed = image[top - 1 : top + height + 1, MARGIN - 1 : MARGIN + width + 1]
        framed[[0, -1]] = framed[[1, -2]]
        framed[:, [0, -1]] = framed[:, [1, -2]]
    return ink


def without_fringe(scene: Scene, grid: Sites, ink: Mask) -> Scene:
    """The Scene without the dark specks that soften an outline's steps against transparency.

    A thinner line would leave them sticking out like thorns.
    """
    # The extra entries are for OUTSIDE.
    is_clear = np.append(scene.colours[:, 3] == 0, all(c.border == "clear" for c in scene.labels))
    is_dark = np.append(scene.colours[:, :3].max(axis=1) < _DARK, False)
    pixels = np.flatnonzero((is_dark & ~is_clear)[grid.regions] & ~ink)
    own, sides = grid.regions[pixels], grid.around(pixels)[::2]
    backed = ink[sides] & np.roll(is_clear[grid.regions[sides]], 2, axis=0)
    in_step = (backed & np.roll(backed, 1, axis=0)).any(axis=0)
    is_fringe = np.isin(np.arange(len(scene.colours)), np.setdiff1d(own[in_step], own[~in_step]))
    is_fringe[grid.regions[ink & (grid.regions != OUTSIDE)]] = False
    return replace(scene, colours=scene.colours * ~is_fringe[:, None])


def _dithered(grid: Sites, thin: Indices, colours: Array) -> Mask:
    """The pixels of chequers, with their edges. One such pixel alone is where two lines cross."""
    around = grid.around(thin)
    corners, alike = around[1::2], colours[around] == colours[thin]
    in_chequer, dithered = np.zeros((2, len(colours)), bool)
    in_chequer[thin] = alike[1::2].all(axis=0) & ~alike[::2].any(axis=0)
    amid = in_chequer[thin] & in_chequer[np.vstack([corners, 2 * around[::2] - thin])].any(axis=0)
    dithered[thin[amid]] = dithered[corners[:, amid]] = True
    return dithered


def _depths(grid: Sites, thin: Indices, votes: Mask, tones: Floats, thin_shares: Floats) -> Floats:
    """(2, pixels): how far each is darker than both its sides, and how far lighter."""
    own, around = grid.regions[thin], grid.around(thin)
    beside = grid.regions[around]
    sides = np.minimum(tones[:, beside[:4]], tones[:, beside[4:]]).max(axis=1)
    found = (sides - tones[:, own]) / (sides + _FLOOR)
    found[found < _SHALLOWEST] = 0
    depths = np.zeros((2, len(grid.regions)), np.float32)
    depths[:, thin] = found
    # The gaps between lines are thin too. The longer and more wholly thin of two neighbours is the
    # line, and light must be far ahead of dark, as lettering is and a highlight is not.
    dark, light = (np.bincount(own, votes * depth, len(thin_shares)) for depth in found)
    ranks = np.array([2 * dark * thin_shares**2, light * thin_shares**8])
    is_rival = (depths[:, around[::2]] > 0) & (beside[::2] != own)
    rivals = (ranks[:, beside[::2]] * is_rival).max(axis=1)[::-1]
    depths[:, thin] = found * (rivals <= ranks[:, own])
    return depths


def _candidates(
    grid: Sites, marked: Mask, tones: Floats, depths: Floats, is_speck: Mask
) -> tuple[Mask, Mask]:
    """The marked pixels without their solid areas and their shading; and those solid areas."""
    solid = marked & grid.in_squares(grid.regions, 3)
    pixels = np.flatnonzero(marked & ~solid)
    own, around = grid.regions[pixels], grid.around(pixels)
    lighter = tones[grid.regions[around]] - tones[own]

    def over_region(values: Array) -> Array:
        return np.bincount(own, values)[own]

    # A paint that keeps company with a darker line, and not just at its two ends, is its shading.
    escorted = over_region(np.max((marked[around] & (lighter < -_SLIGHT))[::2], axis=0) - 0.25) > 2
    # A faint region needs evidence of its own: it must not ride on an outline that it touches.
    faint = over_region(depths[pixels] - _STRONG) < 0
    faint &= over_region(depths[pixels] - _TEXTURE) < _FAINT_REGION
    marked[pixels[escorted | faint]] = False
    for _ in range(3):
        # A paler speck that joins nothing up is shading too. A darker one at an end is a pupil.
        ring, spare = marked[around], np.zeros_like(marked)
        arms = (~ring[::2] & (ring[1::2] | np.roll(ring[::2], -1, axis=0))).sum(axis=0)
        shading = (arms <= 1) & (ring & (lighter < -_SLIGHT)).any(axis=0)
        pupil = (ring.sum(axis=0) == 1) & (ring & (lighter > _SLIGHT)).any(axis=0)
        spare[pixels] = marked[pixels] & is_speck[own] & (shading | pupil)
        # Each of two may be spared for the other, so the paler goes first.
        marked[pixels[spare[pixels] & ~(spare[around] & (lighter > 0)).any(axis=0)]] = False
    # A solid area keeps its tapering tips.
    thick, alike = grid.in_squares(grid.regions, 2)[pixels], grid.regions[around] == own
    for _ in range(_TAPER):
        solid[pixels[thick & (solid[around] & alike)[::2].any(axis=0)]] = True
    marked &= ~solid
    # What is mostly two pixels thick, alone or beside a line, is a band or a shadow.
    thick = grid.in_squares(marked, 2)[pixels]
    marked[pixels[over_region(marked[pixels] * (thick - _THICK_SHARE)) >= 0]] = False
    return marked, solid


def _eyes(grid: Sites, ink: Mask) -> Indices:
    """Two stubs of two pixels, side by side on a line: eyes beneath a brim or a fringe."""
    pixels, down = np.flatnonzero(ink), grid.stack.stride
    tips, found = pixels[ink[grid.around(pixels)].sum(axis=0) == 1], []
    for along, across in (1, down), (-1, down), (down, 1), (-down, 1):
        line = ink[np.add.outer([along, 2 * along - across, 2 * along, 2 * along + across], tips)]
        stubs = tips[line.all(axis=0)]
        # The first round leaves only the ends of a comb, and the second takes those.
        for _ in range(2):
            twins = np.isin(np.add.outer(across * np.array([-3, -2, 2, 3]), stubs), stubs)
            stubs = stubs[twins.sum(axis=0) == 1]
        found += [stubs, stubs + along]
    return np.concatenate(found)


def _lines(grid: Sites, marked: Mask, solid: Mask, depths: Floats, busy: Indices) -> Indices:
    """The marked pixels whose lines have enough evidence. `busy` counts each cell's thin pixels."""
    pixels = np.flatnonzero(marked)
    around, thick = grid.around(pixels), grid.in_squares(marked, 2)[pixels]
    way, a = np.nonzero(marked[around[:4]])
    line = components(len(pixels), a, np.searchsorted(pixels, around[way, a]))
    lengths = np.where(marked[around[::2]].any(axis=0), ~thick, np.sqrt(2))
    evidence = np.bincount(line, lengths * (depths[pixels] - _TEXTURE))
    hangs = np.bincount(line, thick | solid[around].any(axis=0)) > 0
    found = (evidence >= np.where(hangs, _LIMB, _LINE))[line]
    # A few dark streaks in a busy picture are not its outlines.
    cells, is_long = grid.stack.owners(pixels), found & (np.bincount(line) >= _LONG)[line]
    is_outlined = np.bincount(cells, found, len(busy)) >= _OUTLINED_SHARE * busy
    is_outlined[cells[is_long]] = True
    return pixels[(evidence >= _LINE)[line] & is_outlined[cells]]
