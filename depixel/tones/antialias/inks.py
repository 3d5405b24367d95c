"""The true colour of a line that is too thin to fill a pixel."""

import numpy as np

from depixel.arrays import Floats, Indices, greatest_of_each
from depixel.tones.antialias.pixel_list import CLEAR

# A pixel of a line has this share of its worst pixel's colour, and lies this near their plane.
_ON_LINE, _IN_PLANE = 0.4, 1.5
# The worst pixel is this far from any mixture of the two sides, and has at most this much of each.
_HEIGHT, _IMPURITY = 30, 0.45
# An ink may be a thinned form of one of the commonest few, if it has this share of it.
_COMMON_INKS, _THINNED = 48, 0.45


def line_inks(worst: Floats, sides: Floats, colours: Floats, patch: Indices) -> Floats:
    """The colour of each patch's line, from its worst pixel and the two inks that it separates.

          K           The line's pixels (.) lie in the triangle of its ink K and the sides A and B.
        . W .         The worst pixel W is short of K, so the triangle is raised until it holds
      .   .   .       them all.
    A           B

    `worst` is (patches, 4) and `sides` (patches, 2, 4). `colours` and `patch` are for each pixel.
    """
    arms = sides - worst[:, None]
    gram = np.einsum("nic,njc->nij", arms, arms)
    is_triangle = np.linalg.det(gram) > _HEIGHT**2 * (np.diff(sides, axis=1) ** 2).sum((1, 2)) + 1
    gram[~is_triangle] = np.eye(2)
    goal = colours - worst[patch]
    shares = np.einsum("nij,njc,nc->ni", np.linalg.inv(gram)[patch], arms[patch], goal)
    off_plane = np.linalg.norm(goal - np.einsum("ni,nic->nc", shares, arms[patch]), axis=1)
    own = 1 - shares.sum(axis=1)
    counts = is_triangle[patch] & (own > _ON_LINE) & (off_plane < _IN_PLANE)
    # A negative share of a side means that the worst pixel has that much of it.
    needed = -shares[counts] / own[counts, None]
    impurity = np.zeros((len(worst), 2))
    np.maximum.at(impurity, patch[counts], needed * (needed < _IMPURITY))
    push = np.einsum("ni,nic->nc", impurity, arms) / (1 - impurity.sum(axis=1, keepdims=True))
    return worst - push


def unthinned(
    values: Floats, uses: Indices, ink: Indices, thinner: Indices, tolerance: float
) -> Indices:
    """For each colour, the common ink of which it is a thinned form, or else itself.

    Each `ink` touches its `thinner`, and `uses` counts the pixels of every ink.
    """
    common = np.argsort(-uses, kind="stable")[: min(_COMMON_INKS, np.count_nonzero(uses))]
    goal, way = (values[ink] - values[thinner])[:, None], values[common] - values[thinner, None]
    share = (goal * way).sum(axis=2) / ((way * way).sum(axis=2) + 1e-9)
    share = share.clip(np.where(thinner == CLEAR, 0.1, _THINNED)[:, None], 1)
    # Adding the share prefers the strongest of several inks that would do.
    errors = np.linalg.norm(share[..., None] * way - goal, axis=2) + share - 1
    errors[(share > 0.97) & (uses[common] <= uses[ink, None])] = np.inf
    errors[ink[:, None] == common] = np.inf
    least = errors.min(axis=1)
    best = greatest_of_each(ink, -least, -thinner)
    best = best[least[best] < tolerance]
    purer = np.arange(len(values))
    purer[ink[best]] = common[errors[best].argmin(axis=1)]
    return purer
