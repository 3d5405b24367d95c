"""Parts: what a person would select."""

import numpy as np

from depixel.options import Options
from support.sprites import draw
from support.tracing import trace


def parts_of(text):
    scene = trace(draw(text), Options(), "extend")
    return scene.parts[scene.labels[0].regions]


def test_a_part_has_its_shades_and_nothing_else():
    [[red, shade, green, clear, other_red]] = parts_of("rRg_r")
    assert red == shade
    assert len({red, green, clear, other_red}) == 4


def test_a_ramp_that_blends_lies_within_one_part():
    assert np.ptp(parts_of(".,; .,;")) == 0
