"""The Mesh: the edges between the shapes that a writer makes of a Scene's regions."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from depixel.arrays import Indices, Points, ranges, starts_of, walks, whole
from depixel.draw.cubics import fused
from depixel.scene import UNIT, Scene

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
        firsts = np.column_stack([2 * starts[:-1], 2 * starts[1:] - 1]).ravel()
        following = (np.arange(2 * starts[-1]).reshape(-1, 2) + np.array([2, -2])).ravel()
        following[firsts[np.arange(len(firsts)) ^ 1] ^ 1] = firsts[scene.following]
        shapes = scene.regions.reshape(-1, 2).repeat(np.diff(starts), axis=0).ravel()
        return cls(spans, shapes, following)

    def heads(self, sides: Indices) -> Points:
        """Where some sides end."""
        heads: Points = self.spans[sides >> 1, 3 - 3 * (sides & 1)]
        return heads

    def along(self, sides: Indices) -> Points:
        """(sides, 4): their spans, each in its side's direction."""
        _, first, second, end = self.spans.take(sides >> 1, axis=0).T
        straight = (first == end) & (second == end)
        places = _ORDERS.take((sides & 1) + 2 * straight, axis=0)
        spans: Points = self.spans.take(places + 4 * (sides >> 1)[:, None])
        return spans

    def merged(self, into: Indices) -> "Mesh":
        """With shape s renamed `into[s]`, and no edge left within a shape."""
        shapes = np.append(into, VOID)[self.shapes]
        parts = shapes[::2] != shapes[1::2]
        if parts.all():
            return Mesh(self.spans, shapes, self.following)
        kept = parts.repeat(2)
        onward = self.following[kept]
        inner = np.flatnonzero(~kept[onward])
        while len(inner):
            onward[inner] = self.following[onward[inner] ^ 1]
            inner = inner[~kept[onward[inner]]]
        return Mesh(self.spans.compress(parts, axis=0), shapes[kept], (np.cumsum(kept) - 1)[onward])

    def rings(self) -> tuple[Indices, Indices]:
        """All sides, ring by ring and shape by shape, and the rings' starts."""
        sides, starts = walks(self.following)
        order = np.argsort(self.shapes[sides[starts[:-1]]], kind="stable")
        lengths = np.diff(starts)[order]
        return sides[ranges(starts[order], lengths)], starts_of(lengths)
