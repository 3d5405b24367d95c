"""What fitted curves make of small drawn shapes."""

import numpy as np
import pytest

from depixel.options import Options
from support.sprites import draw, random_picture
from support.tracing import (
    along,
    boundaries,
    corners_of,
    distances,
    ink,
    points_on,
    sampled,
    spans_of,
    stages,
    trace,
)


def area(spans):
    points = points_on(spans)
    return abs((points.conj() * np.roll(points, -1)).imag.sum()) / 2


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
    assert abs(points.imag.min()) < 0.01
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


def test_keys_side_by_side_are_squarer_than_a_square_alone():
    def nearest_to_corner(text, corner):
        return abs(points_on(spans_of(ink(text))) - corner).min()

    keys = "##_## ##_## _____ ##_## ##_##"
    assert nearest_to_corner(keys, 2 + 2j) < 0.22 < nearest_to_corner("## ##", 2 + 2j)


def test_less_smoothness_stays_closer_to_the_pixels():
    mask = random_picture(8, "_#", largest=24)[..., 3] > 0

    def distance(smoothness):
        points = points_on(spans_of(mask, smoothness=smoothness))
        return np.minimum(*(abs(axis - axis.round()) for axis in (points.real, points.imag))).mean()

    assert distance(0) < distance(0.5) < distance(1)


@pytest.mark.parametrize("seed", range(60))
def test_a_mirrored_picture_gives_the_mirrored_curves(seed):
    pixels, border = random_picture(seed, largest=14), ("clear", "extend")[seed % 2]
    straight, mirrored = (stages(p, border, "fit").curves for p in (pixels, pixels[:, ::-1]))
    apart = abs(straight.middle[:, None] - (pixels.shape[1] - mirrored.middle.conj()))
    assert apart.min(axis=1, initial=1).max(initial=0) < 1e-6


def test_the_middle_arm_of_a_small_e_keeps_its_thickness():
    points = points_on(spans_of(ink("### #__ ##_ #__ ###")))
    arm = points[(abs(points.real - 1.6) < 0.1) & (abs(points.imag - 2.5) < 0.9)]
    assert np.ptp(arm.imag) > 0.9
    assert points[abs(points.imag - 2.5) < 0.3].real.max() > 1.95


def heights(spans, x):
    """Where the spans cross an upright line, from the top down."""
    points = along(spans, 200)
    return np.sort(points[:, 1:][np.diff(points.real > x)].imag)


def test_a_plus_keeps_its_four_notches():
    spans = spans_of(ink("_#_ ### _#_"))
    assert distances([1 + 1j, 2 + 1j, 1 + 2j, 2 + 2j], spans).max() < 0.24


def test_teeth_are_upright_on_a_large_figure():
    mask = np.ones((14, 15))
    mask[0, 1::2] = 0
    assert distances(np.arange(2, 14) + 0.25j, spans_of(mask)).max() < 0.1


def test_a_key_keeps_its_teeth_and_its_shaft():
    spans = spans_of(ink("_###________ ##_######### _###____#_#_"))
    assert heights(spans, 8.5)[-1] > 2.9
    assert heights(spans, 9.5)[-1] < 2.1
    assert np.allclose(heights(spans, 7.3), [1, 2], atol=0.07)


def test_a_lone_tooth_on_a_long_edge_keeps_its_height():
    mask = np.ones((14, 25))
    mask[0], mask[0, 12] = 0, 1
    assert heights(spans_of(mask), 12.5)[0] < 0.1


@pytest.mark.parametrize(
    "letter",
    [
        "#####_ ##__## ##__## ##__## ##__## #####_",
        "_####_ ##__## ##__## ##__## ##__## _####_",
        "_####_ ##__## ##____ ##____ ##__## _####_",
        "_####_ ##___# ####__ __#### #___## _####_",
    ],
)
def test_letters_share_their_baseline_and_height(letter):
    points = points_on(spans_of(ink(letter)))
    assert np.allclose([points.imag.min(), points.imag.max()], [0, 6], atol=0.07)


