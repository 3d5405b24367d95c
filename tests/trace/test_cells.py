"""Step 3: the reshaped cells."""

from collections import defaultdict

import numpy as np
import pytest

from support.sprites import draw, random_picture
from support.tracing import diagonals, edges, stages

CENTRE = 0.5 + 0.5j


def all_unequal(seed):
    """A random picture with a slightly different shade in each pixel, so all cells have edges."""
    pixels = random_picture(seed, "#Rg", largest=6)
    height, width = pixels.shape[:2]
    pixels[..., :3] += np.arange(height * width, dtype=np.uint8).reshape(height, width, 1)
    return pixels


def cell_edges(traced):
    """The (from, to) of the edges round each pixel, and round what lies beyond the picture."""
    cells, found = traced.cells, defaultdict(set)
    points = cells.points[cells.tail].tolist()
    for half, pixel in enumerate((traced.graph.centres(cells.pixel) - CENTRE).tolist()):
        found[pixel].add((points[half], points[half ^ 1]))
    return found


def expected_cell(pixel, graph):
    """A cell's nodes, clockwise: each corner stays, splits in two or gives way to a diagonal."""
    found = []
    for outwards in (-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j):
        corner = pixel + CENTRE + outwards / 2
        passing = [diagonal for diagonal in diagonals(corner) if diagonal in graph]
        if not passing:
            found.append(corner)
        elif pixel in passing[0]:
            found += [corner - 1j * outwards / 4, corner + 1j * outwards / 4]
        else:
            found.append(corner - outwards / 4)
    return found


@pytest.mark.parametrize("seed", range(15))
def test_each_cell_follows_from_its_diagonals_and_the_areas_sum_to_the_canvas(seed):
    pixels = all_unequal(seed)
    traced = stages(pixels)
    cells, graph, area = cell_edges(traced), edges(traced.graph), 0
    for y, x in np.ndindex(pixels.shape[:2]):
        ring = expected_cell(complex(x, y), graph)
        assert cells[complex(x, y)] == set(zip(ring, ring[1:] + ring[:1], strict=True))
        area += sum((a.conjugate() * b).imag / 2 for a, b in cells[complex(x, y)])
    assert area == pixels.shape[0] * pixels.shape[1]


def test_connected_diagonal_neighbours_share_a_short_edge_across_their_diagonal():
    cells = cell_edges(stages(draw(".# r,")))
    assert (1.25 + 0.75j, 0.75 + 1.25j) in cells[0]
    assert (0.75 + 1.25j, 1.25 + 0.75j) in cells[1 + 1j]


def test_a_tied_crossing_leaves_one_node_on_the_corner():
    points = stages(draw("#. .#")).cells.points
    assert points[np.abs(points - (1 + 1j)) < 0.5].tolist() == [1 + 1j]


def test_a_straight_run_keeps_its_nodes():
    points = stages(draw("#### ....")).cells.points
    assert sorted(points[points.imag == 1].real) == [0, 1, 2, 3, 4]


def test_a_lone_pixel_gives_way_at_all_four_corners():
    cell = cell_edges(stages(draw("... .#. ...")))[1 + 1j]
    assert {start for start, _ in cell} == {1.25 + 1.25j, 1.75 + 1.25j, 1.75 + 1.75j, 1.25 + 1.75j}
