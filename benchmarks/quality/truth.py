"""The true shapes, drawn and judged like any result: what the measurement's own error reads."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from benchmarks.quality.figures import Figures, line_figures, means, shape_figures
from benchmarks.quality.outlines import Points
from benchmarks.quality.shapes import Line, Mask, Shape
from benchmarks.quality.tools import drawn


def measure_truth(shapes: Sequence[Shape], lines: Sequence[Line]) -> Figures:
    return means(
        [shape_figures(shape, filled(shape.polygon, shape.pixels)) for shape in shapes]
        + [line_figures(line, filled(_stroke(line), line.pixels)) for line in lines]
    )


def filled(polygon: Points, canvas: Mask) -> Image.Image:
    height, width = canvas.shape
    points = " ".join(f"{point.real:.4f},{point.imag:.4f}" for point in polygon)
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">'
        f'<polygon points="{points}"/></svg>'
    )
    return drawn(svg, (width, height))


def _stroke(line: Line) -> Points:
    side = 0.5j * (line.end - line.start) / abs(line.end - line.start)
    return np.array([line.start + side, line.end + side, line.end - side, line.start - side])
