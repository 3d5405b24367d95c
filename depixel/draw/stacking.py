"""The order of painting, as an illustrator would choose it: what encloses lies beneath."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from depixel.arrays import (
    LUMA,
    Indices,
    Mask,
    Pixels,
    Points,
    components,
    greatest_of_each,
    packed,
)
from depixel.draw.bases import on_bases
from depixel.draw.mesh import VOID, Mesh
from depixel.draw.outlines import exact, tucked
from depixel.draw.parts import arranged, box_areas
from depixel.draw.underlaps.covers import Covers, needed_rings
from depixel.draw.welding import welded
from depixel.drawing import Outlines
from depixel.scene import Scene

FLAT = -1
"""The fill of a shape that has just its colour."""

_FAINTEST_SEAM = 6
"""In levels of 255. A fainter hairline is not worth a second coat."""

_MOST_COATS = 4


class Grouping(NamedTuple):
    """For each shape: its group and its detail, as in an `Order`, and the middle of its box."""

    groups: Indices
    details: Indices
    middles: Points


class Coat(NamedTuple):
    """One pass of paint: shapes in the order of painting."""

    outlines: Outlines
    colours: Pixels
    """(shapes, 4) RGBA."""
    fills: Indices
    shares_alpha: Mask
    """Whether each is to be painted opaque, in a group that has its alpha."""
    grouping: Grouping | None = None


class Painted(NamedTuple):
    mesh: Mesh
    colours: Pixels
    fills: Indices
    """Each shape's fill, or FLAT."""
    of_regions: Indices


def painted(scene: Scene, fills: Indices | None = None) -> Painted:
    """The shapes: regions, joined where they touch and have one fill, or are flat and one colour.

    A shape with a fill has the colour of its least opaque region.
    """
    count = len(scene.colours)
    fills = np.full(count, FLAT) if fills is None else fills
    mesh = welded(scene, np.where(scene.colours[:, 3] > 0, np.arange(count), VOID))
    (a, b), paints = mesh.neighbours(), _paints(scene.colours, fills)
    shapes = components(count, a[paints[a] == paints[b]], b[paints[a] == paints[b]])
    # Alpha is a packed colour's highest byte.
    examples = greatest_of_each(shapes, -1.0 * packed(scene.colours))
    return Painted(mesh.merged(shapes), scene.colours[examples], fills[examples], shapes)


def cut_out(scene: Scene, fills: Indices | None = None) -> Coat:
    """Shapes that meet exactly, colour by colour."""
    mesh, colours, fills, _ = painted(scene, fills)
    order = np.argsort(_darkness_order(colours), kind="stable")
    rings = exact(mesh.merged(np.argsort(order)))
    return Coat(rings, colours[order], fills[order], np.zeros(len(order), bool))


def stacked(scene: Scene, fills: Indices | None = None, coats: int = _MOST_COATS) -> Iterator[Coat]:
    """Shapes that overlap and show no seams: translucent ones first, as they hide nothing.

    Translucent shapes cannot underlap each other, except as opaque shapes in a translucent group.
    Neighbours share a group at the least of their alphas, and further coats add what is missing.
    """
    shapes = mesh, colours, fills, _ = painted(scene, fills)
    opaque = colours[:, 3] == 255
    missing, (a, b) = colours[:, 3] * ~opaque, mesh.neighbours()
    for coat in range(1, coats + 1):
        if not missing.any():
            break
        tints = np.column_stack([colours[:, :3], missing])
        joined = _would_show_seam(tints, a, b) & (coat < coats)
        joined &= (fills[a] == FLAT) & (fills[b] == FLAT)
        cluster = components(len(tints), a[joined], b[joined])
        least = np.full(len(tints), 255, np.uint8)
        np.minimum.at(least, cluster, missing)
        tints[:, 3], shared = least[cluster], np.bincount(cluster)[cluster] > 1
        yield _translucent(shapes._replace(colours=tints), shared, opaque)
        missing = np.rint(255.0 * (missing - tints[:, 3]) / (255 - tints[:, 3])).astype(np.uint8)
    # Cropping can leave a shape with no edge.
    opaque &= np.bincount(mesh.shapes + 1, minlength=len(opaque) + 1)[1:] > 0
    if opaque.any():
        yield _opaque(scene, shapes, np.flatnonzero(opaque))


