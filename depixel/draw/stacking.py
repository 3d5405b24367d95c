"""The order of painting, as an illustrator would choose it: what encloses lies beneath."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from depixel.arrays import LUMA, Indices, Mask, Pixels, components, packed, unpacked, whole
from depixel.draw.cubics import handles, point_at
from depixel.draw.mesh import VOID, Mesh
from depixel.draw.outlines import exact, tucked
from depixel.draw.underlaps.covers import Covers
from depixel.draw.welding import welded
from depixel.drawing import Outlines
from depixel.scene import Scene

FLAT = -1
"""The fill of a shape that has just its colour."""

_FAINTEST_SEAM = 6
"""In levels of 255. A fainter hairline is not worth a second coat."""

_MOST_COATS = 4


@dataclass(frozen=True)
class Coat:
    """Shapes in the order of painting."""

    outlines: Outlines
    colours: Pixels
    """(shapes, 4) RGBA."""
    fills: Indices
    grouped: Mask
    """Whether each is to be painted opaque, in a group that has its alpha."""


class Painted(NamedTuple):
    mesh: Mesh
    colours: Pixels
    fills: Indices
    """Each shape's fill, or FLAT."""


def painted(scene: Scene, fills: Indices | None = None) -> Painted:
    """The shapes: regions, joined where they touch and have one fill, or are flat and one colour.

    A shape with a fill has the colour of its least opaque region.
    """
    count = len(scene.colours)
    fills = np.full(count, FLAT) if fills is None else fills
    mesh = welded(scene, np.where(scene.colours[:, 3] > 0, np.arange(count), VOID))
    a, b = _neighbours(mesh)
    paints = np.where(fills == FLAT, packed(scene.colours), -1 - fills)
    shapes = components(count, a[paints[a] == paints[b]], b[paints[a] == paints[b]])
    # Alpha is the highest byte.
    least, of_shapes = np.full(shapes.max() + 1, -1).astype("<u4"), np.full(shapes.max() + 1, FLAT)
    np.minimum.at(least, shapes, packed(scene.colours))
    of_shapes[shapes] = fills
    return Painted(mesh.merged(shapes), unpacked(least), of_shapes)


def cut_out(scene: Scene, fills: Indices | None = None) -> Coat:
    """Shapes that meet exactly, colour by colour."""
    mesh, colours, fills = painted(scene, fills)
    order = np.argsort(_darkness_order(colours), kind="stable")
    rings = exact(mesh.merged(np.argsort(order)))
    return Coat(rings, colours[order], fills[order], np.zeros(len(order), bool))


def stacked(scene: Scene, fills: Indices | None = None, coats: int = _MOST_COATS) -> Iterator[Coat]:
    """Shapes that overlap and show no seams: translucent ones first, as they hide nothing.

    Translucent shapes cannot underlap each other, except as opaque shapes in a translucent group.
    Neighbours share a group at the least of their alphas, and further coats add what is missing.
    """
    mesh, colours, fills = painted(scene, fills)
    order = np.lexsort((_darkness_order(colours), -_grounds(mesh, len(colours))))
    opaque = colours[:, 3] == 255
    missing, (a, b) = colours[:, 3] * ~opaque, _neighbours(mesh)
    for coat in range(1, coats + 1):
        if not missing.any():
            break
        tints = np.column_stack([colours[:, :3], missing])
        joined = _would_show_seam(tints, a, b) & (coat < coats)
        joined &= (fills[a] == FLAT) & (fills[b] == FLAT)
        cluster = components(len(tints), a[joined], b[joined])
        least = np.full(len(tints), 255, np.uint8)
        np.minimum.at(least, cluster, missing)
        tints[:, 3], grouped = least[cluster], np.bincount(cluster)[cluster] > 1
        yield _translucent(Painted(mesh, tints, fills), grouped, order, opaque)
        missing = np.rint(255.0 * (missing - tints[:, 3]) / (255 - tints[:, 3])).astype(np.uint8)
    order = order[opaque[order]]
    covers = Covers(np.full(len(order), len(order) - 1))
    rings = tucked(mesh.merged(_places(order, np.zeros_like(opaque))), covers)
    yield Coat(rings, colours[order], fills[order], np.zeros(len(order), bool))


def _translucent(shapes: Painted, grouped: Mask, order: Indices, lid: Mask) -> Coat:
    mesh, tints, fills = shapes
    alone = np.flatnonzero(~grouped & (tints[:, 3] > 0))
    alone = alone[np.argsort(_darkness_order(tints[alone]), kind="stable")]
    together = order[grouped[order]]
    together = together[np.argsort(tints[together, 3], kind="stable")]
    alphas = tints[together, 3]
    last = np.append(
        np.arange(len(alone)), len(alone) + np.searchsorted(alphas, alphas, "right") - 1
    )
    order = np.append(alone, together)
    rings = tucked(mesh.merged(_places(order, lid)), Covers(last))
    return Coat(rings, tints[order], fills[order], grouped[order])


def _places(order: Indices, lid: Mask) -> Indices:
    """Each shape's place in an order, or the lid's place after it, or VOID."""
    places = np.where(lid, len(order), VOID)
    places[order] = np.arange(len(order))
    return places


def _neighbours(mesh: Mesh) -> tuple[Indices, Indices]:
    a, b = mesh.shapes[::2], mesh.shapes[1::2]
    both = (a != VOID) & (b != VOID)
    return a[both], b[both]


def _darkness_order(colours: Pixels) -> Indices:
    """A key that sorts colours: by alpha, then dark before light."""
    wide = colours.astype(np.int64)
    key: Indices = wide @ np.append((LUMA << 24) + np.array([1 << 16, 1 << 8, 1]), 1 << 50)
    return key


def _grounds(mesh: Mesh, count: int) -> Indices:
    """The area of each shape's bounding box if that holds a neighbour's, and else 0.

    A ground is larger than all that it encloses, so larger ones are painted first. The other
    shapes are details, which come last and can be kept together by colour.
    """
    start, end = mesh.spans[:, 0], mesh.spans[:, 3]
    middle = start + whole(point_at(*handles(mesh.spans), end - start, np.array(0.5)))
    points, box = np.array([start, middle, end]), np.full((4, count + 1), -np.inf)
    x, y = np.array([points.real, points.imag])
    for limit, reach in zip(box, (x, -y, -x, y), strict=True):
        np.maximum.at(limit, mesh.shapes, reach.max(axis=0).repeat(2))
    a, b = _neighbours(mesh)
    is_ground = np.zeros(count, bool)
    beyond = box.take(a, axis=1) - box.take(b, axis=1)
    is_ground[a[beyond.min(axis=0) >= 0]] = is_ground[b[beyond.max(axis=0) <= 0]] = True
    width, height = np.where(is_ground, box[:2, :-1] + box[2:, :-1], 0)
    areas: Indices = (width * height).astype(int)
    return areas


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
