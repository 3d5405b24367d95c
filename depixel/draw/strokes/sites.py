"""A Scene's cells, one below the other, on a grid of half pixels.

A site of that grid is named by its index, row by row. It is a pixel's centre, the middle of a
pixel's side, or a pixel's corner, which is the middle of a block of four pixels.
"""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import Indices, Mask, Points
from depixel.scene import OUTSIDE, Scene
from depixel.trace.stack import MARGIN, Stack


@dataclass(frozen=True)
class Sites:
    stack: Stack
    origins: Points
    """Where each cell is on the page."""
    regions: Indices
    """The region of each pixel of the stack."""

    @classmethod
    def of(cls, scene: Scene) -> "Sites":
        images = [cell.regions for cell in scene.labels]
        stack, origins = Stack.of(images), [complex(*cell.origin) for cell in scene.labels]
        return cls(stack, np.array(origins), stack.spread(images, np.array(OUTSIDE, np.int32)))

    @property
    def stride(self) -> int:
        return 2 * self.stack.stride

    def pixels(self, sites: Indices) -> Indices:
        """The pixel whose centre is at each site, or else just above it or to its left."""
        return sites // (2 * self.stride) * self.stack.stride + sites % self.stride // 2

    def centres(self, pixels: Indices) -> Indices:
        return 2 * pixels + pixels // self.stack.stride * self.stride

    def are_centres(self, sites: Indices) -> Mask:
        return (sites | sites // self.stride) & 1 == 0

    def places(self, sites: Indices) -> Points:
        """Where some sites are on the page."""
        pixels, beyond = self.pixels(sites), (sites & 1) + 1j * (sites // self.stride & 1)
        origins = self.origins[self.stack.owners(pixels)]
        return origins + self.stack.centres(pixels) + beyond / 2

    def blocks(self, points: Points, cells: Indices) -> Indices:
        """The site amid the four pixel centres that surround each point of a cell."""
        local = points - self.origins[cells] - (0.5 + 0.5j)
        rows = np.floor(local.imag).astype(int) + self.stack.tops[cells]
        columns = np.floor(local.real).astype(int) + MARGIN
        return (2 * rows + 1) * self.stride + 2 * columns + 1

    def around(self, pixels: Indices) -> Indices:
        """(8, pixels): the neighbours of some pixels, clockwise from the right."""
        down = self.stack.stride
        ways = np.array([1, down + 1, down, down - 1])
        return pixels + np.append(ways, -ways)[:, None]

    def in_squares(self, values: Indices | Mask, side: int) -> Mask:
        """Whether each pixel lies in a square of this side whose values are all equal."""
        offsets = [y * self.stack.stride + x for y in range(side) for x in range(side)]
        count, covered = len(values) - offsets[-1], np.zeros(len(values), bool)
        fits = np.all([values[by : by + count] == values[:count] for by in offsets[1:]], axis=0)
        for by in offsets:
            covered[by : by + count] |= fits
        return covered
