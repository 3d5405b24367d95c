"""Smooth shading: a shaded area is one shape with a gradient, and a few soft spots on it.

pixels     the shaded pixels, and which of them blend
blending   the colour that is wanted at each; or `paper`, for the paper's formula
patches    the regions that share a shape
samples    the points at which paint is judged
fitting    `ramps` and `spots` are fitted to those, starting from `seeds`
expanses   a very large patch is fitted by itself
steadying  an animation's frame starts from the one before
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from depixel.arrays import Indices, batches, premultiplied, unpacked
from depixel.draw.flat import Fills
from depixel.draw.shading.blending import blended, importance, stray_dots
from depixel.draw.shading.expanses import EXPANSE, coarsened, long_ramp
from depixel.draw.shading.fitting import STOPS, Fit, first_ramps, fitted
from depixel.draw.shading.paper import gaussian_means
from depixel.draw.shading.patches import patches
from depixel.draw.shading.pixels import shaded_pixels
from depixel.draw.shading.ramps import Ramps
from depixel.draw.shading.samples import Samples, samples_of
from depixel.draw.shading.spots import NO_SPOTS
from depixel.draw.shading.steadying import Before
from depixel.draw.stacking import FLAT
from depixel.drawing import Group, Outline, Paint, Shape
from depixel.options import Options
from depixel.scene import Scene

# The paper's formula keeps every sharp edge, and is followed to about this many levels.
_PAPER_SHARPNESS, _PAPER_STEP = 1000, 3.6

_Look = tuple[Paint, list[Shape], float]
"""A patch's paint, its spots, and the opacity of the two together."""


class Shader:
    """Shades the frames of one picture, in their order."""

    def __init__(self, options: Options) -> None:
        self._options = options
        # The last frame's, by scale and number of stops: a fit starts only from one like itself.
        self._fits: dict[tuple[int, int], list[Fit]] = {}

    def fills(self, scene: Scene) -> Fills | None:
        """How the next frame's shaded regions are painted, if it has any."""
        before = {kind: Before(fits) for kind, fits in self._fits.items()}
        self._fits = defaultdict(list)
        if not (found := _samples(scene, self._options.shading == "paper")):
            return None
        samples, of_regions = found
        looks: list[_Look] = []
        for batch, ramps, scale in _batches(samples):
            kind = scale, len(ramps.offsets)
            if kind in before:
                fit = fitted(*before[kind].carried_on(batch, ramps))
            else:
                fit = fitted(batch, ramps, NO_SPOTS)
            self._fits[kind].append(fit)
            looks += _looks(fit, scale)
        return Fills(of_regions, lambda patch, outline: _drawn(outline, *looks[patch]))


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
    groups = patches(scene, soft, (1 - doubts) * (_PAPER_SHARPNESS if is_paper else 1))
    of_regions = _numbered(groups, shaded.regions)
    patch = of_regions[shaded.regions]
    if is_paper:
        samples = samples_of(shaded, patch, flat, np.full(len(patch), _PAPER_STEP**-2))
        offsets = samples.places - shaded.centres[samples.pixels]
        wanted = gaussian_means(flat, links, samples.pixels, offsets)
        return replace(samples, wanted=wanted), of_regions
    weights = importance(flat, links, patch, stray)
    return samples_of(shaded, patch, blended(flat, links, stray), weights), of_regions


def _numbered(groups: Indices, shaded: Indices) -> Indices:
    """Each region's patch, given its group and each shaded pixel's region. Expanses come last."""
    sizes = np.bincount(groups[shaded], minlength=len(groups))
    (used,) = np.nonzero(sizes)
    numbers = np.full(len(groups), FLAT)
    numbers[used[np.argsort(sizes[used] >= EXPANSE, kind="stable")]] = np.arange(len(used))
    return numbers[groups]


def _batches(samples: Samples) -> Iterator[tuple[Samples, Ramps, int]]:
    """A few patches at a time, as fitting takes much memory; their first ramps, and their scale."""

    def of_patches(first: int, last: int) -> Samples:
        own = samples.picked(np.arange(samples.starts[first], samples.starts[last]))
        return replace(own, patches=own.patches - first)

    sizes = np.bincount(samples.patches[samples.centres])
    small = int((sizes < EXPANSE).sum())
    for own, _, _ in batches(samples.starts[: small + 1]) if small else ():
        batch = of_patches(own.start, own.stop)
        yield batch, first_ramps(batch, STOPS), 1
    for patch in range(small, len(sizes)):
        expanse, scale = coarsened(of_patches(patch, patch + 1))
        yield expanse, long_ramp(expanse), scale


def _looks(fit: Fit, scale: int) -> Iterator[_Look]:
    ramps = replace(fit.ramps, frames=fit.ramps.frames.enlarged(scale))
    spots = replace(fit.spots, ovals=fit.spots.ovals.enlarged(scale)).shapes()
    # A spot can only add opacity, unless it is in a group that takes that away again.
    ceilings = fit.samples.ceilings
    opacities = np.where(np.bincount(fit.spots.patches, minlength=len(ceilings)), ceilings, 1)
    for patch, paint in enumerate(ramps.paints(opacities)):
        yield paint, spots.get(patch, []), round(float(opacities[patch]), 3)


def _drawn(outline: Outline, paint: Paint, spots: list[Shape], opacity: float) -> Shape | Group:
    shape = Shape(outline, paint)
    if not spots:
        return shape
    return Group("Shaded", (shape, Group("Spots", tuple(spots), clip=outline)), opacity)
