"""The tracer's stages and Scenes, in plain terms: sets of edges and lists of points."""

from itertools import pairwise

import numpy as np

import depixel
from depixel import trace as tracer
from depixel.arrays import components
from depixel.bitmap import Bitmap
from depixel.options import Options
from support.sprites import draw

METHODS = ("fit", "paper", "plain", "pixels")
BORDERS = ("clear", "extend", "wrap")
LAYOUTS = ("stacked", "cutout")


def trace(pixels, options, border):
    return tracer.trace(Bitmap(pixels, border), options)


def stages(pixels, border="extend", curves="plain", **options):
    return tracer.run_stages([Bitmap(pixels, border)], Options(curves=curves, **options))


def written(pixels, layout="stacked", silhouette=False, **options):
    scene = depixel.vectorize(pixels, grid=1, **options)
    return depixel.to_svg(scene, layout=layout, silhouette=silhouette)


def rendered(pixels, zoom=8, **options):
    size = pixels.shape[1] * zoom, pixels.shape[0] * zoom
    image = np.asarray(depixel.rasterize(written(pixels, **options), size))
    return image * (image[..., 3:] > 0)


def symmetries(pixels):
    """The picture's eight turns and mirror images, each with the way back for its points."""
    height, width = pixels.shape[:2]
    for swap, across, down in np.ndindex(2, 2, 2):
        image = pixels[:: 1 - 2 * down, :: 1 - 2 * across]

        def back(points, swap=swap, across=across, down=down):
            x, y = (np.real(points), np.imag(points))[:: 1 - 2 * swap]
            return (width - x if across else x) + 1j * (height - y if down else y)

        yield np.ascontiguousarray(image.swapaxes(0, 1) if swap else image), back


def edges(graph):
    """The edges between the picture's own pixels. A pixel is named by its top left corner."""
    found = set()
    for present, *offsets in graph.links():
        ends = (graph.centres(np.flatnonzero(present) + by) - (0.5 + 0.5j) for by in offsets)
        found.update(map(frozenset, zip(*(end.tolist() for end in ends), strict=True)))
    return {
        edge
        for edge in found
        if all(0 <= end.real < graph.width and 0 <= end.imag < graph.height for end in edge)
    }


def diagonals(corner):
    """The falling and the rising diagonal through a pixel corner."""
    return frozenset({corner - 1 - 1j, corner}), frozenset({corner - 1j, corner - 1})


def nodes(traced):
    """Where each vertex of the splines lies in the cell diagram."""
    return traced.cells.points[traced.splines.node]


def disc(diameter, colour=(220, 30, 30, 255)):
    """A disc that touches all four edges of its clear canvas."""
    y, x = np.indices((diameter, diameter)) + 0.5 - diameter / 2
    return np.where((np.hypot(x, y) < diameter / 2)[..., None], colour, 0).astype(np.uint8)


def along(pieces, steps=8):
    """Points along each (start, control, end), ends included."""
    start, control, end = np.asarray(pieces).reshape(-1, 3).T[..., None]
    t = np.linspace(0, 1, steps + 1)
    return (1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end


def distances(points, pieces, steps=12):
    """How far each point is from the nearest piece."""
    line = along(pieces, steps)
    start, step = line[:, :-1].ravel(), np.diff(line).ravel()
    offset = np.ravel(points)[:, None] - start
    t = np.clip((offset * step.conj()).real / (np.abs(step) ** 2 + 1e-18), 0, 1)
    return np.abs(offset - t * step).min(axis=1)


def gap(a, b):
    """The furthest that either set of pieces strays from the other."""
    return max(distances(along(a, 3), b).max(), distances(along(b, 3), a).max())


def ink(text):
    return draw(text)[..., 3] > 0


def sampled(inside, size):
    """The mask of the pixels whose centres are inside a shape."""
    y, x = np.indices((size, size)) + 0.5
    return inside(x + 1j * y)


def spans_of(mask, **options):
    """The spans round a black shape with a clear margin, in the shape's own coordinates."""
    pixels = draw("_#")[0][np.pad(np.asarray(mask, int), 2)]
    return trace(pixels, Options(**options), "clear").spans - (2 + 2j)


def points_on(spans):
    return along(spans, 16).ravel()


def corners_of(spans):
    """Where the spans turn by more than 20° at a node."""
    start, control, end = spans.T
    # A control point this near an end has lost its direction to rounding.
    leaving = np.where(abs(control - start) < 0.03, end, control) - start
    arriving = end - np.where(abs(control - end) < 0.03, start, control)
    following = np.abs(end[:, None] - start).argmin(axis=1)
    return end[np.abs(np.angle(leaving[following] / arriving, deg=True)) > 20]


def boundaries(scene):
    return [scene.spans[first:last] for first, last in pairwise(scene.span_starts)]


def shaded_areas(scene):
    """Each region's smoothly shaded area: regions joined by soft edges share one."""
    return components(len(scene.colours), *scene.regions.reshape(-1, 2)[scene.soft].T)
