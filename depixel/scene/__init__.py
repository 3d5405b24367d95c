"""The Scene: filled regions bounded by quadratic B-splines, with no resolution and no format."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from depixel.arrays import Indices, Mask, Pixels, Points, starts_of

OUTSIDE = -1
"""The region beyond a picture's edge."""

DECIMALS = 2
"""A Scene's coordinates have this many decimals, so that writing them loses nothing."""

UNIT: int = 10**DECIMALS
"""An art pixel in the units of meshes and outlines, whose coordinates are whole numbers."""


@dataclass(frozen=True)
class Page:
    """The part of the plane that is shown, and how large it was in the source."""

    view: tuple[float, float, float, float]
    """x, y, width and height in art pixels. Pixel (x, y) covers [x, x+1] × [y, y+1]."""
    size: tuple[float, float]
    """Width and height in the file's own pixels, which differ for an enlarged copy."""

    @property
    def pitch(self) -> tuple[float, float]:
        """An art pixel's width and height in the file's pixels."""
        return self.size[0] / self.view[2], self.size[1] / self.view[3]

    @property
    def aspect(self) -> float:
        """An art pixel's height over its width."""
        return self.pitch[1] / self.pitch[0]

    @classmethod
    def whole(cls, width: int, height: int) -> "Page":
        return cls((0, 0, width, height), (width, height))


@dataclass(frozen=True, eq=False)
class Labels:
    """The region of each pixel of one traced cell, with axes (row, column)."""

    origin: tuple[int, int]
    regions: Indices
    border: str = "extend"
    """What the cell was traced as having beyond its edge."""
    uncut: "Scene | None" = None
    """For a tile that wraps: itself at 0, 0, amid the neighbours that it was traced with."""

    def moved(self, by: tuple[int, int], first_region: int) -> "Labels":
        (x, y), (right, down) = self.origin, by
        return replace(self, origin=(x + right, y + down), regions=self.regions + first_region)


@dataclass(frozen=True, eq=False)
class Scene:
    """A vectorized picture. Pass it to `to_svg`; its arrays are not a public interface.

    A boundary runs from junction to junction, or round a loop, and is stored once. Side 2b is
    boundary b forwards and side 2b + 1 is the same backwards; a side's region is on its right.
    Points are complex, x + iy, with y down.
    """

    page: Page
    colours: Pixels
    """(regions, 4) RGBA. Clear regions are included."""
    parts: Indices
    """Each region's part: one connected piece of a material, with its shades and its grain.
    They are numbered from 0, in the order of their first regions. A clear region is one alone."""
    labels: tuple[Labels, ...]
    """One image for each cell."""
    spans: Points
    """(spans, 3): the splines' spans as start, control point and end. The control point of a
    straight span is its start."""
    span_starts: Indices
    """Where each boundary's spans start."""
    soft: Mask
    """Whether each boundary divides similar colours."""
    regions: Indices
    """Each side's region, or OUTSIDE."""
    following: Indices
    """The next side round the same region."""
    gates: Points
    """(sides, 2): where each side starts, the centres of its own pixel and of the one across."""
    palette: Pixels | None = None
    """(colours, 4): the source's own colours, if some regions' were mixed from them."""

    def quadratics(self) -> Points:
        """(3, spans): start, control point and end, with a straight span's control halfway."""
        start, control, end = self.spans.T
        return np.array([start, np.where(control == start, (start + end) / 2, control), end])


def compose(scenes: Sequence[Scene], origins: Sequence[tuple[int, int]], page: Page) -> Scene:
    """One Scene that has each of `scenes`, at least one, moved to its origin (x, y)."""
    shifts = [complex(*origin) for origin in origins]
    regions = starts_of(np.array([len(scene.colours) for scene in scenes]))
    parts = starts_of(np.array([scene.parts.max() + 1 for scene in scenes]))
    sides = starts_of(np.array([len(scene.regions) for scene in scenes]))

    def moved(name: str) -> Points:
        return np.concatenate([getattr(s, name) + by for s, by in zip(scenes, shifts, strict=True)])

    def renumbered(name: str, firsts: Indices) -> Indices:
        each = zip((getattr(scene, name) for scene in scenes), firsts, strict=False)
        return np.concatenate([np.where(own < 0, own, own + first) for own, first in each])

    def joined(name: str) -> Indices:
        return starts_of(np.concatenate([np.diff(getattr(scene, name)) for scene in scenes]))

    return Scene(
        page=page,
        colours=np.concatenate([scene.colours for scene in scenes]),
        parts=renumbered("parts", parts),
        labels=tuple(
            labels.moved(origin, int(first))
            for scene, origin, first in zip(scenes, origins, regions, strict=False)
            for labels in scene.labels
        ),
        spans=moved("spans"),
        span_starts=joined("span_starts"),
        soft=np.concatenate([scene.soft for scene in scenes]),
        regions=renumbered("regions", regions),
        following=renumbered("following", sides),
        gates=moved("gates"),
    )
