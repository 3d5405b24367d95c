"""Among level and upright runs small features are square; among slopes they stay round."""

import numpy as np
import pytest

from depixel.bitmap import Bitmap
from depixel.options import Options
from depixel.trace import trace as trace_bitmap
from support.sprites import draw
from support.tracing import corners_of, disc, distances, gap, ink, points_on, spans_of, symmetries


def is_square(spans):
    """Whether they are straight, and on the pixels' own edges."""
    start, control, end = spans.T
    on_grid = np.round(spans) == spans
    return (on_grid.all(axis=1) & (control == start) & (((end - start) ** 2).imag == 0)).all()


def ladder():
    mask = np.zeros((16, 16), bool)
    mask[:, 2:4] = mask[:, 12:14] = mask[1::4, 1:15] = mask[2::4, 1:15] = True
    return mask


def test_a_ladder_is_square_to_the_ends_of_its_rungs_and_rails():
    assert is_square(spans_of(ladder()))


def test_battlements_are_square_on_a_wall_and_round_on_a_ball():
    wall, ball = np.ones((12, 14), bool), np.pad(disc(16)[..., 3] > 0, ((1, 0), (0, 0)))
    wall[0] = np.arange(14) % 4 < 2
    ball[0, 7:9] = True
    assert is_square(spans_of(wall))
    assert len(corners_of(spans_of(ball))) == 0


def test_a_ball_among_bars_is_still_a_ball():
    mask = np.zeros((22, 22), bool)
    mask[::3], mask[:, ::3] = True, True
    mask[6:16, 6:16] = False
    mask[8:14, 8:14] = disc(6)[..., 3] > 0
    points = points_on(spans_of(mask)) - (11 + 11j)
    assert np.ptp(np.abs(points[np.abs(points) < 4])) < 0.15


def test_a_box_s_rounded_corners_stay_round():
    mask = np.ones((18, 14), bool)
    for corner in mask, mask[::-1], mask[:, ::-1], mask[::-1, ::-1]:
        corner[0, :3] = corner[:3, 0] = False
    assert len(corners_of(spans_of(mask))) == 0


def test_level_bands_are_no_building():
    mask = np.zeros((20, 40), bool)
    mask[8:14] = mask[7, 18:22] = True
    corners = corners_of(spans_of(mask))
    assert not (np.abs(corners - (20 + 7j)) < 4).any()


def test_a_slanted_side_of_a_case_is_straight_between_two_corners():
    y, x = np.indices((20, 20))
    mask = (x + y < 35) & ~((y % 3 == 2) & (x > 1) & (x < 14)) & ~((x == 16) & (y > 1) & (y < 16))
    spans = spans_of(mask)
    assert distances(np.linspace(16 + 19.5j, 19.5 + 16j, 9), spans).max() < 0.04


def test_a_hint_rounds_a_built_corner():
    hints = np.zeros((17, 17), np.int8)
    hints[5, 1] = -1
    pixels = draw("_#")[0][ladder().astype(int)]
    corners = corners_of(trace_bitmap(Bitmap(pixels, "clear", corners=hints), Options()).spans)
    assert 1 + 9j in corners
    assert np.abs(corners - (1 + 5j)).min() > 0.5


LETTERS = {
    "N": ("###_## ###### ##_### ##__## ##__## ##__##", [(2.2 + 1.7j, 3.8 + 3.3j)]),
    "M": ("###_### ##_#_## ##___## ##___## ##___##", [(2.7 + 0.2j, 3.3 + 0.8j)]),
    "X": ("##__## _####_ __##__ _####_ ##__## ##__##", [(0.2 + 0.7j, 1.9 + 2.4j)]),
    "Z": ("###### ##__## ___##_ __##__ ###_## ######", [(5.7 + 1.8j, 4.3 + 3.2j)]),
    "4": (
        "___##_ __##__ _##___ ##_##_ ###### ___##_",
        [(3.3 + 0.2j, 0.3 + 3.2j), (5.1 + 4j, 5.9 + 4j)],
    ),
}


@pytest.mark.parametrize("letter", LETTERS)
def test_a_bold_letter_s_strokes_are_straight(letter):
    text, lines = LETTERS[letter]
    spans = spans_of(ink(text))
    for line in lines:
        assert distances(np.linspace(*line, 7), spans).max() < 0.04


def test_a_small_creature_is_no_bold_letter():
    squid = "___##___ __####__ _######_ ##_##_## ######## __#__#__ _#_##_#_ #_#__#_#"
    assert len(corners_of(spans_of(ink(squid)))) == 0


@pytest.mark.parametrize("mask", [ladder()[:11, :13], *(ink(text) for text, _ in LETTERS.values())])
def test_built_things_mirror(mask):
    spans = spans_of(mask)
    for image, back in symmetries(mask):
        assert gap(back(spans_of(image)), spans) < 0.02
