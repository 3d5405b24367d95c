"""A renderer's anti-aliasing: which inks the picture has, and how each pixel mixes them.

Flat areas give the first inks. Every other pixel is explained as a mixture of the inks near it.
Where that fails an ink is missing, such as a thin outline's, and the worst pixel supplies it.
Colour distances are in premultiplied RGBA, from 0 to 255. docs/antialiasing.md has the method.
"""

import numpy as np

from depixel.arrays import Floats, Indices, Mask, chunks, components, greatest_of_each
from depixel.tones.antialias.areas import flat_inks, flat_pixels, shadows
from depixel.tones.antialias.inks import line_inks, unthinned
from depixel.tones.antialias.mixtures import (
    NONE,
    WHOLE,
    Mixtures,
    best_mixtures,
    main_inks,
)
from depixel.tones.antialias.pixel_list import CENTRE, CORNERS, SIDES, PixelList

# The error that a mixture may have. It grows each round, so exact explanations come first.
_TOLERANCE, _LOOSENING, _ROUNDS = 4.5, 1.25, 8
# An ink of this few pixels is dropped if that leaves no more than this error.
_SPECK, _SPECK_ERROR = 4, 16
# A pixel that still has this error in the end keeps its own colour.
_HOPELESS = 60
# How many inks a pixel chooses from, and the error that it is worth to do without an ink that is:
# beside it, newly offered, at its corner, two pixels away, or only its own.
_CHOICES = 5
_PRICES = np.array([0.2, 0.8, 0.8, 1.6, 2, np.inf])
# How much of a pixel an ink may cover if it shows only at its corner, and if only further off.
_AT_CORNER, _TAIL = 0.5, 0.25
# Around an edge an ink's share does not stay between these.
_LEVEL = 0.2, 0.85
# The most error with which a new ink is taken for a thinned form of another.
_THINNED_ERROR = 4
# From this alpha up, a new ink is an opaque one that fills no pixel.
_NEARLY_OPAQUE = 130
# A colour that recurs is more likely pure; this is the power of its count.
_RECURRENCE = 0.4


