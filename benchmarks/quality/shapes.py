"""Random shapes and one-pixel lines of the size that sprites have, each with its truth."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from benchmarks.quality.outlines import Points

Mask = NDArray[np.bool_]

MARGIN = 3
"""Blank pixels around a shape, so that no tool's treatment of the border counts."""

_CIRCLE: Points = np.exp(2j * np.pi * np.arange(360) / 360)


@dataclass(frozen=True)
class Shape:
    pixels: Mask
    """Which pixels have their centre inside the polygon."""
    polygon: Points
    corners: Points


@dataclass(frozen=True)
class Line:
    pixels: Mask
    start: complex
    end: complex


def disc(rng: Generator) -> Shape:
    return _placed(_CIRCLE * complex(rng.uniform(3, 11)), rng, sharp=False)


def ellipse(rng: Generator) -> Shape:
    long = rng.uniform(7, 12)
    short = long * rng.uniform(0.5, 0.8)
    return _placed(long * _CIRCLE.real + 1j * short * _CIRCLE.imag, rng, sharp=False)


def blob(rng: Generator) -> Shape:
    swell = sum(rng.uniform(0.15, 0.45) / k * (_CIRCLE**k * _turn(rng)).real for k in (2, 3, 4))
    return _placed(_CIRCLE * complex(rng.uniform(7, 10)) * (1 + swell), rng, sharp=False)


def box(rng: Generator) -> Shape:
    return _placed(_rectangle(*rng.uniform(3, 9, 2)), rng, sharp=True)


def upright_box(rng: Generator) -> Shape:
    """Drawn on the grid, as an artist would: nothing in the pixels could tell a fraction."""
    width, height = rng.integers(4, 19, 2)
    return _sampled(_rectangle(width / 2, height / 2) + complex(width, height) / 2, sharp=True)


def rounded_box(rng: Generator) -> Shape:
    centres = _rectangle(*rng.uniform(2, 6, 2))
    return _placed(np.repeat(centres, 90) + rng.uniform(2.5, 4.5) * _CIRCLE, rng, sharp=False)


def polygon(rng: Generator) -> Shape:
    sides = rng.choice([3, 5, 6])
    spokes = np.exp(2j * np.pi * (np.arange(sides) + rng.uniform(-0.12, 0.12, sides)) / sides)
    return _placed(rng.uniform(8, 12) * spokes, rng, sharp=True)


def star(rng: Generator) -> Shape:
    arms = rng.integers(4, 7)
    radii = rng.uniform(10, 13) * np.tile([1, rng.uniform(0.5, 0.6)], arms)
    return _placed(radii * np.exp(1j * np.pi * np.arange(2 * arms) / arms), rng, sharp=True)


KINDS: tuple[Callable[[Generator], Shape], ...] = (
    disc,
    ellipse,
    blob,
    box,
    upright_box,
    rounded_box,
    polygon,
    star,
)


def line(rng: Generator) -> Line:
    """One pixel in each column or row, whichever there are more of."""
    length, slope = int(rng.integers(12, 25)), rng.uniform(-1, 1)
    x = MARGIN + 0.5 + np.arange(length)
    y = slope * x
    y += MARGIN + rng.random() - y.min()
    pixels = np.zeros((int(y.max()) + 1 + MARGIN, length + 2 * MARGIN), bool)
    pixels[y.astype(int), x.astype(int)] = True
    if rng.random() < 0.5:
        pixels, x, y = pixels.T, y, x
    return Line(pixels, complex(x[0], y[0]), complex(x[-1], y[-1]))


def material(seed: int, count: int) -> tuple[list[Shape], list[Line]]:
    """`count` shapes of each kind, and three times as many lines, which are quicker to judge."""
    for_shapes, for_lines = np.random.default_rng(seed).spawn(2)
    return (
        [kind(for_shapes) for _ in range(count) for kind in KINDS],
        [line(for_lines) for _ in range(3 * count)],
    )


def _turn(rng: Generator) -> complex:
    return complex(np.exp(2j * np.pi * rng.random()))


def _rectangle(half_width: float, half_height: float) -> Points:
    corner = complex(half_width, half_height)
    return np.array([corner, -corner.conjugate(), -corner, corner.conjugate()])


def _placed(points: Points, rng: Generator, *, sharp: bool) -> Shape:
    return _sampled(points * _turn(rng) + complex(*rng.random(2)), sharp=sharp)


def _sampled(points: Points, *, sharp: bool) -> Shape:
    points = points + complex(
        MARGIN - np.floor(points.real.min()), MARGIN - np.floor(points.imag.min())
    )
    height, width = (int(np.ceil(axis.max())) + MARGIN for axis in (points.imag, points.real))
    y, x = np.indices((height, width)) + 0.5
    rays = points - (x + 1j * y)[..., None]
    winding = np.angle(np.roll(rays, -1, axis=-1) * rays.conj()).sum(axis=-1)
    return Shape(np.abs(winding) > np.pi, points, points if sharp else points[:0])
