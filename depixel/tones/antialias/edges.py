"""Where each edge crosses the gates, from how much of each pixel its two inks cover."""

import numpy as np

from depixel.kinds import Floats, Indices
from depixel.tones.antialias.canvas import DOWN, LEFT, RIGHT, UP, Canvas
from depixel.tones.antialias.mixtures import WHOLE, Mixtures

# An edge between two inks is taken to be anti-aliased all along if this share of it is seen to be.
_SOFT_SHARE = 0.5


def place_edges(canvas: Canvas, labels: Indices, mixtures: Mixtures) -> tuple[Floats, Floats]:
    """A Bitmap's offsets and weights, each (pixels, 2)."""
    ahead = canvas.around[:, [RIGHT, DOWN]]
    near, axis = np.nonzero(labels[:, None] != labels[ahead])
    far = ahead[near, axis]
    forth = _spill(canvas, labels, mixtures, near, np.array([RIGHT, DOWN])[axis])
    back = _spill(canvas, labels, mixtures, far, np.array([LEFT, UP])[axis])

    # Two pure pixels put an anti-aliased edge exactly between them, but say nothing of a hard one.
    soft = np.minimum(*(mixtures.share(at, labels[at]) for at in (near, far))) < 0.99 * WHOLE
    low, high = np.sort([labels[near], labels[far]], axis=0).astype(np.int64)
    pair = np.unique(low << 32 | high, return_inverse=True)[1]
    is_soft_pair = np.bincount(pair, soft) >= _SOFT_SHARE * np.bincount(pair)

    offsets, weights = np.zeros((2, len(labels), 2), np.float32)
    offsets[near, axis] = np.clip(forth - back, -0.5, 0.5)
    weights[near, axis] = soft | is_soft_pair[pair]
    return offsets, weights


def _spill(
    canvas: Canvas, labels: Indices, mixtures: Mixtures, pixels: Indices, way: Indices
) -> Floats:
    """How far each pixel's ink reaches into the next pixel on its way."""
    ink, into = labels[pixels], canvas.around[pixels, way]
    beyond = canvas.around[into, way]
    own, spilt, opposite = (mixtures.share(at, ink) / WHOLE for at in (pixels, into, beyond))
    # Across a thin line the same ink comes in from both sides, and more from the purer one.
    part = (1.02 - opposite) / (2.04 - own - opposite)
    reach: Floats = spilt * np.where(labels[beyond] == ink, part, 1)
    return reach
