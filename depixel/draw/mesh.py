"""The Mesh: the edges between the shapes that are made of a Scene's regions."""

from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from depixel.arrays import Floats, Indices, Mask, Points, cross, ranges, starts_of, walks, whole
from depixel.draw.cubics import fused, handles, point_at
from depixel.scene import UNIT, Page, Scene

VOID = -1
"""The shape of all that is not drawn."""

# A curve's points forwards and backwards; then a line's, which has its end three times either way.
_ORDERS = np.array([[0, 1, 2, 3], [3, 2, 1, 0], [0, 3, 3, 3], [3, 0, 0, 0]])

# Fusing is slow, and each layer and format of one Scene needs it.
_FUSED: WeakKeyDictionary[Scene, tuple[Points, Indices]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Mesh:
    """Half-edges. Side 2k is span k forwards and 2k + 1 is it backwards, as in a Scene."""

    spans: Points
    """(spans, 4), as in `cubics`."""
    shapes: Indices
    """The shape on each side's right."""
    following: Indices
    """The next side round the same shape."""

    @classmethod
    def of(cls, scene: Scene) -> "Mesh":
        """With a shape for each region."""
        if scene not in _FUSED:
            _FUSED[scene] = fused(whole(scene.spans * UNIT), scene.span_starts)
        spans, starts = _FUSED[scene]
        # Each side of a boundary is a chain of the Mesh's sides, which the Scene links end to end.
        firsts = np.column_stack([2 * starts[:-1], 2 * starts[1:] - 1]).ravel()
        lasts = np.column_stack([2 * starts[1:] - 2, 2 * starts[:-1] + 1]).ravel()
        following = (np.arange(2 * starts[-1]).reshape(-1, 2) + np.array([2, -2])).ravel()
        following[lasts] = firsts[scene.following]
        shapes = scene.regions.reshape(-1, 2).repeat(np.diff(starts), axis=0).ravel()
        return cls(spans, shapes, following)

    def heads(self, sides: Indices) -> Points:
        """Where some sides end."""
        return self.spans[sides >> 1, 3 - 3 * (sides & 1)]

    def along(self, sides: Indices) -> Points:
        """(sides, 4): their spans, each in its side's direction."""
        _, first, second, end = self.spans.take(sides >> 1, axis=0).T
        straight = (first == end) & (second == end)
        places = _ORDERS.take((sides & 1) + 2 * straight, axis=0)
        return self.spans.take(places + 4 * (sides >> 1)[:, None])

    def end_at_crossing(self, sides: Indices) -> Mask:
        """Whether more than three edges meet where each of some sides ends."""
        second = self.following[self.following[sides] ^ 1] ^ 1
        return (second != sides) & (self.following[second] ^ 1 != sides)

    def along_rim(self, page: Page) -> Mask:
        """The spans that run along the edge of the page, or beyond it."""
        left, top, width, height = np.array(page.view) * UNIT
        x, y = self.spans[:, ::3].real.T, self.spans[:, ::3].imag.T
        beyond = np.array([x <= left, x >= left + width, y <= top, y >= top + height])
        return (beyond[:, 0] & beyond[:, 1]).any(axis=0)

    def neighbours(self) -> tuple[Indices, Indices]:
        """The two shapes at each edge that has two."""
        a, b = self.shapes[::2], self.shapes[1::2]
        both = (a != VOID) & (b != VOID)
        return a[both], b[both]

    def chords(self) -> Floats:
        """About how long each span is, in pixels."""
        return np.abs(self.spans[:, 3] - self.spans[:, 0]) / UNIT

    def swept(self) -> Floats:
        """Each side's share of the area within its ring, in square pixels."""
        start, end = self.spans[:, 0], self.spans[:, 3]
        lead, trail = handles(self.spans)
        bulge = 0.3 * cross(lead + trail, end - start) + 0.15 * cross(lead, trail)
        return np.outer(cross(start, end) / 2 + bulge, [1, -1]).ravel() / UNIT**2

    def areas(self, count: int) -> Floats:
        """Of each of so many shapes. They are rounded, so that equal ones are equal anywhere."""
        return np.bincount(self.shapes + 1, self.swept(), count + 1)[1:].astype(float).round(4)

    def boxes(self, count: int) -> Floats:
        """(4, count): about how far each shape reaches right, down, left and up, in pixels."""
        start, end = self.spans[:, 0], self.spans[:, 3]
        middle = start + whole(point_at(*handles(self.spans), end - start, np.array(0.5)))
        points, boxes = np.array([start, middle, end]), np.full((4, count + 1), -np.inf)
        x, y = np.array([points.real, points.imag])
        for limit, reach in zip(boxes, (x, y, -x, -y), strict=True):
            np.maximum.at(limit, self.shapes, reach.max(axis=0).repeat(2))
        return boxes[:, :-1] / UNIT

    def between(self, into: Indices) -> Mask:
        """The sides that `merged` keeps."""
        shapes = np.append(into, VOID)[self.shapes]
        return (shapes[::2] != shapes[1::2]).repeat(2)

    def merged(self, into: Indices) -> "Mesh":
        """With shape s renamed `into[s]`, and no edge left within a shape."""
        shapes, kept = np.append(into, VOID)[self.shapes], self.between(into)
        if kept.all():
            return Mesh(self.spans, shapes, self.following)
        onward = self.following[kept]
        inner = np.flatnonzero(~kept[onward])
        while len(inner):
            onward[inner] = self.following[onward[inner] ^ 1]
            inner = inner[~kept[onward[inner]]]
        return Mesh(
            self.spans.compress(kept[::2], axis=0), shapes[kept], (np.cumsum(kept) - 1)[onward]
        )

    def rings(self) -> tuple[Indices, Indices]:
        """All sides, ring by ring and shape by shape, and the rings' starts."""
        sides, starts = walks(self.following)
        order = np.argsort(self.shapes[sides[starts[:-1]]], kind="stable")
        lengths = np.diff(starts)[order]
        return sides[ranges(starts[order], lengths)], starts_of(lengths)


class Rings(NamedTuple):
    """Closed lists of a Mesh's sides, and the shape that each goes round."""

    sides: Indices
    starts: Indices
    shapes: Indices

    @classmethod
    def of(cls, mesh: Mesh) -> "Rings":
        sides, starts = mesh.rings()
        return cls(sides, starts, mesh.shapes[sides[starts[:-1]]])

    def only(self, chosen: Mask) -> "Rings":
        lengths = np.diff(self.starts)
        sides = self.sides[chosen.repeat(lengths)]
        return Rings(sides, starts_of(lengths[chosen]), self.shapes[chosen])

    def along_with(self, others: "Rings") -> "Rings":
        """The rings of both, shape by shape."""
        lengths = np.append(np.diff(self.starts), np.diff(others.starts))
        order = np.argsort(shapes := np.append(self.shapes, others.shapes), kind="stable")
        sides = np.append(self.sides, others.sides)[
            ranges(starts_of(lengths)[order], lengths[order])
        ]
        return Rings(sides, starts_of(lengths[order]), shapes[order])
