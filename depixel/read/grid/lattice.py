"""Where the art's pixels lie in a file."""

import math
from dataclasses import dataclass

import numpy as np

from depixel.arrays import Array, Floats, Indices

SLACK = 0.5 + 1e-3
"""Rounding to whole file pixels moves an edge by up to half a pixel."""


@dataclass(frozen=True, eq=False)
class Axis:
    """The art's pixels along one side of `length` file pixels."""

    length: int
    lines: Floats
    """Where each art pixel starts, and the last one ends."""
    pitch: float
    """An art pixel's mean size."""
    slack: float = SLACK
    """How far from a line an end of the file may be, and still count as on it."""
    spread: float = 0.0
    """The standard deviation of the art pixels' sizes; 0 on a regular grid."""

    @classmethod
    def regular(cls, length: int, pitch: float, offset: float = 0, slack: float = SLACK) -> "Axis":
        """Lines at offset + k · pitch. A sliver within the slack is not a pixel."""
        start = offset + math.floor((slack - offset) / pitch) * pitch
        count = max(math.ceil((length - slack - start) / pitch), 1)
        return cls(length, start + np.arange(count + 1.0) * pitch, pitch, slack)

    @classmethod
    def through(cls, length: int, cuts: Indices, pitch: float) -> "Axis":
        """Lines on the cuts and both ends, and evenly between those that are far apart."""
        steps = np.rint(np.diff(cuts) / pitch).clip(1)
        pitch = float(np.ptp(cuts) / steps.sum())
        spread = np.sqrt(np.mean((np.diff(cuts) - steps * pitch) ** 2 / steps))
        known = np.r_[0, cuts[(cuts > pitch / 2) & (cuts < length - pitch / 2)], length]
        numbers = np.r_[0, np.rint(np.diff(known) / pitch).clip(1).cumsum()]
        lines = np.interp(np.arange(numbers[-1] + 1), numbers, known)
        return cls(length, lines, pitch, spread=max(float(spread), SLACK))

    @property
    def count(self) -> int:
        return len(self.lines) - 1

    def matches(self, other: "Axis") -> bool:
        """Whether the two pitches differ only by drift, or by the rounding of the file's size."""
        drift = 0.1 * self.pitch if self.spread or other.spread else 0
        return abs(self.pitch - other.pitch) <= max(drift, 1 / self.count + 1 / other.count)

    def at(self, share: Array | float) -> Floats:
        """The place that is this share of the way through each art pixel."""
        return self.lines[:-1] + share * np.diff(self.lines)

    def pixels(self, share: Array | float = 0.5) -> Indices:
        """The file pixel at that place, or the nearest that there is."""
        return self.at(share).clip(0, self.length - 1).astype(np.intp)

    @property
    def places(self) -> Floats:
        """Where each file pixel's centre is, in art pixels."""
        return np.interp(np.arange(self.length) + 0.5, self.lines, range(self.count + 1))

    @property
    def shown(self) -> tuple[float, float]:
        """Where the file starts and how far it reaches, in art pixels."""
        before, after = -float(self.lines[0]), float(self.lines[-1]) - self.length
        first = before / self.pitch if before > self.slack else 0
        last = self.count - (after / self.pitch if after > self.slack else 0)
        return first, last - first
