"""Where three or four colours meet, pixels are rounded off and longer edges are left whole."""

import numpy as np

from depixel.bitmap import FALLING, NEITHER, Bitmap
from depixel.options import Options
from depixel.trace.choices import choices
from support.sprites import draw
from support.tracing import distances, trace


def spans_in(text):
    return trace(draw(text), Options(), "extend").spans


def test_the_nearer_pair_of_four_colours_is_joined():
    spans = trace(draw("rrgg rrgg bbRR bbRR"), Options(), "extend").spans
    assert len(spans[abs(spans[:, 0] - (2 + 2j)) < 0.1]) == 0
    assert choices(Bitmap(draw("rg bR")), Options()).diagonals[1, 1] == FALLING
    assert choices(Bitmap(draw("rg bR")), Options(curves="paper")).diagonals[1, 1] == NEITHER


def test_a_straight_edge_is_not_frayed_by_the_shades_along_it():
    spans = trace(draw(".;.;.; rRRrrR")[:, 1:], Options(), "extend").spans
    assert distances(np.linspace(0, 5, 21) + 1j, spans).max() < 0.01


def test_longer_edges_still_cross():
    pixels = draw("rrrggg rrrggg rrrggg bbbRRR bbbRRR bbbRRR")
    assert choices(Bitmap(pixels), Options()).diagonals[3, 3] == NEITHER


def test_the_colour_that_stands_out_is_rounded_at_a_t_junction():
    spans = spans_in("#### gggg bb.. bb..")
    assert distances(2.15 + 2.15j, spans) < 0.05
    # The edge between the other two leaves from the middle of the bend.
    assert abs(spans[:, ::2] - (2.15 + 2.15j)).min() < 0.15


def test_stripes_end_square_on_a_line():
    spans = spans_in("#.#.#.# #.#.#.# #.#.#.# rrrrrrr ggggggg")
    assert distances(np.linspace(0, 7, 29) + 3j, spans).max() < 0.01


def test_of_three_shades_the_two_strongest_edges_go_on():
    pixels = draw("rrrRRR rrrRRR rrrRRR rrrRRR rrrRRR rrrRRR")
    pixels[3:] = 160, 0, 0, 255
    pixels[:3, :3] = 255, 60, 60, 255
    spans = trace(pixels[1:5, 1:5], Options(), "extend").spans
    assert distances(2 + 2j, spans) > 0.05


def test_an_eye_and_its_glint_share_one_outline():
    spans = spans_in("gggggg gggggg gg.#gg gg##gg gg##gg gggggg gggggg")
    assert distances([2 + 3j, 2 + 3.5j, 2 + 4j, 3 + 2j], spans).max() < 0.2


def test_stripes_end_square_on_a_ground_between_their_shades():
    pixels = draw("#;#;#;# #;#;#;# #;#;#;# ....... .......")
    pixels[3:, :, :3], pixels[:3, ::2, :3] = 120, 50
    spans = trace(pixels, Options(), "extend").spans
    assert distances(np.linspace(0, 7, 29) + 3j, spans).max() < 0.01
