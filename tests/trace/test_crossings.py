"""Step 2: which of two crossing diagonals stays."""

from collections import defaultdict

import numpy as np
import pytest

from support.sprites import draw, random_picture
from support.tracing import diagonals, edges, stages, symmetries

FALLING, RISING = 0, 1


def similar(a, b):
    if not (a[3] and b[3]):
        return a[3] == b[3]
    red, green, blue, alpha = (p - q for p, q in zip(a, b, strict=True))
    y = 0.299 * red + 0.587 * green + 0.114 * blue
    u, v = (blue - y) / 1.772, (red - y) / 1.402
    return abs(y) <= 48 and abs(u) <= 7 and abs(v) <= 6 and abs(alpha) <= 48


def neighbours_in(graph):
    neighbours = defaultdict(set)
    for a, b in graph:
        neighbours[a].add(b)
        neighbours[b].add(a)
    return neighbours


def curve_length(neighbours, diagonal):
    chain, todo = {diagonal}, list(diagonal)
    while todo:
        pixel = todo.pop()
        if len(neighbours[pixel]) == 2:
            for other in neighbours[pixel]:
                if (edge := frozenset({pixel, other})) not in chain:
                    chain.add(edge)
                    todo.append(other)
    return len(chain)


def component_size(neighbours, diagonal, corner):
    seen, todo = set(diagonal), list(diagonal)
    while todo:
        for other in neighbours[todo.pop()] - seen:
            if -4 <= (other - corner).real < 4 and -4 <= (other - corner).imag < 4:
                seen.add(other)
                todo.append(other)
    return len(seen)


def leads(neighbours, corner):
    """By how much curves, sparse pixels and islands each prefer the falling diagonal."""
    falling, rising = (
        [
            curve_length(neighbours, diagonal),
            -component_size(neighbours, diagonal, corner),
            5 * any(len(neighbours[end]) == 1 for end in diagonal),
        ]
        for diagonal in diagonals(corner)
    )
    return [a - b for a, b in zip(falling, rising, strict=True)]


def without_flat_blocks(graph, corners):
    """The graph without the diagonals of blocks that have all six edges, and those diagonals."""
    flat = set()
    for corner in corners:
        falling, rising = diagonals(corner)
        if {falling, rising, *(frozenset({a, b}) for a in falling for b in rising)} <= graph:
            flat |= {falling, rising}
    return graph - flat, flat


def voted(graph, corners):
    neighbours, lost = neighbours_in(graph), set()
    for corner in corners:
        falling, rising = diagonals(corner)
        if {falling, rising} <= graph:
            lead = sum(leads(neighbours, corner))
            lost |= {rising} if lead > 0 else {falling} if lead < 0 else {falling, rising}
    return graph - lost


def step_one(pixels, margin=0):
    """Each pixel's colour, and the similarity graph, with a clear margin."""
    padded = np.pad(pixels, ((margin, margin), (margin, margin), (0, 0)))
    colours = {
        complex(x - margin, y - margin): tuple(colour)
        for y, row in enumerate(padded.tolist())
        for x, colour in enumerate(row)
    }
    return colours, {
        frozenset({pixel, pixel + step})
        for pixel in colours
        for step in (1, 1j, 1 + 1j, 1j - 1)
        if pixel + step in colours and similar(colours[pixel], colours[pixel + step])
    }


def step_two(pixels, margin):
    """The resolved graph, worked out a pixel at a time."""
    colours, graph = step_one(pixels, margin)
    graph, flat = without_flat_blocks(graph, colours)
    planar = voted(graph, colours)
    equal = {edge for edge in planar | flat if len({colours[end] for end in edge}) == 1}
    soft = voted(without_flat_blocks(equal, colours)[0], colours)
    own = {complex(x, y) for y, x in np.ndindex(pixels.shape[:2])}
    return {edge for edge in planar | soft if edge <= own}


def staying(pixels, corner):
    graph = edges(stages(pixels).graph)
    return [which for which, diagonal in enumerate(diagonals(corner)) if diagonal in graph]


def turned_back(graph, back):
    centre = 0.5 + 0.5j
    return {frozenset(back(end + centre) - centre for end in edge) for edge in graph}


def votes(pixels, corner):
    colours, graph = step_one(pixels)
    return leads(neighbours_in(without_flat_blocks(graph, colours)[0]), corner)


def test_a_flat_block_drops_both_diagonals():
    assert staying(draw("rr rr"), 1 + 1j) == []


def test_a_diagonal_that_nothing_crosses_stays():
    assert staying(draw("rg br"), 1 + 1j) == [FALLING]


def test_a_tie_drops_both():
    assert staying(draw("#. .#"), 1 + 1j) == []


@pytest.mark.parametrize(
    ("text", "corner", "expected"),
    [
        pytest.param(".g..g g#.g# #.#g# gg.#g", 2 + 2j, [3, -1, 0], id="curves"),
        pytest.param("##.# ..#. ..#.", 2 + 1j, [-1, 2, 0], id="sparse pixels"),
        pytest.param("#.# .#. #.#", 1 + 1j, [-3, -1, 5], id="islands"),
    ],
)
def test_each_heuristic_can_outvote_the_others(text, corner, expected):
    assert votes(draw(text), corner) == expected
    for image, back in symmetries(draw(text)):
        kept = turned_back(edges(stages(image).graph), back)
        assert [diagonal in kept for diagonal in diagonals(corner)] == [True, False]


def test_an_island_weighs_exactly_five():
    pixels = draw("g#.# g.#. ##.#")
    assert votes(pixels, 2 + 1j) == [-3, -2, 5]
    assert staying(pixels, 2 + 1j) == []


def test_a_closed_loop_counts_each_of_its_edges_once():
    pixels = draw("g#gg #.#g g#.. gg..")
    assert votes(pixels, 2 + 2j) == [-3, -1, 5]
    assert staying(pixels, 2 + 2j) == [FALLING]


@pytest.mark.parametrize(("tail", "winner"), [("ggg", []), ("#gg", [RISING])])
def test_of_two_blobs_the_smaller_stays_joined(tail, winner):
    assert staying(draw(f"##..ggg ##..ggg ..##{tail} ..##ggg"), 2 + 2j) == winner


def test_sparse_pixels_count_nothing_beyond_the_window():
    assert staying(draw("##....g ##..ggg ..##### ..##ggg"), 2 + 2j) == []


@pytest.mark.parametrize("border", ["extend", "clear"])
@pytest.mark.parametrize("marks", ["#.", "#._", ".,;", ".,;#_", "#.rRt"])
def test_random_pictures_resolve_as_they_do_a_pixel_at_a_time(marks, border):
    for seed in range(8):
        pixels = random_picture(seed, marks, largest=14)
        expected = step_two(pixels, margin=4 if border == "clear" else 0)
        assert edges(stages(pixels, border).graph) == expected, seed


@pytest.mark.parametrize("seed", range(10))
def test_the_graph_is_planar_and_shows_no_order_of_scanning(seed):
    pixels = random_picture(seed, "#.,;")
    graph = edges(stages(pixels).graph)
    assert not any(set(diagonals(complex(*xy))) <= graph for xy in np.ndindex(12, 12))
    for image, back in symmetries(pixels):
        assert turned_back(edges(stages(image).graph), back) == graph
