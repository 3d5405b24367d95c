"""The figure as one shape, without the shadows and glows round it."""

import numpy as np

from depixel.arrays import components
from depixel.bitmap import Bitmap
from depixel.kinds import Mask
from depixel.options import Options
from depixel.scene import Scene, compose
from depixel.scene.cropping import crop
from depixel.scene.mesh import VOID, Mesh
from depixel.scene.welding import welded
from depixel.trace import trace_all

_BLACK = 48
"""No channel of a shadow is brighter than this."""


def silhouette(scene: Scene, options: Options) -> Mesh:
    drawn, shadows = scene.colours[:, 3] > 0, _shadows(scene)
    if shadows.any():
        # The edge between a figure and its shadow is jagged with junctions: trace it anew.
        ink = np.outer(drawn & ~shadows, [0, 0, 0, 255]).astype(np.uint8)
        bitmaps = [
            Bitmap(ink[cell.regions], "clear" if cell.border == "clear" else "extend")
            for cell in scene.labels
        ]
        origins = [cell.origin for cell in scene.labels]
        scene = crop(compose(list(trace_all(bitmaps, options)), origins, scene.page))
    return welded(scene, np.where(scene.colours[:, 3] > 0, 0, VOID))


def _shadows(scene: Scene) -> Mask:
    """The regions that are less than half as opaque as the body, or black and less opaque at all.

    The body is the most opaque quarter of the picture. What is faint but enclosed is glass.
    """
    alpha, count = scene.colours[:, 3], len(scene.colours)
    if not ((alpha > 0) & (alpha < 255)).any():
        return np.zeros(count, bool)
    pixels = sum(np.bincount(alpha[cell.regions].ravel(), minlength=256) for cell in scene.labels)
    fainter = np.cumsum(np.asarray(pixels)[1:])
    body = 1 + np.searchsorted(fainter, 0.75 * fainter[-1])
    black = scene.colours[:, :3].max(axis=1) <= _BLACK
    # The extra entry is for OUTSIDE.
    faint = np.append(alpha < body * np.where(black, 1, 0.5), True)
    a, b = scene.regions.reshape(-1, 2).T % (count + 1)
    both = faint[a] & faint[b]
    part = components(count + 1, a[both], b[both])
    shadows: Mask = np.isin(part[:-1], part[np.append(alpha == 0, True)]) & (alpha > 0)
    return shadows
