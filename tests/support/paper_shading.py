"""The paper's smooth shading, evaluated point by point, to judge the SVG's against."""

import numpy as np

from depixel.arrays import cross, owners
from depixel.trace.similarity import similarity_graph

SIGMA, RADIUS = 1, 2


def visible_chords(scene):
    """The starts and ends of short chords along every visible spline."""
    colours = np.vstack([scene.colours, np.zeros(4, np.uint8)])[scene.regions.reshape(-1, 2).T]
    graph = similarity_graph([colours])
    similar = graph.down.reshape(-1, graph.stride)[4, 4:-4]
    start, control, end = scene.spans[~similar[owners(scene.span_starts)]].T
    t = np.linspace(0, 1, 9)[:, None]
    points = (1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end
    return points[:-1].ravel(), points[1:].ravel()


def shade(pixels, scene, zoom):
    """RGB at the centre of each output pixel, and whether that lies clear of the visible splines.

    A point's colour is the mean of the cells that it can see, weighted by Gaussians. A cell stands
    at its pixel's centre, which unlike its centroid is sure to be on its own side of a spline.
    """
    height, width = pixels.shape[:2]
    a, b = visible_chords(scene)
    rows, columns = np.nonzero(pixels[..., 3] == 255)
    centres, colours = columns + 0.5 + 1j * (rows + 0.5), pixels[rows, columns, :3]
    steps = (np.arange(zoom) + 0.5) / zoom
    inside = (steps + 1j * steps[:, None]).reshape(-1, 1, 1)
    picture = np.zeros((height, zoom, width, zoom, 3))
    judged = np.zeros(picture.shape[:4], bool)
    for row, column, centre in zip(rows, columns, centres, strict=True):
        points = inside + complex(column, row)
        cells = np.abs(centres - centre) < RADIUS + 1
        close = np.abs((a + b) / 2 - centre) < RADIUS + 1 + np.abs(b - a)
        p, q, ray = a[close] - points, b[close] - points, centres[cells, None] - points
        meets = (cross(ray, p) > 0) != (cross(ray, q) > 0)
        meets &= (cross(p, q) > 0) != (cross(p - ray, q - ray) > 0)
        distance = np.abs(ray[..., 0])
        weights = np.exp(-(distance**2) / (2 * SIGMA**2)) * (distance <= RADIUS) * ~meets.any(-1)
        total = weights.sum(axis=1, keepdims=True)
        mean = weights @ colours[cells] / np.maximum(total, 1e-9)
        along = np.clip((-p.conj() * (q - p)).real / (np.abs(q - p) ** 2 + 1e-12), 0, 1)
        clearance = np.abs(p + along * (q - p)).min(axis=-1, initial=1)
        picture[row, :, column] = mean.reshape(zoom, zoom, 3)
        judged[row, :, column] = ((clearance > 1 / zoom) & (total > 0)).reshape(zoom, zoom)
    return picture.reshape(height * zoom, -1, 3), judged.reshape(height * zoom, -1)
