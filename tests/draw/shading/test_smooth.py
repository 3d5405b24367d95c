import re

import numpy as np
import pytest
from lxml import etree

import depixel
from depixel import arrays
from depixel.write.check import check
from support.renderers import RENDERERS, difference, in_depixel
from support.samples import FACE, GLASS, size_of
from support.sprites import draw, random_picture

ZOOM = 8


def svg_of(pixels, shading="smooth", **options):
    scene = depixel.vectorize(pixels, grid=1, **options)
    return depixel.to_svg(scene, shading=shading)


def drawn(pixels, renderer=in_depixel, **options):
    return renderer([svg_of(pixels, **options)], [size_of(pixels)])[0].astype(int)


def opaque(red, green=None, blue=None):
    channels = (red if channel is None else channel for channel in (red, green, blue))
    return np.dstack(np.broadcast_arrays(*channels, 255)).astype(np.uint8)


def shadow(colour=(0, 0, 0)):
    y, x = np.mgrid[-7:8, -9:10]
    pixels = np.zeros((*x.shape, 4), np.uint8)
    pixels[..., 3] = (200 - 27 * np.hypot(x / 1.3, y)).clip(0)
    pixels[pixels[..., 3] > 0, :3] = np.broadcast_to(colour, (*x.shape, 3))[pixels[..., 3] > 0]
    return pixels


def grain(seed, shape=(12, 12)):
    return opaque(100 + 18 * np.random.default_rng(seed).integers(4, size=shape))


@pytest.mark.parametrize("width", [1, 3, 8])
def test_a_red_ramp_becomes_an_even_gradient(width):
    reds = np.arange(60, 241, 30)
    row = drawn(opaque(np.tile(reds.repeat(width), (10, 1)), 10, 10))[5 * ZOOM, :, 0]
    places = (np.arange(len(row)) + 0.5) / ZOOM / width
    middle = (places > 1.5) & (places < len(reds) - 1.5)
    assert np.abs(row - (45 + 30 * places))[middle].max() <= 3 + 6 / width
    assert np.diff(row).min() >= -1 and row.min() >= 60 and row.max() <= 240


