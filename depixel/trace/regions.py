"""Regions are found and tied to their boundaries: the Scene."""

import numpy as np

from depixel.arrays import HEADINGS, components, dot, owners, starts_of, unpacked
from depixel.kinds import Colours, Indices, Points
from depixel.scene import OUTSIDE, Labels, Page, Scene
from depixel.trace.boundaries import Boundaries
from depixel.trace.cells import Cells, round_regions
from depixel.trace.curves import Curves
from depixel.trace.similarity import MARGIN, OUTSIDE_COLOUR, Graph
from depixel.trace.splines import Splines

# A flank cuts a corner if the curve stays this far from the cut, in pixels.
_FLANK_CLEARANCE = 0.25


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
    cells: Cells,
    splines: Splines,
    curves: Curves,
    boundaries: Boundaries,
    spans: tuple[Points, Indices],
) -> Scene:
    labels, colours = label_regions(graph)
    halves, starts = _sides(splines.edge[boundaries.vertices], boundaries.starts)
    first, last = halves[starts[:-1]], halves[starts[1:] - 1]
    onward = round_regions(cells)
    side_of = np.empty(len(onward), np.intp)
    side_of[first] = np.arange(len(first))
    flanks, flank_starts, detours = _flanks(graph, cells, splines, curves, halves, starts, onward)
    image = labels.reshape(-1, graph.stride)[MARGIN:-MARGIN, MARGIN:-MARGIN]
    return Scene(
        page=Page.whole(graph.width, graph.height),
        colours=unpacked(colours),
        labels=(Labels((0, 0), image.astype(np.int32)),),
        spans=spans[0],
        span_starts=spans[1],
        soft=~cells.visible[first[::2]],
        regions=labels[cells.pixel[first]],
        following=side_of[onward[last]],
        gates=graph.centres(cells.pixel[np.column_stack([first, first ^ 1])]),
        flanks=flanks,
        flank_starts=flank_starts,
        detours=graph.centres(detours),
        detour_regions=labels[detours],
    )


def _flanks(
    graph: Graph,
    cells: Cells,
    splines: Splines,
    curves: Curves,
    halves: Indices,
    starts: Indices,
    onward: Indices,
) -> tuple[Points, Indices, Indices]:
    """The sides' flanks, their starts, and the pixels that lead round the sides' junctions."""
    # Where a side turns round its own pixel, the pixels across it touch only at a corner. The way
    # from one to the other is by the block's fourth pixel, unless a diagonal joins them.
    own, across, following = cells.pixel[halves], cells.pixel[halves ^ 1], onward[halves]
    node = cells.tail[following]
    turns = (cells.pixel[following] == own) & ~cells.paired[node]
    fourth = np.where(turns, across + cells.pixel[following ^ 1] - own, across)
    bulge = np.empty(len(cells.lattice), complex)
    bulge[splines.node] = curves.middle
    bulge -= cells.lattice
    first, last, turning = starts[:-1], starts[1:] - 1, np.flatnonzero(turns)
    outwards = 2**0.5 * (graph.centres(fourth[turning]) - cells.lattice[node[turning]])
    goes_on = np.zeros(len(halves), bool)
    goes_on[turning] = dot(outwards, bulge[node[turning]]) > -_FLANK_CLEARANCE

    # A flank runs right up to the frame, or the last half pixel of its edge would have a seam.
    on_frame = np.zeros(len(cells.lattice), bool)
    on_frame[cells.tail[graph.colours[cells.pixel] == OUTSIDE_COLOUR]] = True
    goes_on[last] = on_frame[node[last]]
    comes_in = np.zeros(len(halves), bool)
    comes_in[first] = on_frame[cells.tail[halves[first]]]

    at = starts_of(1 + comes_in + goes_on)
    flanks = graph.centres(across).repeat(np.diff(at))
    flanks[at[1:][goes_on] - 1] = graph.centres(fourth[goes_on])
    for ends, place, way in (
        (first[comes_in[first]], at, -0.5),
        (last[goes_on[last]], at[1:] - 1, 0.5),
    ):
        flanks[place[ends]] = graph.centres(across[ends]) + way * HEADINGS[cells.slot[halves[ends]]]
    return flanks, at[starts], fourth[last]


def _sides(edges: Indices, starts: Indices) -> tuple[Indices, Indices]:
    """The half-edges of each boundary, forwards and then backwards, and each side's start."""
    boundary, index = owners(starts), np.arange(len(edges))
    halves = np.empty(2 * len(edges), np.intp)
    halves[index + starts[boundary]] = edges
    halves[2 * starts[boundary + 1] - 1 - (index - starts[boundary])] = edges ^ 1
    return halves, starts_of(np.diff(starts).repeat(2))
