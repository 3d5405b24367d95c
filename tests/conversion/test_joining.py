"""With `border="join"`, tiles that fit as pixels fit as curves."""

import numpy as np
import pytest
from PIL import Image

import depixel
from support.renderers import difference
from support.sprites import draw

ZOOM = 16


def large(tile, shading="flat", **options):
    scene = depixel.vectorize(tile, grid=1, **{"border": "join"} | options)
    return np.asarray(depixel.rasterize(depixel.to_svg(scene, shading=shading, upscale=ZOOM)))


def broken_share(seed, **options):
    """Of the seam between two blotchy tiles that have nothing in common but their edge."""
    rng = np.random.default_rng(seed)
    noise = rng.random((4, 10, 20))
    noise = sum(np.roll(noise, shift, axis=(1, 2)) for shift in np.ndindex(2, 3))
    sheet = draw("_.,r")[0][noise.argmax(axis=0)]
    sheet[:, 10] = sheet[:, 9]
    laid = large(sheet, cells=10, **options)
    return (difference(laid[:, 10 * ZOOM - 1], laid[:, 10 * ZOOM]) > 64).mean()


@pytest.mark.parametrize("options", [{}, {"shading": "smooth"}, {"curves": "paper"}], ids=str)
def test_any_two_tiles_with_the_same_edge_join(options):
    assert np.mean([broken_share(seed, **options) for seed in range(6)]) < 0.01


def test_without_joining_the_same_tiles_do_not():
    assert np.mean([broken_share(seed, border="extend") for seed in range(6)]) > 0.02


@pytest.mark.parametrize("width", [16, 32])
def test_isometric_diamonds_leave_no_holes(width):
    y, x = np.indices((width // 2, width)) + 0.5
    inside = np.abs(x - width / 2) / 2 + np.abs(y - width / 4) < width / 4
    tile = Image.fromarray(large(draw("_g")[0][inside * 1]))
    laid = Image.new("RGBA", (2 * tile.width, 2 * tile.height))
    for row, column in np.ndindex(3, 3):
        if row % 2 == column % 2:
            laid.alpha_composite(tile, (column * tile.width // 2, row * tile.height // 2))
    assert (
        np.asarray(laid)[tile.height // 2 :, tile.width // 2 :][
            : tile.height, : tile.width, 3
        ].min()
        == 255
    )