def _translucent(shapes: Painted, shared: Mask, lid: Mask) -> Coat:
    mesh, tints, fills, _ = shapes
    alone, joint = np.flatnonzero(~shared & (tints[:, 3] > 0)), np.flatnonzero(shared)
    alone = alone[np.argsort(_darkness_order(tints[alone]), kind="stable")]
    sizes = box_areas(mesh.boxes(len(tints))[:, joint], np.arange(len(joint)))
    joint = joint[np.lexsort((-sizes, tints[joint, 3]))]
    alphas = tints[joint, 3]
    last = np.append(
        np.arange(len(alone)), len(alone) + np.searchsorted(alphas, alphas, "right") - 1
    )
    order = np.append(alone, joint)
    mesh, covers = mesh.merged(_places(order, lid)), Covers(last)
    rings = tucked(mesh, needed_rings(mesh, covers), covers)
    return Coat(rings, tints[order], fills[order], shared[order])


def _opaque(scene: Scene, shapes: Painted, chosen: Indices) -> Coat:
    """The chosen shapes, part by part."""
    mesh = shapes.mesh.merged(_places(chosen, np.zeros(len(shapes.fills), bool)))
    colours, fills = shapes.colours[chosen], shapes.fills[chosen]
    # A shape that runs from one cell into the next unites their parts.
    count, links = len(shapes.fills), np.isin(shapes.of_regions, chosen)
    parts = components(count + len(links), shapes.of_regions[links], count + scene.parts[links])
    parts = np.unique(parts[chosen], return_inverse=True)[1]
    places, groups, details = arranged(
        mesh, colours, _paints(colours, fills), parts, mesh.along_rim(scene.page)
    )
    examples = np.unique(places, return_index=True)[1]
    mesh, colours, fills = mesh.merged(places), colours[examples], fills[examples]

    rings = on_bases(mesh, groups, details, scene.page)
    right, down, left, up = mesh.boxes(len(groups))
    grouping = Grouping(groups, details, (right - left + 1j * (down - up)) / 2)
    return Coat(rings, colours, fills, np.zeros(len(groups), bool), grouping)


def _paints(colours: Pixels, fills: Indices) -> Indices:
    """A number for each paint, be it a colour or a fill."""
    return np.where(fills == FLAT, packed(colours), -1 - fills)


def _places(order: Indices, lid: Mask) -> Indices:
    """Each shape's place in an order, or the lid's place after it, or VOID."""
    places = np.where(lid, len(order), VOID)
    places[order] = np.arange(len(order))
    return places


def _darkness_order(colours: Pixels) -> Indices:
    """A key that sorts colours: by alpha, then dark before light."""
    wide = colours.astype(np.int64)
    return wide @ np.append((LUMA << 24) + np.array([1 << 16, 1 << 8, 1]), 1 << 50)


def _would_show_seam(tints: Pixels, a: Indices, b: Indices) -> Mask:
    """Whether the edge between shapes a and b would be paler than both, in some channel.

    A screen pixel that one covers by c and the other by 1 - c gets less paint than the mean of
    the two, by c(1 - c) times the lower one's paint times the upper one's alpha.
    """
    shows: Mask = (tints[a, 3] > 0) & (tints[b, 3] > 0)
    a, b = a[shows], b[shows]
    alpha = tints[:, 3:] / np.float32(255)
    paint = np.column_stack([tints[:, :3] * alpha, tints[:, 3]])
    loss = np.maximum(paint[a] * alpha[b], paint[b] * alpha[a])
    excess = np.maximum(loss - np.abs(paint[a] - paint[b]), 0)
    shows[shows] = (excess**2 > 4 * _FAINTEST_SEAM * loss).any(axis=1)
    return shows