def test_a_letter_s_stems_end_square():
    spans = spans_of(ink("##__## ##__## ###### ##__## ##__##"))
    assert len(corners_of(spans)) == len(spans) == 12


def test_a_d_is_not_an_o():
    spans = spans_of(ink("#####_ ##__## ##__## ##__## ##__## #####_"))
    assert distances([0, 6j, 1, 1 + 6j], spans).max() < 0.02


def test_a_small_blob_is_no_letter():
    assert len(corners_of(spans_of(ink("###_ #### #### _##_")))) == 0


def test_a_serif_is_square_to_its_stem():
    spans = spans_of(ink("#### __## __## __## __## ####")[:, 1:])
    assert distances(1 + np.array([1.6j, 3j, 4.4j]), spans).max() < 0.04


def test_a_chevron_is_not_a_crescent():
    spans = spans_of(ink("__### _###_ ###__ ###__ _###_ __###"))
    assert distances([0.5 + 2j, 1 + 1.5j, 1.5 + 1j], spans).max() < 0.06


def test_a_small_ring_is_round_inside():
    ring = "__####__ _#____#_ #______# #______# #______# #______# _#____#_ __####__"
    radii = abs(points_on(spans_of(ink(ring))) - (4 + 4j))
    assert np.ptp(radii[radii < 3.6]) < 0.12


def test_a_bar_has_straight_sides():
    assert np.allclose(heights(spans_of(ink("###")), 1.5), [0, 1], atol=0.01)
    assert np.allclose(heights(spans_of(ink("###")), 0.6), [0, 1], atol=0.03)


def test_a_slab_has_straight_sides_up_to_its_round_corners():
    assert np.allclose(heights(spans_of(np.ones((2, 9))), 0.6), [0, 2], atol=0.02)


def test_the_bar_of_a_seven_has_a_round_end():
    spans = spans_of(ink("###### ___### ___### __###_ __##__ __##__"))
    assert distances([0.7, 0.7 + 1j], spans).max() < 0.06


@pytest.mark.parametrize("radius", [6.3, 7.1, 9.6])
def test_a_one_pixel_outline_is_even_all_round(radius):
    def inside(z):
        z = z - (14.2 + 13.7j)
        return abs(z) < radius + 1.2 * np.cos(3 * np.angle(z))

    solid = sampled(inside, 28)
    core = solid & np.all([np.roll(solid, by, axis) for by in (1, -1) for axis in (0, 1)], axis=0)
    outer, inner = boundaries(trace(draw("_#")[0][1 * (solid & ~core)], Options(), "clear"))
    widths = distances(points_on(inner), outer)
    assert 0.67 < widths.min() <= widths.max() < 1.1


