"""What lies beyond the canvas: transparency, more of the picture, or the picture again."""

import numpy as np
import pytest

from depixel.options import Options
from support.geometry import colours_at, paths, pieces, spread
from support.sprites import draw, random_picture
from support.tracing import along, disc, gap, rendered, trace, written

SMOOTH = ("fit", "paper", "plain")


def outline(pixels, **options):
    ((_, rings),) = paths(written(pixels, silhouette=True, **options))
    return pieces(rings)


def wave(side):
    """A band that winds across a tile, and goes on into the next."""
    y, x = np.indices((side, side))
    middle = side / 2 + side / 5 * np.sin(2 * np.pi * (x + 3) / side)
    return draw("#.")[0][(np.abs(y + 0.5 - middle) < side / 6) * 1]


def step_at_the_seam(pixels, **options):
    """The length, in pixels, over which a tile's left and right edges have different colours."""
    height, width = pixels.shape[:2]
    svg = written(pixels, **options)
    left, right = colours_at(svg, np.array([1e-4, width - 1e-4]), spread(height, 100)).swapaxes(
        0, 1
    )
    return (left != right).any(axis=1).sum() / 100


@pytest.mark.parametrize("curves", SMOOTH)
@pytest.mark.parametrize("diameter", [5, 8, 13, 16])
def test_a_disc_that_touches_the_edge_stays_round_and_inside_its_canvas(diameter, curves):
    points = along(outline(disc(diameter), curves=curves)) - diameter / 2 * (1 + 1j)
    assert np.abs(np.abs(points) - diameter / 2).max() < (0.2 if curves == "fit" else 0.35)
    assert np.abs([points.real, points.imag]).max() < diameter / 2 + 0.02


@pytest.mark.parametrize("curves", ["paper", "plain"])
def test_with_clear_a_cropped_sprite_closes_as_if_it_had_a_margin(curves):
    key = draw("_rr____ r__rrrr r__r_r_ _rr____")
    tight = outline(key, curves=curves, border="clear")
    loose = outline(np.pad(key, ((2, 2), (2, 2), (0, 0))), curves=curves) - (2 + 2j)
    assert gap(tight, loose) < 0.15


@pytest.mark.parametrize("curves", SMOOTH)
def test_a_line_into_a_corner_ends_under_clear_and_goes_on_under_extend(curves):
    line = draw("r___ _r__ __r_ ___r")
    clear, extend = (rendered(line, 16, curves=curves, border=b) for b in ("clear", "extend"))
    assert clear[::63, ::63, 3].tolist() == [[0, 0], [0, 0]]
    assert extend[::63, ::63, 3].tolist() == [[255, 0], [0, 255]]


@pytest.mark.parametrize("curves", SMOOTH)
def test_with_extend_a_band_runs_straight_off_the_canvas(curves):
    band = draw("_____ rrrrr rrrrr _____")
    image = rendered(band, 4, curves=curves, border="extend")
    assert np.array_equal(image, band.repeat(4, axis=0).repeat(4, axis=1))


@pytest.mark.parametrize("curves", ["fit", "plain"])
@pytest.mark.parametrize("side", [8, 16])
def test_with_wrap_a_wave_meets_itself_in_the_next_tile(side, curves):
    assert step_at_the_seam(wave(side), curves=curves, border="wrap") < 0.05
    assert step_at_the_seam(wave(side), curves=curves, border="extend") > 0.2


@pytest.mark.parametrize("curves", ["fit", "plain"])
@pytest.mark.parametrize("seed", [1, 2])
def test_with_wrap_it_does_not_show_where_the_tile_was_cut(seed, curves):
    pixels, density = random_picture(seed, largest=8), 24
    xs, ys = spread(pixels.shape[1], density), spread(pixels.shape[0], density)
    whole, rolled = (
        colours_at(written(tile, "cutout", curves=curves, border="wrap"), xs, ys)
        for tile in (pixels, np.roll(pixels, (1, 2), axis=(0, 1)))
    )
    differs = (np.roll(whole, (density, 2 * density), axis=(0, 1)) != rolled).any(axis=2)
    # The refit may move a curve by a hair, but no patch of 2×2 samples may change.
    for axis in 0, 1:
        differs &= np.roll(differs, 1, axis)
    assert not differs.any()


@pytest.mark.parametrize("curves", SMOOTH)
def test_padding_puts_a_clear_margin_round_the_sprite(curves):
    svg = written(disc(8), curves=curves, padding=2)
    points = along(pieces(paths(svg)[0][1]))
    assert 'viewBox="0 0 12 12"' in svg
    assert np.abs(np.abs(points - (6 + 6j)) - 4).max() < 0.25


@pytest.mark.parametrize("curves", SMOOTH)
def test_joining_tiles_have_closed_regions(curves):
    for seed in range(12):
        scene = trace(random_picture(seed), Options(curves=curves), "join")
        ends = scene.spans[scene.span_starts[:-1], 0], scene.spans[scene.span_starts[1:] - 1, 2]
        assert (np.ravel(ends[::-1], "F") == np.ravel(ends, "F")[scene.following]).all()
