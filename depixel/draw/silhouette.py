"""The figure as one shape, without the shadows and glows round it."""

import numpy as np

from depixel.arrays import Mask, components
from depixel.bitmap import Bitmap
from depixel.draw.mesh import VOID, Mesh
from depixel.draw.welding import welded
from depixel.options import Options
from depixel.scene import Scene, compose
from depixel.scene.cropping import crop
from depixel.trace import trace_all

_BLACK = 48
"""No channel of a shadow is brighter than this."""

_SPECK = 4
"""In pixels."""


def silhouette(scene: Scene, options: Options) -> Mesh:
    drawn, shadows = scene.colours[:, 3] > 0, shadows_of(scene)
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


def shadows_of(scene: Scene) -> Mask:
    """The faint regions that are not enclosed, as glass is.

    Faint is less than half as opaque as the body, the most opaque quarter of the picture. Beside a
    figure in colour it is also black that is less opaque at all, and specks in the midst of that.
    """
    alpha, count = scene.colours[:, 3], len(scene.colours)
    if not ((alpha > 0) & (alpha < 255)).any():
        return np.zeros(count, bool)
    pixels = np.concatenate([cell.regions.ravel() for cell in scene.labels])
    sizes = np.bincount(pixels, minlength=count)
    fainter = np.cumsum(np.bincount(alpha, sizes)[1:])
    body = 1 + np.searchsorted(fainter, 0.75 * fainter[-1])
    black = scene.colours[:, :3].max(axis=1) <= _BLACK
    black &= sizes[(alpha >= body) & ~black].sum() > sizes[alpha >= body].sum() / 4
    # The extra entry is for OUTSIDE.
    faint = np.append(alpha < body * np.where(black, 1, 0.5), True)
    clear = np.append(alpha == 0, True)
    sides = scene.regions % (count + 1)
    across = sides.reshape(-1, 2)[:, ::-1].ravel()
    amid = np.bincount(sides, (clear | ~faint)[across], count + 1) == 0
    faint[:-1] |= amid[:-1] & black & (sizes <= _SPECK)
    both = faint[sides] & faint[across]
    part = components(count + 1, sides[both], across[both])
    return (np.isin(part, part[clear]) & ~clear)[:-1]
