"""The page cut to the figure."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from depixel.arrays import Points, owners
from depixel.draw.silhouette import shadows_of
from depixel.options import Options
from depixel.scene import DECIMALS, Page, Scene
from depixel.scene.cropping import crop


def trimmed(scenes: Sequence[Scene], options: Options) -> list[Scene]:
    """The frames, under `--trim` on the least page that holds them all and their padding."""
    if not options.trim:
        return list(scenes)
    points = np.concatenate([_extremes(crop(scene), options.silhouette) for scene in scenes])
    if not len(points):
        return list(scenes)
    corners = np.array([[bound(points.real), bound(points.imag)] for bound in (np.min, np.max)])
    low, high = corners.round(DECIMALS) + np.array([[-1], [1]]) * options.padding
    (x, y), (width, height) = low.tolist(), (high - low).round(DECIMALS).tolist()
    across, down = scenes[0].page.pitch
    page = Page((x, y, width, height), (width * across, height * down))
    return [replace(scene, page=page) for scene in scenes]


def _extremes(scene: Scene, without_shadows: bool) -> Points:
    """The points that can lie furthest out: the spans' ends, and where they turn back."""
    shown = scene.colours[:, 3] > 0
    if without_shadows:
        shown &= ~shadows_of(scene)
    # The extra entry is for OUTSIDE.
    sides = np.append(shown, False)[scene.regions]
    beside = sides[::2] | sides[1::2]
    start, control, end = scene.spans[beside[owners(scene.span_starts)]].T
    lead, bend = control - start, start - 2 * control + end
    with np.errstate(divide="ignore", invalid="ignore"):
        t = np.nan_to_num([-lead.real / bend.real, -lead.imag / bend.imag]).clip(0, 1)
    return np.concatenate([start, end, *(start + t * (2 * lead + t * bend))])
