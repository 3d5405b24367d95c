"""Regions are found and tied to their boundaries: the Scene."""

import numpy as np

from depixel.arrays import Array, components, dot, owners, starts_of
from depixel.scene import OUTSIDE, Page, Scene
from depixel.trace.boundaries import Boundaries
from depixel.trace.cells import Cells, round_regions
from depixel.trace.curves import Curves
from depixel.trace.similarity import OUTSIDE_COLOUR, Graph, unpacked
from depixel.trace.splines import Splines

# A flank cuts a corner if the curve stays this far from the cut, in pixels.
_FLANK_CLEARANCE = 0.25


def label_regions(graph: Graph) -> tuple[Array, Array]:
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
    cells: Cells,
    splines: Splines,
    curves: Curves,
    boundaries: Boundaries,
    spans: tuple[Array, Array],
) -> Scene:
    labels, colours = label_regions(graph)
    halves, starts = _sides(splines.edge[boundaries.stops], boundaries.starts)
    first, last = halves[starts[:-1]], halves[starts[1:] - 1]
    onward = round_regions(cells)
    side_of = np.empty(len(onward), np.intp)
    side_of[first] = np.arange(len(first))
    regions = labels[cells.pixel[first]]
    soft = regions.reshape(-1, 2)[~cells.visible[first[::2]]]

    # Where a side turns round its own pixel, the pixels across it touch only at a corner. The way
    # from one to the other is by the block's fourth pixel, unless a diagonal joins them.
    own, across, following = cells.pixel[halves], cells.pixel[halves ^ 1], onward[halves]
    node = cells.tail[following]
    turns = (cells.pixel[following] == own) & ~cells.paired[node]
    fourth = np.where(turns, across + cells.pixel[following ^ 1] - own, across)
    middle = np.empty(len(cells.lattice), complex)
    middle[splines.node] = curves.middle
    detour = graph.centres(fourth)
    outwards = 2**0.5 * (detour - cells.lattice[node])
    needed = turns & (dot(outwards, middle[node] - cells.lattice[node]) > -_FLANK_CLEARANCE)
    ends = starts[1:] - 1
    needed[ends] = False
    flanks = np.column_stack([graph.centres(across), detour])
    return Scene(
        page=Page.whole(graph.width, graph.height),
        colours=unpacked(colours),
        areas=components(len(colours), *soft.T),
        spans=spans[0],
        span_starts=spans[1],
        regions=regions,
        following=side_of[onward[last]],
        flanks=flanks[np.column_stack([np.ones_like(needed), needed])],
        flank_starts=starts_of(1 + needed)[starts],
        detours=detour[ends],
        detour_regions=labels[fourth[ends]],
    )


def _sides(edges: Array, starts: Array) -> tuple[Array, Array]:
    """The half-edges of each boundary, forwards and then backwards, and each side's start."""
    boundary, index = owners(starts), np.arange(len(edges))
    halves = np.empty(2 * len(edges), np.intp)
    halves[index + starts[boundary]] = edges
    halves[2 * starts[boundary + 1] - 1 - (index - starts[boundary])] = edges ^ 1
    return halves, starts_of(np.diff(starts).repeat(2))
