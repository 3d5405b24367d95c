"""The Scene: filled regions bounded by quadratic B-splines, with no resolution and no format."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from depixel.arrays import Array, starts_of

OUTSIDE = -1
"""The region beyond a picture's edge."""

DECIMALS = 2
"""A Scene's coordinates have this many decimals, so that writing them loses nothing."""


@dataclass(frozen=True)
class Page:
    """The part of the plane that is shown, and how large it was in the source."""

    view: tuple[float, float, float, float]
    """x, y, width and height in art pixels. Pixel (x, y) covers [x, x+1] × [y, y+1]."""
    size: tuple[int, int]
    """Width and height in the file's own pixels, which differ for an enlarged copy."""

    @classmethod
    def whole(cls, width: int, height: int) -> "Page":
        return cls((0, 0, width, height), (width, height))


@dataclass(frozen=True, eq=False)
class Scene:
    """A vectorized picture. Pass it to `to_svg`; its arrays are not a public interface.

    A boundary runs from junction to junction, or round a loop, and is stored once. Side 2b is
    boundary b forwards and side 2b + 1 is the same backwards; a side's region is on its right.
    Points are complex, x + iy, with y down.
    """

    page: Page
    colours: Array
    """(regions, 4) RGBA. Clear regions are included."""
    areas: Array
    """For each region, its smoothly shaded area: regions joined by soft edges share one."""
    spans: Array
    """(spans, 3): the splines' pieces as start, control point and end. The control point of a
    straight piece is its start."""
    span_starts: Array
    """Where each boundary's spans start."""
    soft: Array
    """Whether each boundary divides similar colours. Similarity is not transitive, so not every
    boundary within an area does."""
    regions: Array
    """Each side's region, or OUTSIDE."""
    following: Array
    """The next side round the same region."""
    flanks: Array
    """For each side, a path through the cell centres across the boundary from its region."""
    flank_starts: Array
    detours: Array
    """For each side, a cell centre that leads round the junction from the end of its flank to
    the start of the next one."""
    detour_regions: Array
    """The region that each detour lies in."""


def compose(scenes: Sequence[Scene], origins: Sequence[tuple[int, int]], page: Page) -> Scene:
    """One Scene that has each of `scenes`, at least one, moved to its origin (x, y)."""
    shifts = [complex(*origin) for origin in origins]
    regions = starts_of(np.array([len(scene.colours) for scene in scenes]))
    sides = starts_of(np.array([len(scene.regions) for scene in scenes]))

    def moved(field: str) -> Array:
        return np.concatenate(
            [getattr(s, field) + by for s, by in zip(scenes, shifts, strict=True)]
        )

    def renumbered(field: str, firsts: Array) -> Array:
        parts = zip((getattr(scene, field) for scene in scenes), firsts, strict=False)
        return np.concatenate([np.where(part < 0, part, part + first) for part, first in parts])

    def joined(field: str) -> Array:
        return starts_of(np.concatenate([np.diff(getattr(scene, field)) for scene in scenes]))

    return Scene(
        page=page,
        colours=np.concatenate([scene.colours for scene in scenes]),
        areas=renumbered("areas", regions),
        spans=moved("spans"),
        span_starts=joined("span_starts"),
        soft=np.concatenate([scene.soft for scene in scenes]),
        regions=renumbered("regions", regions),
        following=renumbered("following", sides),
        flanks=moved("flanks"),
        flank_starts=joined("flank_starts"),
        detours=moved("detours"),
        detour_regions=renumbered("detour_regions", regions),
    )
