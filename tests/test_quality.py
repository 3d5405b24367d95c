"""A small, seeded part of the quality benchmark, and checks that its figures mean what they say."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from PIL import ImageDraw

from benchmarks.quality.drawings import clean, drawing, ramp, rendered
from benchmarks.quality.figures import line_figures, measure, shape_figures
from benchmarks.quality.shapes import Line, Shape, material
from benchmarks.quality.strokes import cartoon, measure_strokes, stroke_figures, with_outline
from benchmarks.quality.tones import image_of, measure_style, tone_figures, with_tones
from benchmarks.quality.tools import SCALE, with_depixel
from benchmarks.quality.truth import filled, measure_truth

# About 15% above what `fit` reads on this material. False bends are a small count, so theirs
# leaves room for two more.
BOUNDS = {
    "distance": 0.107,
    "direction": 2.95,
    "corner": 0.225,
    "false bends": 0.38,
    "line breaks": 0,
    "line waver": 0.0165,
    "line swell": 0.0215,
}

CANVAS = np.zeros((20, 20), bool)
CENTRE = 10 + 10j
CIRCLE = np.exp(2j * np.pi * np.arange(360) / 360)
SQUARE = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])
DISC = Shape(CANVAS, CENTRE + 6 * CIRCLE, np.array([]))
LEVEL_LINE = Line(CANVAS, 3 + 10j, 17 + 10j)


def beyond_bounds(curves):
    figures = measure(partial(with_depixel, curves), *material(seed=1, count=3))
    return {name: figures[name] for name, bound in BOUNDS.items() if not figures[name] <= bound}


def test_fitted_curves_stay_near_the_true_shapes():
    assert beyond_bounds("fit") == {}


def test_plain_splines_fail_the_same_bounds():
    # They are too soft to bend sharply very often, and they keep lines whole.
    assert set(beyond_bounds("plain")) >= set(BOUNDS) - {"false bends", "line breaks"}


def test_the_true_shapes_read_far_below_every_bound():
    figures = measure_truth(*material(seed=1, count=1))
    for name, bound in BOUNDS.items():
        assert figures[name] <= bound / 4, name


def test_a_disc_drawn_too_large_is_off_by_the_difference_in_radius():
    figures = shape_figures(DISC, filled(CENTRE + 6.3 * CIRCLE, CANVAS))
    assert figures["distance"] == pytest.approx(0.3, abs=0.01)


def test_an_octagon_drawn_for_a_disc_has_eight_false_bends():
    figures = shape_figures(DISC, filled(CENTRE + 6 * CIRCLE[::45], CANVAS))
    assert figures["false bends"] == 8


def test_a_turned_square_is_off_by_its_angle_and_its_corners_by_their_swing():
    corners, angle = CENTRE + 6 * SQUARE, np.radians(4)
    turned = filled(CENTRE + 6 * SQUARE * np.exp(1j * angle), CANVAS)
    figures = shape_figures(Shape(CANVAS, corners, corners), turned)
    assert figures["direction"] == pytest.approx(4, abs=0.2)
    assert figures["corner"] == pytest.approx(6 * np.sin(angle), abs=0.03)
    assert figures["false bends"] == 0


def test_a_line_with_a_gap_counts_as_broken():
    result = filled(np.array([3 + 9.5j, 17 + 9.5j, 17 + 10.5j, 3 + 10.5j]), CANVAS)
    assert line_figures(LEVEL_LINE, result)["line breaks"] == 0
    ImageDraw.Draw(result).line([(10 * SCALE, 0), (10 * SCALE, result.height)], "white", 2)
    assert line_figures(LEVEL_LINE, result)["line breaks"] == 1


@pytest.mark.parametrize(("sign", "waver", "swell"), [(1, 0.2, 0), (-1, 0, 0.4)])
def test_a_line_wavers_if_its_sides_wave_together_and_swells_if_opposed(sign, waver, swell):
    x = np.linspace(3, 17, 300)
    wave = 0.2 * np.cos(2 * np.pi * (x - 10) / 2.75)
    sides = x + 1j * (9.5 + wave), (x + 1j * (10.5 + sign * wave))[::-1]
    figures = line_figures(LEVEL_LINE, filled(np.concatenate(sides), CANVAS))
    assert figures["line waver"] == pytest.approx(waver / np.sqrt(2), abs=0.01)
    assert figures["line swell"] == pytest.approx(swell / np.sqrt(2), abs=0.01)


def test_a_rendered_sprite_comes_nearer_its_drawing_than_a_clean_one():
    drawings = [drawing(rng) for rng in np.random.default_rng(1).spawn(3)]
    auto, keep = (partial(with_tones, "flat", antialias) for antialias in ("auto", "keep"))
    undone, kept = (measure_style(tool, rendered, drawings) for tool in (auto, keep))
    assert undone["error"] < 0.7 * measure_style(auto, clean, drawings)["error"]
    assert undone["clutter"] < kept["clutter"] / 5


def test_a_true_gradient_has_no_clutter_and_its_bands_have():
    art = drawing(np.random.default_rng(1))
    truth, banded = ramp(art)[1], ramp(replace(art, light=np.rint(art.light * 4) / 4))[1]
    exact = tone_figures(truth, image_of(truth))
    assert exact == pytest.approx({"error": 0, "clutter": 0}, abs=0.15)
    assert tone_figures(truth, image_of(banded))["clutter"] > 0.5


def test_strokes_come_far_nearer_a_cartoon_than_filled_lines():
    cartoons = [cartoon(rng) for rng in np.random.default_rng(1).spawn(4)]
    stroked, plain = (measure_strokes(partial(with_outline, w), cartoons) for w in (0.5, None))
    assert stroked["error"] < 0.65 * plain["error"]
    assert stroked["ink"] < 0.55 * plain["ink"]
    assert stroke_figures(cartoons[0].truth, cartoons[0].truth) == {"error": 0, "ink": 0}