class Unmixing:
    """The work in progress. `labels` has the ink that each pixel becomes, or NONE as yet."""

    def __init__(self, image: PixelList, hard_silhouette: bool) -> None:
        self.image = image
        self.flat = flat_pixels(image)
        kept = shadows(image, self.flat, hard_silhouette)
        self.fixed = self.flat | kept
        self.labels = np.where(kept, image.colours, NONE)
        self.labels[self.flat] = flat_inks(image, self.flat)
        self.mixtures = Mixtures.pure(self.labels)
        self.errors = np.zeros(len(kept))
        self.no_edge, self.purified = np.zeros((2, len(kept)), bool)
        self.tolerance = _TOLERANCE

    def solve(self) -> None:
        image, labels = self.image, self.labels
        # Along a straight edge one mixture repeats itself, so only the ends of a run count.
        alike = (image.colours[image.around[:, SIDES]] == image.colours[:, None]).sum(axis=1)
        recurrence = np.maximum(np.bincount(image.colours, alike != 2), 1) ** _RECURRENCE
        self._settle(np.flatnonzero(~self.fixed))
        for _ in range(_ROUNDS):
            unexplained = np.flatnonzero(labels == NONE)
            if not len(unexplained):
                break
            self._settle(image.grown(unexplained), self._offers(unexplained, recurrence))
            self._settle(image.grown(image.grown(self._purify())))
            self.tolerance *= _LOOSENING
        self.tolerance = max(self.tolerance, _SPECK_ERROR)
        self._settle(np.flatnonzero(~self.fixed))
        self._drop_specks()
        rest = np.flatnonzero(labels == NONE)
        hopeless = rest[(self.errors[rest] > _HOPELESS) | self.no_edge[rest]]
        self.mixtures.put(hopeless, Mixtures.pure(image.colours[hopeless]))
        labels[rest] = main_inks(image, self.mixtures, rest)

    def _settle(self, pixels: Indices, offers: Indices | None = None) -> None:
        """Explain these pixels anew, and then those near any whose label has changed."""
        image, labels, mixtures = self.image, self.labels, self.mixtures
        touched = np.zeros(len(labels), bool)
        for offered in offers, None, None:
            pixels = pixels[~self.fixed[pixels]]
            if not len(pixels):
                break
            for part in chunks(len(pixels)):
                at = pixels[part]
                choices = self._choices(at, offered)
                found, self.errors[at] = best_mixtures(image.values, image.colours[at], *choices)
                mixtures.put(at, found)
            near = image.grown(pixels)
            near = near[~self.fixed[near]]
            touched[near] = True
            new = main_inks(image, mixtures, near)
            new[self.errors[near] > self.tolerance] = NONE
            pixels = image.grown(image.grown(near[new != labels[near]]))
            labels[near] = new
        at = np.flatnonzero(touched)
        self.no_edge[at] = self._is_no_edge(at)
        labels[at[self.no_edge[at]]] = NONE

    def _drop_specks(self) -> None:
        """Do without inks that few pixels have, where the others explain those nearly as well."""
        labels, image = self.labels, self.image
        rare = np.bincount(labels[labels != NONE], minlength=len(image.values)) <= _SPECK
        specks = np.flatnonzero((labels != NONE) & rare[labels] & ~self.fixed)
        before = labels[specks]
        labels[specks] = NONE
        found, errors = best_mixtures(
            image.values, image.colours[specks], *self._choices(specks, None)
        )
        self.mixtures.put(specks, found)
        needed = (errors > _SPECK_ERROR) | self._is_no_edge(specks)
        labels[specks[needed]] = before[needed]
        self._settle(image.grown(image.grown(specks)))

    def _is_no_edge(self, pixels: Indices) -> Mask:
        """Whether no crisp edge could give a pixel its mixture, however well the colour fits.

        Grey is half black and half white, but not where there is no black, or all around is grey.
        """
        inks, shares = self.mixtures.inks[pixels], self.mixtures.shares[pixels] / WHOLE
        around = self.image.around[pixels].T[..., None]
        shows = self.labels[around] == inks
        room = np.select(
            [shows[[CENTRE, *SIDES]].any(axis=0), shows.any(axis=0)], [1, _AT_CORNER], _TAIL
        )
        window = self.mixtures.share(around, inks) / WHOLE
        least, most = window[[CENTRE, *SIDES]].min(axis=0), window.max(axis=0)
        is_level = (least > _LEVEL[0]) & (most < _LEVEL[1])
        return ((shares > room) | is_level).any(axis=1)

    def _choices(self, pixels: Indices, offers: Indices | None) -> tuple[Indices, Floats]:
        """The cheapest few inks for each pixel, and their prices."""
        labels, window = self.labels, self.image.around[pixels]
        groups = [
            labels[window[:, SIDES]],
            np.full((len(pixels), 1), NONE) if offers is None else offers[pixels, None],
            labels[window[:, CORNERS]],
            labels[self.image.second_ring(pixels)],
            labels[pixels, None],
        ]
        seen = np.hstack(groups)
        # The group is in a key's upper half, and the ink in its lower.
        keys = np.arange(len(groups)).repeat([group.shape[1] for group in groups]) << 32 | seen
        no_key = len(groups) << 32 | 0xFFFFFFFF
        keys[seen == NONE] = no_key
        best = np.empty((len(pixels), _CHOICES), np.int64)
        for column in best.T:
            keys.min(axis=1, out=column)
            keys[seen == column.astype(np.int32)[:, None]] = no_key
        return best.astype(np.int32), _PRICES[best >> 32]

    def _offers(self, unexplained: Indices, recurrence: Floats) -> Indices:
        """A new ink for each patch of unexplained pixels, offered to them and their neighbours.

        The pixel that is furthest from the known inks has most of the missing one.
        """
        around, colours = self.image.around[unexplained], self.image.colours[unexplained]
        member, place = np.nonzero(self.labels[around] == NONE)
        patch = components(len(around), member, np.searchsorted(unexplained, around[member, place]))
        errors = np.nan_to_num(self.errors[unexplained], posinf=0)
        sides = self._choices(unexplained, None)[0][:, :2]
        worst = greatest_of_each(patch, (errors + 1) * recurrence[colours], colours, *sides.T[::-1])
        inks, sides, values = colours[worst], sides[worst], self.image.values
        purer = line_inks(values[inks], values[sides], values[colours], patch)
        purer = np.where((sides != NONE).all(axis=1, keepdims=True), purer, values[inks])
        differs = (np.abs(purer - values[inks]).max(axis=1) > 3) | (values[inks, 3] < 255)
        purer *= np.where(purer[:, 3:] >= _NEARLY_OPAQUE, 255 / purer[:, 3:].clip(1), 1)
        self.image, inks[differs] = self.image.with_colours(purer[differs])
        offers = np.full(len(self.labels), NONE)
        np.maximum.at(offers, around, inks[patch, None])
        return offers

    def _purify(self) -> Indices:
        """Replace each new ink that is only a common one, thinned by an ink that it touches.

        Otherwise an outline would change colour wherever no pixel of it is pure. Returns the
        pixels that changed.
        """
        labels, values = self.labels, self.image.values
        count = len(values)
        is_new = np.bincount(labels[self.fixed], minlength=count) == 0
        pixels = np.flatnonzero((labels != NONE) & is_new[labels])
        # If nearly all of an ink's pixels were purified before and called for it again, it is real.
        again = np.bincount(labels[pixels], self.purified[pixels] - 0.9, count) > 0
        pixels = pixels[~again[labels[pixels]]]
        own, beside = labels[pixels, None].astype(np.int64), labels[self.image.around[pixels]]
        ink, thinner = np.divmod(np.unique((own * count + beside)[beside != NONE]), count)
        uses = np.bincount(labels[labels != NONE], minlength=count)
        purer = unthinned(values, uses, ink, thinner, min(self.tolerance / 2, _THINNED_ERROR))
        changed: Indices = pixels[purer[labels[pixels]] != labels[pixels]]
        labels[changed] = purer[labels[changed]]
        self.purified[changed] = True
        return changed
