"""Step 2: of two crossing diagonals at most one stays."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from depixel.arrays import Array, Indices, Mask, chunks, components
from depixel.bitmap import FALLING, RISING
from depixel.trace.materials import GRAIN, Materials
from depixel.trace.similarity import Graph

_ISLAND_WEIGHT = 5  # from the paper
# A line of several shades must be this much longer than one of a single colour to cut it.
_EQUAL_WEIGHT = 4


def resolve_crossings(graph: Graph) -> Graph:
    """A planar graph. Blocks of four similar colours are settled again by exact equality."""
    flat = flat_blocks(graph)
    planar = _vote(graph, flat)
    colours = graph.colours
    edges = [planar.right, planar.down, planar.falling | flat, planar.rising | flat]
    right, down, falling, rising = (
        edge & (_ahead(colours, a) == _ahead(colours, b))
        for edge, (_, a, b) in zip(edges, graph.links(), strict=True)
    )
    exact = replace(graph, right=right, down=down, falling=falling, rising=rising)
    exact = _vote(exact, flat_blocks(exact))
    return replace(
        planar, falling=planar.falling | exact.falling, rising=planar.rising | exact.rising
    )


def between_parts(graph: Graph, similarity: Graph, materials: Materials) -> Graph:
    """The graph with the diagonals that the picture would have without its grain."""
    (blocks,) = four_cracks(graph).nonzero()
    pixels = blocks + np.array([[0], [1], [graph.stride + 1], [graph.stride]])
    # Round the block's four sides, and then along its falling and its rising diagonal.
    is_grain = materials.rank(pixels[[0, 1, 2, 3, 0, 1]], pixels[[1, 2, 3, 0, 2, 3]]) == GRAIN
    is_grain[4:] |= similarity.falling[blocks], similarity.rising[blocks]
    along, is_apart = is_grain[4:], ~is_grain[:4].any(axis=0)
    joined = np.array([graph.falling[blocks], graph.rising[blocks]])
    # No diagonal leaves its part while other pixels there have one.
    joined &= along | ~is_grain.any(axis=0)

    # Where two parts cross, and the paper's vote saw only one, the longer line goes on.
    equal = graph.colours[pixels[:2]] == graph.colours[pixels[2:]]
    material = materials.material[materials.colour[pixels]]
    within = along & (material[:2] == material[2:])
    is_settled = similarity.falling[blocks] & similarity.rising[blocks]
    (crossed,) = (within.all(axis=0) & is_apart & ~is_settled).nonzero()
    if len(crossed):
        plain = _graph_of(graph, materials)
        ends = pixels[np.array([[0, 2], [1, 3]])][..., crossed]
        votes = (
            _curve_lengths(plain, _valences(plain) == 2, ends) + _EQUAL_WEIGHT * equal[:, crossed]
        )
        joined[:, crossed] = np.where(votes[0] == votes[1], joined[:, crossed], votes > votes[::-1])
    falling, rising = graph.falling.copy(), graph.rising.copy()
    falling[blocks], rising[blocks] = joined
    return replace(graph, falling=falling, rising=rising)


def _graph_of(graph: Graph, materials: Materials) -> Graph:
    """The graph that joins the pixels of one material, without its flat blocks' diagonals."""
    material = materials.material[materials.colour]
    right, down, falling, rising = (
        np.append(material[a : len(material) + a - b] == material[b:], np.zeros(b, bool))
        for _, a, b in graph.links()
    )
    flat = right & down & falling
    return replace(graph, right=right, down=down, falling=falling & ~flat, rising=rising & ~flat)


def with_hints(graph: Graph, diagonals: Sequence[Indices | None]) -> Graph:
    """The graph with the bitmaps' `diagonals`, wherever a diagonal makes a difference."""
    if all(each is None for each in diagonals):
        return graph
    # A hint is stored at its block's last pixel.
    hint = _ahead(graph.stack.spread(diagonals, np.array(0, np.int8)), graph.stride + 1)
    hint *= four_cracks(graph)
    return replace(
        graph,
        falling=np.where(hint, hint == FALLING, graph.falling),
        rising=np.where(hint, hint == RISING, graph.rising),
    )


def four_cracks(graph: Graph) -> Mask:
    """Whether each pixel of a block differs from both its neighbours in it."""
    across, down = (graph.colours != _ahead(graph.colours, by) for by in (1, graph.stride))
    return across & down & _ahead(across, graph.stride) & _ahead(down, 1)


