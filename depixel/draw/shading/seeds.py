"""Where a fit starts: the first guesses at each ramp, and the new spots of each round."""

import numpy as np

from depixel.arrays import LUMA, Array, Floats, Mask, Points, components, sums
from depixel.draw.shading.ovals import Ovals, products
from depixel.draw.shading.samples import Samples
from depixel.draw.shading.spots import Spots

# The weighted square of the error, over which a pixel may start a spot, and the sum that it takes.
_NOTICED, _ENOUGH = 0.03, 0.1
# A new spot's radius, in standard deviations of its hill.
_SPREAD = 3.5


def guessed_frames(samples: Samples) -> list[Ovals]:
    """For each patch, the frame of a linear ramp, and of radial ones round its lightest and its
    darkest."""
    patch = samples.patches

    def means(values: Array, weights: Floats = samples.weights) -> Array:
        return samples.totals(values * weights) / samples.totals(weights)

    # A sample's tone is its place along the line on which its patch's colours mainly lie.
    colours = samples.wanted - means(samples.wanted)[:, patch]
    axes = np.linalg.eigh(means(colours * colours[:, None]).T)[1][..., -1].T
    axes *= np.where(np.append(LUMA, 70)[: len(axes)] @ axes < 0, -1, 1)
    tones = (colours * axes[:, patch]).sum(axis=0)

    middles = means(samples.places)
    sizes = np.sqrt(means(np.abs(samples.places - middles[patch]) ** 2) + 0.5)
    z = (samples.places - middles[patch]) / sizes[patch]
    # A quadratic fit leaves out the grain. A linear ramp runs the way that it mainly slopes.
    terms = np.array([z.real**0, z.real, z.imag, np.abs(z) ** 2, (z * z).real, (z * z).imag])
    matrices = products(terms, terms[0], samples.starts) + 0.01 * np.eye(len(terms))
    _, x, y, bowl, a, b = np.linalg.solve(matrices, samples.totals(terms * tones).T[..., None]).T[0]
    slopes = (x + 1j * y)[patch] + 2 * bowl[patch] * z + 2 * (a + 1j * b)[patch] * z.conj()
    headings: Points = np.exp(-0.5j * np.angle(means(slopes**2).round(6)))
    frames = [Ovals(middles, headings * (0.5 / sizes), 0 * headings)]
    for sign in 1, -1:
        nearness = (sign * tones).clip(0) ** 3 + 1e-6
        centres = means(samples.places, nearness)
        z = samples.places - centres[patch]
        squares = means(np.abs(z) ** 2, nearness) + 0.5
        core = Ovals.spread_like(centres, squares, means(0.6 * z * z, nearness))
        frames.append(core.grown(3 * sizes / np.sqrt(squares)))
    return frames


def new_spots(samples: Samples, colours: Floats, blurs: int) -> Spots:
    """A spot with no opacity yet on each hill of the error, the greatest first. Blurring the error
    some times finds the broad hills."""
    centres, around = samples.centres, samples.grid.around
    own = samples.weights * ~samples.is_corner
    weights = np.add.reduceat(own, centres)
    misses = np.add.reduceat((samples.wanted - colours) * own, centres, axis=1) / np.sqrt(weights)
    for _ in range(blurs):
        misses = (misses.take(around, axis=1).sum(axis=1) + 2 * misses) / 10
    heights = (misses**2).sum(axis=0).round(6)

    # Each pixel is followed uphill, among those that are wrong in the same way.
    (high,) = np.nonzero(heights > _NOTICED)
    beside = around.take(high, axis=1)
    agreement = np.einsum("cnp,cp->np", misses.take(beside, axis=1), misses.take(high, axis=1))
    rises = heights[beside] * (agreement > 0.5 * np.sqrt(heights[beside] * heights[high]))
    way, pixel = np.nonzero(rises >= np.maximum(rises.max(axis=0), heights[high]))
    hill = components(len(heights), high[pixel], beside[way, pixel])
    masses = (heights - _NOTICED).clip(0)
    sizes, peaks = np.bincount(hill, masses).round(5), np.zeros(hill.max() + 1)
    np.maximum.at(peaks, hill, heights)
    # Of two hills on one ridge only the greater gets a spot now, since that may grow over both.
    way, pixel = np.nonzero(rises > 0.5 * peaks[hill[high]])
    one, other = hill[high[pixel]], hill[beside[way, pixel]]
    chosen: Mask = sizes > _ENOUGH
    chosen[one[sizes[one] < sizes[other]]] = False

    pixel = high[chosen[hill[high]]]
    _, first, spot = np.unique(hill[pixel], return_index=True, return_inverse=True)
    places, shares, count = samples.places[centres[pixel]], np.sqrt(masses[pixel]), len(first)
    shares /= np.bincount(spot, shares)[spot]
    middles = sums(spot, shares * places, count)
    z = places - middles[spot]
    squares = np.bincount(spot, shares * np.abs(z) ** 2) + 0.35
    ovals = Ovals.spread_like(middles, squares, sums(spot, shares * z * z, count)).grown(_SPREAD)
    sample = centres[pixel[first]]
    spots = Spots(ovals, samples.patches[sample], np.zeros(count, np.uint32), np.zeros(count))
    return spots.picked(np.argsort(-sizes[chosen], kind="stable"))
