"""What an underlap must not cross: edges with a shape on either side that would not hide it."""

from collections.abc import Iterator

import numpy as np

from depixel.arrays import dot
from depixel.kinds import Floats, Indices, Points
from depixel.scene.covers import Covers
from depixel.scene.mesh import Mesh
from depixel.scene.segments import Found, Segments


class Obstacles:
    def __init__(self, mesh: Mesh, covers: Covers, ring_sides: Indices) -> None:
        """`ring_sides` has one side of each ring."""
        self.segments, self._covers = Segments(mesh.spans), covers
        least, greatest = covers.bounds(mesh.shapes.astype(np.int32))
        self._least = np.minimum(least[::2], least[1::2])[self.segments.spans]
        self._greatest = np.maximum(greatest[::2], greatest[1::2])[self.segments.spans]
        marked = np.zeros(len(mesh.spans), bool)
        marked[ring_sides >> 1] = True
        self.witnesses = marked[self.segments.spans] & self.segments.opens
        """A segment of every ring: whatever goes round a whole ring goes round that."""

    def among(self, found: Found, shapes: Indices) -> Iterator[tuple[Indices, Indices]]:
        """Boxes, and the segments in them that are obstacles to each box's shape."""
        for box, near in found.pairs():
            free = self._covers.allow(shapes[box], self._least[near], self._greatest[near])
            blocked = np.flatnonzero(~free)
            yield box[blocked], near[blocked]

    def room(self, points: Points, outwards: Points, shapes: Indices, most: float) -> Floats:
        """How far points on shapes' outlines are from obstacles, or from the outline ahead."""
        room, reach = np.full(len(points), most), most * (1 + 1j)
        for box, near in self.segments.search(points - reach, points + reach).pairs():
            blocks = ~self._covers.allow(shapes[box], self._least[near], self._greatest[near])
            matter = np.flatnonzero(blocks | (self._least[near] == shapes[box]))
            box, (tail, head) = box[matter], self.segments.ends.take(near[matter], axis=0).T
            tail, step = tail - points[box], head - tail
            nearest = tail + step * (-dot(tail, step) / (dot(step, step) + 1e-9)).clip(0, 1)
            gap = np.abs(nearest)
            counts = blocks[matter] | (dot(outwards[box], nearest) > 0.8 * gap + 1)
            np.minimum.at(room, box, np.where(counts, gap, most))
        return room
