"""The gradient that fills each patch: linear or radial, with stops in the artist's colours."""

from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np

from depixel.arrays import Colours, Floats, Mask, dot, starts_of, unpacked
from depixel.draw.shading.ovals import Ovals, newton_steps, products, rates
from depixel.draw.shading.samples import Samples
from depixel.draw.shading.table import Table
from depixel.drawing import Colour, Gradient

# Stops are at least this many pixels apart, or a gradient would draw an edge of its own.
_GAP = 0.9
# A stop takes a mixed colour only if that is nearer than the artist's by this many levels, squared.
_MIXED = 600
# Two stops of one colour are made one if they span under this share of the way between the next.
_SHORT = 0.1

_Stop = tuple[float, Colour]


@dataclass(frozen=True)
class Ramps(Table):
    frames: Ovals
    is_linear: Mask
    """A linear one goes by x in its frame, and a radial one by the distance from its middle."""
    offsets: Floats
    inks: Colours
    """(stops, ramps), like the offsets."""

    def spaced(self) -> "Ramps":
        """With the stops in order and apart. Both ends give way alike."""
        frames = self.frames
        slopes = np.abs(frames.alphas + frames.betas.conj())
        gaps = (self.inks[1:] != self.inks[:-1]) + 0.01
        least = np.cumsum(np.vstack([0 * slopes, gaps]), axis=0)
        least *= _GAP * np.where(self.is_linear, slopes, 1 / frames.radii[1])
        spare = np.maximum(self.offsets - least, np.where(self.is_linear, -np.inf, 0))
        rising, falling = np.maximum.accumulate(spare), np.minimum.accumulate(spare[::-1])[::-1]
        return replace(self, offsets=(rising + falling) / 2 + least)

    def paints(self, opacities: Floats) -> list[Colour | Gradient]:
        """Each as the Drawing has it, to be painted in a group of this opacity."""
        rgba, frames = unpacked(self.inks.T).copy(), self.frames
        rgba[..., 3] = np.rint(rgba[..., 3] / opacities[:, None]).clip(0, 255)
        steps = (1 / (frames.alphas + frames.betas.conj())).tolist()
        paints: list[Colour | Gradient] = []
        columns = self.offsets.T.tolist(), rgba.tolist(), self.is_linear, steps, frames.ellipses()
        for offsets, row, is_linear, step, rim in zip(*columns, strict=True):
            colours = [(r, g, b, a) for r, g, b, a in row]
            if len(set(colours)) == 1:
                paints.append(colours[0])
                continue
            needed = _needed(list(zip(offsets, colours, strict=True)))
            first, last = needed[0][0] * is_linear, needed[-1][0]
            stops = tuple(((offset - first) / (last - first), ink) for offset, ink in needed)
            line = rim.centre + first * step, rim.centre + last * step
            radii = rim.radii[0] * last, rim.radii[1] * last
            paints.append(Gradient(stops, line if is_linear else rim._replace(radii=radii)))
        return paints


def _needed(stops: list[_Stop]) -> list[_Stop]:
    """A run of one colour needs only the ends that face another, or its middle if it is short."""
    runs = [list(run) for _, run in groupby(stops, lambda stop: stop[1])]
    needed = [runs[0][-1]]
    for run, after in pairwise(runs[1:]):
        (start, colour), (end, _) = run[0], run[-1]
        is_short = end - start < _SHORT * (after[0][0] - needed[-1][0])
        needed += [((start + end) / 2, colour)] if is_short else [run[0], run[-1]]
    return [*needed, runs[-1][0]]


