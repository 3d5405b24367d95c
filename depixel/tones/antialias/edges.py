"""Where each edge crosses the gates, from how much of each pixel its two inks cover."""

import numpy as np

from depixel.arrays import Floats, Indices, Mask
from depixel.tones.antialias.mixtures import WHOLE, Mixtures
from depixel.tones.antialias.pixel_list import DOWN, LEFT, RIGHT, UP, PixelList

# An edge between two inks is taken to be anti-aliased all along if this share of it is seen to be.
_SOFT_SHARE = 0.5
# The trust that an edge passes through the middle of an artist's evenly split pixel. Any other
# shade was only the palette's nearest, and obeying it makes an outline wobble.
_EVEN_SPLIT = 0.85
# A straight edge on the grid stays there through a pixel that would move it by less than this.
_SLIGHT = 0.25
# At ½, both gates of a pixel on a diagonal would name its centre, and leave the curve no direction.
_MOST_OFFSET = 0.46


def measured_edges(image: PixelList, labels: Indices, mixtures: Mixtures) -> tuple[Floats, Floats]:
    """A Bitmap's offsets and weights, each (pixels, 2), where a renderer made the mixtures."""
    offsets, soft = _crossings(image, labels, mixtures)
    # Two pure pixels put an anti-aliased edge exactly between them, but say nothing of a hard one.
    near, ahead = np.broadcast_arrays(labels[:, None], labels[image.around[:, [RIGHT, DOWN]]])
    crack = _cracks(image, labels)
    on_grid = _in_line(image, crack & ~soft) & (np.abs(offsets) < _SLIGHT)
    low, high = np.sort([near[crack], ahead[crack]], axis=0).astype(np.int64)
    pair = np.unique(low << 32 | high, return_inverse=True)[1]
    soft[crack] |= (np.bincount(pair, soft[crack]) >= _SOFT_SHARE * np.bincount(pair))[pair]
    offsets = offsets.clip(-_MOST_OFFSET, _MOST_OFFSET)
    return offsets * ~on_grid, (soft & ~on_grid).astype(np.float32)


def _in_line(image: PixelList, cracks: Mask) -> Mask:
    """The places that are next to two of these cracks, and in line with them."""
    axis, on, back = np.arange(2), image.around[:, [DOWN, RIGHT]], image.around[:, [UP, LEFT]]
    ahead, behind = cracks[on, axis], cracks[back, axis]
    return ahead & (behind | ahead[on, axis]) | behind & behind[back, axis]


def suggested_edges(image: PixelList, labels: Indices, mixtures: Mixtures) -> tuple[Floats, Floats]:
    """The same where an artist did."""
    offsets, soft = _crossings(image, labels, mixtures)
    even = mixtures.shares[:, 0] == WHOLE // 2
    by_even = even[:, None] | even[image.around[:, [RIGHT, DOWN]]]
    return offsets, (soft & by_even) * np.float32(_EVEN_SPLIT)


def _crossings(image: PixelList, labels: Indices, mixtures: Mixtures) -> tuple[Floats, Mask]:
    """The offsets, and which cracks have a mixed pixel.

    Measuring what each ink spills over the crack holds even where a pixel has a third ink.
    """
    ahead = image.around[:, [RIGHT, DOWN]]
    near, axis = crack = np.nonzero(_cracks(image, labels))
    far = ahead[crack]
    onward, backward = np.array([[RIGHT, DOWN], [LEFT, UP]])[:, axis]
    row = np.array([image.around[near, backward], near, far, image.around[far, onward]])
    first, second = (mixtures.share(row, labels[at]) / WHOLE for at in (near, far))
    forth = _spill(first, labels[row[3]] == labels[near])
    back = _spill(second[::-1], labels[row[0]] == labels[far])
    # An edge that runs nearly along the gate changes the shares slowly, over all four pixels.
    lead = first - second
    is_gradual = (lead[0] >= lead[1]) & (lead[2] >= lead[3])
    pace = np.where(is_gradual, np.clip(lead[1] - lead[2], 0.2, 1), 1)
    offsets, soft = np.zeros(ahead.shape, np.float32), np.zeros(ahead.shape, bool)
    offsets[crack] = np.clip((forth - back) / pace, -0.5, 0.5)
    soft[crack] = np.minimum(first[1], second[2]) < 0.99
    return offsets, soft


def _cracks(image: PixelList, labels: Indices) -> Mask:
    """A Bitmap has no place for cracks on its left and top borders, so all four go without."""
    ahead = image.around[:, [RIGHT, DOWN]]
    return (labels[:, None] != labels[ahead]) & (ahead != len(labels) - 1)


def _spill(shares: Floats, comes_back: Mask) -> Floats:
    """How far an ink reaches over a crack, from its shares in the two pixels before and after."""
    _, own, spilt, opposite = shares
    # Across a thin line the same ink comes in from both sides, and more from the purer one.
    part = (1.02 - opposite) / (2.04 - own - opposite)
    return spilt * np.where(comes_back, part, 1)
