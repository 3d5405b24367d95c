"""Where the art's pixels lie in a file, and how to find a regular spacing in a profile."""

import math
from dataclasses import dataclass

import numpy as np

from depixel.kinds import Array, Floats, Indices

SLACK = 0.5 + 1e-3
"""Rounding to whole file pixels moves an edge by up to half a pixel."""

_OVERSAMPLING = 16
"""A spectrum's steps are so fine that the nearest drifts by 1/32 period over the whole length."""


@dataclass(frozen=True)
class Axis:
    """The art's pixels along one side of `length` file pixels: lines at offset + k · pitch."""

    length: int
    pitch: float
    offset: float = 0.0
    slack: float = SLACK
    """How far from a line an end of the file may be, and still count as on it."""

    @classmethod
    def filled(cls, length: int, pitch: float) -> "Axis":
        """The nearest axis that has a whole number of art pixels, as a plain resize has."""
        return cls(length, length / max(round(length / pitch), 1))

    @property
    def start(self) -> float:
        """Where the first art pixel starts. A sliver within the slack is not a pixel."""
        return self.offset + math.floor((self.slack - self.offset) / self.pitch) * self.pitch

    @property
    def count(self) -> int:
        return max(math.ceil((self.length - self.slack - self.start) / self.pitch), 1)

    @property
    def centres(self) -> Floats:
        return self.start + (np.arange(self.count) + 0.5) * self.pitch

    @property
    def middles(self) -> Indices:
        """The file pixel at the centre of each art pixel, or the nearest that there is."""
        middles: Indices = self.centres.clip(0, self.length - 1).astype(np.intp)
        return middles

    @property
    def shown(self) -> tuple[float, float]:
        """Where the file starts and how far it reaches, in art pixels."""
        before, after = -self.start, self.start + self.count * self.pitch - self.length
        first = before / self.pitch if before > self.slack else 0
        last = self.count - (after / self.pitch if after > self.slack else 0)
        return first, last - first


@dataclass(frozen=True)
class Grid:
    x: Axis
    y: Axis

    @property
    def pitch(self) -> float:
        """The two pitches differ only by the rounding of the file's size; this is the truer."""
        return max(self.x, self.y, key=lambda axis: axis.length).pitch

    @property
    def view(self) -> tuple[float, float, float, float]:
        (x, width), (y, height) = self.x.shown, self.y.shown
        return x, y, width, height


def spectra(profiles: list[Array]) -> tuple[Floats, Floats]:
    """Frequencies from 0 up to one period a pixel, and each profile's amplitudes at them."""
    size = _OVERSAMPLING << (max(map(len, profiles)) - 1).bit_length()
    return np.arange(size) / size, np.abs([np.fft.fft(profile, size) for profile in profiles])


def peaks(strength: Floats) -> Indices:
    """The local maxima above zero, highest first."""
    inner = strength[1:-1]
    found = 1 + np.flatnonzero((inner > strength[:-2]) & (inner >= strength[2:]) & (inner > 0))
    return found[np.argsort(-strength[found], kind="stable")]


def phase(positions: Array, weights: Floats | float, pitch: float) -> float:
    """The offset of the lines, `pitch` apart, round which the weighted positions gather."""
    turn = np.sum(weights * np.exp(2j * np.pi / pitch * positions))
    return float(np.angle(turn)) / (2 * np.pi) * pitch