def test_texture_keeps_its_contrast_where_the_papers_blur_loses_it():
    pixels = grain(0)

    def kept(shading):
        centres = drawn(pixels, shading=shading)[ZOOM // 2 :: ZOOM, ZOOM // 2 :: ZOOM, 0]
        return centres.std() / pixels[..., 0].std()

    assert kept("smooth") > 0.6 and kept("paper") < 0.5


def test_a_pixels_centre_keeps_its_colour_beside_a_large_step():
    pixels = opaque(np.tile(np.repeat([20, 130, 240], 6), (8, 1)))
    result = drawn(pixels, similarity=100)
    assert len(np.unique(result)) > 20
    assert np.abs(result[ZOOM // 2 :: ZOOM, ZOOM // 2 :: ZOOM] - pixels).max() <= 32


def test_no_colour_crosses_a_thin_diagonal_line():
    y, x = np.mgrid[:16, :16]
    pixels = opaque(np.select([x == y, x > y], [0, 250 - 12 * (x // 2)], 250))
    result = drawn(pixels)[..., 0]
    y, x = np.mgrid[: 16 * ZOOM, : 16 * ZOOM] / ZOOM
    assert (result[y > x + 1] == 250).all() and len(np.unique(result[x > y + 1])) > 20


@pytest.mark.parametrize("renderer", [in_depixel, *RENDERERS.values()])
def test_a_soft_shadow_is_soft_and_as_dark_as_its_pixels(renderer):
    x = np.indices((15, 19))[1]
    for pixels in shadow(), shadow(np.dstack([250 + 0 * x, 30 + 10 * x, 0 * x])):
        result = drawn(pixels, renderer, antialias="keep")
        small = result.reshape(15, ZOOM, 19, ZOOM, 4).mean(axis=(1, 3))
        assert np.abs(np.diff(result[7 * ZOOM + 4, :, 3])).max() <= 12
        assert difference(small, pixels)[pixels[..., 3] > 60].mean() < 10


def test_a_soft_shadow_is_one_gradient_that_fades_to_nothing():
    pixels = shadow()
    pixels[..., 3] = pixels[..., 3] // 30 * 30
    svg, alpha = svg_of(pixels, antialias="keep"), drawn(pixels, antialias="keep")[..., 3]
    assert svg.count("<path") == 1 and "<ellipse" not in svg
    assert np.abs(np.diff(alpha)).max() <= 12


def test_faint_glass_keeps_its_edge():
    pixels = np.pad(opaque(np.tile(np.arange(100, 221, 30).repeat(2), (10, 1))), [[2], [2], [0]])
    pixels[..., 3] //= 6
    assert drawn(pixels, similarity=100)[7 * ZOOM, 2 * ZOOM + 2 : 12 * ZOOM - 2, 3].min() >= 40


def test_a_tile_that_wraps_is_shaded_alike_wherever_it_is_cut():
    x = np.arange(24) // 3
    pixels = opaque(np.tile(60 + 40 * np.abs(x - 4), (6, 1)), 20, 20)
    whole, rolled = (drawn(np.roll(pixels, by, 1), border="wrap") for by in (0, 6))
    assert len(np.unique(whole)) > 30
    assert difference(np.roll(whole, 6 * ZOOM, 1), rolled).mean() <= 3
    for tile in whole, rolled:
        assert difference(tile[:, 0], tile[:, -1]).max() <= 6


@pytest.mark.parametrize("seed", range(3))
def test_tiles_that_join_as_pixels_join_when_shaded(seed):
    left, right = grain(seed), grain(seed + 10)
    right[:, 0] = left[:, -1]
    result = drawn(np.hstack([left, right]), cells="12x12", border="join")
    assert len(np.unique(result[:, 12 * ZOOM])) > 8
    gaps = difference(result[:, 12 * ZOOM - 1], result[:, 12 * ZOOM])
    assert gaps.mean() < 2 and gaps.max() <= 10


def test_no_flat_sliver_of_its_neighbour_shows_at_the_edge_of_a_tile():
    y, x = np.mgrid[:16, :16]
    pixels = opaque(60 + 25 * (np.abs((x + 3 * y + 1) % 16 - 8) // 2), 20, 20)
    assert 'fill="#' not in svg_of(pixels, border="wrap", similarity=100)


def test_the_cells_of_a_sheet_do_not_colour_each_other():
    dark, light = (
        opaque(np.tile(first + 15 * np.arange(4).repeat(2), (8, 1))) for first in (60, 120)
    )
    result = drawn(np.hstack([dark, light]), cells="8x8")[..., 0]
    assert result[:, : 8 * ZOOM].max() <= 105 and result[:, 8 * ZOOM :].min() >= 120
    assert len(np.unique(result)) > 20


@pytest.mark.parametrize("pixels", [FACE, grain(1), shadow()[2:, 3:]])
def test_the_result_mirrors_with_the_source(pixels):
    result = drawn(pixels)
    for turn in np.fliplr, lambda a: a.swapaxes(0, 1):
        assert difference(drawn(turn(pixels)), turn(result)).mean() < 1


def test_flat_art_gets_no_shading():
    for text in "#.r .#r", ".", "t_ tt":
        assert "Gradient" not in svg_of(draw(text))


@pytest.mark.parametrize("seed", range(24))
def test_any_picture_gives_a_valid_file_and_keeps_what_is_clear_and_what_is_opaque(seed):
    pixels = random_picture(seed, "_.,;#tR")
    options = {
        "curves": ("fit", "fit", "paper", "plain", "pixels")[seed % 5],
        "border": ("clear", "extend", "wrap", "join")[seed % 4],
        "similarity": (1, 4, 100)[seed % 3],
        "dither": "keep",
        "antialias": "keep",
    }
    scene = depixel.vectorize(pixels, grid=1, **options)
    svg = depixel.to_svg(scene, shading="smooth", layout="cutout")
    assert not check(svg.encode())
    root = etree.fromstring(svg)
    assert set(re.findall(r"#(c\w{12})", svg)) <= set(root.xpath("//@id"))
    smooth = in_depixel([svg], [size_of(pixels, 9)])[0][4::9, 4::9, 3]
    assert (smooth[pixels[..., 3] == 0] < 128).all() and (
        smooth[pixels[..., 3] == 255] >= 128
    ).all()


def test_working_in_batches_changes_nothing(monkeypatch):
    pixels = np.hstack([FACE, grain(2), np.tile(GLASS, (2, 1, 1))])
    whole = svg_of(pixels)
    monkeypatch.setattr(arrays, "_BATCH", 16)
    assert svg_of(pixels) == whole
