"""An artist's halfway pixels."""

import numpy as np
import pytest

from benchmarks.quality.drawings import drawing, halfway
from benchmarks.quality.tones import image_of
from depixel.bitmap import Bitmap
from depixel.options import Options
from depixel.tones.antialias import undo_antialiasing
from support.sprites import PALETTE
from support.tracing import symmetries

MARKS = PALETTE | {
    "h": (110, 105, 125, 255),  # picked by eye, between "#" and "."
    "m": (128, 128, 128, 255),  # their exact midpoint
    "d": (70, 70, 70, 255),
    "p": (80, 45, 170, 255),  # as light as "b", in another hue
    "a": (0, 0, 0, 120),
}

STEPS = """
    ................
    ................
    #hh.............
    #####hh.........
    #########hh.....
    #############hh.
    ################
    ################
"""


def draw(text):
    return np.array([[MARKS[mark] for mark in row] for row in text.split()], np.uint8)


def undone(pixels, **options):
    border = "clear" if (pixels[..., 3] == 0).any() else "extend"
    (bitmap,), notes = undo_antialiasing([Bitmap(pixels, border)], Options(**options))
    return bitmap, notes


def left(text, mark, **options):
    """How many pixels of this mark there are afterwards."""
    pixels = undone(draw(text), **options or {"antialias": "undo"})[0].pixels
    return (pixels == MARKS[mark]).all(axis=2).sum()


@pytest.mark.parametrize(
    ("antialias", "shading", "beads"),
    [
        ("auto", "flat", 8),
        ("keep", "flat", 8),
        ("undo", "flat", 0),
        ("auto", "smooth", 0),
        ("keep", "smooth", 0),
    ],
)
def test_they_go_with_undo_and_under_smooth_shading(antialias, shading, beads):
    assert left(STEPS, "h", antialias=antialias, shading=shading) == beads


def test_smooth_shading_says_that_it_took_them():
    assert "--shading flat" in undone(draw(STEPS), shading="smooth")[1][0]
    assert undone(draw(STEPS), antialias="undo")[1] == []


def test_only_an_even_split_leads_the_edge_through_its_middle():
    assert not undone(draw(STEPS.replace("h", "d")), antialias="undo")[0].weights.any()
    bitmap, _ = undone(draw(STEPS.replace("h", "m")), antialias="undo")
    (row,) = np.flatnonzero(bitmap.weights[:, 5, 1])
    assert row + 1 + bitmap.offsets[row, 5, 1] == pytest.approx(3.5, abs=0.15)


def test_a_band_of_shading_stays():
    band = "#h....... ##h...... ###h..... ####h.... #####h... ######h.."
    assert left("bbbbbbbbb " * 4 + band, "h") == 6


def test_a_colour_that_is_no_mixture_stays():
    assert left(STEPS.replace("h", "r"), "r") == 8


def test_one_chance_run_stays():
    assert left("...... ...... ##hh.. ###### ######", "h") == 2


def test_a_colour_that_is_mostly_texture_stays():
    specks = "h.h.h.h.h.h.h.h. ................ " * 3
    assert left(specks + STEPS, "h") == 32


def test_translucent_ones_go_too():
    assert left(STEPS.replace("h", "a").replace(".", "_"), "a") == 0


@pytest.mark.parametrize("backdrop", "_.")
def test_pale_pixels_of_an_outline_join_it(backdrop):
    ring = """
        ____________
        ___d####d___
        __#rrrrrr#__
        _drrrrrrrrd_
        __#rrrrrr#__
        ___d####d___
        ____________
    """.replace("_", backdrop)
    assert (left(ring, "d"), left(ring, "#")) == (0, 18)


def test_specks_of_another_hue_along_an_outline_go_and_leave_it_whole():
    edge = "_______________ ##########p#### bpbbpbbpbbbbbpb bbbbbbbbbbbbbbb bbbbbbbbbbbbbbb"
    assert left(edge, "p") == 0
    assert (undone(draw(edge), antialias="undo")[0].pixels[1] == MARKS["#"]).all()


def test_a_mixed_colour_goes_even_in_long_runs():
    box = "........ .mmmmmm. .m####m. .m####m. .m####m. .mmmmmm. ........"
    assert left(box, "m") == 0


def test_a_drop_shadow_stays_though_it_is_a_midpoint():
    box = "......... .#####... .#####m.. .#####m.. .#####m.. .#####m.. ..mmmmm.. ........."
    assert left(box, "m") == 9


@pytest.mark.parametrize("seed", range(3))
def test_the_result_mirrors_with_its_source(seed):
    pixels = np.array(image_of(halfway(drawing(np.random.default_rng(seed)))[0]))
    first = undone(pixels, antialias="undo")[0].pixels
    assert (first != pixels).any()
    for (turned, _), (expected, _) in zip(symmetries(pixels), symmetries(first), strict=True):
        assert (undone(turned, antialias="undo")[0].pixels == expected).all()


def test_an_even_ramp_of_narrow_bands_stays():
    pixels = np.full((6, 7, 4), 255, np.uint8)
    pixels[..., :3] = np.arange(7)[:, None] * [30, 10, 10]
    assert undone(pixels, shading="smooth")[0].pixels is pixels


def test_a_soft_shadow_stays():
    y, x = np.indices((21, 25)) - np.array([10, 12])[:, None, None]
    pixels = np.zeros((21, 25, 4), np.uint8)
    pixels[..., 3] = (200 - 27 * np.hypot(x / 1.3, y)).clip(0)
    for antialias in "auto", "undo":
        assert (undone(pixels, antialias=antialias, shading="smooth")[0].pixels == pixels).all()


def fringed(length):
    """A diagonal line with a pale pixel on either side of each of its own."""
    y, x = np.indices((length + 4, length + 4))
    line = (x == y) & (x > 1) & (x < length + 2)
    return np.where(line, "#", np.where(np.roll(line, 1, 0) | np.roll(line, 1, 1), ";", "."))


def text_of(marks):
    return " ".join(map("".join, marks))


def test_the_fringe_of_a_perfect_diagonal_goes():
    marks = fringed(10)
    assert (marks == ";").sum() == 20
    assert left(text_of(marks), ";", shading="smooth") <= 2
    assert left(text_of(marks), "#", shading="smooth") == 10


def test_a_fringe_may_have_a_colour_for_each_pixel():
    pixels = draw(text_of(marks := fringed(10)))
    pixels[marks == ";", :3] = np.arange(190, 210)[:, None]
    assert len(np.unique(undone(pixels, shading="smooth")[0].pixels[..., 0])) <= 4


def test_a_shade_that_also_lies_in_crooks_stays():
    marks = fringed(10)
    marks[:4, 8:] = ";"
    assert left(text_of(marks), ";", shading="smooth") == (marks == ";").sum()


def test_a_few_pale_pixels_in_crooks_are_no_fringe():
    assert left(text_of(fringed(4)), ";", shading="smooth") == 8
