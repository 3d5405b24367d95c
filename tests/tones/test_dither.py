from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from depixel.arrays import packed
from depixel.bitmap import Bitmap
from depixel.options import Options
from depixel.tones import interpret
from support.sprites import DATA, PALETTE, draw, needs_data, random_picture

INPUT = Path(__file__).parents[2] / "input"
BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])
Y, X = np.mgrid[:16, :24]


def two_colours(where, marks):
    return np.array([PALETTE[mark] for mark in marks], np.uint8)[where.astype(int)]


def undone(pixels, border="extend", blends=None, **options):
    options = Options(**{"dither": "undo", "antialias": "keep"} | options)
    return interpret([Bitmap(pixels, border)], options, blends or {})[0][0].pixels


def test_a_chequer_between_its_two_colours_becomes_one_tone_with_straight_sides():
    result = undone(two_colours((X > 15) | (X > 7) & ((X + Y) % 2 == 0), "#."))
    assert (result[..., 0] == np.repeat([0, 128, 255], 8)).all()


@pytest.mark.parametrize("sixteenths", range(1, 16))
def test_each_level_of_an_ordered_pattern_becomes_its_mean(sixteenths):
    result = undone(two_colours(BAYER[Y % 4, X % 4] < sixteenths, "#."), "wrap")
    assert np.abs(result[..., 0] - 255 * sixteenths / 16).max() <= 0.5


def test_a_dithered_gradient_becomes_one_that_only_rises():
    pixels = two_colours(BAYER[Y % 4, X % 4] < X / 1.5, "Rr")
    result = undone(pixels, shading="smooth")[4:-4, 3:-3, 0].astype(int)
    assert np.diff(result).min() >= -1 and np.ptp(result) > 30


def test_a_chequer_against_transparency_becomes_translucency():
    inside = (np.abs(X - 12) < 7) & (np.abs(Y - 8) < 6)
    result = undone(two_colours(inside & ((X + Y) % 2 == 0), "_r"), "clear")
    assert (result[4:-4, 7:-7] == (*PALETTE["r"][:3], 128)).all()
    assert not result[~inside].any()


def test_an_outline_in_one_of_the_two_colours_stays():
    ring = np.abs(np.hypot(X - 12, Y - 7.5) - 6) < 0.9
    result = undone(two_colours(ring | (np.hypot(X - 12, Y - 7.5) < 6) & ((X + Y) % 2 == 0), ".#"))
    assert (result[ring, 0] == 0).mean() > 0.9
    assert (result[6:10, 10:15, 0] == 128).all()


@pytest.mark.parametrize("sixteenths", [4, 8, 12])
@pytest.mark.parametrize("radius", [5.6, 6.4, 7.1])
def test_no_dot_is_left_at_the_rim_of_a_round_area(sixteenths, radius):
    disc = np.hypot(X - 12, Y - 8) < radius
    result = undone(two_colours(disc * (1 + (BAYER[Y % 4, X % 4] < sixteenths)), "_Rr"), "clear")
    assert np.ptp(result[disc, 0]) <= 13 and not result[~disc].any()


def test_an_outline_in_a_near_colour_is_not_mixed_into_the_pattern():
    pixels = np.array(Image.open(INPUT / "planet_input.png").convert("RGBA"))
    outline = (pixels[..., :3].max(axis=2) < 70) & (pixels[..., 3] > 0)
    result = undone(pixels, "clear")
    assert (result != pixels).any() and (result[outline] == pixels[outline]).all()


@pytest.mark.parametrize(
    "text",
    [
        "......... .#.#.#.#. ..#.#.#.. .........",  # a zigzag
        "......... .#.#.#.#. .........",  # a row of rivets
        "....... .#.#.#. ....... .#.#.#. .......",  # buttons
        ",...... .,..... ..,.... ...,... ....,.. .....,.",  # a faint diagonal line
        "....... .#...#. ..#.#.. ...#... ..#.#.. .#...#. .......",
        "########## #.;#.;#.;# #;;#;;#;;# ########## ##.;#.;### ##;;#;;### ##########",  # keys
        ".,.,.,., " * 6,  # stripes
    ],
)
def test_a_drawn_pattern_stays(text):
    assert (undone(draw(text)) == draw(text)).all()


def test_the_grain_of_a_texture_stays():
    grey = 90 + 20 * np.random.default_rng(0).integers(4, size=(32, 32, 1))
    pixels = np.dstack([grey, grey, grey, 255 + 0 * grey]).astype(np.uint8)
    assert (undone(pixels) == pixels).all()


@needs_data
def test_the_keys_of_a_real_keyboard_stay():
    pixels = np.array(Image.open(DATA / "paper" / "win31_keyboard_input.png").convert("RGBA"))
    assert (undone(pixels) == pixels).all()


@pytest.mark.parametrize(
    ("options", "mixed", "noted"),
    [
        ({"shading": "smooth"}, True, True),
        ({}, True, True),
        ({"edges": "hard"}, False, False),
        ({"shading": "paper"}, False, False),
        ({"shading": "smooth", "dither": "keep"}, False, False),
        ({"dither": "undo"}, True, False),
        ({"dither": "undo", "curves": "paper"}, False, False),
    ],
)
def test_auto_acts_unless_the_colours_are_fixed_and_says_so(options, mixed, noted):
    pixels = two_colours((X + Y) % 2, "rR")
    (bitmap,), notes = interpret([Bitmap(pixels)], Options(**options), {})
    assert (bitmap.pixels != pixels).any() == mixed == (bitmap.source is pixels)
    assert any("--dither keep" in note for note in notes) == noted


def test_colours_that_the_user_keeps_apart_are_not_mixed():
    pixels = two_colours((X + Y) % 2, "rR")
    assert (
        undone(pixels, blends={tuple(np.unique(packed(pixels)).tolist()): False}) == pixels
    ).all()


def test_a_tiles_edge_depends_on_its_own_pixels_alone():
    chequer = two_colours((X + Y) % 2, "rR")
    plain = chequer.copy()
    plain[:, 1:] = PALETTE["g"]
    tiles = [Bitmap(pixels, "join") for pixels in (chequer, plain)]
    one, other = (b.pixels[:, 0] for b in interpret(tiles, Options(dither="undo"), {})[0])
    assert (one == other).all() and (one[1:-1, 0] == 195).all()


@pytest.mark.parametrize("seed", range(12))
def test_the_result_mirrors_with_the_source(seed):
    pixels = random_picture(seed, "_.,;rR", 20)
    y, x = np.indices(pixels.shape[:2])
    pixels[BAYER[y % 4, x % 4] < (8, 4, 5)[seed % 3]] = PALETTE[".;r_"[seed % 4]]
    border = ("extend", "clear", "wrap", "join")[seed // 3]
    result = undone(pixels, border)
    for turn in np.fliplr, np.flipud, lambda a: a.swapaxes(0, 1):
        assert (undone(turn(pixels), border) == turn(result)).all()


def test_a_few_dots_between_shades_are_enough_under_smooth_shading_only():
    pixels = two_colours((X // 4 == 2) & (Y // 4 == 2) & ((X + Y) % 2 == 0), "rR")
    assert (undone(pixels, dither="auto") == pixels).all()
    assert (undone(pixels, dither="auto", shading="smooth") != pixels).any()