def without_diagonals(graph: Graph) -> Graph:
    none = np.zeros_like(graph.falling)
    return replace(graph, falling=none, rising=none)


def _ahead(values: Array, offset: int) -> Array:
    return np.concatenate([values[offset:], values[:offset]])


def flat_blocks(graph: Graph) -> Mask:
    """Whether the four pixels of each block are all similar to each other."""
    sides = graph.right & graph.down & _ahead(graph.right, graph.stride) & _ahead(graph.down, 1)
    return sides & graph.falling & graph.rising


def _vote(graph: Graph, flat: Mask) -> Graph:
    """Score every crossing on one frozen graph, so that no order of visits can show."""
    graph = replace(graph, falling=graph.falling & ~flat, rising=graph.rising & ~flat)
    blocks = np.flatnonzero(graph.falling & graph.rising)
    if not len(blocks):
        return graph
    lead = sum(weights[0] - weights[1] for weights in heuristics(graph, blocks))
    falling, rising = graph.falling.copy(), graph.rising.copy()
    falling[blocks], rising[blocks] = lead > 0, lead < 0
    return replace(graph, falling=falling, rising=rising)


def heuristics(graph: Graph, blocks: Indices) -> tuple[Indices, Indices, Indices]:
    """What curves, sparse pixels and islands give to (falling, rising) in each block."""
    # Axes: diagonal, end, block.
    ends = blocks + np.array([[0, graph.stride + 1], [1, graph.stride]])[..., None]
    valence = _valences(graph)
    islands = _ISLAND_WEIGHT * (valence[ends] == 1).any(axis=1)
    return _curve_lengths(graph, valence == 2, ends), -_component_sizes(graph, blocks), islands


def _valences(graph: Graph) -> Array:
    valence = np.zeros(len(graph.colours), np.uint8)
    for edge, *offsets in graph.links():
        for offset in offsets:
            valence[offset:] += edge[: len(edge) - offset]
    return valence


def _curve_lengths(graph: Graph, on_curve: Mask, ends: Indices) -> Indices:
    """The number of edges in the chain of valence-2 nodes that each diagonal is part of."""
    number = np.cumsum(on_curve) * on_curve  # 0 for a node on no chain
    pairs = []
    for edge, a, b in graph.links():
        at = np.flatnonzero(edge & (_ahead(on_curve, a) | _ahead(on_curve, b)))
        pairs.append([number[at + a], number[at + b]])
    first, second = np.concatenate(pairs, axis=1)
    inner = (first > 0) & (second > 0)
    chain = components(int(number.max()) + 1, first[inner], second[inner])
    lengths = np.bincount(chain[np.maximum(first, second)], minlength=1)
    lengths[0] = 1
    return lengths[chain[number[ends].max(axis=1)]]


def _component_sizes(graph: Graph, blocks: Indices) -> Indices:
    """The size of each diagonal's component in the 8×8 window."""
    # A byte a pixel: the edges stored at it and at the next seven pixels of its row.
    rows = np.stack([edge for edge, _, _ in graph.links()]).view(np.uint8)
    for shift in (1, 2, 4):
        rows[:, :-shift] |= rows[:, shift:] * 2**shift
    window = graph.stride * np.arange(-3, 5) - 3
    parts = (blocks[part, None] + window for part in chunks(len(blocks)))
    return np.hstack([_flood(rows.take(part, axis=1).view("<u8")[..., 0]) for part in parts])


def _flood(edges: Array) -> Indices:
    """The same for windows given as (kind of edge, window), each one 64-bit word."""
    but_last_column, but_last_row = 0x7F7F7F7F7F7F7F7F, 0x00FFFFFFFFFFFFFF
    but_both = but_last_column & but_last_row
    edges &= np.array([[but_last_column], [but_last_row], [but_both], [but_both]], np.uint64)
    edges[3] <<= 1  # stored at its upper end, like the others
    steps = np.array([[1], [8], [9], [7]], np.uint64)
    reached = np.repeat(np.array([1 << 27, 1 << 28], np.uint64), edges.shape[1])
    edges = np.tile(edges, 2)
    while True:
        moves = ((reached & edges) << steps) | ((reached >> steps) & edges)
        grown = reached | np.bitwise_or.reduce(moves, axis=0)
        if np.array_equal(grown, reached):
            return np.bitwise_count(reached).astype(np.intp).reshape(2, -1)
        reached = grown
