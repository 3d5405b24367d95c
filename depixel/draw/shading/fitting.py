"""A gradient and its spots are fitted to each patch, by least squares, all patches at once.

Nothing goes by the order of the pixels, and things that tie are treated alike. So the result
mirrors with its source, and a symmetric figure is shaded symmetrically.
"""

from dataclasses import dataclass, replace

import numpy as np

from depixel.arrays import Floats
from depixel.draw.shading.ovals import Ovals
from depixel.draw.shading.ramps import Painted, Ramps
from depixel.draw.shading.samples import Samples
from depixel.draw.shading.seeds import guessed_frames, new_spots
from depixel.draw.shading.spots import Overlay, Spots

STOPS = 5
"""A gradient has no more, but in an expanse."""

# A spot stays if it takes this much off the weighted error, and this much for each of its samples.
_PRICE, _TOLERANCE = 0.5, 0.06
# How often the error is blurred in each round of new spots.
_ROUNDS = 3, 1, 0, 0, 0


@dataclass(frozen=True)
class Fit:
    samples: Samples
    ramps: Ramps
    spots: Spots
    colours: Floats
    """What they paint at the samples."""


def first_ramps(samples: Samples, stops: int) -> Ramps:
    """For each patch, the best of the guesses after a few steps."""
    centres = samples.picked(np.flatnonzero(~samples.is_corner))
    frames, count = guessed_frames(centres), len(samples.starts) - 1
    tries = Samples.followed_by(
        *(replace(centres, patches=centres.patches + k * count) for k in range(len(frames)))
    )
    is_linear = np.arange(len(frames) * count) < count
    evenly = np.linspace(np.zeros(len(is_linear)), 1, stops)
    ramps = Ramps(Ovals.followed_by(*frames), is_linear, evenly, np.zeros(evenly.shape, np.uint32))
    heights = Painted(ramps, tries).heights
    low, high = (end.reduceat(heights, tries.starts[:-1]) for end in (np.minimum, np.maximum))
    ramps = replace(ramps, offsets=low + (high - low + 2e-3) * evenly - 1e-3)
    painted = Painted(Painted(ramps, tries).recoloured(), tries)
    for _ in range(2):
        painted = painted.moved(tries.wanted, tries.weights)
    # A linear gradient is simpler to edit, so it wins a close race.
    errors = painted.errors(tries.wanted, tries.weights)
    errors = np.where(is_linear, errors, 1.1 * errors + 0.02).round(5)
    best = errors.reshape(-1, count).argmin(axis=0)
    painted = Painted(painted.ramps.picked(best * count + np.arange(count)), samples)
    goal = samples.wanted, samples.weights
    for _ in range(2):
        painted = painted.bettered(painted.recoloured(), *goal).moved(*goal).moved(*goal)
    return painted.ramps


def fitted(samples: Samples, ramps: Ramps, spots: Spots) -> Fit:
    """Starting from these, each round adds spots, moves everything, and drops what does not pay."""
    base = Painted(ramps, samples)
    overlay = Overlay(spots, samples, base.colours)
    for blurs in _ROUNDS:
        spots = overlay.spots.followed_by(new_spots(samples, overlay.colours, blurs))
        if not len(spots.inks):
            continue
        overlay = Overlay(Overlay(spots, samples, base.colours).recoloured(), samples, base.colours)
        for _ in range(2):
            overlay = Overlay(overlay.moved(), samples, base.colours)
        # The ramps move to mend what shows of them. Those with no spots are finished.
        through = overlay.through + 1e-6
        weights = samples.weights * through**2 * np.isin(samples.patches, spots.patches)
        base = base.moved(base.colours + (samples.wanted - overlay.colours) / through, weights)
        overlay.lay_over(base.colours)
        pays = overlay.worth(_TOLERANCE) > _PRICE
        overlay = Overlay(overlay.spots.picked(np.flatnonzero(pays)), samples, base.colours)
    for pace in (0.8, 0.5) if len(overlay.spots.inks) else ():
        overlay = Overlay(overlay.moved(pace), samples, base.colours)
    return Fit(samples, base.ramps, overlay.spots, overlay.colours)
