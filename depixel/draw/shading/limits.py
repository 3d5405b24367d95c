"""How much is shaded. Noise would need so many groups that renderers take minutes over them.

What is over a limit stays flat, the smallest areas first.
"""

import numpy as np

from depixel.arrays import Indices, Mask
from depixel.scene import Scene

# A picture may have this many shaded areas, and one more for every so many pixels.
_AREAS, _PIXELS_AN_AREA = 150, 60
# A translucent area of many colours is copied for each band of alpha. These bound the copies in a
# picture, and the samples in one area's.
_COPIES, _COPIED_SAMPLES = 600, 5_000_000


def affordable_regions(scene: Scene, shaded: Mask) -> Mask:
    """Which of the `shaded` regions to shade."""
    areas = scene.areas
    pixels = np.concatenate([labels.regions.ravel() for labels in scene.labels])
    sizes = np.bincount(areas[pixels], minlength=len(areas))
    costs = np.bincount(areas[shaded], minlength=len(areas)).clip(max=1)
    return shaded & _largest(sizes, costs, _AREAS + len(pixels) // _PIXELS_AN_AREA)[areas]


def affordable_veils(samples: Indices, copies: Indices) -> Mask:
    """Which veils to draw, given each one's size and the copies that it needs."""
    fits: Mask = samples * copies <= _COPIED_SAMPLES
    return fits & _largest(samples, copies * fits, _COPIES)


def _largest(sizes: Indices, costs: Indices, budget: int) -> Mask:
    """The largest things whose costs are within a budget. Equals go together, to mirror."""
    rank = np.unique(-sizes, return_inverse=True)[1]
    within: Mask = np.cumsum(np.bincount(rank, costs))[rank] <= budget
    return within
