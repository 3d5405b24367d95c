"""Cutting a Scene down to a rectangle."""

from dataclasses import replace

import numpy as np

from depixel.arrays import Floats, Points, owners
from depixel.bezier import blossom
from depixel.scene import DECIMALS, Labels, Page, Scene


def crop(scene: Scene) -> Scene:
    """The Scene without what lies outside its page.

    Spans are split at the page's edges and the outer parts pressed flat against them. That leaves
    every region's outline closed, with nothing enclosed but what was inside.
    """
    x, y, width, height = scene.page.view

    def clamped(points: Points) -> Points:
        inside = points.real.clip(x, x + width) + 1j * points.imag.clip(y, y + height)
        return np.round(inside, DECIMALS)

    spans, straight = scene.quadratics(), scene.spans[:, 1] == scene.spans[:, 0]
    levels = spans.real - x, spans.real - x - width, spans.imag - y, spans.imag - y - height
    zero = np.zeros(len(straight))
    cuts = np.sort([zero, *(root for level in levels for root in _roots(*level)), zero + 1], axis=0)
    span, part = np.nonzero((cuts[1:] > cuts[:-1]).T)
    s, t, cut = cuts[part, span], cuts[part + 1, span], spans[:, span]
    middle = blossom(cut, (s + t) / 2, (s + t) / 2)
    shown = clamped(middle) == np.round(middle, DECIMALS)
    start, end = clamped(blossom(cut, s, s)), clamped(blossom(cut, t, t))
    control = np.where(shown & ~straight[span], np.round(blossom(cut, s, t), DECIMALS), start)
    colours = scene.colours
    if shown.any():
        seen = scene.regions.reshape(-1, 2)[owners(scene.span_starts)[span[shown]]]
        colours = colours * np.isin(np.arange(len(colours)), seen)[:, None]
    return replace(
        scene,
        colours=colours,
        labels=tuple(_cut_labels(labels, scene.page) for labels in scene.labels),
        spans=np.column_stack([start, control, end]),
        span_starts=np.searchsorted(span, scene.span_starts),
    )


def _cut_labels(labels: Labels, page: Page) -> Labels:
    view = np.reshape(page.view, (2, 2))
    left, top = np.maximum(np.floor(view[0]) - labels.origin, 0).astype(int).tolist()
    right, bottom = np.maximum(np.ceil(view.sum(axis=0)) - labels.origin, 0).astype(int)
    cut = replace(labels, regions=labels.regions[top:bottom, left:right], uncut=None)
    return cut.moved((left, top), 0)


def _roots(start: Floats, control: Floats, end: Floats) -> Floats:
    """Where a quadratic with these Bézier ordinates is zero, or 0 for a root outside (0, 1)."""
    a, half_b = start - 2 * control + end, control - start
    with np.errstate(divide="ignore", invalid="ignore"):
        # This form has no cancellation when the square term vanishes.
        q = -(half_b + np.copysign(np.sqrt(half_b**2 - a * start), half_b))
        roots = np.stack([q / a, start / q])
    return np.where((roots > 1e-9) & (roots < 1 - 1e-9), roots, 0)
