"""Where the fit puts corners, and where it does not."""

import numpy as np
import pytest

from depixel.bitmap import Bitmap
from depixel.options import Options
from depixel.trace.choices import choices
from support.sprites import draw
from support.tracing import corners_of, distances, ink, points_on, sampled, spans_of, trace


def polygon(corners, size):
    """A convex polygon's mask. Its corners go clockwise."""
    sides = (np.roll(corners, -1) - corners).conj()
    return sampled(lambda z: (((z[..., None] - corners) * sides).imag > 0).all(axis=-1), size)


@pytest.mark.parametrize("degrees", [12, 27, 35, 45])
def test_a_turned_square_has_its_corners_and_straight_sides(degrees):
    centre, turn = 16.2 + 15.9j, np.exp(1j * np.radians(degrees))

    def size(points):
        upright = (points - centre) / turn
        return np.maximum(abs(upright.real), abs(upright.imag))

    spans = spans_of(sampled(lambda z: size(z) < 10, 32))
    true = centre + turn * 10 * np.array([1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j])
    apart = abs(corners_of(spans)[:, None] - true)
    assert max(apart.min(axis=0).max(), apart.min(axis=1).max()) < 0.6
    # At 45° the pixels themselves leave 0.35 of doubt about an edge.
    assert abs(size(points_on(spans)) - 10).max() < 0.45


def test_a_thin_letter_keeps_its_inner_and_outer_corner():
    assert set(corners_of(spans_of(ink("#__ #__ #__ #__ ###")))) == {5j, 1 + 4j}


def test_a_slanted_blade_keeps_its_point():
    mask = sampled(lambda z: abs(z.real - z.imag) < 3.5, 16)
    assert abs(corners_of(spans_of(mask))).min() < 0.5


@pytest.mark.parametrize(
    ("text", "tip"),
    [
        ("_##_##_ ####### ####### _#####_ __###__ ___#___", 3.5 + 6j),
        ("__#__ _###_ ##### _###_ __#__", 2.5),
    ],
)
def test_a_heart_and_a_diamond_come_to_a_point(text, tip):
    assert abs(corners_of(spans_of(ink(text))) - tip).min() < 0.05


def test_a_diamond_with_tips_two_pixels_wide_has_four_corners():
    mask = sampled(lambda z: abs(z.real - 7) + abs(z.imag - 7) < 7.5, 14)
    assert len(corners_of(spans_of(mask))) == 4


def test_an_octagon_has_mitred_corners_and_flat_sides():
    mask = sampled(lambda z: abs(z.real - 10) + abs(z.imag - 10) < 13.5, 20)
    spans = spans_of(mask)
    assert len(corners_of(spans)) == 8
    assert distances([7.5, 10, 12.5], spans).max() < 0.01


@pytest.mark.parametrize("sides", [3, 5, 6])
def test_a_polygon_has_all_its_corners(sides):
    true = 16.3 + 15.8j + 14 * np.exp(1j * (0.3 + 2 * np.pi * np.arange(sides) / sides))
    found = corners_of(spans_of(polygon(true, 32)))
    assert abs(found[:, None] - true).min(axis=0).max() < 0.8


def test_a_box_that_lacks_its_corner_pixels_has_none():
    mask = np.ones((24, 24))
    mask[::23, ::23] = 0
    assert len(corners_of(spans_of(mask))) == 0


@pytest.mark.parametrize("seed", range(12))
def test_an_ellipse_has_none(seed):
    rng = np.random.default_rng(seed)
    turn, long, short = np.exp(2j * np.pi * rng.random()), *rng.uniform((11, 6), (16, 9))

    def inside(z):
        z = (z - (17.3 + 16.6j)) * turn
        return np.hypot(z.real / long, z.imag / short) < 1

    assert len(corners_of(spans_of(sampled(inside, 34)))) == 0


