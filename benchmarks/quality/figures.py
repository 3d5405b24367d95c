"""The figures: what a tool drew, against the truth."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from PIL import Image

from benchmarks.quality.outlines import Values, contours, directions, evenly, gaps, turns
from benchmarks.quality.shapes import Line, Mask, Shape
from benchmarks.quality.tools import SCALE, Enlarge

Figures = dict[str, float]

CLEARANCE = 1.5
"""Nearer than this to a true corner or to a line's end, bending and tapering are no fault."""

SHARP = 25
"""A turn of this many degrees more than the truth's, within a pixel, looks like a corner."""

MEANINGS = {
    "distance": "mean distance between the drawn outline and the true one",
    "direction": "mean error of the outline's direction away from corners, in degrees",
    "corner": "mean distance from a true corner to the drawn outline",
    "false bends": f"places per shape that turn {SHARP}° more within a pixel than the truth does",
    "line breaks": "share of one-pixel lines that are lost or come out in pieces",
    "line waver": "how far a line's middle strays from straight (root mean square)",
    "line swell": "standard deviation of a line's width, as a share of its mean width",
}


def measure(enlarge: Enlarge, shapes: Sequence[Shape], lines: Sequence[Line]) -> Figures:
    return means(
        [shape_figures(shape, enlarge(_source(shape.pixels))) for shape in shapes]
        + [line_figures(line, enlarge(_source(line.pixels))) for line in lines]
    )


def means(cases: Iterable[Figures]) -> Figures:
    """Each figure's mean over the cases that have it."""
    values = defaultdict(list)
    for case in cases:
        for name, value in case.items():
            values[name].append(value)
    return {name: float(np.mean(found)) for name, found in values.items()}


def shape_figures(shape: Shape, result: Image.Image) -> Figures:
    loops, truth = contours(_ink(result), SCALE), evenly(shape.polygon)
    if not loops:
        return {"distance": np.inf}
    outline = np.concatenate(loops)
    apart = gaps(outline, truth)
    nearest = apart.argmin(axis=1)
    smooth = gaps(truth[nearest], shape.corners).min(axis=1, initial=np.inf) > CLEARANCE

    heading = np.concatenate([directions(loop) for loop in loops])
    # Squaring makes a direction and its opposite the same, so no outline's sense matters.
    error = np.abs(np.angle((heading * directions(truth)[nearest].conj()) ** 2, deg=True)) / 2
    excess = np.concatenate([turns(loop) for loop in loops]) - turns(truth)[nearest]
    bent = np.split(
        smooth & (excess > SHARP), np.cumsum([len(loop) for loop in loops[:-1]], dtype=int)
    )
    figures = {
        "distance": (apart.min(axis=1).mean() + apart.min(axis=0).mean()) / 2,
        "direction": error[smooth].mean(),
        "false bends": sum((marks & ~np.roll(marks, 1)).sum() for marks in bent),
    }
    if len(shape.corners):
        figures["corner"] = gaps(shape.corners, outline).min(axis=1).mean()
    return figures


def line_figures(line: Line, result: Image.Image) -> Figures:
    ink = _ink(result)
    length = abs(line.end - line.start)
    along = np.arange(CLEARANCE, length - CLEARANCE, 1 / 8)
    across = np.linspace(-2, 2, 4 * SCALE + 1)
    places = line.start + (along[:, None] + 1j * across) * (line.end - line.start) / length
    sections = _interpolated(ink, places.imag * SCALE - 0.5, places.real * SCALE - 0.5)
    width = sections.sum(axis=1) / SCALE
    present = sections.max(axis=1) > 0.5
    figures = {"line breaks": float(len(contours(ink, SCALE)) != 1 or not present.all())}
    if present.sum() > 2:
        middle = sections[present] @ across / sections[present].sum(axis=1)
        # Pixels do not tell a line's exact place, so it is held to its own best straight line.
        straight = np.polyval(np.polyfit(along[present], middle, 1), along[present])
        figures["line waver"] = (middle - straight).std()
        figures["line swell"] = width.std() / width.mean()
    return figures


def _source(pixels: Mask) -> Image.Image:
    return Image.fromarray(~pixels).convert("RGB")


def _ink(result: Image.Image) -> Values:
    """From 0 for white or clear to 1 for black."""
    grey, alpha = np.moveaxis(np.asarray(result.convert("LA")) / 255, -1, 0)
    return np.asarray((1 - grey) * alpha)


def _interpolated(ink: Values, y: Values, x: Values) -> Values:
    top, left = y.astype(int), x.astype(int)
    upper, lower = (
        ink[row, left] + (x - left) * (ink[row, left + 1] - ink[row, left])
        for row in (top, top + 1)
    )
    return np.asarray(upper + (y - top) * (lower - upper))
