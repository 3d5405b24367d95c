"""What fitted curves make of small drawn shapes."""

import numpy as np
import pytest

from depixel.options import Options
from support.sprites import draw, random_picture
from support.tracing import gap, trace

STEPS = np.linspace(0, 1, 17)


def spans_of(mask, **options):
    """The spans round a black shape with a clear margin, in the shape's own coordinates."""
    pixels = draw("_#")[0][np.pad(np.asarray(mask, int), 2)]
    return trace(pixels, Options(**options), "clear").spans - (2 + 2j)


def ink(text):
    return draw(text)[..., 3] > 0


def points_on(spans):
    start, control, end = spans.T[..., None]
    return ((1 - STEPS) ** 2 * start + 2 * STEPS * (1 - STEPS) * control + STEPS**2 * end).ravel()


def corners_of(spans):
    """Where one loop of spans turns by more than 20° at a node."""
    start, control, end = spans.T
    leaving = np.where(control == start, end, control) - start
    return start[np.abs(np.angle(leaving / np.roll(end - control, 1), deg=True)) > 20]


def area(spans):
    points = points_on(spans)
    return abs((points.conj() * np.roll(points, -1)).imag.sum()) / 2


def sampled(inside, size):
    y, x = np.indices((size, size)) + 0.5
    return inside(x + 1j * y)


def test_a_box_is_four_lines():
    spans = spans_of(np.ones((4, 7)))
    assert set(spans[:, 0]) == {0, 7, 7 + 4j, 4j}
    assert (spans[:, 1] == spans[:, 0]).all()


def test_a_box_without_its_corner_pixels_has_flat_sides_and_round_corners():
    mask = np.ones((14, 20))
    mask[::13, ::19] = 0
    spans = spans_of(mask)
    points = points_on(spans)
    assert len(corners_of(spans)) == 0
    assert points.imag.min() == 0
    assert points[(abs(points.real - 10) < 6) & (points.imag < 5)].imag.max() < 0.02


@pytest.mark.parametrize("radius", [5.7, 9.4, 15.1])
def test_a_disc_is_round(radius):
    centre = 17.3 + 16.6j
    spans = spans_of(sampled(lambda z: abs(z - centre) < radius, 34))
    assert np.ptp(abs(points_on(spans) - centre)) < 0.35
    assert len(corners_of(spans)) == 0


def test_a_lone_pixel_is_a_round_dot_of_nearly_its_area():
    spans = spans_of([[1]])
    assert np.ptp(abs(points_on(spans) - (0.5 + 0.5j))) < 0.02
    assert 0.85 < area(spans) < 1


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


@pytest.mark.parametrize("run", [1, 2, 3, 5])
def test_a_regular_staircase_is_one_line(run):
    y, x = np.indices((12, 12 * run))
    pixels = draw(".#")[0][(y > x // run).astype(int)]
    start, control, end = trace(pixels, Options(), "extend").spans.T
    slanted = ((end - start).real != 0) & ((end - start).imag != 0)
    assert abs(end - start)[slanted & (control == start)].max() > 0.8 * np.hypot(11, 11 * run)


def test_a_thin_line_is_as_wide_near_its_ends_as_in_its_middle():
    upright = (points_on(spans_of(np.eye(12))) - (6 + 6j)) / np.exp(0.25j * np.pi)
    assert upright.real.max() > 8
    widths = abs(upright[abs(upright.real) < 7.5].imag)
    assert 0.35 < widths.min() <= widths.max() < widths.min() + 0.06


def test_a_zigzag_keeps_its_height():
    points = points_on(spans_of(ink("#_#_#_#_# _#_#_#_#_")))
    crest, trough = (points[abs(points.real - x) < 0.2].imag.min() for x in (4.5, 5.5))
    assert trough - crest > 0.6


def test_a_thin_letter_keeps_its_inner_and_outer_corner():
    assert set(corners_of(spans_of(ink("#__ #__ #__ #__ ###")))) == {5j, 1 + 4j}


def test_keys_side_by_side_are_squarer_than_a_square_alone():
    def nearest_to_corner(text, corner):
        return abs(points_on(spans_of(ink(text))) - corner).min()

    keys = "##_## ##_## _____ ##_## ##_##"
    assert nearest_to_corner(keys, 2 + 2j) < 0.22 < nearest_to_corner("## ##", 2 + 2j)


def test_a_slanted_blade_keeps_its_point():
    mask = sampled(lambda z: abs(z.real - z.imag) < 3.5, 16)
    assert abs(corners_of(spans_of(mask))).min() < 0.5


def test_less_smoothness_stays_closer_to_the_pixels():
    mask = random_picture(8, "_#", largest=24)[..., 3] > 0

    def distance(smoothness):
        points = points_on(spans_of(mask, smoothness=smoothness))
        return np.minimum(*(abs(axis - axis.round()) for axis in (points.real, points.imag))).mean()

    assert distance(0) < distance(0.5) < distance(1)


@pytest.mark.parametrize("seed", range(10))
def test_a_mirrored_picture_gives_the_mirrored_curves(seed):
    pixels = np.random.default_rng(seed).choice(draw("#.r")[0], (7, 8)).repeat(2, axis=0)
    straight, mirrored = (trace(p, Options(), "extend").spans for p in (pixels, pixels[:, ::-1]))
    assert gap(straight, pixels.shape[1] - mirrored.conj()) < 0.04


def test_the_middle_arm_of_a_small_e_keeps_its_thickness():
    points = points_on(spans_of(ink("### #__ ##_ #__ ###")))
    arm = points[(abs(points.real - 1.6) < 0.1) & (abs(points.imag - 2.5) < 0.9)]
    assert np.ptp(arm.imag) > 0.9
    assert points[abs(points.imag - 2.5) < 0.3].real.max() > 1.95


def test_a_sparkle_is_not_a_ball():
    assert np.ptp(abs(points_on(spans_of(ink("_#_ ### _#_"))) - (1.5 + 1.5j))) > 0.15
