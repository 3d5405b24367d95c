"""Regions are gathered into patches, each of which becomes one shape with a gradient.

A patch is an area of soft edges. But one paint cannot hold a sharp edge, so an area with such an
edge inside is cut in two, where that parts the least of its soft ones.
"""

import heapq
from collections import defaultdict

import numpy as np

from depixel.arrays import Floats, Indices, Mask, components, owners, premultiplied
from depixel.scene import Scene

# Only texture has more regions than this in a patch. Cuts do not show there, while each spot of a
# vast patch would take a renderer through the whole of its clip.
_MOST_REGIONS = 1000
# A sharp edge of this many levels is no trace of dithering, however small its regions are.
_PLAIN = 80


def patches(scene: Scene, soft: Mask, sharpness: Floats) -> Indices:
    """Each region's patch. Opaque and translucent regions never share one.

    `sharpness` is how much each region's sharp edges matter, where 1 is usual.
    """
    sides, count = scene.regions.reshape(-1, 2), len(scene.colours)
    is_opaque = scene.colours[:, 3] == 255
    inner = (sides >= 0).all(axis=1) & (is_opaque[sides[:, 0]] == is_opaque[sides[:, 1]])
    area = components(count, *sides[inner & soft].T)
    inner &= area[sides[:, 0]] == area[sides[:, 1]]
    is_cut = np.bincount(area) > _MOST_REGIONS
    is_cut[area[sides[inner & ~soft, 0]]] = True
    in_doubt = inner & is_cut[area[sides[:, 0]]]
    a, b = sides[in_doubt].T
    colours = premultiplied(scene.colours)
    steps = np.abs(colours[a] - colours[b]).max(axis=1)
    matters = np.maximum(np.minimum(sharpness[a], sharpness[b]), steps >= _PLAIN)
    # Close shades are joined first, so that a cut falls where the picture has a step anyway.
    apart = (5 + steps / 8) * matters
    pulls = np.where(soft[in_doubt], 1 + 8 / (8 + steps), -apart)
    lengths = np.bincount(owners(scene.span_starts), np.abs(scene.spans[:, 2] - scene.spans[:, 0]))
    joined = np.vstack([sides[inner & ~in_doubt], _contracted(a, b, pulls * lengths[in_doubt])])
    return components(count, *joined.T)


def _contracted(a: Indices, b: Indices, pulls: Floats) -> Indices:
    """(pairs, 2): the regions that greedy edge contraction joins. Groups join, the strongest pull
    first, for as long as the pulls between two of them add up to more than nothing."""
    between: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    # Whole numbers add up alike in any order, so a mirrored picture is cut in the same places.
    for one, other, pull in np.column_stack([a, b, np.rint(1000 * pulls)]).astype(int).tolist():
        between[one][other] += pull
        between[other][one] += pull
    queue = [(-p, a, b) for a, own in between.items() for b, p in own.items() if a < b and p > 0]
    heapq.heapify(queue)
    sizes, pairs = dict.fromkeys(between, 1), []
    while queue:
        pull, kept, gone = heapq.heappop(queue)
        if between[kept].get(gone) != -pull or sizes[kept] + sizes[gone] > _MOST_REGIONS:
            continue
        if len(between[kept]) < len(between[gone]):
            kept, gone = gone, kept
        pairs.append((kept, gone))
        sizes[kept] += sizes[gone]
        for other, more in between.pop(gone).items():
            del between[other][gone]
            if other != kept:
                between[other][kept] = between[kept][other] = total = between[kept][other] + more
                if total > 0:
                    heapq.heappush(queue, (-total, kept, other))
    return np.array(pairs, int).reshape(-1, 2)
