"""The paper's step 6: a point's colour is a Gaussian mean of the pixels that it can see."""

import numpy as np

from depixel.arrays import HEADINGS, Floats, Indices, Points, dot

_WINDOW = sorted((complex(x, y) for x in range(-2, 3) for y in range(-2, 3)), key=abs)
"""The steps from a pixel to those that may colour it. The paper's Gaussians end at 2σ."""

# Cutting a Gaussian off there leaves ripples. Lowered so that it ends at this radius instead, it
# has no step and the same spread.
_TAPER = 2.4


def gaussian_means(flat: Floats, links: Indices, pixels: Indices, offsets: Points) -> Floats:
    """The colours (channel, point) at these offsets from the centres of these pixels."""
    own = np.arange(links.shape[1])
    # A pixel sees another if links lead there with no step back. -1 is none, and leads nowhere.
    onward = np.pad(np.where(links == own, -1, links), [(0, 0), (0, 1)], constant_values=-1)
    seen = {0j: pixels}
    for goal in _WINDOW[1:]:
        (ways,) = np.nonzero(dot(HEADINGS, np.array(goal)) > 0)
        seen[goal] = np.max([onward[way, seen[goal - HEADINGS[way]]] for way in ways], axis=0)
    colours, total = np.zeros((len(flat), len(pixels))), np.zeros(len(pixels))
    for goal, there in seen.items():
        bell = np.exp(-(np.abs(goal - offsets) ** 2) / 2) - np.exp(-(_TAPER**2) / 2)
        weights = bell.clip(0) * (there >= 0)
        colours += flat.take(there, axis=1) * weights
        total += weights
    return colours / total
