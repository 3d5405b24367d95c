"""What an underlap must not cross: edges with a shape on either side that would not hide it."""

from collections.abc import Iterator

import numpy as np

from depixel.arrays import Floats, Indices, Points, dot
from depixel.draw.mesh import VOID, Mesh
from depixel.draw.segments import Found, Segments
from depixel.draw.underlaps.covers import Covers


class Obstacles:
    def __init__(self, mesh: Mesh, covers: Covers) -> None:
        self.segments, self.covers = Segments(mesh.spans), covers
        least, greatest = covers.bounds(mesh.shapes)
        least = np.minimum(least[::2], least[1::2])
        greatest = np.maximum(greatest[::2], greatest[1::2])
        # An edge hides what its earlier shape hides, unless the later one does not hide that shape.
        earlier = np.where(covers.allow(least, least, greatest), least, VOID)
        self._earlier = earlier.astype(np.int32)[self.segments.spans]
        marked = np.zeros(len(mesh.spans), bool)
        # Every ring has a side whose next side does not have a higher number.
        marked[np.flatnonzero(mesh.following <= np.arange(len(mesh.following))) >> 1] = True
        self.witnesses = marked[self.segments.spans] & self.segments.opens
        """A segment of every ring: whatever goes round a whole ring goes round that."""

    def among(
        self, found: Found, shapes: Indices, own: bool = False
    ) -> Iterator[tuple[Indices, Indices]]:
        """Boxes, and the segments in them that are obstacles to each box's shape or, with `own`,
        are its outline."""
        least, last = np.array([shapes + own, self.covers.last[shapes]], np.int32)
        for box, lengths, near in found.runs():
            earlier = self._earlier.take(near)
            blocks = (earlier < least[box].repeat(lengths)) | (earlier > last[box].repeat(lengths))
            (blocked,) = blocks.nonzero()
            yield box.repeat(lengths).take(blocked), near.take(blocked)

    def room(self, points: Points, outwards: Points, shapes: Indices, most: float) -> Floats:
        """How far points on shapes' outlines are from obstacles, or from the outline ahead."""
        room, reach = np.full(len(points), most, "f"), most * (1 + 1j)
        found = self.segments.search(points - reach, points + reach)
        points, outwards = points.astype("F"), outwards.astype("F")
        for box, near in self.among(found, shapes, own=True):
            tail, head = self.segments.ends.take(near, axis=1)
            tail, step = tail - points.take(box), head - tail
            nearest = tail - step * (dot(tail, step) / (dot(step, step) + 1e-9)).clip(-1, 0)
            gap = np.abs(nearest)
            ahead = dot(outwards.take(box), nearest) > 0.8 * gap + 1
            counts = ahead | (self._earlier.take(near) != shapes.take(box))
            np.minimum.at(room, box, np.where(counts, gap, most))
        return room
