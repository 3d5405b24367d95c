"""Thin lines as strokes along their middles. docs/outlines.md has the method."""

from typing import NamedTuple

import numpy as np

from depixel.arrays import Indices, Mask, Pixels, Points, packed
from depixel.draw.strokes.curves import fit_paths
from depixel.draw.strokes.fills import filled
from depixel.draw.strokes.ink import find_ink, without_fringe
from depixel.draw.strokes.middles import find_middles
from depixel.draw.strokes.sites import Sites
from depixel.draw.strokes.steps import find_steps
from depixel.draw.strokes.stops import find_stops
from depixel.scene import UNIT, Scene, compose
from depixel.scene.cropping import crop

_FINE = 0.4
"""Beside strokes thinner than this, a clot of ink would look like a blot."""


class Strokes(NamedTuple):
    """A row for each span, one stroke after another."""

    spans: Points
    """(spans, 4), as in `cubics`."""
    begins: Mask
    """Whether each is the first of its stroke."""
    colours: Pixels
    cells: Indices


NO_STROKES = Strokes(
    np.zeros((0, 4), complex), np.zeros(0, bool), np.zeros((0, 4), np.uint8), np.zeros(0, int)
)


def stroked(scene: Scene, width: float, for_pen: bool) -> tuple[Scene, Strokes]:
    """The Scene with its fills run on to the middles of its thin dark lines, and those middles.

    For a pen, light lines count too, and middles that are edges of the fills are left out.
    """
    tiles = [cell.uncut for cell in scene.labels if cell.uncut]
    if len(tiles) < len(scene.labels):
        return _stroked(scene, width, for_pen)
    # Tiles that wrap are drawn amid their neighbours, so that lines go on across the seams.
    done = {tile: _stroked(tile, width, for_pen) for tile in set(tiles)}
    origins, parts = [cell.origin for cell in scene.labels], []
    for cell, (tile, origin) in enumerate(zip(tiles, origins, strict=True)):
        spans, begins, colours, cells = done[tile][1]
        parts.append((spans + UNIT * complex(*origin), begins, colours, cells + cell))
    fills = compose([crop(done[tile][0]) for tile in tiles], origins, scene.page)
    return fills, Strokes(*map(np.concatenate, zip(*parts, strict=True)))


def _stroked(scene: Scene, width: float, for_pen: bool) -> tuple[Scene, Strokes]:
    grid = Sites.of(scene)
    ink = find_ink(scene, grid, light_too=for_pen)
    if not ink.any():
        return scene, NO_STROKES
    scene = without_fringe(scene, grid, ink)
    stops = find_stops(scene, grid, ink)
    steps = find_steps(scene, grid, ink, stops, is_fine=for_pen or width < _FINE)
    if not len(steps.tails):
        return scene, NO_STROKES
    middles = find_middles(grid, stops, steps)
    paths = fit_paths(steps, middles)

    # A stroke that runs just beyond the page may still show on it.
    (x, y, across, down), margin = scene.page.view, 0 if for_pen else 1
    away = grid.places(grid.centres(steps.pixels)) - complex(x + across / 2, y + down / 2)
    shown = np.maximum(np.abs(away.real) - across / 2, np.abs(away.imag) - down / 2) < margin
    if for_pen:
        right, left = np.append(packed(scene.colours), 0)[steps.regions.reshape(-1, 2).T]
        shown &= (right == left).repeat(2)
    colours = scene.colours[grid.regions[steps.pixels]]
    # A line that ends on another keeps its own colour to the middle of that one's pixel.
    ends = 2 * np.flatnonzero(~middles.is_smooth[::2] & (middles.following[::2] >= 0))
    colours[ends] = colours[ends + 1] = colours[middles.following[ends]]
    sides, begins, spans = paths.cut((packed(colours).astype(int) * shown)[paths.sides])
    strokes = spans, begins, colours[sides], grid.stack.owners(steps.pixels[sides])
    fills = filled(scene, grid, ink, stops, steps, paths)
    return fills, Strokes._make(column[shown[sides]] for column in strokes)
