"""From pixels to PNG: the small pictures that other tools get wrong."""

import numpy as np
import pytest

from support.geometry import colours_at, paths, pieces, spread
from support.sprites import PALETTE, draw, random_picture
from support.tracing import LAYOUTS, METHODS, along, disc, rendered, written

SMOOTH = ("fit", "paper", "plain")


def blocks(pixels, zoom):
    return pixels.repeat(zoom, axis=0).repeat(zoom, axis=1)


def colour_error(image, mark):
    """How far the colour of any pixel that shows is from a colour of the palette."""
    return np.abs(image[image[..., 3] > 0][:, :3].astype(int) - PALETTE[mark][:3]).max()


@pytest.mark.parametrize("curves", METHODS)
def test_the_picture_is_neither_flipped_nor_turned(curves):
    pixels = draw("rrrggg rrrggg bbb... bbb...")
    assert np.array_equal(rendered(pixels, curves=curves)[4::8, 4::8], pixels)


@pytest.mark.parametrize("curves", SMOOTH)
def test_a_staircase_becomes_a_sharp_slope_and_not_larger_stairs(curves):
    y, x = np.indices((10, 10))
    grey = rendered(draw("#.")[0][(x > y) * 1], curves=curves)[24:56, :, 0]
    edge = (grey < 128).sum(axis=1)
    assert np.ptp(edge - np.arange(32)) <= 1
    assert ((grey > 0) & (grey < 255)).sum(axis=1).max() <= 2


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("curves", METHODS)
def test_an_opaque_picture_is_opaque_in_every_pixel(curves, layout):
    for pixels in draw("rg b."), draw("r# #r"), random_picture(0, "#.,;rRg"):
        assert (rendered(pixels, 5, curves=curves, layout=layout)[..., 3] == 255).all()


@pytest.mark.parametrize("curves", METHODS)
def test_a_2x2_keeps_its_colours_into_its_corners(curves):
    pixels = draw("rg b.")
    assert np.array_equal(rendered(pixels, curves=curves)[::15, ::15], pixels)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("border", ["clear", "extend", "wrap"])
def test_curves_pixels_gives_exact_squares(border, layout):
    for seed in range(4):
        pixels = random_picture(seed)
        svg = written(pixels, layout, curves="pixels", border=border)
        xs, ys = spread(pixels.shape[1], 4), spread(pixels.shape[0], 4)
        expected = np.dstack([pixels[..., :3] * (pixels[..., 3:] / 255), pixels[..., 3]])
        assert np.allclose(colours_at(svg, xs, ys), blocks(expected, 4))


def test_curves_pixels_merges_squares_and_its_png_is_the_source_enlarged():
    pixels = draw("rrr_ r#r_ rr.r")
    assert len(paths(written(pixels, curves="pixels"))) == 4
    assert np.array_equal(rendered(pixels, 3, curves="pixels"), blocks(pixels, 3))


@pytest.mark.parametrize("curves", SMOOTH)
def test_a_dot_on_a_clear_3x3_is_one_round_shape_in_the_middle(curves):
    ((colour, outline),) = paths(written(draw("___ _r_ ___"), curves=curves))
    radii = np.abs(along(pieces(outline)) - (1.5 + 1.5j))
    assert colour == PALETTE["r"]
    assert 0.2 < radii.min() <= radii.max() < min(0.6, 1.15 * radii.min())


@pytest.mark.parametrize("curves", METHODS)
@pytest.mark.parametrize("hidden", [(0, 0, 0, 0), (255, 255, 255, 0), (255, 0, 255, 0)])
def test_white_beside_clear_stays_white_to_its_very_edge(hidden, curves):
    pixels = draw("_____ _..__ _..._ __.__")
    pixels[pixels[..., 3] == 0] = hidden
    image = rendered(pixels, curves=curves)
    assert np.array_equal(image[4::8, 4::8, 3], pixels[..., 3])
    assert colour_error(image, ".") == 0


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("curves", METHODS)
def test_a_hole_is_clear_and_belongs_to_its_shape(curves, layout):
    ring = draw("_rrrr_ rrrrrr rr__rr rr__rr rrrrrr _rrrr_")
    ((_, outline),) = paths(written(ring, layout, curves=curves))
    assert len(outline) == 2
    assert np.array_equal(rendered(ring, curves=curves, layout=layout)[20, 4::8], ring[2])


@pytest.mark.parametrize("curves", METHODS)
@pytest.mark.parametrize("border", ["auto", "extend", "wrap"])
def test_a_solid_16x16_is_one_rectangle(border, curves):
    ((_, outline),) = paths(written(blocks(draw("r"), 16), curves=curves, border=border))
    _, controls, ends = pieces(outline).T
    assert np.sort(ends).tolist() == [0, 16j, 16, 16 + 16j]
    assert np.array_equal(controls, ends)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("curves", SMOOTH)
def test_partial_alpha_is_kept_with_no_fringe(curves, layout):
    image = rendered(disc(7, PALETTE["t"]), curves=curves, layout=layout)
    assert image[..., 3].max() == image[28, 28, 3] == 128
    assert colour_error(image, "t") <= 2


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("curves", SMOOTH)
def test_translucent_neighbours_neither_overlap_nor_part(curves, layout):
    pixels = random_picture(0, "#.,rg")
    pixels[..., 3] = 128
    alpha = rendered(pixels, curves=curves, layout=layout)[..., 3]
    # Cairo's rounding can give one of a pixel's 16 samples to both sides, here and there.
    assert 128 <= alpha.min() <= alpha.max() <= 132
    assert np.count_nonzero(alpha != 128) < 5


@pytest.mark.parametrize("curves", SMOOTH)
def test_where_opaque_meets_translucent_the_edge_is_not_darkened(curves):
    image = rendered(draw("bbbtt bbttt bttbt ttttt"), curves=curves)
    assert image[..., 3].min() == 128
    assert colour_error(image, "b") <= 2
