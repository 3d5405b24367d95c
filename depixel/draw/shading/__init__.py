"""Smooth shading: a shaded area is one shape with a gradient, and a few soft spots on it.

pixels     the shaded pixels, and which of them blend
blending   the colour that is wanted at each; or `paper`, for the paper's formula
patches    the regions that share a shape
samples    the points at which paint is judged
fitting    `ramps` and `spots` are fitted to those, starting from `seeds`
steadying  an animation's frame starts from the one before
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from depixel.arrays import Indices, batches, premultiplied, unpacked
from depixel.draw.flat import Fills, flat_shapes
from depixel.draw.shading.blending import blended, importance, stray_dots
from depixel.draw.shading.fitting import Fit, first_ramps, fitted
from depixel.draw.shading.paper import gaussian_means
from depixel.draw.shading.patches import patches
from depixel.draw.shading.pixels import shaded_pixels
from depixel.draw.shading.samples import Samples, samples_of
from depixel.draw.shading.spots import NO_SPOTS
from depixel.draw.shading.steadying import Before
from depixel.draw.stacking import FLAT
from depixel.drawing import Group, Outline, Paint, Shape
from depixel.options import Options
from depixel.scene import Scene

# The paper's formula keeps every sharp edge, and is followed to about this many levels.
_PAPER_SHARPNESS, _PAPER_STEP = 1000, 4


class Shader:
    """Shades the frames of one picture, in their order."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._fits: list[Fit] = []

    def layers(self, scene: Scene) -> Iterator[Group]:
        yield Group("Colours", flat_shapes(scene, self._options.layout, self._fills(scene)))

    def _fills(self, scene: Scene) -> Fills | None:
        before, self._fits = Before(self._fits) if self._fits else None, []
        if not (found := _samples(scene, self._options.shading == "paper")):
            return None
        samples, of_regions = found
        # Fitting takes much memory, so it is done a few patches at a time.
        for own, items, _ in batches(samples.starts):
            batch = samples.picked(np.arange(items.start, items.stop))
            batch = replace(batch, patches=batch.patches - own.start)
            ramps = first_ramps(batch)
            start = before.carried_on(batch, ramps) if before else (batch, ramps, NO_SPOTS)
            self._fits.append(fitted(*start))
        paints = [paint for fit in self._fits for paint in _paints(fit)]
        return Fills(of_regions, lambda patch, outline: _drawn(outline, *paints[patch]))


def _samples(scene: Scene, is_paper: bool) -> tuple[Samples, Indices] | None:
    """What is to be painted, if anything, and each region's patch."""
    alphas = scene.colours[scene.regions.reshape(-1, 2), 3]
    soft = scene.soft & (alphas >= (255 if is_paper else 1)).all(axis=1)
    if not (shaded := shaded_pixels(scene, soft)):
        return None
    rgba, links = unpacked(shaded.colours), shaded.links
    flat = premultiplied(rgba).T[: 4 if rgba[:, 3].min() < 255 else 3].astype(float, order="C")
    stray, doubts = stray_dots(shaded), np.zeros(len(scene.colours))
    np.maximum.at(doubts, shaded.regions, stray)
    group = patches(scene, soft, (1 - doubts) * (_PAPER_SHARPNESS if is_paper else 1))
    patch = np.unique(group[shaded.regions], return_inverse=True)[1]
    of_regions = np.full(len(group), FLAT)
    of_regions[shaded.regions] = patch
    if is_paper:
        samples = samples_of(shaded, patch, flat, np.full(len(patch), _PAPER_STEP**-2))
        offsets = samples.places - shaded.centres[samples.pixels]
        wanted = gaussian_means(flat, links, samples.pixels, offsets)
        return replace(samples, wanted=wanted), of_regions
    weights = importance(flat, links, patch, stray)
    return samples_of(shaded, patch, blended(flat, links, stray), weights), of_regions


def _paints(fit: Fit) -> Iterator[tuple[Paint, list[Shape], float]]:
    """Each patch's paint, its spots, and the opacity of the two together."""
    spots, ceilings = fit.spots.shapes(), fit.samples.ceilings
    # A spot can only add opacity, unless it is in a group that takes that away again.
    opacities = np.where(np.bincount(fit.spots.patches, minlength=len(ceilings)), ceilings, 1)
    for patch, paint in enumerate(fit.ramps.paints(opacities)):
        yield paint, spots.get(patch, []), round(float(opacities[patch]), 3)


def _drawn(outline: Outline, paint: Paint, spots: list[Shape], opacity: float) -> Shape | Group:
    shape = Shape(outline, paint)
    if not spots:
        return shape
    return Group("Shaded", (shape, Group("Spots", tuple(spots), clip=outline)), opacity)
