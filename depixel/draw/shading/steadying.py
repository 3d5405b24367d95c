"""A frame's shading starts from the frame before, and keeps to it where the pixels stand still.

One gradient spans a whole patch, so fitted afresh it would change everywhere when anything moves.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from depixel.arrays import greatest_of_each, owners, ranges, starts_of
from depixel.draw.shading.fitting import Fit
from depixel.draw.shading.ramps import Ramps
from depixel.draw.shading.samples import Samples
from depixel.draw.shading.spots import Spots

# A sample that stands still counts for this many others.
_HOLD = 30
# A patch carries on from an earlier one if this share of it, or this many samples, stand still.
_SHARE, _COUNT = 0.2, 60


class Before:
    """What was painted in the frame before."""

    def __init__(self, fits: Sequence[Fit]) -> None:
        firsts = starts_of(np.array([len(fit.ramps.is_linear) for fit in fits]))
        samples, spots = [], []
        for fit, first in zip(fits, firsts, strict=False):
            # Frames differ in whether they have alpha.
            shown = np.vstack([fit.colours, np.full(fit.colours.shape[1], 255)])[:4]
            samples.append(replace(fit.samples, patches=fit.samples.patches + first, wanted=shown))
            spots.append(replace(fit.spots, patches=fit.spots.patches + first))
        self._samples, self._spots = Samples.followed_by(*samples), Spots.followed_by(*spots)
        self._samples = self._samples.picked(np.argsort(self._samples.places))
        self._spots = self._spots.picked(np.argsort(self._spots.patches, kind="stable"))
        self._ramps = Ramps.followed_by(*(fit.ramps for fit in fits))

    def carried_on(self, samples: Samples, ramps: Ramps) -> tuple[Samples, Ramps, Spots]:
        """What to fit and where to start, given the ramps that would be right for a still."""
        found = np.searchsorted(self._samples.places, samples.places)
        then = self._samples.picked(found.clip(max=len(self._samples.places) - 1))
        same = (then.places == samples.places) & (then.inks == samples.inks)
        # The pixels beside a change must be free to lead up to it.
        grid, count = samples.grid, len(ramps.is_linear)
        stays = same[samples.centres]
        stays &= stays[grid.around].all(axis=0)
        still = same & stays[owners(np.append(samples.centres, len(same)))]

        pairs, sizes = np.unique((samples.patches << 32 | then.patches)[still], return_counts=True)
        enough = sizes >= np.minimum(_SHARE * np.diff(samples.starts)[pairs >> 32], _COUNT)
        pairs = pairs[enough][greatest_of_each(pairs[enough] >> 32, sizes[enough])]
        heir, earlier = pairs >> 32, np.full(count, -1)
        earlier[heir] = pairs & 0xFFFFFFFF
        still &= earlier[samples.patches] >= 0
        first, last = np.searchsorted(self._spots.patches, [earlier[heir], earlier[heir] + 1])
        spots = self._spots.picked(ranges(first, last - first))
        return (
            replace(
                samples,
                wanted=np.where(still, then.wanted[: len(samples.wanted)], samples.wanted),
                weights=np.where(still, _HOLD, 1) * samples.weights,
            ),
            self._ramps.picked(earlier).where(earlier >= 0, ramps),
            replace(spots, patches=heir.repeat(last - first)),
        )