@pytest.mark.parametrize("degrees", [3, 8, 13, 25, 31, 40])
def test_an_outline_is_sharp_on_both_sides_or_on_neither(degrees):
    solid = polygon(12.3 + 11.8j + 10 * np.exp(1j * np.radians(degrees + 72 * np.arange(5))), 24)
    core = solid & np.all([np.roll(solid, by, axis) for by in (1, -1) for axis in (0, 1)], axis=0)
    corners = corners_of(spans_of(solid & ~core))
    apart = abs(corners[:, None] - corners)
    assert ((apart > 0.5) & (apart < 2)).any(axis=1).all()


def test_a_thin_hook_is_as_sharp_inside_as_outside():
    mask = np.zeros((14, 3))
    mask[:, 0] = mask[-1] = 1
    assert set(corners_of(spans_of(mask))) == {14j, 1 + 13j}


def test_a_thin_letter_is_round_where_it_leaves_a_corner_pixel_out():
    corners = corners_of(spans_of(ink("_#### #____ #____ #____ _####")))
    assert len(corners) == 0


def test_the_side_of_a_mitre_stays_upright():
    y, x = np.indices((19, 20))
    mask = (x + y > 7) & ~((x == 0) & (y > 12))
    assert distances([9.5j, 10.5j], spans_of(mask)).max() < 0.03


@pytest.mark.parametrize("run", [1, 2, 20])
def test_a_thin_line_ends_round(run):
    y, x = np.indices((20 // run, 20))
    assert len(corners_of(spans_of(y == x // run))) == 0


@pytest.mark.parametrize(("text", "count"), [("#", 4), (",", 0)])
def test_a_small_square_is_round_between_two_shades(text, count):
    pixels = draw("." + text)[0][np.pad(np.ones((3, 3), int), 1)]
    assert (choices(Bitmap(pixels), Options()).corners > 0).sum() == count


@pytest.mark.parametrize(("last", "sharp"), [("#", True), ("r", False)])
def test_a_shaded_patch_is_no_letter(last, sharp):
    pixels = draw(f"........ .##..##. .##..##. .######. ..###{last}.. ........")
    assert (choices(Bitmap(pixels), Options()).corners[1, 3] > 0) == sharp


def test_a_bar_that_sticks_out_of_a_block_ends_square():
    mask = np.ones((16, 20))
    mask[1:, :3] = 0
    assert {0, 1j} < set(corners_of(spans_of(mask)))


def test_a_thin_frame_s_short_arm_is_as_sharp_inside_as_outside():
    mask = np.zeros((14, 14))
    mask[:, 0] = mask[0] = mask[-1, :3] = 1
    assert {14j, 1 + 13j} <= set(corners_of(spans_of(mask)))


@pytest.mark.parametrize("filling", "#.")
def test_a_long_side_is_not_bowed_to_reach_a_corner(filling):
    index = np.pad(np.full((17, 28), 2), 1, constant_values=1)
    index[::18, ::29] = 0
    index[:, :3][index[:, :3] == 0] = 1
    spans = trace(draw("_#" + filling)[0][index], Options(), "clear").spans
    assert distances([30 + 4j, 30 + 15j], spans).max() < 0.05
    assert not (corners_of(spans).real > 29.2).any()


def test_a_low_parallelogram_has_four_corners():
    y, x = np.indices((5, 14))
    assert len(corners_of(spans_of((x + y >= 4) & (x + y < 14)))) == 4


def test_a_frame_that_leaves_out_a_corner_pixel_is_round_outside_there():
    index = np.pad(np.full((12, 12), 2), 1, constant_values=1)
    index[0, -1] = 0
    corners = corners_of(trace(draw("_#.")[0][np.pad(index, 2)], Options(), "clear").spans)
    assert (abs(corners - (16 + 2j)) < 4).sum() == 1


@pytest.mark.parametrize(("side", "count"), [(7, 2), (6, 0)])
def test_a_cut_corner_is_a_mitre_beside_long_sides(side, count):
    y, x = np.indices((4 + side, 4 + side))
    corners = corners_of(spans_of(x + y >= 4))
    assert (corners.real + corners.imag < 5).sum() == count


def test_a_diagonal_that_curves_away_makes_no_mitre():
    disc = sampled(lambda z: abs(z - (11.43 + 11.97j)) < 9.51, 23)
    assert len(corners_of(spans_of(disc))) == 0
