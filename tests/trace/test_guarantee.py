"""Fitted curves, as written: every pixel centre keeps its colour, and no two curves cross.

The geometry is read back from the SVG text and judged here, with no help from the package.
"""

import numpy as np
import pytest
from PIL import Image

import depixel
from depixel.bitmap import Bitmap
from depixel.options import Options
from depixel.trace import trace
from support.geometry import paths, pieces, windings
from support.sprites import DATA, draw, needs_data, random_picture
from support.tracing import along


def sampled(svg, height, width):
    """The topmost colour at each pixel centre."""
    picture = np.zeros((height, width, 4), np.uint8)
    for colour, outline in paths(svg):
        picture[windings(outline, np.arange(width) + 0.5, np.arange(height) + 0.5) != 0] = colour
    return picture


def crossings(svg):
    """The places where two curves cross."""
    # Two regions draw each curve, in opposite directions.
    distinct = {
        (frozenset([start, end]), None if control == end else control): (start, control, end)
        for _, outline in paths(svg)
        for start, control, end in pieces(outline)
    }
    if not distinct:
        return []
    line = along(list(distinct.values()), steps=12)
    a, b = line[:, :-1].ravel(), line[:, 1:].ravel()
    normal = ((b - a).conj() / np.maximum(np.abs(b - a), 1e-9))[:, None]
    left, right = ((end - a[:, None]) * normal for end in (a, b))
    straddles = (left.imag * right.imag < 0) & (np.minimum(abs(left.imag), abs(right.imag)) > 1e-6)
    return a[(straddles & straddles.T).any(axis=1)].tolist()


def drawn_as(pixels, layout, **options):
    return depixel.to_svg(depixel.vectorize(pixels, grid=1, **options), layout=layout)


@pytest.mark.parametrize("seed", range(120))
def test_sampling_a_random_picture_gives_it_back_and_nothing_crosses(seed):
    pixels = random_picture(seed, largest=10)
    options = {"smoothness": (0, 0.5, 1)[seed % 3], "border": ("clear", "extend")[seed % 2]}
    for layout in "stacked", "cutout":
        svg = drawn_as(pixels, layout, **options)
        assert np.array_equal(sampled(svg, *pixels.shape[:2]), pixels)
    assert crossings(svg) == []


@pytest.mark.parametrize("seed", range(120))
def test_no_evidence_breaks_the_guarantee(seed):
    pixels, rng = random_picture(seed, largest=9), np.random.default_rng(seed)
    size = pixels.shape[:2]
    bitmap = Bitmap(
        pixels,
        ("clear", "extend")[seed % 2],
        offsets=rng.uniform(-0.7, 0.7, (*size, 2)).clip(-0.5, 0.5),
        weights=rng.uniform(-1, seed % 5, (*size, 2)).clip(0, 1),
        diagonals=rng.integers(0, 4, np.add(size, 1)),
        corners=rng.integers(-1, 2, np.add(size, 1)),
    )
    scene = trace(bitmap, Options())
    for layout in "stacked", "cutout":
        svg = depixel.to_svg(scene, layout=layout)
        assert np.array_equal(sampled(svg, *size), pixels)
    assert crossings(svg) == []


@pytest.mark.parametrize("seed", range(12))
def test_long_edges_pass_close_to_centres_but_on_the_right_side(seed):
    rng = np.random.default_rng(seed)
    y, x = np.indices((28, 28))
    band = sum(
        np.hypot(x - across, y - down) < np.hypot(14 - across, 14 - down) + rng.uniform(-6, 6)
        for across, down in rng.normal(14, 60, (4, 2))
    )
    pixels = draw(".#,r_")[0][band]
    svg = drawn_as(pixels, "cutout")
    assert np.array_equal(sampled(svg, 28, 28), pixels)
    assert crossings(svg) == []


@pytest.mark.parametrize("seed", range(8))
def test_a_tile_keeps_its_centres(seed):
    pixels = random_picture(seed, largest=8)
    svg = drawn_as(pixels, "stacked", border="wrap")
    assert np.array_equal(sampled(svg, *pixels.shape[:2]), pixels)


@needs_data
@pytest.mark.parametrize("name", ["smw_boo", "sma_toad", "win31_386"])
def test_sampling_a_real_sprite_gives_it_back(name):
    pixels = np.asarray(Image.open(DATA / "paper" / f"{name}_input.png").convert("RGBA"))
    assert np.array_equal(sampled(drawn_as(pixels, "stacked"), *pixels.shape[:2]), pixels)


def test_the_judging_sees_a_lost_centre_and_a_crossing():
    bow = '<svg><path fill="#000000" d="M0 0L2.2 .9V0L0 .8Z"/></svg>'
    assert sampled(bow, 1, 3)[0, :, 3].tolist() == [255, 255, 0]
    assert crossings(bow)
