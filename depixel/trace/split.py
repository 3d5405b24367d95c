"""Taking apart a Scene of several pictures that were traced at once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from depixel.arrays import Indices, ranges, sorting, starts_of
from depixel.scene import OUTSIDE, Labels, Page, Scene


def split(scene: Scene, images: Sequence[Indices], border: str) -> Iterator[Scene]:
    """A Scene for each picture, given the region of each of its pixels.

    Regions are numbered picture by picture. With a clear border, all share region 0.
    """
    if len(images) == 1:
        page, labels = Page.whole(*images[0].shape[::-1]), Labels((0, 0), images[0], border)
        yield replace(scene, page=page, labels=(labels,))
        return
    shared = int(border == "clear")
    region_starts = np.maximum.accumulate([shared, *(image.max() + 1 for image in images)])
    later = np.maximum(scene.regions[::2], scene.regions[1::2])
    picture = np.searchsorted(region_starts, later, "right") - 1
    order = sorting(picture)
    starts = starts_of(np.bincount(picture, minlength=len(images)))
    sides = np.column_stack([2 * order, 2 * order + 1]).ravel()
    own_side = np.empty_like(sides)
    own_side[sides] = np.arange(len(sides)) - 2 * starts[picture[order]].repeat(2)

    def own(regions: Indices, first: Indices | int) -> Indices:
        return np.where(regions > OUTSIDE + shared, regions - first + shared, regions)

    regions = own(scene.regions, region_starts[picture].repeat(2))[sides]
    following, gates = own_side[scene.following[sides]], scene.gates.take(sides, axis=0)
    counts, soft = np.diff(scene.span_starts)[order], scene.soft[order]
    spans = scene.spans.take(ranges(scene.span_starts[order], counts), axis=0)
    span_starts = starts_of(counts)
    for number, image in enumerate(images):
        (first, last), (low, high) = starts[number : number + 2], region_starts[number : number + 2]
        both = slice(2 * first, 2 * last)
        first_part = scene.parts[low : low + 1].sum()
        yield Scene(
            page=Page.whole(*image.shape[::-1]),
            colours=np.concatenate([scene.colours[:shared], scene.colours[low:high]]),
            parts=np.append(scene.parts[:shared], own(scene.parts[low:high], first_part)),
            labels=(Labels((0, 0), own(image, int(low)), border),),
            spans=spans[span_starts[first] : span_starts[last]],
            span_starts=span_starts[first : last + 1] - span_starts[first],
            soft=soft[first:last],
            regions=regions[both],
            following=following[both],
            gates=gates[both],
        )
