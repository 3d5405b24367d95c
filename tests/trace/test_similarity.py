"""Step 1: which neighbouring pixels are joined."""

import numpy as np
import pytest

from support.sprites import draw
from support.tracing import diagonals, edges, stages, written

GREY = (100, 100, 100, 255)


def joined(a, b, **options):
    return bool(edges(stages(np.array([[a, b]], np.uint8), **options).similarity))


def test_a_flat_picture_keeps_every_edge():
    pixels = [complex(x, y) for x in range(4) for y in range(3)]
    every = {frozenset({a, b}) for a in pixels for b in pixels if 0 < abs(a - b) < 2}
    assert edges(stages(draw("rrrr rrrr rrrr")).similarity) == every


def test_a_checkerboard_keeps_only_diagonals():
    every = {edge for x in (1, 2, 3) for y in (1, 2) for edge in diagonals(complex(x, y))}
    assert edges(stages(draw("#.#. .#.# #.#.")).similarity) == every


@pytest.mark.parametrize(
    ("step", "most"),
    [((1, 1, 1, 0), 48), ((0, 0, 1, 0), 14), ((1, 0, 0, 0), 12), ((0, 0, 0, -1), 48)],
    ids=["48 in Y", "7 in U", "6 in V", "48 in alpha"],
)
def test_colours_are_similar_up_to_the_threshold_and_no_further(step, most):
    at, past = (np.add(GREY, np.multiply(step, times)) for times in (most, most + 1))
    assert joined(GREY, at)
    assert joined(at, GREY)
    assert not joined(GREY, past)
    assert not joined(past, GREY)


def test_clear_pixels_are_one_colour_whatever_they_hide():
    assert joined((255, 0, 255, 0), (0, 255, 0, 0))


@pytest.mark.parametrize("alpha", [1, 255])
@pytest.mark.parametrize("similarity", [1, 10])
def test_clear_is_similar_to_nothing_else(alpha, similarity):
    assert not joined((0, 0, 0, 0), (0, 0, 0, alpha), similarity=similarity)


@pytest.mark.parametrize(("factor", "most"), [(0, 0), (0.5, 24), (2, 96)])
def test_similarity_is_a_factor_on_the_threshold_of_brightness(factor, most):
    assert joined(GREY, (*[100 + most] * 3, 255), similarity=factor)
    assert not joined(GREY, (*[101 + most] * 3, 255), similarity=factor)


@pytest.mark.parametrize(("step", "most"), [((0, 0, 1, 0), 28), ((1, 0, 0, 0), 24)])
def test_similarity_is_a_factor_on_the_thresholds_of_hue(step, most):
    assert joined(GREY, np.add(GREY, np.multiply(step, most)), similarity=2)
    assert not joined(GREY, np.add(GREY, np.multiply(step, most + 1)), similarity=2)


def test_similarity_decides_whether_a_line_of_two_shades_is_one_line():
    line = draw("r..... .R.... ..r... ...R.. ....r. .....R")
    link = diagonals(3 + 3j)[0]
    assert link not in edges(stages(line).graph)
    assert link in edges(stages(line, similarity=4).graph)
    assert written(line, similarity=4, curves="plain") != written(line, curves="plain")
