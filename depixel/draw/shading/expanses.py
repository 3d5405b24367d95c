"""A patch as large as a sky is fitted by itself: at a smaller scale, and with more stops."""

from dataclasses import replace

import numpy as np

from depixel.draw.shading.fitting import STOPS, first_ramps
from depixel.draw.shading.ramps import Painted, Ramps
from depixel.draw.shading.samples import Samples

EXPANSE = 1200
"""The least number of pixels in such a patch, which is also enough samples for a gradient."""

# The scale is halved only if no sample's weighted square error comes to more than this.
_BLUR = 0.15
# More stops must take this much off the mean weighted error, and leave at most this share of it.
# Those that leave more would only draw stripes or rings across a texture.
_GAIN, _LEFT = 0.01, 0.5
_MORE_STOPS = 9, 17


def coarsened(samples: Samples) -> tuple[Samples, int]:
    """One patch at the smallest scale that loses no detail, and how many times smaller that is."""
    scale = 1
    while len(samples.centres) > 2 * EXPANSE:
        halved = replace(samples, places=samples.places / 2)
        halved = halved.picked(np.argsort(halved.keys, kind="stable"))
        firsts, weights = halved.centres, halved.weights
        counts, totals = np.diff(firsts, append=len(weights)), np.add.reduceat(weights, firsts)
        wanted = np.add.reduceat(halved.wanted * weights, firsts, axis=1) / totals
        errors = ((halved.wanted - wanted.repeat(counts, axis=1)) ** 2).sum(axis=0)
        if (errors * weights.clip(max=np.median(weights))).max() > _BLUR:
            break
        places = np.add.reduceat(halved.places * (weights / totals.repeat(counts)), firsts)
        merged = replace(halved.picked(firsts), places=places, wanted=wanted)
        samples, scale = replace(merged, weights=totals / counts, is_corner=firsts < 0), 2 * scale
    return samples, scale


def long_ramp(samples: Samples) -> Ramps:
    """One patch's gradient, with as many stops as pay."""
    few = _at_most(EXPANSE, samples)

    def error(stops: int) -> float:
        painted = Painted(first_ramps(few, stops), few)
        return float(painted.errors(few.wanted, few.weights)[0]) / len(few.weights)

    best, least = STOPS, error(STOPS)
    for stops in _MORE_STOPS:
        if least > _GAIN and (left := error(stops)) < min(least - _GAIN, _LEFT * least):
            best, least = stops, left
    return first_ramps(_at_most(10 * EXPANSE, samples), best)


def _at_most(count: int, samples: Samples) -> Samples:
    """The samples, or the centres of this many of their pixels."""
    if len(samples.centres) <= count:
        return samples
    # Steps of the golden ratio fall in with no row's length.
    shares = np.arange(count) * 0.618034 % 1
    return samples.picked(np.unique(samples.centres[(shares * len(samples.centres)).astype(int)]))
