"""On random pictures, the regions of the SVG fit together, whatever the curves and the border."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

import depixel
from support.geometry import colours_at, paths, spread, windings
from support.sprites import draw, random_picture
from support.tracing import BORDERS, LAYOUTS, METHODS, gap, symmetries

pytestmark = pytest.mark.filterwarnings(
    "error", "ignore:the result is empty", "ignore:no pixel is transparent"
)


def unshared(outlines):
    """The pieces that are left when each is cancelled against the same piece reversed.

    One side may draw as one line what the other draws as several, so lines are cut at all nodes.
    """
    pieces = [piece for outline in outlines for ring in outline for piece in ring]
    nodes = np.unique([piece[0] for piece in pieces])
    count = Counter()
    for start, control, end in pieces:
        parts = [(start, control, end)]
        if control in (start, end):
            local = (nodes - start) * np.conj(end - start)
            on = (local.imag == 0) & (local.real >= 0) & (local.real <= abs(end - start) ** 2 + 0.5)
            vertices = nodes[on][np.argsort(local.real[on])].tolist()
            parts = [(a, None, b) for a, b in pairwise(vertices)]
        count.update(parts)
        count.subtract(part[::-1] for part in parts)
    return list(+count)


def check_tiling(scene, pixels, border):
    cutout = paths(depixel.to_svg(scene, layout="cutout"))
    regions = [outline for _, outline in cutout]
    xs, ys = spread(pixels.shape[1]), spread(pixels.shape[0]) + 0.007
    covers = np.array([windings(outline, xs, ys) for outline in regions], int)
    assert np.isin(covers, (0, 1)).all(), "a region crosses itself"
    assert np.all(covers.sum(axis=0) <= 1), "regions overlap"
    if pixels[..., 3].all() and border != "clear":
        assert np.all(covers.sum(axis=0) == 1), "regions leave a gap"

    rim = [
        [[piece[::-1] for piece in ring] for ring in outline]
        for _, outline in paths(depixel.to_svg(scene, silhouette=True))
    ]
    assert unshared(regions + rim) == [], "neighbours do not share their curve"
    assert {colour for colour, _ in cutout} == set(map(tuple, pixels[pixels[..., 3] > 0].tolist()))


def check_stacking(scene, pixels):
    xs, ys = spread(pixels.shape[1]), spread(pixels.shape[0]) + 0.007
    stacked, cutout = (colours_at(depixel.to_svg(scene, layout=way), xs, ys) for way in LAYOUTS)
    assert np.abs(stacked - cutout).max() < 1.5


@pytest.mark.parametrize("curves", METHODS)
@pytest.mark.parametrize("border", ["clear", "extend"])
@pytest.mark.parametrize("seed", range(8))
def test_regions_tile_the_canvas_and_stacked_draws_what_cutout_draws(seed, border, curves):
    pixels = random_picture(seed, largest=8)
    scene = depixel.vectorize(pixels, curves=curves, border=border, grid=1)
    check_tiling(scene, pixels, border)
    check_stacking(scene, pixels)


@pytest.mark.parametrize("curves", METHODS)
@pytest.mark.parametrize("seed", range(1, 4))
def test_the_regions_of_a_tile_cover_it_exactly_in_both_layouts(seed, curves):
    pixels = random_picture(seed, largest=8)
    scene = depixel.vectorize(pixels, curves=curves, border="wrap", grid=1)
    check_tiling(scene, pixels, "wrap")
    check_stacking(scene, pixels)


@pytest.mark.parametrize("text", ["_b tt", "##. ggr rgg"])
def test_an_outline_stays_hidden_where_it_leaves_a_tile(text):
    check_stacking(depixel.vectorize(draw(text), border="wrap", grid=1), draw(text))


@pytest.mark.parametrize("curves", METHODS)
@pytest.mark.parametrize("border", BORDERS)
@pytest.mark.parametrize("text", ["r", "_", "r#r", "g g t _ , . # r", "ttt ttt", "___ ___"])
def test_a_dot_a_row_a_column_one_colour_and_nothing_are_pictures_too(text, border, curves):
    pixels = draw(text)
    scene = depixel.vectorize(pixels, curves=curves, border=border, grid=1)
    check_tiling(scene, pixels, border)
    check_stacking(scene, pixels)


@pytest.mark.parametrize("curves", ["fit", "plain", "pixels"])
@pytest.mark.parametrize("seed", range(4))
def test_curves_turn_and_mirror_with_the_picture(seed, curves):
    border = ("clear", "extend")[seed % 2]
    first, *others = (
        back(depixel.vectorize(image, curves=curves, border=border, grid=1).spans)
        for image, back in symmetries(random_picture(seed, largest=6))
    )
    # Each is refitted to within a thirtieth of a pixel.
    assert max(gap(first, other) for other in others) < 2 / 30
