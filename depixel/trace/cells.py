"""Step 3: the reshaped cells, kept as the edges between cells of different colours."""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import Indices, Mask, Points
from depixel.trace.materials import GRAIN, PART, Materials
from depixel.trace.similarity import Graph

# A node's offset, by (lower, rising, falling).
_OFFSETS = np.outer([1, -1], [0, 1 - 1j, -1 - 1j, 0]) / 4


@dataclass(frozen=True)
class Cells:
    """Half-edges and nodes. Half-edge h ^ 1 is h reversed.

    Most edges are cracks, the sides of pixels. The others are the short edges across a diagonal
    that joins two unequal colours.
    """

    tail: Indices
    """The node that each half-edge leaves."""
    pixel: Indices
    """The pixel on each half-edge's right."""
    slot: Indices
    """Each half-edge's place at its tail: for a crack, its index in HEADINGS."""
    is_crack: Mask
    visible: Mask
    """Whether the colours at each half-edge are dissimilar."""
    rank: Indices
    """Of the edge between them, from GRAIN up."""
    leaving: Indices
    """(nodes, 4): the half-edge in each slot, or -1."""
    lattice: Points
    """The pixel corner that each node belongs to."""
    corner: Indices
    """The pixel whose top left corner that is."""
    offset: Points
    """From there to the node: 0, or a quarter pixel each way."""
    paired: Mask
    """Whether the corner has a second node, across the diagonal."""

    @property
    def points(self) -> Points:
        return self.lattice + self.offset


def reshape_cells(graph: Graph, similarity: Graph, materials: Materials) -> Cells:
    """The cells of a planar graph. `similarity` is the graph that it was resolved from."""
    colours, stride = graph.colours, graph.stride
    # A block is named by its top left pixel. These are the blocks that cracks leave.
    east = np.flatnonzero(colours[:-stride] != colours[stride:]) - 1
    south = np.flatnonzero(colours[:-1] != colours[1:]) - stride
    block = _twins([east, south], [east + 1, south + stride])
    pixel = _twins([east + stride + 1, south + stride], [east + 1, south + stride + 1])
    heading = np.repeat([0, 1], [len(east), len(south)])
    slot = _twins([heading], [heading + 2])
    visible = ~np.concatenate([graph.down[east + 1], graph.right[south + stride]]).repeat(2)

    # A diagonal splits its corner into an upper node and a lower one, with two cracks each.
    falling, rising = graph.falling[block], graph.rising[block]
    lower = (falling & ((slot == 1) | (slot == 2))) | (rising & (slot <= 1))
    key = 2 * block + lower
    cracks = np.bincount(key, minlength=2 * len(colours))
    # A node with one crack would only pass it on to the short edge: collapse it.
    key ^= cracks[key] == 1
    is_node = cracks > 1
    keys = np.flatnonzero(is_node)
    number = np.empty(len(is_node), np.intp)
    number[keys] = np.arange(len(keys))
    home, paired = keys >> 1, is_node[keys ^ 1]
    offset = _OFFSETS.take(4 * (keys & 1) + 2 * graph.rising[home] + graph.falling[home])

    upper = np.flatnonzero(paired & (keys & 1 == 0))
    rises = graph.rising[home[upper]]
    right, left = home[upper] + stride * rises, home[upper] + np.where(rises, 1, stride + 1)
    short = colours[right] != colours[left]
    alike = np.where(rises, similarity.rising[home[upper]], similarity.falling[home[upper]])
    upper = upper[short]
    tail = np.concatenate([number[key], _twins([upper], [upper + 1])])
    slot = np.concatenate([slot, np.tile([1, 3], len(upper))]).astype(np.int8)
    leaving = np.full((len(keys), 4), -1)
    leaving.put(4 * tail + slot, np.arange(len(tail)))
    is_crack = np.arange(len(tail)) < len(pixel)
    pixel = np.concatenate([pixel, _twins([right[short]], [left[short]])])
    visible = np.concatenate([visible, ~alike[short].repeat(2)])
    rank = materials.rank(pixel[::2], pixel[1::2]).astype(np.int8).repeat(2)
    return Cells(
        tail=tail,
        pixel=pixel,
        slot=slot,
        is_crack=is_crack,
        visible=visible,
        rank=np.where(visible | (rank > PART), rank, GRAIN),
        leaving=leaving,
        lattice=graph.centres(home) + (0.5 + 0.5j),
        corner=home + stride + 1,
        offset=offset,
        paired=paired,
    )


def _twins(forwards: list[Indices], backwards: list[Indices]) -> Indices:
    return np.column_stack([np.concatenate(forwards), np.concatenate(backwards)]).ravel()


def round_regions(cells: Cells, edges: Indices) -> Indices:
    """For each of some half-edges, the next one with the same region on its right."""
    back = edges ^ 1
    base, slot, leaving = 4 * cells.tail[back], cells.slot[back], cells.leaving.ravel()
    following: Indices = leaving[base + (slot - 3 & 3)]
    for turn in (2, 1):
        sharper = leaving[base + (slot - turn & 3)]
        following = np.where(sharper >= 0, sharper, following)
    return following