def test_an_end_goes_on_in_its_own_line():
    y, x = np.indices((9, 16))
    pixels = draw(".rR")[0][np.where(y < 2, 0, 1 + (x - 3 > y // 2))]
    ends = trace(pixels, Options(), "extend").spans[:, ::2]
    # The pixels' own junction is at x = 5, half a pixel off the staircase's middle line.
    assert abs(ends - (4.5 + 2j)).min() < 0.15


def test_a_change_of_shade_cuts_a_slanted_band_squarely():
    band = "rrr............ ..rrrr......... .....rrRR...... ........RRRR... ...........RRRR"
    scene = trace(draw(band), Options(), "extend")
    [(start, _, end)] = [span for span in scene.spans if abs(span - (7 + 2.5j)).max() < 0.8]
    assert abs(np.angle((end - start) / (3 + 1j), deg=True)) == pytest.approx(90, abs=8)


def test_a_blunt_point_hardly_overshoots():
    spans = spans_of(ink("__### _###_ ###__ ###__ _###_ __###"))
    assert points_on(spans).real.min() > -0.14


def test_a_thin_zigzag_slants():
    spans = spans_of(ink("#_#_#_#_# _#_#_#_#_"))
    assert distances(4 + 1j, spans) > 0.24


@pytest.mark.parametrize("seed", [0, 3, 4])
def test_short_curves_keep_well_clear_of_the_pixel_centres(seed):
    mask = np.random.default_rng(seed).random((12, 12)) < 0.5
    y, x = np.indices(mask.shape) + 0.5
    assert distances(x + 1j * y, spans_of(mask)).min() > 0.15


def test_a_thin_spot_is_not_evened_like_a_line():
    spans = trace(draw(".##. #.## #.## .#.."), Options(), "extend").spans
    assert distances(1.5 + 1j, spans) < 0.07


def test_a_pixel_between_two_junctions_is_not_squeezed():
    spans = trace(draw("##.,, #,,,R"), Options(), "extend").spans
    assert distances(2.5 + 0.5j, spans[spans.real.min(axis=1) > 2.4]) > 0.42


def test_sides_that_are_not_parallel_are_not_evened():
    spans = trace(draw(".###.# #...## ..#.#."), Options(), "extend").spans
    assert distances(5.5 + 0.5j, spans) > 0.4


@pytest.mark.parametrize("slope", [0.13, 0.29])
def test_a_short_straight_edge_does_not_bow(slope):
    y, x = np.indices((14, 16))
    spans = trace(draw(".#")[0][1 * (y > 2.3 + slope * x)], Options(), "extend").spans
    points = points_on(spans)
    points = points[(abs(points.real - 8) < 7.5) & (abs(points.imag - 7) < 6.9)]
    line = np.polyval(np.polyfit(points.real, points.imag, 1), points.real)
    assert abs(points.imag - line).max() < 0.05


def test_a_long_run_between_two_short_steps_stays_level():
    rows = np.array([4, 4, 5, 5, *[6] * 23, 7, 7, 8, 8])
    spans = spans_of(np.arange(9)[:, None] < rows)
    points = points_on(spans)
    level = points[(abs(points.real - 15.5) < 8.5) & (points.imag > 3)]
    assert abs(level.imag - 6).max() < 0.1


def test_a_long_side_between_two_steps_does_not_bow():
    mask = np.ones((13, 17))
    mask[::12, ::16] = 0
    assert distances(np.arange(4, 14), spans_of(mask)).max() < 0.02


def test_a_smile_keeps_its_upright_ends():
    spans = spans_of(~np.pad(ink("#__# #__# _##_"), 9))
    assert distances([10 + 9.7j, 12 + 9.7j], spans).max() < 0.06


@pytest.mark.parametrize(
    "text",
    [
        "_## _## ##_ ##_ _## _## _## ##_ #__",
        "___##___ __####__ _######_ ######## ######## __#__#__ _#_##_#_ #_#__#_#",
    ],
)
def test_a_shape_without_a_straight_stroke_is_no_letter(text):
    assert len(corners_of(spans_of(ink(text)))) == 0


def test_a_small_eye_is_round():
    points = points_on(spans_of(ink("### ### ### _#_")))
    assert np.ptp(points.real) == pytest.approx(np.ptp(points.imag), abs=0.2)


def notched(height, width, notch):
    """A box that lacks a triangle of pixels at each corner."""
    y, x = np.indices((height, width))
    return np.minimum(y, y[::-1]) + np.minimum(x, x[:, ::-1]) >= notch


@pytest.mark.parametrize(("height", "width", "notch"), [(14, 18, 3), (11, 15, 2), (7, 11, 1)])
def test_a_rounded_box_has_no_waist(height, width, notch):
    points = points_on(spans_of(notched(height, width, notch)))
    middle = points[abs(points.real - width / 2) < 1]
    assert middle.imag.min() < points.imag.min() + 0.02


def test_a_box_s_outline_does_not_swell():
    rows = ["rrrrrrrrrr", "rR######Rr", *["r#RRRRRR#r"] * 5, "r########r", "rrrrrrrrrr"]
    spans = trace(draw(" ".join(rows)), Options(), "extend").spans
    assert distances(5 + 1j, spans) < 0.03


def test_a_tiny_heart_is_no_crown():
    spans = spans_of(ink("_#_#_ ##### _###_ __#__"))
    assert distances([1 + 1j, 4 + 1j], spans).min() > 0.3