class Painted:
    """Ramps at their patches' samples."""

    def __init__(self, ramps: Ramps, samples: Samples) -> None:
        self.ramps, self._samples, patch = ramps, samples, samples.patches
        within = self._within = ramps.frames.inward(patch, samples.places)
        self._outwards = np.where(ramps.is_linear[patch], 1, within / (np.abs(within) + 1e-6))
        self.heights = dot(self._outwards, within)
        """Each sample's place among the offsets."""
        stop = (ramps.offsets[1:-1].take(patch, axis=1) < self.heights).sum(axis=0)
        below, offsets = stop + len(ramps.offsets) * patch, ramps.offsets.T.ravel()
        gaps = offsets[below + 1] - offsets[below]
        shares = (self.heights - offsets[below]) / gaps
        self._passed = stop + shares.clip(0, 1)
        stops = unpacked(ramps.inks.T.ravel()).T[: len(samples.wanted)].astype(float, order="C")
        lower = stops.take(below, axis=1)
        steps = stops.take(below + 1, axis=1) - lower
        self.colours = lower + steps * (self._passed - stop)
        self._slopes = steps * ((np.abs(shares - 0.5) < 0.5) / gaps)
        if len(stops) > 3:
            # SVG mixes stops first, and multiplies by alpha after.
            alphas, rises = self.colours[3] / 255, self._slopes[3] / 255
            self._slopes[:3] = self._slopes[:3] * alphas + self.colours[:3] * rises
            self.colours[:3] *= alphas

    def errors(self, wanted: Floats, weights: Floats) -> Floats:
        return self._samples.totals(weights * ((wanted - self.colours) ** 2).sum(axis=0))

    def bettered(self, ramps: Ramps, wanted: Floats, weights: Floats) -> "Painted":
        """With those of the other ramps that come nearer to what is wanted."""
        tried = Painted(ramps, self._samples)
        better = tried.errors(wanted, weights) < self.errors(wanted, weights) - 1e-4
        return tried if better.all() else Painted(ramps.where(better, self.ramps), self._samples)

    def moved(self, wanted: Floats, weights: Floats) -> "Painted":
        """With the frames and the offsets one step nearer to what is wanted."""
        ramps, slopes, samples = self.ramps, self._slopes, self._samples
        rows = np.vstack([rates(self._within, self._outwards), -self._shares()])
        steps = newton_steps(
            products(rows, weights * (slopes**2).sum(axis=0), samples.starts),
            samples.totals(rows * (weights * (slopes * (wanted - self.colours)).sum(axis=0))),
        )
        frames = ramps.frames.changed(steps, least=0.5, thinnest=0.1)
        tried = replace(ramps, frames=frames, offsets=ramps.offsets + steps[5:])
        return self.bettered(tried.spaced(), wanted, weights)

    def recoloured(self) -> Ramps:
        """The ramps, with those of their patches' colours that are nearest to the best stops."""
        samples, shares = self._samples, self._shares()
        # A stop with no samples near it takes after its neighbours.
        links = np.diff(np.eye(len(shares)))
        matrices = products(shares, samples.weights, samples.starts) + 1e-5 * links @ links.T
        sums = np.array([samples.totals(samples.wanted * s) for s in shares * samples.weights])
        best = np.linalg.solve(matrices, sums.transpose(2, 0, 1))
        offered = np.unique(samples.patches << 32 | samples.inks, return_index=True)[1]
        patch, inks = samples.patches[offered], samples.inks[offered]
        distances = ((best[patch] - samples.mixable(inks).T[:, None]) ** 2).sum(axis=2).T
        distances += _MIXED * samples.is_mixed[offered]
        # Of colours that are equally near, the lowest number wins, wherever it lies.
        ranks = np.rint(8 * distances).astype(np.int64) << 32 | inks
        nearest = np.minimum.reduceat(ranks, starts_of(np.bincount(patch))[:-1], axis=1)
        return replace(self.ramps, inks=nearest.astype(np.uint32)).spaced()

    def _shares(self) -> Floats:
        """(stops, samples): each stop's share in each sample's colour."""
        stops = np.arange(len(self.ramps.offsets))[:, None]
        return (1 - np.abs(self._passed - stops)).clip(0)
