"""What a picture shows of a grid along one of its sides."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from depixel.arrays import Floats, Indices, Mask, Pixels, premultiplied
from depixel.read.colours import changes

_ROWS, _ROW_PIXELS = 64, 1 << 16
"""The most rows that are sampled, and the most pixels in them: enough to average out noise, and
the same short time for the largest file."""

_FAINT, _FAINT_SHARE = 4, 0.2
"""Artists seldom change a channel by so few levels; in a JPEG at least this share of changes do."""

_ROUGH = 1.45
"""The energy of the second difference over the first's: 2 at a sharp edge, 1 at a blended one."""

_STRONG = 192
"""A change of more levels is no more of an edge, so that outlines do not drown the shading."""


@dataclass(frozen=True, eq=False)
class Side:
    """The width of frames with axes (frame, row, column, channel); the height, if transposed."""

    frames: Pixels
    changed: Mask
    """Where a pixel differs from the next to its right."""

    @classmethod
    def both(cls, frames: Pixels) -> tuple["Side", "Side"]:
        across, down = changes(frames)
        return cls(frames, across), cls(frames.swapaxes(1, 2), down.swapaxes(1, 2))

    @property
    def length(self) -> int:
        return int(self.frames.shape[2])

    @cached_property
    def cuts(self) -> Indices:
        """Each x at which the column differs anywhere from the one before."""
        return np.flatnonzero(self.changed.any(axis=(0, 1))) + 1

    @property
    def span(self) -> int:
        """From the first cut to the last: the length without the empty canvas."""
        return int(self.cuts[-1] - self.cuts[0])

    @cached_property
    def is_sparse(self) -> bool:
        """Whether the cuts could all be on a grid: four in a row would need a pitch under 4/3."""
        return not (self.cuts[3:] - self.cuts[:-3] == 3).any()

    @cached_property
    def values(self) -> Floats:
        """Rows from all over the frames, premultiplied, with axes (column, row, channel)."""
        busy = self.changed.any(axis=2)
        frame, row = np.nonzero(busy if busy.any() else ~busy)
        count = min(len(row), _ROWS, max(_ROW_PIXELS // self.length, 1))
        # Steps of the golden ratio cannot fall in time with a chart's rules.
        spread = np.arange(count) * 0.618034 % 1 * len(row) if count < len(row) else range(count)
        chosen = np.asarray(spread, int)
        rows = self.frames[frame[chosen], row[chosen]]
        return premultiplied(np.ascontiguousarray(rows.swapaxes(0, 1)))

    @cached_property
    def slopes(self) -> Floats:
        return np.diff(self.values, axis=0)

    @cached_property
    def is_grainy(self) -> bool:
        sizes = np.abs(self.slopes)
        return bool(np.count_nonzero(sizes > _FAINT) < (1 - _FAINT_SHARE) * np.count_nonzero(sizes))

    @cached_property
    def is_smooth(self) -> bool:
        """Whether a smooth filter may have enlarged it."""
        bends = np.square(np.diff(self.slopes, axis=0)).sum()
        return not self.is_sparse and bool(bends <= _ROUGH * np.square(self.slopes).sum())

    @cached_property
    def edges(self) -> Floats:
        """How much of an edge there is at each x from 0 to the length."""
        if self.is_sparse:
            return np.bincount(self.cuts, minlength=self.length + 1).astype(float)
        return _profile(self.slopes)

    @cached_property
    def bends(self) -> Floats:
        """The same for bends, at x + ½. A smooth filter has them at the art pixels' centres."""
        return _profile(np.diff(self.slopes, axis=0))


def _profile(differences: Floats) -> Floats:
    sizes = np.sqrt(np.einsum("ijk,ijk->ij", differences, differences))
    profile = np.sqrt(np.square(sizes.clip(0, _STRONG)).sum(axis=1, dtype=float))
    # Grain adds about the same everywhere.
    profile -= np.sort(profile)[len(profile) // 4] + profile.max() / 25
    # The root keeps a few strong edges from drowning the rest.
    return np.pad(np.sqrt(profile.clip(0)), 1)
