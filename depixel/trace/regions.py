"""Regions are found and tied to their boundaries: the Scene."""

import numpy as np

from depixel.arrays import Colours, Indices, Mask, Points, components, unpacked
from depixel.scene import OUTSIDE, Labels, Page, Scene
from depixel.trace.boundaries import Boundaries
from depixel.trace.cells import Cells, round_regions
from depixel.trace.curves import Curves
from depixel.trace.materials import GRAIN, Materials
from depixel.trace.similarity import OUTSIDE_COLOUR, Graph
from depixel.trace.splines import Splines
from depixel.trace.stack import MARGIN


def label_regions(graph: Graph) -> tuple[Indices, Colours]:
    """Each pixel's region, or OUTSIDE, and each region's packed colour."""
    colours, stride = graph.colours, graph.stride
    # Runs of one colour along a row are the nodes, which keeps the graph small.
    begins = np.append(True, colours[1:] != colours[:-1])
    run = np.cumsum(begins) - 1
    below = np.flatnonzero(
        (colours[:-stride] == colours[stride:]) & (begins[:-stride] | begins[stride:])
    )
    falling, rising = np.flatnonzero(graph.falling), np.flatnonzero(graph.rising)
    a = np.concatenate([below, falling, rising + 1])
    b = np.concatenate([below + stride, falling + stride + 1, rising + stride])
    equal = colours[a] == colours[b]
    region = components(run[-1] + 1, run[a[equal]], run[b[equal]])
    region_colours = np.empty(region.max() + 1, colours.dtype)
    region_colours[region] = colours[begins]
    # The margin is region 0.
    if colours[0] == OUTSIDE_COLOUR:
        return (region + OUTSIDE)[run], region_colours[1:]
    return region[run], region_colours


def assemble(
    graph: Graph,
    materials: Materials,
    cells: Cells,
    splines: Splines,
    curves: Curves,
    boundaries: Boundaries,
    spans: tuple[Points, Indices],
    blends: bool,
) -> Scene:
    """With `blends`, soft edges will be shaded away, so they lie within parts."""
    labels, colours = label_regions(graph)
    edges, starts = splines.edge[boundaries.vertices], boundaries.starts
    # Each side's first and last half-edge. A backward side has its boundary's twins, reversed.
    first = np.column_stack([edges[starts[:-1]], edges[starts[1:] - 1] ^ 1]).ravel()
    last = first[np.arange(len(first)) ^ 1] ^ 1
    side_of = np.empty(len(cells.tail), np.intp)
    side_of[first] = np.arange(len(first))
    regions, soft = labels[cells.pixel[first]], ~cells.visible[first[::2]]
    material = materials.material[materials.colour[cells.pixel[first]]]
    within = (material[::2] == material[1::2]) & (cells.rank[first[::2]] == GRAIN)
    within &= ~_on_backdrop(graph, regions, np.diff(starts), cells.pixel[first[::2]])
    within |= soft & blends
    image = labels.reshape(-1, graph.stride)[MARGIN:-MARGIN, MARGIN:-MARGIN]
    return Scene(
        page=Page.whole(graph.width, graph.height),
        colours=unpacked(colours),
        parts=components(len(colours), *regions.reshape(-1, 2)[within].T),
        labels=(Labels((0, 0), image.astype(np.int32)),),
        spans=spans[0],
        span_starts=spans[1],
        soft=soft,
        regions=regions,
        following=side_of[round_regions(cells, last)],
        gates=graph.centres(cells.pixel[np.column_stack([first, first ^ 1])]),
    )


def _on_backdrop(graph: Graph, regions: Indices, lengths: Indices, pixels: Indices) -> Mask:
    """Whether each boundary is one of a region that has over half of its picture's frame."""
    a, b = regions.reshape(-1, 2).T - OUTSIDE
    frames = 2 * (graph.stack.widths + graph.stack.heights)[graph.stack.owners(pixels)]
    share = np.bincount(np.maximum(a, b), (np.minimum(a, b) == 0) * lengths / frames)
    # The sum's rounding must not tip an exact half.
    is_backdrop: Mask = share > 0.5 + 1e-9
    return is_backdrop[a] | is_backdrop[b]
