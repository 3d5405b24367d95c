"""Closed outlines as evenly spaced points, and how to find them in a picture.

A point is the complex number x + iy, with y downwards. Pixel (0, 0) spans 0 to 1 + i.
"""

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.complex128]
Values = NDArray[np.float64]
_Edge = tuple[complex, complex]

STEP = 1 / 16
"""The distance between an outline's points."""

CHORD = 8
"""Directions are taken over this many steps: enough to even out a raster's grain, too few to
even out the source's staircase."""


def evenly(polygon: Points) -> Points:
    """Points about STEP apart around a closed polygon."""
    closed = np.append(polygon, polygon[0])
    along = np.append(0, np.abs(np.diff(closed)).cumsum())
    stops = np.linspace(0, along[-1], max(3, round(along[-1] / STEP)), endpoint=False)
    return np.asarray(np.interp(stops, along, closed), complex)


def directions(outline: Points) -> Points:
    return np.roll(outline, -CHORD // 2) - np.roll(outline, CHORD // 2)


def turns(outline: Points) -> Values:
    """The degrees between the chord that arrives at each point and the one that leaves it."""
    arriving = outline - np.roll(outline, CHORD)
    return np.abs(np.angle(np.roll(arriving, -CHORD) * arriving.conj(), deg=True))


def gaps(points: Points, others: Points) -> Values:
    """The distance from each point (rows) to each of the others (columns)."""
    return np.abs(points[:, None] - others)


def contours(ink: Values, scale: int) -> list[Points]:
    """Where ink passes one half, by marching squares. `scale` samples span a source pixel."""
    ink = np.pad(ink, 1)
    inside = ink > 0.5
    count = inside[:-1, :-1].astype(int) + inside[:-1, 1:] + inside[1:, 1:] + inside[1:, :-1]
    following: dict[_Edge, _Edge] = {}
    place: dict[_Edge, complex] = {}
    for y, x in np.argwhere(count % 4 > 0).tolist():
        square = [(y, x), (y, x + 1), (y + 1, x + 1), (y + 1, x)]
        entries: list[_Edge] = []
        exits: list[_Edge] = []
        for start, end in zip(square, square[1:] + square[:1], strict=True):
            if inside[start] == inside[end]:
                continue
            dark, light = (start, end) if inside[start] else (end, start)
            # Named from dark to light, an edge has one name in both of its squares.
            edge = complex(dark[1], dark[0]), complex(light[1], light[0])
            share = (ink[dark] - 0.5) / (ink[dark] - ink[light])
            place[edge] = edge[0] + share * (edge[1] - edge[0])
            (exits if inside[start] else entries).append(edge)
        following.update(zip(entries, exits, strict=True))
    loops = []
    while following:
        edge, loop = next(iter(following)), []
        while edge in following:
            loop.append(place[edge])
            edge = following.pop(edge)
        # Sample i of the padded ink is centred on i - 1/2.
        loops.append(evenly((np.array(loop) - (0.5 + 0.5j)) / scale))
    return loops
